/* Lighting: all that follows from a vertex, and is the same for every material. It is a list of steps.
 * A GPU takes one vertex through all of them. The CPU takes many vertices through each in turn.
 *
 * X(kind, condition, result, step) runs step() where condition() holds, and sets that part of the work.
 *
 * - ARITHMETIC reads only the vertex and the scene's header, and so can run in the lanes of a vector.
 * - LOBES does too, and reads more of the BSDF than its normal and its diffuse chance.
 * - LOOK_UP reads tables.
 * - REPEATED does too, and runs for as long as its condition holds.
 * - EFFECT writes to the queues or the film, or asks for memory, and has no result. */
#ifndef KERNEL_STAGES_LIGHTING_H
#define KERNEL_STAGES_LIGHTING_H

#include "kernel_src/stages/direct_lighting.h"
#include "kernel_src/stages/indirect_background.h"
#include "kernel_src/stages/next_iteration_setup.h"
#include "kernel_src/stages/state_buffer_size.h"

RS_DEVICE bool on_surface(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return !vertex_is(vertex, RS_VERTEX_ESCAPED);
}

RS_DEVICE float shifted_number(float number, float shift) {
    const float sum = number + shift;
    return min_f(sum - floorf(sum), RS_BELOW_ONE);
}

/* The copies of a vertex shift the same numbers along a lattice, which stratifies them among each other. Its
 * steps are the inverse powers of the golden and the plastic ratio. */
RS_DEVICE rs_bounce_numbers draw_numbers(const RS_PRIVATE rs_queue *queue,
                                         const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = vertex_path(vertex);
    float random[8];
    sampler_draw(path.flags & RS_PATH_EMERGING ? stream_sampler(queue, &path, RS_STREAM_EMERGING)
                                               : path_sampler(queue, &path),
                 bounce_group(&path, RS_GROUP_SCATTER), 2, random);
    const float copy = (float)(int32_t)vertex->copy;
    const float even = copy / (float)(int32_t)vertex->copies;
    const rs_bounce_numbers numbers = {
        vec2(shifted_number(random[0], 0.618034f * copy), shifted_number(random[1], even)),
        shifted_number(random[2], 0.754878f * copy),
        shifted_number(random[3], 0.569840f * copy),
        vec2(shifted_number(random[4], 0.618034f * copy), shifted_number(random[5], even)),
        shifted_number(random[6], 0.754878f * copy),
        shifted_number(random[7], 0.569840f * copy)};
    return numbers;
}

/* Such a ray has escaped, or is the one by which a shadow catcher looks for the world. */
RS_DEVICE bool sees_world(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex_is(vertex, RS_VERTEX_ESCAPED | RS_VERTEX_CATCHES);
}

RS_DEVICE rs_world_look look_along_ray(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return world_look_along(&queue->scene->world,
                            vertex_is(vertex, RS_VERTEX_ESCAPED)
                                ? vertex->normal
                                : mirrored_off_surface(vertex->work.diffuse.direction, vertex->normal));
}

RS_DEVICE void prefetch_along_ray(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    prefetch_world(queue, vertex);
}

RS_DEVICE rs_world_texel read_world_along_ray(const RS_PRIVATE rs_queue *queue,
                                              const RS_PRIVATE rs_vertex *vertex) {
    return read_world(queue, vertex);
}

RS_DEVICE bool has_escaped(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return !on_surface(queue, vertex);
}

RS_DEVICE void indirect_background(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = path_load(path_pool(queue), vertex->item);
    add_found_light(queue, &path, background_with(queue, &path, vertex->work.sky));
}

RS_DEVICE bool catches(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_MATTES) && vertex_is(vertex, RS_VERTEX_CATCHES);
}

RS_DEVICE void catch_world_light(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = vertex_whole_path(queue, vertex);
    const rs_ray ray = {lit_point(vertex), 0.0f, vertex->work.look.direction, RS_FAR};
    const float weight = weight_of_world_hit(
        max_f(dot3(ray.direction, vertex->shading_normal), 1e-6f) * RS_INV_PI, vertex->work.sky.density);
    send_shadow_ray(queue, &path, ray, path_surroundings(&path),
                    mul3(path.throughput, scale3(vertex->work.sky.radiance, weight)),
                    RS_TARGET_CATCHER | RS_TARGET_GATHERS, RS_SHADOW_DIFFUSE);
}

/* clang-format off */
#define RS_FIRST_STEPS(X)                                                            \
    X(ARITHMETIC, on_surface,             numbers,          draw_numbers)

/* These run once for each class of lights. */
#define RS_LIGHT_STEPS(X)                                                            \
    X(ARITHMETIC, on_surface,             warped,           plain_light_numbers)     \
    X(LOOK_UP,    warps_light,            warped,           warp_light_row)          \
    X(LOOK_UP,    warps_light,            warped,           warp_light_column)       \
    X(ARITHMETIC, samples_emitters,       descent,          enter_light_tree)        \
    X(REPEATED,   is_in_light_tree,       descent,          descend_light_tree)      \
    X(LOOK_UP,    samples_emitters,       picked,           pick_emitter)            \
    X(ARITHMETIC, samples_round_lamp,     sample,           sample_round_lamp)       \
    X(ARITHMETIC, samples_polygon,        sample,           sample_polygon)          \
    X(LOOK_UP,    samples_varied_polygon, sample,           vary_polygon)            \
    X(LOOK_UP,    samples_suns,           sun,              pick_sun)                \
    X(ARITHMETIC, samples_suns,           sample,           sample_sun)              \
    X(LOOK_UP,    samples_world_image,    world_pick,       pick_world_row)          \
    X(EFFECT,     samples_world_image,    ,                 prefetch_world_columns)  \
    X(LOOK_UP,    samples_world_image,    world_pick,       pick_world_column)       \
    X(ARITHMETIC, samples_world_image,    look,             look_at_world_pick)      \
    X(ARITHMETIC, samples_world_evenly,   look,             look_evenly)             \
    X(EFFECT,     samples_world,          ,                 prefetch_world)          \
    X(LOOK_UP,    samples_world,          sky,              read_world)              \
    X(ARITHMETIC, samples_world,          sample,           sample_world)            \
    X(LOBES,      is_lit,                 connection,       connect_light)           \
    X(ARITHMETIC, has_shadow_rates,       connection.light, thin_out_shadow)         \
    X(EFFECT,     trains,                 ,                 record_light_sample)     \
    X(EFFECT,     has_found_light,        ,                 send_connection)

#define RS_LAST_STEPS(X)                                                             \
    X(ARITHMETIC, on_surface,             warped,           plain_scatter_numbers)   \
    X(LOOK_UP,    warps_scatter,          warped,           warp_scatter_row)        \
    X(LOOK_UP,    warps_scatter,          warped,           warp_scatter_column)     \
    X(EFFECT,     trains_scatter,         ,                 record_scatter)          \
    X(ARITHMETIC, aims,                   diffuse,          aim_diffuse_ray)         \
    X(ARITHMETIC, does_not_aim,           diffuse,          draw_diffuse_ray)        \
    X(ARITHMETIC, sees_world,             look,             look_along_ray)          \
    X(EFFECT,     sees_world,             ,                 prefetch_along_ray)      \
    X(LOOK_UP,    sees_world,             sky,              read_world_along_ray)    \
    X(EFFECT,     has_escaped,            ,                 indirect_background)     \
    X(EFFECT,     catches,                ,                 catch_world_light)       \
    X(LOBES,      scatters,               next,             scatter)                 \
    X(EFFECT,     goes_on,                ,                 next_iteration_setup)
/* clang-format on */

/* The body of a function of a `queue`, which runs the steps as RUN says. They find a queue in `own`. `lit` is
 * false if no vertex is. `between` runs after each list, where nothing of the work is needed any more but its
 * numbers. */
#define RS_LIGHTING(RUN, lit, between)                                                                       \
    rs_queue own = *queue;                                                                                   \
    RS_FIRST_STEPS(RUN)                                                                                      \
    for (uint32_t left = (lit) ? queue->values.uses & RS_LIGHT_CLASSES : 0; left != 0; left &= left - 1) {   \
        own.values.uses = (queue->values.uses & ~RS_LIGHT_CLASSES) | (left & (0 - left) & RS_LIGHT_CLASSES); \
        RS_LIGHT_STEPS(RUN)                                                                                  \
        between;                                                                                             \
    }                                                                                                        \
    own.values.uses = queue->values.uses;                                                                    \
    RS_LAST_STEPS(RUN)                                                                                       \
    between;

#define RS_WHEN_ARITHMETIC if
#define RS_WHEN_LOBES if
#define RS_WHEN_LOOK_UP if
#define RS_WHEN_REPEATED while
#define RS_WHEN_EFFECT if

#define RS_RUN_ARITHMETIC(result, step) vertex->work.result = step(&own, vertex);
#define RS_RUN_LOBES RS_RUN_ARITHMETIC
#define RS_RUN_LOOK_UP RS_RUN_ARITHMETIC
#define RS_RUN_REPEATED RS_RUN_ARITHMETIC
#define RS_RUN_EFFECT(result, step) step(&own, vertex);
#define RS_RUN_STEP(kind, condition, result, step) \
    RS_WHEN_##kind(condition(&own, vertex)) RS_RUN_##kind(result, step)

/* Otherwise a compiler would keep the result of a step that may be skipped in registers, for the next round.
 */
RS_DEVICE void forget_work(RS_PRIVATE rs_vertex *vertex) {
    rs_vertex_work fresh = RS_ZEROED;
    fresh.numbers = vertex->work.numbers;
    vertex->work = fresh;
}

RS_DEVICE void light_vertex(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_vertex *vertex) {
    RS_LIGHTING(RS_RUN_STEP, vertex_is(vertex, RS_VERTEX_LIT), forget_work(vertex))
}

#endif
