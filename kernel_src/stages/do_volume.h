/* Absorbs, emits and scatters along each ray, up to its hit. It runs only in scenes with volumes, and there
 * also adds the lamps that a ray passes, since media dim them. */
#ifndef KERNEL_STAGES_DO_VOLUME_H
#define KERNEL_STAGES_DO_VOLUME_H

#include "kernel_src/light/sun.h"
#include "kernel_src/light/world.h"
#include "kernel_src/stages/lamp_emission.h"
#include "kernel_src/stages/path_termination.h"
#include "kernel_src/stages/shadow_ray.h"
#include "kernel_src/volume/flight.h"
#include "kernel_src/volume/phase.h"

RS_DEVICE void add_lamps_through_media(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    rs_lamp_walk walk = lamp_walk_start(queue, path);
    if (walk.children == 0)
        return;
    uint32_t seed = sampler_seed(stream_sampler(queue, path, RS_STREAM_VOLUME), bounce_group(path, 1));
    for (;;) {
        const rs_lamp_hit lamp = lamp_walk_next(queue, path, &walk);
        if (lamp.emitter == RS_NO_INDEX)
            return;
        add_lamp(queue, path, lamp, media_transmittance(queue, path->media, path->ray, lamp.t, &seed));
    }
}

RS_DEVICE void light_medium(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                            rs_medium_point lit, const RS_PRIVATE float *random) {
    const rs_vec3 point = add_scaled3(path->ray.origin, path->ray.direction, lit.t);
    const rs_vec2 on_light = vec2(random[0], random[1]);
    /* These stand outside the loop, from which a compiler would hoist all three, whichever the scene has. */
    rs_light_sample lights[3];
    uint32_t count = 0;
    if (scene_uses(queue, RS_USES_EMITTERS))
        lights[count++] = emitters_sample(queue, point, 0.0f, splat3(0.0f), on_light, random[2]);
    if (scene_uses(queue, RS_USES_SUNS))
        lights[count++] = suns_sample(scene_buffers(queue), on_light, random[2]);
    if (scene_uses(queue, RS_USES_WORLD_LIGHT))
        lights[count++] =
            world_sample(&queue->scene->world, queue->texels, queue->values.world_evenness, on_light);
    for (uint32_t i = 0; i < count; i++) {
        const rs_light_sample light = lights[i];
        const float phase = phase_value(lit.anisotropy, dot3(path->ray.direction, light.direction));
        const float weight = light_sample_weight(&light, phase);
        const rs_ray ray = {point, 0.0f, light.direction, light.distance};
        send_shadow_ray(
            queue, path, ray, path_surroundings(path),
            clamp_indirect(queue, mul3(lit.weight, scale3(light.weight, phase * weight)), path->bounce + 1),
            light_target(path, path->bounce + 1), shadow_flags(path, light.pdf > 0.0f, phase));
    }
}

RS_DEVICE void scatter_in_medium(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                                 rs_medium_point at, const RS_PRIVATE float *random) {
    const rs_vec3 direction = phase_sample(at.anisotropy, path->ray.direction, vec2(random[0], random[1]));
    buffer_add_guides(queue, path, at.weight, negate3(path->ray.direction));
    path->throughput = at.weight;
    path_turn(path, add_scaled3(path->ray.origin, path->ray.direction, at.t), direction,
              phase_value(at.anisotropy, dot3(path->ray.direction, direction)), splat3(0.0f));
    if (path_survives_roulette(path, survival_by_throughput(queue, path, roulette_unit(queue, path)),
                               random[2]))
        enqueue_next_bounce(queue, path);
}

RS_DEVICE void kernel_do_volume(const RS_PRIVATE rs_call *call, uint32_t item) {
    rs_queue queue = queue_of(call);
    if (item >= queued_paths(&queue))
        return;
    const bool in_media = media_first(path_pool(&queue).media[item]) != 0;
    if (!in_media && !scene_uses(&queue, RS_USES_SPHERE_LAMPS))
        return;
    rs_path path = path_load(path_pool(&queue), item);
    queue.time = path.time;
    if (path.hit.instance == RS_HIT_GONE ||
        (path.flags & (RS_PATH_CENTRE | RS_PATH_EMERGING | RS_PATH_APPROACHING)))
        return;
    if (scene_uses(&queue, RS_USES_SPHERE_LAMPS))
        add_lamps_through_media(&queue, &path);
    if (!in_media)
        return;
    const rs_flight flight = fly(&queue, &path, !path_termination(&queue, &path));
    buffer_add_light(&queue, &path, flight.glow, path.bounce);
    path_pool(&queue).throughput[item] = flight.passed;
    if (!(largest3(flight.passed) > 0.0f))
        path_pool(&queue).hit[item].instance = RS_HIT_GONE;

    if (scene_uses(&queue, RS_USES_TRAINING))
        return; /* Nothing is learned of the light that media scatter. */
    float random[8];
    draw_bounce_numbers(stream_sampler(&queue, &path, RS_STREAM_PHASE), &path, random);
    if (largest3(flight.lit.weight) > 0.0f)
        light_medium(&queue, &path, flight.lit, random + 4);
    if (largest3(flight.scattered.weight) > 0.0f)
        scatter_in_medium(&queue, &path, flight.scattered, random);
}

#endif
