/* The sum of the media that a ray is in: at a point, and as a bound that tracking takes its steps by. */
#ifndef KERNEL_VOLUME_MIXTURE_H
#define KERNEL_VOLUME_MIXTURE_H

#include "kernel_src/volume/distance.h"
#include "kernel_src/volume/grid.h"
#include "kernel_src/volume/media.h"

typedef struct rs_mixture {
    rs_vec3 extinction, emission;
    /* One medium, picked by how much it scatters, stands for all: its coefficient is divided by its chance.
     */
    rs_vec3 scattering;
    float anisotropy;
} rs_mixture;

/* A temperature glows by its fourth power (Stefan-Boltzmann), and reddens as it falls (Wien's approximation).
 */
RS_DEVICE rs_vec3 grid_emission(const RS_GLOBAL rs_volume_data *volume, float value) {
    if (!(volume->hottest > 0.0f && value > 0.0f))
        return scale3(volume->emission, value);
    const float heat = clamp_f(value / volume->hottest, 1e-6f, 1e4f);
    return mul3(scale3(volume->emission, heat * heat * heat * heat),
                beer_lambert(volume->reddening, max_f(1.0f / heat - 1.0f, 0.0f)));
}

/* Leaves out the grids, unless `with_grids`. */
RS_DEVICE rs_mixture mixture_at(rs_scene_buffers buffers, rs_media media, bool with_grids, rs_vec3 point,
                                float pick) {
    rs_mixture mixture = RS_ZEROED;
    float total = 0.0f;
    for (rs_media rest = media; media_first(rest) != 0; rest = media_rest(rest)) {
        const RS_GLOBAL rs_volume_data *volume = medium_volume(buffers.scene, media_first(rest));
        const float density = volume->densities == RS_NO_INDEX ? 1.0f
                              : with_grids                     ? grid_density(buffers, volume, point)
                                                               : 0.0f;
        mixture.extinction =
            add_scaled3(mixture.extinction, add3(volume->absorption, volume->scattering), density);
        mixture.emission = add3(mixture.emission, grid_emission(volume, density));
        const float own = mean3(volume->scattering) * density;
        if (!(own > 0.0f))
            continue;
        total += own;
        const float chance = own / total;
        if (pick < chance) {
            mixture.scattering = scale3(volume->scattering, 1.0f / mean3(volume->scattering));
            mixture.anisotropy = volume->anisotropy;
        }
        pick = pick < chance ? pick / chance : (pick - chance) / (1.0f - chance);
    }
    mixture.scattering = scale3(mixture.scattering, total);
    return mixture;
}

/* Where the ray has left the last grid behind, between `from` and `to`. From there on the media are
 * homogeneous. */
RS_DEVICE float end_of_grids(const RS_PRIVATE rs_queue *queue, rs_media media, rs_ray ray, float from,
                             float to) {
    float end = from;
    for (rs_media rest = media; scene_uses(queue, RS_USES_GRIDS) && media_first(rest) != 0;
         rest = media_rest(rest)) {
        const RS_GLOBAL rs_volume_data *volume = medium_volume(queue->scene, media_first(rest));
        if (volume->densities == RS_NO_INDEX)
            continue;
        const rs_grid_ray within = grid_ray(scene_buffers(queue), volume, ray);
        if (within.t_in < min_f(within.t_out, to))
            end = max_f(end, min_f(within.t_out, to));
    }
    return end;
}

/* Moves `t` on by an optical depth in a made-up medium that is nowhere thinner than the real ones, and
 * returns its extinction there; or 0 if `end` comes first. */
RS_DEVICE_COLD float next_collision(rs_scene_buffers buffers, rs_media media, rs_ray ray, float depth,
                                    float end, RS_PRIVATE float *t) {
    while (*t < end) {
        float until = end;
        float bound = 0.0f;
        for (rs_media rest = media; media_first(rest) != 0; rest = media_rest(rest)) {
            const RS_GLOBAL rs_volume_data *volume = medium_volume(buffers.scene, media_first(rest));
            const float extinction = largest3(add3(volume->absorption, volume->scattering));
            const bool glows =
                largest3(volume->emission) > 0.0f; /* Then it needs collisions, however thin. */
            if (volume->densities == RS_NO_INDEX) {
                bound += max_f(extinction, glows ? 4.0f / (end - ray.t_min) : 0.0f);
                continue;
            }
            const rs_grid_ray within = grid_ray(buffers, volume, ray);
            const float density = grid_bound(volume, buffers.texels, &within, *t, &until);
            bound += max_f(extinction * density,
                           glows && density > 0.0f ? length3(within.direction) / RS_GRID_BLOCK : 0.0f);
        }
        until = max_f(until, *t * (1.0f + RS_POSITION_ERROR));
        if (depth < bound * (until - *t)) {
            *t += depth / bound;
            return bound;
        }
        depth -= bound * (until - *t);
        *t = until;
    }
    return 0.0f;
}

/* Ends dim walks without bias, so that a thick medium is not tracked to its far side. */
RS_DEVICE rs_vec3 thin_out(rs_vec3 weight, float threshold, RS_PRIVATE uint32_t *seed) {
    const float chance = largest3(weight) / threshold;
    return chance >= 1.0f               ? weight
           : next_random(seed) < chance ? scale3(weight, 1.0f / chance)
                                        : splat3(0.0f);
}

/* From the ray's t_min to `to`: by ratio tracking through grids (Novak et al. 2014), and exact after them. */
RS_DEVICE rs_vec3 media_transmittance(const RS_PRIVATE rs_queue *queue, rs_media media, rs_ray ray, float to,
                                      RS_PRIVATE uint32_t *seed) {
    rs_vec3 left = splat3(1.0f);
    if (!scene_uses(queue, RS_USES_VOLUMES) || media_first(media) == 0)
        return left;
    const float end = end_of_grids(queue, media, ray, ray.t_min, to);
    for (float t = ray.t_min; t < end && largest3(left) > 0.0f;) {
        const float bound = next_collision(scene_buffers(queue), media, ray,
                                           sample_free_flight(1.0f, next_random(seed)), end, &t);
        if (bound == 0.0f)
            break;
        const rs_mixture here =
            mixture_at(scene_buffers(queue), media, true, add_scaled3(ray.origin, ray.direction, t), 0.0f);
        left = thin_out(
            mul3(left, max3(add_scaled3(splat3(1.0f), here.extinction, -1.0f / bound), splat3(0.0f))), 0.05f,
            seed);
    }
    return mul3(
        left,
        beer_lambert(mixture_at(scene_buffers(queue), media, false, ray.origin, 0.0f).extinction, to - end));
}

#endif
