/* Lighting: all that follows from a vertex, and is the same for every material. It is a list of steps: see
 * steps.h. */
#ifndef KERNEL_STAGES_LIGHTING_H
#define KERNEL_STAGES_LIGHTING_H

#include "kernel_src/stages/bounce_numbers.h"
#include "kernel_src/stages/direct_lighting.h"
#include "kernel_src/stages/indirect_background.h"
#include "kernel_src/stages/next_iteration_setup.h"

/* Such a ray has escaped to an image, or is the one by which a shadow catcher looks for the world. */
RS_DEVICE bool sees_world(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return vertex_is(vertex, queue->scene->world.width != 0 ? RS_VERTEX_ESCAPED | RS_VERTEX_CATCHES
                                                            : RS_VERTEX_CATCHES);
}

RS_DEVICE bool sees_textured_world(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return queue->scene->world.width != 0 && sees_world(queue, vertex);
}

RS_DEVICE bool has_escaped(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex_is(vertex, RS_VERTEX_ESCAPED);
}

RS_DEVICE bool escapes_to_image(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return queue->scene->world.width != 0 && has_escaped(queue, vertex);
}

RS_DEVICE rs_world_look look_along_ray(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    const rs_vec3 direction = vertex->work.diffuse.direction;
    return world_look_along(&queue->scene->world,
                            choose3(has_escaped(queue, vertex), direction,
                                    mirrored_off_surface(direction, vertex->surface.normal)));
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
    X(FETCH,          escapes_to_image,       work.diffuse.direction,      direction_of_ray)       \
    X(ARITHMETIC,     sees_world,             work.look,                   look_along_ray)         \
    RS_SKY_STEPS(AGAIN, sees_textured_world, sees_world)                                           \
    X(EFFECT,         has_escaped,            ,                            indirect_background)    \
    X(EFFECT,         catches,                ,                            catch_world_light)      \
    X(LOBES,          scatters,               work.next,                   scatter)                \
    X(EFFECT,         goes_on,                ,                            next_iteration_setup)
/* clang-format on */

/* The body of a function of a `queue`, which runs the steps for one of RS_LIGHT_CLASSES as RUN says. They
 * find a queue in `own`. ANY says whether a condition holds for any vertex. */
#define RS_DIRECT_LIGHTING(RUN, ANY, light_class)                               \
    rs_queue own = *queue;                                                      \
    own.values.uses = (queue->values.uses & ~RS_LIGHT_CLASSES) | (light_class); \
    RS_CHOICE_STEPS(RUN)                                                        \
    while (ANY(is_in_light_tree)) {                                             \
        RS_TREE_STEPS(RUN)                                                      \
    }                                                                           \
    RS_SAMPLE_STEPS(RUN)

RS_DEVICE void direct_lighting(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_vertex *vertex,
                               uint32_t light_class) {
    if (!scene_uses(queue, light_class) || !vertex_is(vertex, RS_VERTEX_LIT))
        return;
    RS_DIRECT_LIGHTING(RS_RUN_STEP, RS_HOLDS, light_class)
#ifdef RS_SPECIALISE
    /* Otherwise a compiler would keep each step's result in registers, in case a later step is skipped. */
    rs_lighting_work fresh = RS_ZEROED;
    fresh.light_numbers = vertex->work.light_numbers;
    fresh.scatter_numbers = vertex->work.scatter_numbers;
    vertex->work = fresh;
#endif
}

RS_DEVICE void light_by_classes(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_vertex *vertex) {
#ifdef RS_SPECIALISE
    /* The loop takes 25 more registers, for what compilers work out ahead of it. */
    direct_lighting(queue, vertex, RS_USES_EMITTERS);
    direct_lighting(queue, vertex, RS_USES_SUNS);
    direct_lighting(queue, vertex, RS_USES_WORLD_LIGHT);
#else
    for (uint32_t left = queue->values.uses & RS_LIGHT_CLASSES; left != 0; left &= left - 1)
        direct_lighting(queue, vertex, left & (0 - left) & RS_LIGHT_CLASSES);
#endif
}

RS_DEVICE void light_vertex(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_vertex *vertex) {
    const rs_queue own = *queue;
    RS_LIGHT_NUMBER_STEPS(RS_RUN_STEP)
    /* A CPU overlaps the two draws, which are long chains of products. A GPU saves the registers. */
#ifndef RS_ON_GPU
    RS_SCATTER_NUMBER_STEPS(RS_RUN_STEP)
#endif
    light_by_classes(queue, vertex);
#ifdef RS_ON_GPU
    RS_SCATTER_NUMBER_STEPS(RS_RUN_STEP)
#endif
    RS_LAST_STEPS(RS_RUN_STEP, RS_RUN_STEP)
}

#endif
