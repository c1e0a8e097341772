/* Adds to the film. Each contribution is rounded to fixed point by itself, so that their order cannot matter.
 */
#ifndef KERNEL_STAGES_BUFFER_UPDATE_H
#define KERNEL_STAGES_BUFFER_UPDATE_H

#include "kernel_src/film/pixel.h"
#include "kernel_src/learn/record.h"

/* RS_FILM_CONTRIBUTION_LIMIT of raysplit/device.h. */
#define RS_CONTRIBUTION_LIMIT 17592186044416.0f

/* Where a contribution goes: to the picture, and with the first two also to those passes; or to one pass
 * alone. */
#define RS_TARGET_DIRECT 1u
#define RS_TARGET_EVEN 2u
#define RS_TARGET_OCCLUSION 4u
#define RS_TARGET_CATCHER 8u
#define RS_TARGET_GATHERS 0x100u /* With the last: the ray also looks for the glow of splats. */

RS_DEVICE RS_GLOBAL uint64_t *film_sums(const RS_PRIVATE rs_queue *queue, uint32_t pixel) {
    return queue->film + film_index(queue->values.film, pixel & 0xffffu, pixel >> 16);
}

RS_DEVICE void buffer_count_sample(const RS_PRIVATE rs_queue *queue, uint32_t pixel) {
    rs_atomic_add_64(film_sums(queue, pixel) + RS_CHANNEL_SAMPLES, 1);
}

/* NaN counts as nothing. The clamp is on the bits, or gcc would make branches of it. */
RS_DEVICE uint64_t fixed_point(float scaled) {
    const uint32_t positive = choose_u((uint32_t)(scaled > 0.0f), float_to_bits(scaled), 0);
    return (uint64_t)(int64_t)(bits_to_float(min_u(positive, float_to_bits(RS_CONTRIBUTION_LIMIT))) + 0.5f);
}

/* To a pass of either sign, if the film has it. */
RS_DEVICE void buffer_add_pass(const RS_PRIVATE rs_queue *queue, uint32_t pixel, uint32_t channel,
                               float scaled) {
    if (scene_uses(queue, RS_USES_PASSES) && channel != 0)
        rs_atomic_add_64(film_sums(queue, pixel) + channel,
                         scaled < 0.0f ? 0 - fixed_point(-scaled) : fixed_point(scaled));
}

RS_DEVICE void buffer_add_pass3(const RS_PRIVATE rs_queue *queue, uint32_t pixel, uint32_t channel,
                                rs_vec3 scaled) {
    for (uint32_t i = 0; channel != 0 && i < 3; i++)
        buffer_add_pass(queue, pixel, channel + i, component3(scaled, i));
}

RS_DEVICE void buffer_update(const RS_PRIVATE rs_queue *queue, uint32_t pixel, rs_vec3 light,
                             uint32_t target) {
    if (scene_uses(queue, RS_USES_TRAINING)) {
        record_light(queue, pixel, light);
        return;
    }
    const rs_film_view film = queue->values.film;
    const rs_vec3 scaled = scale3(light, film.radiance_scale);
    if (target & RS_TARGET_OCCLUSION) {
        buffer_add_pass(queue, pixel, film.occlusion, mean3(light) * film.unit_scale);
        return;
    }
    if (target & RS_TARGET_CATCHER) {
        buffer_add_pass(queue, pixel, film.catcher_lit, mean3(scaled));
        return;
    }
    if (largest3(scaled) > RS_CONTRIBUTION_LIMIT)
        rs_atomic_add_64(&queue->control->saturated, 1);
    RS_GLOBAL uint64_t *sums = film_sums(queue, pixel);
    rs_atomic_add_64(sums + RS_CHANNEL_RED, fixed_point(scaled.x));
    rs_atomic_add_64(sums + RS_CHANNEL_GREEN, fixed_point(scaled.y));
    rs_atomic_add_64(sums + RS_CHANNEL_BLUE, fixed_point(scaled.z));
    buffer_add_pass3(queue, pixel, target & RS_TARGET_DIRECT ? film.direct : 0, scaled);
    buffer_add_pass(queue, pixel, target & RS_TARGET_EVEN ? film.even : 0, mean3(scaled));
}

RS_DEVICE uint32_t light_target(const RS_PRIVATE rs_path *path, uint32_t scatterings) {
    return (scatterings <= 1 ? RS_TARGET_DIRECT : 0) | (path->sample & 1 ? 0 : RS_TARGET_EVEN);
}

/* Applies render.clamp, keeping the hue, to light that has scattered more than once. */
RS_DEVICE rs_vec3 clamp_indirect(const RS_PRIVATE rs_queue *queue, rs_vec3 light, uint32_t scatterings) {
    const float peak = largest3(light);
    const float limit = queue->scene->view.clamp;
    return peak > limit && scatterings > 1 ? scale3(light, limit / peak) : light;
}

/* Adds light that a path's ray has run into, with the throughput applied. */
RS_DEVICE void buffer_add_light(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                                rs_vec3 light, uint32_t scatterings) {
    if (largest3(light) > 0.0f)
        buffer_update(queue, path->pixel, clamp_indirect(queue, light, scatterings),
                      light_target(path, scatterings));
}

/* The albedo and normal passes, once for a path. */
RS_DEVICE void buffer_add_guides(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path, rs_vec3 albedo,
                                 rs_vec3 normal) {
    if (!scene_uses(queue, RS_USES_PASSES) || (path->flags & RS_PATH_GAVE_ALBEDO))
        return;
    const rs_film_view film = queue->values.film;
    path->flags |= RS_PATH_GAVE_ALBEDO;
    buffer_add_pass3(queue, path->pixel, film.albedo, scale3(min3(albedo, splat3(1.0f)), film.unit_scale));
    buffer_add_pass3(queue, path->pixel, film.normal, scale3(normal, film.unit_scale));
}

#endif
