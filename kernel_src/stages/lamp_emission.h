/* The light of the lamps that a ray enters before its hit. Camera rays do not see lamps. */
#ifndef KERNEL_STAGES_LAMP_EMISSION_H
#define KERNEL_STAGES_LAMP_EMISSION_H

#include "kernel_src/stages/found_light.h"

typedef struct rs_lamp_hit {
    float t;
    uint32_t emitter; /* RS_NO_INDEX if there is none. */
} rs_lamp_hit;

/* A place in a walk of the light tree by its parent links, which takes no stack. */
typedef struct rs_lamp_walk {
    uint32_t node;
    uint32_t children; /* A bit for each that is still to be visited. */
} rs_lamp_walk;

/* A bit for each child that holds lamps, and whose sphere the ray meets. */
RS_DEVICE uint32_t lamp_children_near(const RS_GLOBAL rs_light_node *node, const RS_PRIVATE rs_path *path) {
    const rs_ray ray = path->ray;
    const float end = path->hit.t;
    uint32_t near = 0;
    RS_VECTOR_LOOP
    for (uint32_t i = 0; i < RS_LIGHT_CHILDREN; i++) {
        const rs_vec3 to_centre = sub3(vec3(node->x[i], node->y[i], node->z[i]), ray.origin);
        const float radius = node->radius[i];
        const float along = dot3(to_centre, ray.direction);
        const float chord = half_chord_squared(to_centre, radius, ray.direction);
        near |= (uint32_t)(min_f(min_f(along + radius, end - (along - radius)), chord) >= 0.0f) << i;
    }
    return near & node->solid_lamps;
}

RS_DEVICE rs_lamp_walk lamp_walk_start(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    rs_lamp_walk walk = {0, 0};
    if (scene_uses(queue, RS_USES_SPHERE_LAMPS) && path->bounce > 0)
        walk.children = lamp_children_near(RS_SCENE_TABLE(rs_light_node, queue->scene, light_nodes), path);
    return walk;
}

/* Some lamp that the ray enters, and that the walk has not given before. */
RS_DEVICE rs_lamp_hit lamp_walk_next(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                                     RS_PRIVATE rs_lamp_walk *walk) {
    const RS_GLOBAL rs_light_node *nodes = RS_SCENE_TABLE(rs_light_node, queue->scene, light_nodes);
    while (walk->children != 0 || walk->node != 0) {
        uint32_t wanted = 0xffu;
        if (walk->children == 0) {
            const uint32_t place = nodes[walk->node].parent;
            walk->node = place / RS_LIGHT_CHILDREN;
            wanted = (1u << place % RS_LIGHT_CHILDREN) - 1;
        } else {
            const uint32_t child = 31 - rs_leading_zeros(walk->children);
            const uint32_t link = nodes[walk->node].child[child];
            walk->children ^= 1u << child;
            if (link & RS_LIGHT_LEAF) {
                const rs_emitter lamp = emitter_at(queue, link & ~RS_LIGHT_LEAF);
                const rs_lamp_hit hit = {lamp_entry(queue, &lamp, path->ray), link & ~RS_LIGHT_LEAF};
                if (hit.t > path->ray.t_min && hit.t <= path->hit.t)
                    return hit;
                continue;
            }
            walk->node = link;
        }
        walk->children = lamp_children_near(&nodes[walk->node], path) & wanted;
    }
    const rs_lamp_hit none = {RS_FAR, RS_NO_INDEX};
    return none;
}

/* `passed` is the share of its light that the media on the way leave. */
RS_DEVICE void add_lamp(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path, rs_lamp_hit hit,
                        rs_vec3 passed) {
    const rs_emitter lamp = emitter_at(queue, hit.emitter);
    add_found_light(queue, path,
                    emitter_light(queue, path, &lamp, hit.t,
                                  mul3(lamp_radiance(queue, &lamp, path->ray.direction), passed)));
}

/* Adds them all, for a ray that nothing dims on its way. */
RS_DEVICE void lamp_emission(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    rs_lamp_walk walk = lamp_walk_start(queue, path);
    if (walk.children == 0)
        return; /* Or a compiler would prepare for the loop even so. */
    for (;;) {
        const rs_lamp_hit hit = lamp_walk_next(queue, path, &walk);
        if (hit.emitter == RS_NO_INDEX)
            return;
        add_lamp(queue, path, hit, splat3(1.0f));
    }
}

#endif
