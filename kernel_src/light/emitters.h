/* All lights at a finite distance as one: the tree picks an emitter, and the emitter a direction. */
#ifndef KERNEL_LIGHT_EMITTERS_H
#define KERNEL_LIGHT_EMITTERS_H

#include "kernel_src/light/lamp.h"
#include "kernel_src/light/polygon.h"
#include "kernel_src/light/tree.h"
#include "kernel_src/state/queue.h"

RS_DEVICE rs_light_sample emitters_sample(const rs_queue *queue, rs_vec3 point, float point_error,
                                          rs_vec3 normal, rs_vec2 random, float pick) {
    rs_light_choice choice = {0, 1.0f};
    if (scene_uses(queue, RS_USES_LIGHT_TREE))
        choice =
            light_tree_pick(RS_SCENE_TABLE(rs_light_node, queue->scene, light_nodes), point, normal, pick);
    if (!(choice.chance > 0.0f)) {
        const rs_light_sample none = RS_ZEROED;
        return none;
    }
    const rs_emitter emitter = RS_SCENE_TABLE(rs_emitter, queue->scene, emitters)[choice.emitter];
    return light_picked(
        emitter.kind == RS_EMITTER_LAMP
            ? lamp_sample(&emitter, point, random)
            : polygon_sample(queue->scene, queue->texels, &emitter, point, point_error, random),
        choice.chance);
}

/* The weight of an emitter's light for a path that has run into it at `distance`. */
RS_DEVICE float emitter_hit_weight(const rs_queue *queue, const rs_path *path, const rs_emitter *emitter,
                                   float distance) {
    if (path->scatter_pdf == 0.0f)
        return 1.0f;
    float pdf = emitter->kind == RS_EMITTER_LAMP
                    ? lamp_pdf(emitter, path->ray.origin)
                    : polygon_pdf(emitter, path->ray.origin, path->ray.direction, distance);
    if (scene_uses(queue, RS_USES_LIGHT_TREE))
        pdf *= light_tree_chance(RS_SCENE_TABLE(rs_light_node, queue->scene, light_nodes), path->ray.origin,
                                 path->scatter_normal, emitter->leaf);
    return weight_of_hit(path->scatter_pdf, pdf);
}

#endif
