/* Lighting: all that follows from a vertex, and is the same for every material. It is a list of steps: see
 * steps.h. */
#ifndef KERNEL_STAGES_LIGHTING_H
#define KERNEL_STAGES_LIGHTING_H

#include "kernel_src/stages/direct_lighting.h"
#include "kernel_src/stages/indirect_background.h"
#include "kernel_src/stages/next_iteration_setup.h"
#include "kernel_src/stages/state_buffer_size.h"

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
    const float even = copy / (float)(int32_t)vertex->cell.copies;
    const rs_bounce_numbers numbers = {
        vec2(shifted_number(random[0], 0.618034f * copy), shifted_number(random[1], even)),
        shifted_number(random[2], 0.754878f * copy),
        shifted_number(random[3], 0.569840f * copy),
        vec2(shifted_number(random[4], 0.618034f * copy), shifted_number(random[5], even)),
        shifted_number(random[6], 0.754878f * copy),
        shifted_number(random[7], 0.569840f * copy)};
    return numbers;
}

/* Such a ray has escaped to an image, or is the one by which a shadow catcher looks for the world. */
RS_DEVICE bool sees_world(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return vertex_is(vertex, queue->scene->world.width != 0 ? RS_VERTEX_ESCAPED | RS_VERTEX_CATCHES
                                                            : RS_VERTEX_CATCHES);
}

RS_DEVICE bool sees_textured_world(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return queue->scene->world.width != 0 && sees_world(queue, vertex);
}

RS_DEVICE rs_world_look look_along_ray(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return world_look_along(&queue->scene->world, vertex_is(vertex, RS_VERTEX_ESCAPED)
                                                      ? vertex->direction
                                                      : mirrored_off_surface(vertex->work.diffuse.direction,
                                                                             vertex->surface.normal));
}

RS_DEVICE bool has_escaped(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex_is(vertex, RS_VERTEX_ESCAPED);
}

RS_DEVICE void indirect_background(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = path_load(path_pool(queue), vertex->item);
    add_found_light(queue, &path,
                    queue->scene->world.width != 0 ? background_with(queue, &path, vertex->work.sky)
                                                   : background_light(queue, &path));
}

RS_DEVICE void catch_world_light(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_path path = vertex_whole_path(queue, vertex);
    const rs_ray ray = {lit_point(vertex), 0.0f, vertex->work.look.direction, RS_FAR};
    const float weight =
        weight_of_world_hit(max_f(dot3(ray.direction, vertex->surface.shading_normal), 1e-6f) * RS_INV_PI,
                            vertex->work.sky.density);
    send_shadow_ray(queue, &path, ray, path_surroundings(&path),
                    mul3(path.throughput, scale3(vertex->work.sky.radiance, weight)),
                    RS_TARGET_CATCHER | RS_TARGET_GATHERS, RS_SHADOW_DIFFUSE);
}

/* clang-format off */
#define RS_SKY_STEPS(X, in_image, in_any_world)                                                    \
    X(FETCH,          in_image,               work.sky_texels.upper_left,  sky_upper_left)         \
    X(FETCH,          in_image,               work.sky_texels.upper_right, sky_upper_right)        \
    X(FETCH,          in_image,               work.sky_texels.lower_left,  sky_lower_left)         \
    X(FETCH,          in_image,               work.sky_texels.lower_right, sky_lower_right)        \
    X(ARITHMETIC,     in_any_world,           work.sky,                    mix_sky)

#define RS_FIRST_STEPS(X)                                                                          \
    X(ARITHMETIC,     has_hit,                work.numbers,                draw_numbers)

/* The next three lists run once for each class of lights. */
#define RS_CHOICE_STEPS(X)                                                                         \
    X(ARITHMETIC,     always,                 work.warped,                 plain_light_numbers)    \
    X(FETCH,          warps_light,            work.warp_row,               light_warp_rows)        \
    X(ARITHMETIC,     warps_light,            work.warped,                 choose_row)             \
    X(FETCH,          warps_light,            work.warp_row,               light_warp_columns)     \
    X(ARITHMETIC,     warps_light,            work.warped,                 choose_column)          \
    X(ARITHMETIC,     samples_emitters,       work.descent,                enter_light_tree)

/* These run for each level of the light tree. */
#define RS_TREE_STEPS(X)                                                                           \
    X(LOOK_UP,        is_in_light_tree,       work.weights,                weigh_light_node)       \
    X(ARITHMETIC,     is_in_light_tree,       work.descent,                choose_in_light_node)   \
    X(LOOK_UP,        is_in_light_tree,       work.descent.link,           follow_light_link)

#define RS_SAMPLE_STEPS(X)                                                                         \
    X(FETCH,          samples_emitters,       work.picked.emitter,         emitter_at_leaf)        \
    X(ARITHMETIC,     samples_emitters,       work.picked.chance,          chance_of_leaf)         \
    X(LOOK_UP,        samples_stand_in,       work.picked,                 pick_emitter)           \
    X(ARITHMETIC,     samples_round_lamp,     work.sample,                 sample_round_lamp)      \
    X(ARITHMETIC,     samples_polygon,        work.sample,                 sample_polygon)         \
    X(LOOK_UP,        samples_varied_polygon, work.sample,                 vary_polygon)           \
    X(LOOK_UP,        samples_suns,           work.sun,                    pick_sun)               \
    X(ARITHMETIC,     samples_suns,           work.sample,                 sample_sun)             \
    X(LOOK_UP,        samples_world_image,    work.world_pick,             pick_world_row)         \
    X(EFFECT,         samples_world_image,    ,                            prefetch_world_columns) \
    X(LOOK_UP,        samples_world_image,    work.world_pick,             pick_world_column)      \
    X(ARITHMETIC,     samples_world_image,    work.look,                   look_at_world_pick)     \
    X(ARITHMETIC,     samples_world_evenly,   work.look,                   look_evenly)            \
    RS_SKY_STEPS(X, samples_textured_world, samples_world)                                         \
    X(ARITHMETIC,     samples_world,          work.sample,                 sample_world)           \
    X(LOBES,          is_lit,                 work.connection,             connect_light)          \
    X(ARITHMETIC,     has_shadow_rates,       work.connection.light,       thin_out_shadow)        \
    X(EFFECT,         trains,                 ,                            record_light_sample)    \
    X(EFFECT,         has_found_light,        ,                            send_connection)

#define RS_LAST_STEPS(X, AGAIN)                                                                    \
    X(ARITHMETIC,     has_hit,                work.warped,                 plain_scatter_numbers)  \
    X(FETCH,          warps_scatter,          work.warp_row,               scatter_warp_rows)      \
    AGAIN(ARITHMETIC, warps_scatter,          work.warped,                 choose_row)             \
    X(FETCH,          warps_scatter,          work.warp_row,               scatter_warp_columns)   \
    AGAIN(ARITHMETIC, warps_scatter,          work.warped,                 choose_column)          \
    X(EFFECT,         trains_scatter,         ,                            record_scatter)         \
    X(ARITHMETIC,     aims,                   work.diffuse,                aim_diffuse_ray)        \
    X(ARITHMETIC,     does_not_aim,           work.diffuse,                draw_diffuse_ray)       \
    X(ARITHMETIC,     sees_world,             work.look,                   look_along_ray)         \
    RS_SKY_STEPS(AGAIN, sees_textured_world, sees_world)                                           \
    X(EFFECT,         has_escaped,            ,                            indirect_background)    \
    X(EFFECT,         catches,                ,                            catch_world_light)      \
    X(LOBES,          scatters,               work.next,                   scatter)                \
    X(EFFECT,         goes_on,                ,                            next_iteration_setup)
/* clang-format on */

/* The body of a function of a `queue`, which runs the steps as RUN says. They find a queue in `own`. ANY says
 * whether a condition holds for any vertex. `lit` is false if no vertex is. `between` runs after each list,
 * where nothing of the work is needed any more but its numbers. */
#define RS_LIGHTING(RUN, ANY, lit, between)                                                                  \
    rs_queue own = *queue;                                                                                   \
    RS_FIRST_STEPS(RUN)                                                                                      \
    for (uint32_t left = (lit) ? queue->values.uses & RS_LIGHT_CLASSES : 0; left != 0; left &= left - 1) {   \
        own.values.uses = (queue->values.uses & ~RS_LIGHT_CLASSES) | (left & (0 - left) & RS_LIGHT_CLASSES); \
        RS_CHOICE_STEPS(RUN)                                                                                 \
        while (ANY(is_in_light_tree)) {                                                                      \
            RS_TREE_STEPS(RUN)                                                                               \
        }                                                                                                    \
        RS_SAMPLE_STEPS(RUN)                                                                                 \
        between;                                                                                             \
    }                                                                                                        \
    own.values.uses = queue->values.uses;                                                                    \
    RS_LAST_STEPS(RUN, RUN)                                                                                  \
    between;

/* Otherwise a compiler would keep the result of a step that may be skipped in registers, for the next round.
 * A CPU has the vertex in memory anyway, where this would only take time. */
RS_DEVICE void forget_work(RS_PRIVATE rs_vertex *vertex) {
#ifdef RS_ON_GPU
    rs_lighting_work fresh = RS_ZEROED;
    fresh.numbers = vertex->work.numbers;
    vertex->work = fresh;
#else
    (void)vertex;
#endif
}

RS_DEVICE void light_vertex(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_vertex *vertex) {
    RS_LIGHTING(RS_RUN_STEP, RS_HOLDS, vertex_is(vertex, RS_VERTEX_LIT), forget_work(vertex))
}

#endif
