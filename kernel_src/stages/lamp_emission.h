/* Adds the light of the sphere lamps that a ray enters before its hit. Camera rays do not see lamps. */
#ifndef KERNEL_STAGES_LAMP_EMISSION_H
#define KERNEL_STAGES_LAMP_EMISSION_H

#include "kernel_src/light/emitters.h"
#include "kernel_src/stages/buffer_update.h"

RS_DEVICE bool ray_nears_light_child(const RS_GLOBAL rs_light_node *node, uint32_t child,
                                     const rs_path *path) {
    const rs_vec3 to_centre = sub3(vec3(node->x[child], node->y[child], node->z[child]), path->ray.origin);
    const float radius = node->radius[child];
    const float along = dot3(to_centre, path->ray.direction);
    return along + radius > 0.0f && along - radius < path->hit.t &&
           half_chord_squared(to_centre, radius, path->ray.direction) >= 0.0f;
}

RS_DEVICE void add_lamp_if_entered(const rs_queue *queue, const rs_path *path, uint32_t emitter) {
    const rs_emitter lamp = RS_SCENE_TABLE(rs_emitter, queue->scene, emitters)[emitter];
    const float entry = lamp_entry(&lamp, path->ray.origin, path->ray.direction);
    if (entry > path->ray.t_min && entry <= path->hit.t)
        buffer_add_found_light(queue, path,
                               scale3(lamp_radiance(&lamp), emitter_hit_weight(queue, path, &lamp, entry)));
}

/* Walks the light tree by its parent links, which takes no stack. */
RS_DEVICE void lamp_emission(const rs_queue *queue, const rs_path *path) {
    if (!scene_uses(queue, RS_USES_SPHERE_LAMPS) || path->bounce == 0)
        return;
    const RS_GLOBAL rs_light_node *nodes = RS_SCENE_TABLE(rs_light_node, queue->scene, light_nodes);
    uint32_t index = 0;
    uint32_t child = 0;
    for (;;) {
        const RS_GLOBAL rs_light_node *node = &nodes[index];
        if (node->sphere_lamps >> child == 0) {
            if (node->parent == RS_NO_INDEX)
                return;
            index = node->parent / RS_LIGHT_CHILDREN;
            child = node->parent % RS_LIGHT_CHILDREN + 1;
        } else if (!(node->sphere_lamps >> child & 1) || !ray_nears_light_child(node, child, path)) {
            child++;
        } else if (node->child[child] & RS_LIGHT_LEAF) {
            add_lamp_if_entered(queue, path, node->child[child++] & ~RS_LIGHT_LEAF);
        } else {
            index = node->child[child];
            child = 0;
        }
    }
}

#endif
