/* All lights at a finite distance as one: the tree picks an emitter, and the emitter a direction. */
#ifndef KERNEL_LIGHT_EMITTERS_H
#define KERNEL_LIGHT_EMITTERS_H

#include "kernel_src/light/groups.h"
#include "kernel_src/light/motion.h"
#include "kernel_src/light/polygon.h"
#include "kernel_src/light/sphere.h"

RS_DEVICE rs_emitter emitter_at(const RS_PRIVATE rs_queue *queue, uint32_t index) {
    const RS_GLOBAL rs_emitter *stored = &RS_SCENE_TABLE(rs_emitter, queue->scene, emitters)[index];
    if (scene_uses(queue, RS_USES_MOTION) &&
        (stored->kind & (RS_EMITTER_MOVING_LAMP | RS_EMITTER_MOVING_FACE)))
        return moving_emitter(scene_buffers(queue), index);
    return *stored;
}

/* The kinds that the scene may have. In a smaller build the code for the others falls away. */
RS_DEVICE uint32_t emitter_kinds(const RS_PRIVATE rs_queue *queue) {
    return RS_EMITTER_LEAN | (scene_uses(queue, RS_USES_RICH_LIGHTS) ? RS_EMITTER_RICH : 0) |
           (scene_uses(queue, RS_USES_LIGHT_GROUPS) ? RS_EMITTER_GROUP | RS_EMITTER_MEMBER : 0);
}

RS_DEVICE bool emitter_is(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_emitter *emitter,
                          uint32_t kinds) {
    return (emitter->kind & kinds & emitter_kinds(queue)) != 0;
}

RS_DEVICE rs_vec3 emitter_centre(const RS_PRIVATE rs_queue *queue, uint32_t index) {
    const rs_emitter emitter = emitter_at(queue, index);
    return emitter.kind & RS_EMITTER_ROUND ? emitter.corner : add3(emitter.corner, polygon_centre(&emitter));
}

/* What a choice has come to. */
RS_DEVICE rs_emitter chosen_emitter(const RS_PRIVATE rs_queue *queue, rs_light_choice choice) {
    const rs_emitter emitter = emitter_at(queue, choice.emitter);
    return emitter_is(queue, &emitter, RS_EMITTER_GROUP)
               ? group_member(scene_buffers(queue), choice.emitter, choice.member)
               : emitter;
}

/* The emitter that an instance's map gives for a triangle. */
RS_DEVICE rs_emitter mapped_emitter(const RS_PRIVATE rs_queue *queue, uint32_t instance, uint32_t index) {
    const uint32_t group = RS_SCENE_TABLE(rs_instance_data, queue->scene, instances)[instance].emitter_group;
    return scene_uses(queue, RS_USES_LIGHT_GROUPS) && group != RS_NO_INDEX
               ? group_member(scene_buffers(queue), group, index)
               : emitter_at(queue, index);
}

/* `point_error` is how far from `point` the shadow ray may start. */
RS_DEVICE rs_light_sample emitter_sample(const RS_PRIVATE rs_queue *queue, rs_emitter emitter, rs_vec3 point,
                                         float point_error, rs_vec2 random) {
    emitter.kind &= emitter_kinds(queue);
    return emitter.kind & RS_EMITTER_ROUND
               ? sphere_sample(&emitter, point, random)
               : varied_sample(scene_buffers(queue), &emitter, point,
                               even_polygon_sample(&emitter, point, point_error, random));
}

/* It stops at a group. */
RS_DEVICE rs_light_choice scene_tree_pick(const RS_PRIVATE rs_queue *queue, rs_receiver receiver,
                                          float pick) {
    const rs_light_choice only = {0, 1.0f, 0, 0.0f};
    return scene_uses(queue, RS_USES_LIGHT_TREE)
               ? light_tree_pick(RS_SCENE_TABLE(rs_light_node, queue->scene, light_nodes), receiver, pick)
               : only;
}

/* Goes on into a group, if the scene's tree has led to one. The receiver is a point. */
RS_DEVICE rs_light_choice within_group(const RS_PRIVATE rs_queue *queue, rs_light_choice choice,
                                       rs_receiver receiver, float pick) {
    return scene_uses(queue, RS_USES_LIGHT_GROUPS) && choice.chance > 0.0f &&
                   (RS_SCENE_TABLE(rs_emitter, queue->scene, emitters)[choice.emitter].kind &
                    RS_EMITTER_GROUP)
               ? group_pick(scene_buffers(queue), choice, receiver, pick)
               : choice;
}

/* The chance that a choice comes to the emitter, in a scene with a tree. */
RS_DEVICE float emitter_chance(const RS_PRIVATE rs_queue *queue, rs_receiver receiver,
                               const RS_PRIVATE rs_emitter *emitter) {
    return emitter_is(queue, emitter, RS_EMITTER_MEMBER)
               ? group_member_chance(scene_buffers(queue), receiver, emitter->instance, emitter->leaf)
               : light_tree_chance(RS_SCENE_TABLE(rs_light_node, queue->scene, light_nodes), receiver,
                                   emitter->leaf);
}

RS_DEVICE rs_light_sample emitters_sample(const RS_PRIVATE rs_queue *queue, rs_vec3 point, float point_error,
                                          rs_vec3 normal, rs_vec2 random, float pick) {
    const rs_receiver receiver = receiver_at(point, normal);
    const rs_light_choice choice =
        within_group(queue, scene_tree_pick(queue, receiver, pick), receiver, pick);
    if (!(choice.chance > 0.0f)) {
        const rs_light_sample none = RS_ZEROED;
        return none;
    }
    return light_picked(emitter_sample(queue, chosen_emitter(queue, choice), point, point_error, random),
                        choice.chance);
}

/* The centre of an emitter that is likely to matter between two distances along a ray. Any may be picked. */
RS_DEVICE rs_vec3 emitters_focus(const RS_PRIVATE rs_queue *queue, rs_vec3 origin, rs_vec3 direction,
                                 float from, float to, float pick) {
    const rs_receiver stretch = receiver_along(add_scaled3(origin, direction, from), direction, to - from);
    return emitter_centre(queue, scene_tree_pick(queue, stretch, pick).emitter);
}

/* The density of emitter_sample() for a ray from `point` that meets the emitter at `distance`. */
RS_DEVICE float emitter_pdf(const RS_PRIVATE rs_emitter *emitter, rs_vec3 point, rs_vec3 direction,
                            float distance) {
    return emitter->kind & RS_EMITTER_ROUND ? sphere_pdf(emitter, point)
                                            : polygon_pdf(emitter, point, direction, distance);
}

/* The weight of an emitter's light for a path that has run into it. `straight` leads there from where the
 * path last sampled the lights. */
RS_DEVICE float emitter_hit_weight(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                                   const RS_PRIVATE rs_emitter *emitter, rs_ray straight) {
    if (path->scatter_pdf == 0.0f)
        return 1.0f;
    float pdf = emitter_pdf(emitter, straight.origin, straight.direction, straight.t_max);
    if (scene_uses(queue, RS_USES_LIGHT_TREE))
        pdf *= emitter_chance(queue, receiver_at(straight.origin, path->scatter_normal), emitter);
    return weight_of_hit(path->scatter_pdf, pdf);
}

/* Where a ray enters a lamp's shining side; negative if it does not. */
RS_DEVICE float lamp_entry(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_emitter *lamp, rs_ray ray) {
    return emitter_is(queue, lamp, RS_EMITTER_PANEL) ? panel_entry(lamp, ray.origin, ray.direction)
                                                     : sphere_entry(lamp, ray.origin, ray.direction);
}

/* For a ray that has entered it. */
RS_DEVICE rs_vec3 lamp_radiance(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_emitter *lamp,
                                rs_vec3 direction) {
    if (emitter_is(queue, lamp, RS_EMITTER_PANEL))
        return lamp->radiance;
    return scale3(sphere_radiance(lamp),
                  emitter_is(queue, lamp, RS_EMITTER_SPOT) ? spot_share(lamp, direction) : 1.0f);
}

#endif
