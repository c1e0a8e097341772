/* Adds to the film. Each contribution is rounded to fixed point by itself, so that their order cannot matter.
 */
#ifndef KERNEL_STAGES_BUFFER_UPDATE_H
#define KERNEL_STAGES_BUFFER_UPDATE_H

#include "kernel_src/film/pixel.h"
#include "kernel_src/state/queue.h"

/* RS_FILM_CONTRIBUTION_LIMIT of raysplit/device.h. */
#define RS_CONTRIBUTION_LIMIT 17592186044416.0f

RS_DEVICE RS_GLOBAL uint64_t *film_sums(const rs_queue *queue, uint32_t pixel) {
    return queue->film + film_index(queue->values.film, pixel & 0xffffu, pixel >> 16);
}

RS_DEVICE void buffer_count_sample(const rs_queue *queue, uint32_t pixel) {
    rs_atomic_add_64(film_sums(queue, pixel) + RS_CHANNEL_SAMPLES, 1);
}

/* NaN counts as nothing. */
RS_DEVICE uint64_t fixed_point(float scaled) {
    return (uint64_t)(int64_t)(clamp_f(scaled, 0.0f, RS_CONTRIBUTION_LIMIT) + 0.5f);
}

RS_DEVICE void buffer_update(const rs_queue *queue, uint32_t pixel, rs_vec3 light) {
    const rs_vec3 scaled = scale3(light, queue->values.film.radiance_scale);
    if (largest3(scaled) > RS_CONTRIBUTION_LIMIT)
        rs_atomic_add_64(&queue->control->saturated, 1);
    RS_GLOBAL uint64_t *sums = film_sums(queue, pixel);
    rs_atomic_add_64(sums + RS_CHANNEL_RED, fixed_point(scaled.x));
    rs_atomic_add_64(sums + RS_CHANNEL_GREEN, fixed_point(scaled.y));
    rs_atomic_add_64(sums + RS_CHANNEL_BLUE, fixed_point(scaled.z));
}

/* Applies render.clamp, keeping the hue, to light that has scattered more than once. */
RS_DEVICE rs_vec3 clamp_indirect(const rs_queue *queue, rs_vec3 light, uint32_t scatterings) {
    const float peak = largest3(light);
    const float limit = queue->scene->view.clamp;
    return peak > limit && scatterings > 1 ? scale3(light, limit / peak) : light;
}

/* Adds radiance that a path's ray has run into. */
RS_DEVICE void buffer_add_found_light(const rs_queue *queue, const rs_path *path, rs_vec3 radiance) {
    if (largest3(radiance) > 0.0f)
        buffer_update(queue, path->pixel,
                      clamp_indirect(queue, mul3(path->throughput, radiance), path->bounce));
}

#endif
