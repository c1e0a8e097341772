/* A ray's flight through its media: what glows along it, a point to sample the lights from, and where it
 * scatters, if it does. */
#ifndef KERNEL_VOLUME_FLIGHT_H
#define KERNEL_VOLUME_FLIGHT_H

#include "kernel_src/light/emitters.h"
#include "kernel_src/volume/mixture.h"

typedef struct rs_medium_point {
    float t;
    rs_vec3 weight; /* The path's throughput after scattering here; zero if there is no such point. */
    float anisotropy;
} rs_medium_point;

typedef struct rs_flight {
    rs_vec3 glow;        /* Times the throughput. */
    rs_medium_point lit; /* Stands for the whole ray. */
    rs_medium_point scattered;
    rs_vec3 passed; /* The throughput at the ray's end; zero if it has scattered. */
} rs_flight;

/* Spectral tracking (Kutz et al. 2017), with absorption as a weight. The first step is by a stratified
 * number. */
RS_DEVICE void fly_through_grids(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path, float end,
                                 bool may_scatter, float random, uint32_t seed,
                                 RS_PRIVATE rs_flight *flight) {
    const float dim = 0.05f * largest3(flight->passed);
    for (float t = path->ray.t_min; t < end && largest3(flight->passed) > 0.0f;) {
        const float bound = next_collision(scene_buffers(queue), path->media, path->ray,
                                           sample_free_flight(1.0f, random), end, &t);
        if (bound == 0.0f)
            return;
        const rs_mixture here =
            mixture_at(scene_buffers(queue), path->media, true,
                       add_scaled3(path->ray.origin, path->ray.direction, t), next_random(&seed));
        const rs_vec3 weight = scale3(flight->passed, 1.0f / bound);
        flight->glow = add3(flight->glow, mul3(weight, here.emission));
        const rs_vec3 scattered = may_scatter ? mul3(weight, here.scattering) : splat3(0.0f);
        const rs_vec3 unmoved = mul3(weight, max3(sub3(splat3(bound), here.extinction), splat3(0.0f)));
        const float chance = mean3(scattered) / max_f(mean3(scattered) + mean3(unmoved), 1e-37f);
        if (next_random(&seed) < chance) {
            const rs_medium_point point = {t, scale3(scattered, 1.0f / chance), here.anisotropy};
            flight->lit = flight->scattered = point;
            flight->passed = splat3(0.0f);
            return;
        }
        flight->passed = thin_out(scale3(unmoved, 1.0f / (1.0f - chance)), dim, &seed);
        random = next_random(&seed);
    }
}

/* Always gives a point, however thin the medium: by transmittance, or by angle as an emitter sees the ray. */
RS_DEVICE rs_medium_point pick_lit_point(const RS_PRIVATE rs_queue *queue,
                                         const RS_PRIVATE rs_mixture *medium, rs_vec3 origin,
                                         rs_vec3 direction, float length, rs_vec3 throughput, rs_vec2 random,
                                         float pick) {
    const rs_vec3 scattered = mul3(throughput, medium->scattering);
    const rs_vec3 visible = visible_lengths(medium->extinction, length);
    const rs_vec3 importance = mul3(scattered, visible);
    rs_fan fan = RS_ZEROED;
    if (scene_uses(queue, RS_USES_EMITTERS))
        fan = fan_from(sub3(emitters_focus(queue, origin, direction, 0.0f, length, pick), origin), 1e-18f,
                       direction, length);
    /* Over a narrow angle the inverse square hardly varies, and floats could not resolve the angle. */
    const float by_angle = fan.angle > 0.05f ? 0.5f : 0.0f;
    rs_medium_point point;
    if (random.y < by_angle) {
        point.t = fan_sample(&fan, random.x);
    } else {
        const uint32_t channel =
            pick_channel(channel_chances(importance), (random.y - by_angle) / (1.0f - by_angle));
        point.t = sample_visible_distance(component3(medium->extinction, channel),
                                          component3(visible, channel), random.x);
    }
    point.t = clamp_f(point.t, 0.0f, length);
    const rs_vec3 arriving = mul3(scattered, beer_lambert(medium->extinction, point.t));
    const float density = (1.0f - by_angle) * mean3(arriving) / mean3(importance) +
                          (by_angle > 0.0f ? by_angle * fan_density(&fan, point.t) : 0.0f);
    point.weight = density > 0.0f ? scale3(arriving, 1.0f / density) : splat3(0.0f);
    point.anisotropy = medium->anisotropy;
    return point;
}

/* In closed form. Distances follow scattering alone, so that absorption adds no noise. */
RS_DEVICE void fly_homogeneous(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path, float from,
                               bool may_scatter, const RS_PRIVATE float *random,
                               RS_PRIVATE rs_flight *flight) {
    const rs_vec3 origin = add_scaled3(path->ray.origin, path->ray.direction, from);
    const rs_mixture medium = mixture_at(scene_buffers(queue), path->media, false, origin, random[4]);
    const float length = path->hit.t - from;
    const rs_vec3 throughput = flight->passed;
    if (largest3(medium.emission) > 0.0f)
        flight->glow =
            add3(flight->glow,
                 mul3(throughput, mul3(medium.emission, visible_lengths(medium.extinction, length))));
    const rs_vec3 scattering = may_scatter ? medium.scattering : splat3(0.0f);
    if (!(largest3(mul3(throughput, scattering)) > 0.0f)) {
        flight->passed = mul3(throughput, beer_lambert(medium.extinction, length));
        return;
    }
    flight->lit = pick_lit_point(queue, &medium, origin, path->ray.direction, length, throughput,
                                 vec2(random[2], random[3]), random[5]);
    flight->lit.t += from;

    const rs_vec3 chances = channel_chances(throughput);
    const float t = min_f(
        sample_free_flight(component3(scattering, pick_channel(chances, random[1])), random[0]), length);
    const rs_vec3 event = t < length ? scattering : splat3(1.0f);
    const float density = dot3(chances, mul3(event, beer_lambert(scattering, t)));
    const rs_vec3 weight =
        density > 0.0f
            ? scale3(mul3(throughput, mul3(event, beer_lambert(medium.extinction, t))), 1.0f / density)
            : splat3(0.0f);
    const rs_medium_point point = {from + t, t < length ? weight : splat3(0.0f), medium.anisotropy};
    flight->scattered = point;
    flight->passed = t < length ? splat3(0.0f) : weight;
}

RS_DEVICE rs_flight fly(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path, bool may_scatter) {
    const rs_sampler sampler = stream_sampler(queue, path, RS_STREAM_VOLUME);
    float random[8];
    draw_bounce_numbers(sampler, path, random);
    rs_flight flight = RS_ZEROED;
    flight.passed = path->throughput;
    const float homogeneous_from = end_of_grids(queue, path->media, path->ray, path->ray.t_min, path->hit.t);
    if (scene_uses(queue, RS_USES_GRIDS))
        fly_through_grids(queue, path, homogeneous_from, may_scatter, random[6],
                          sampler_seed(sampler, bounce_group(path, 0)), &flight);
    if (largest3(flight.passed) > 0.0f && homogeneous_from < path->hit.t)
        fly_homogeneous(queue, path, homogeneous_from, may_scatter, random, &flight);
    return flight;
}

#endif
