/* The steps that give a vertex its random numbers. Its further copies shift the same numbers along a lattice,
 * which stratifies them among each other. The lattice's steps are the inverse powers of the golden and the
 * plastic ratio. */
#ifndef KERNEL_STAGES_BOUNCE_NUMBERS_H
#define KERNEL_STAGES_BOUNCE_NUMBERS_H

#include "kernel_src/stages/state_buffer_size.h"
#include "kernel_src/stages/steps.h"

RS_DEVICE void draw_group(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex,
                          uint32_t group, RS_PRIVATE float *random) {
    const rs_path path = vertex_path(vertex);
    const bool emerges = scene_uses(queue, RS_USES_SUBSURFACE) && (path.flags & RS_PATH_EMERGING);
    sampler_draw(emerges ? stream_sampler(queue, &path, RS_STREAM_EMERGING) : path_sampler(queue, &path),
                 bounce_group(&path, group), random);
}

RS_DEVICE bool samples_lights(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_LIGHT_CLASSES) && vertex_is(vertex, RS_VERTEX_LIT);
}

RS_DEVICE rs_light_numbers draw_for_lights(const RS_PRIVATE rs_queue *queue,
                                           const RS_PRIVATE rs_vertex *vertex) {
    float random[4];
    draw_group(queue, vertex, RS_GROUP_LIGHT, random);
    const rs_light_numbers numbers = {vec2(random[0], random[1]), random[2], random[3]};
    return numbers;
}

RS_DEVICE rs_scatter_numbers draw_for_scatter(const RS_PRIVATE rs_queue *queue,
                                              const RS_PRIVATE rs_vertex *vertex) {
    float random[4];
    draw_group(queue, vertex, RS_GROUP_SCATTER, random);
    const rs_scatter_numbers numbers = {vec2(random[0], random[1]), random[2], random[3]};
    return numbers;
}

RS_DEVICE bool is_further_copy(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex->copy != 0;
}

/* `place` is the number's in its group. */
RS_DEVICE float shifted_number(const RS_PRIVATE rs_vertex *vertex, float number, uint32_t place) {
    const float copy = (float)(int32_t)vertex->copy;
    const float step = place == 0 ? 0.618034f : place == 2 ? 0.754878f : 0.569840f;
    const float sum = number + (place == 1 ? copy / (float)(int32_t)vertex->cell.copies : step * copy);
    return min_f(sum - floorf(sum), RS_BELOW_ONE);
}

RS_DEVICE rs_vec2 shifted_point(const RS_PRIVATE rs_vertex *vertex, rs_vec2 point) {
    return vec2(shifted_number(vertex, point.x, 0), shifted_number(vertex, point.y, 1));
}

RS_DEVICE rs_light_numbers shift_for_lights(const RS_PRIVATE rs_queue *queue,
                                            const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    const rs_light_numbers first = vertex->work.light_numbers;
    const rs_light_numbers shifted = {shifted_point(vertex, first.on_light),
                                      shifted_number(vertex, first.which_light, 2),
                                      shifted_number(vertex, first.roulette, 3)};
    return shifted;
}

RS_DEVICE rs_scatter_numbers shift_for_scatter(const RS_PRIVATE rs_queue *queue,
                                               const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    const rs_scatter_numbers first = vertex->work.scatter_numbers;
    const rs_scatter_numbers shifted = {shifted_point(vertex, first.direction),
                                        shifted_number(vertex, first.roulette, 2),
                                        shifted_number(vertex, first.lobe, 3)};
    return shifted;
}

/* clang-format off */
#define RS_LIGHT_NUMBER_STEPS(X)                                            \
    X(ARITHMETIC, samples_lights,  work.light_numbers,   draw_for_lights)   \
    X(ARITHMETIC, is_further_copy, work.light_numbers,   shift_for_lights)

#define RS_SCATTER_NUMBER_STEPS(X)                                          \
    X(ARITHMETIC, has_hit,         work.scatter_numbers, draw_for_scatter)  \
    X(ARITHMETIC, is_further_copy, work.scatter_numbers, shift_for_scatter)
/* clang-format on */

#endif
