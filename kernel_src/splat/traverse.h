/* Finds the splat that stops a ray. Each splat stops it with the probability of its opacity, by a draw that
 * is its own, so the nearest that does is found with nothing sorted, and on average is the blend of them all
 * (Sun et al. 2025, "Stochastic Ray Tracing of Transparent 3D Gaussians"). */
#ifndef KERNEL_SPLAT_TRAVERSE_H
#define KERNEL_SPLAT_TRAVERSE_H

#include "kernel_src/geometry/bvh.h"
#include "kernel_src/splat/surface.h"

/* Lists the leaves of one tree whose boxes a ray meets, the nearer nodes first. */
typedef struct splat_walk {
    const RS_GLOBAL bvh_node *nodes;
    bvh_box_ray ray;
    uint32_t leaves, contents, first_leaf; /* Of the last node: the leaves that are yet to be given. */
    uint32_t height;
    bvh_group stack[BVH_TREE_LEVELS];
} splat_walk;

RS_DEVICE void splat_walk_start(RS_PRIVATE splat_walk *walk, const RS_GLOBAL bvh_node *nodes, rs_vec3 origin,
                                rs_vec3 direction) {
    walk->nodes = nodes;
    walk->ray = bvh_enter(origin, direction, RS_NO_INDEX).boxes;
    walk->leaves = walk->contents = walk->first_leaf = 0;
    const bvh_group root = {0, bvh_visiting_order(1, walk->ray.octant) | 1};
    walk->stack[0] = root;
    walk->height = 1;
}

/* Gives RS_NO_INDEX at the end. */
RS_DEVICE uint32_t splat_walk_next(RS_PRIVATE splat_walk *walk, float t_min, float t_max) {
    while (walk->leaves == 0) {
        if (walk->height == 0)
            return RS_NO_INDEX;
        RS_PRIVATE bvh_group *top = &walk->stack[walk->height - 1];
        const RS_GLOBAL bvh_node *node = walk->nodes + bvh_take_record(top, walk->ray.octant);
        walk->height -= top->slots >> BVH_RECORD_SHIFT == 0;
        const uint32_t met = RS_BVH_TEST_CHILDREN(node, &walk->ray, t_min, t_max);
        walk->leaves = met & BVH_TRIANGLE_BITS;
        walk->contents = node->contents;
        walk->first_leaf = node->first_triangle;
        const bvh_group children = {node->first_record,
                                    bvh_visiting_order(met >> BVH_RECORD_SHIFT, walk->ray.octant) |
                                        (walk->contents >> BVH_RECORD_SHIFT)};
        if (met >> BVH_RECORD_SHIFT != 0)
            walk->stack[walk->height++] = children;
    }
    const uint32_t left = walk->leaves;
    walk->leaves &= left - 1;
    return walk->first_leaf + rs_count_bits(walk->contents & ~left & (left - 1));
}

typedef struct rs_splat_search {
    rs_hit_filter filter; /* Under RS_FILTER_NONE every splat stops the ray. */
    uint64_t passed_rank; /* As in bvh_search(). */
    /* It looks at the instances that have, of the flags in `mask`, just those in `wanted`. */
    uint32_t mask, wanted;
    bool any_hit;
    /* A captured surface is many splats deep. So a ray that leaves one passes those around its origin. */
    bool leaves_surface;
} rs_splat_search;

RS_DEVICE void splat_search_instance(const RS_PRIVATE rs_splat_search *search, rs_ray ray, uint32_t number,
                                     RS_PRIVATE rs_hit *hit) {
    const rs_scene_buffers buffers = search->filter.buffers;
    const RS_GLOBAL rs_instance_data *instance =
        &RS_SCENE_TABLE(rs_instance_data, buffers.scene, instances)[number];
    if ((instance->flags & search->mask) != search->wanted)
        return;
    const rs_splat_set set = splat_set_of(buffers, instance);
    const rs_affine to_object = instance_to_object(buffers, instance);
    const rs_vec3 origin = affine_point(to_object, ray.origin);
    const rs_vec3 direction = affine_vector(to_object, ray.direction);
    const float per_length_squared = 1.0f / dot3(direction, direction);
    splat_walk walk;
    splat_walk_start(&walk, RS_OFFSET(bvh_node, buffers.geometry, set.nodes), origin, direction);
    for (uint32_t leaf; (leaf = splat_walk_next(&walk, ray.t_min, hit->t)) != RS_NO_INDEX;) {
        const RS_GLOBAL rs_splat_data *splat = splat_at(buffers, set, leaf);
        const rs_splat_peak peak = splat_peak(splat, origin, direction, per_length_squared);
        if (!(peak.deviations_squared <= splat->reach_squared && peak.t >= ray.t_min && peak.t <= hit->t))
            continue;
        const uint64_t rank = hit_rank(number, leaf);
        if ((peak.t == hit->t && rank > hit_rank(hit->instance, hit->primitive)) ||
            (peak.t == ray.t_min && rank <= search->passed_rank) ||
            (search->leaves_surface && length3(sub3(splat->centre, origin)) < splat->radius))
            continue;
        const rs_hit found = {peak.t, splat_opacity(splat, peak), 0.0f, number, leaf};
        if (search->filter.rule != RS_FILTER_NONE && !filter_stops(&search->filter, found, found.u))
            continue;
        *hit = found;
        if (search->any_hit)
            return;
    }
}

/* The better of `hit` and the ray's hit on a splat, whose `u` is the opacity there. With `any_hit`, `hit`
 * must be a miss. */
RS_DEVICE rs_hit splat_search(const RS_PRIVATE rs_splat_search *search, rs_ray ray, rs_hit hit) {
    const RS_GLOBAL rs_scene_data *scene = search->filter.buffers.scene;
    splat_walk walk;
    splat_walk_start(&walk, RS_SCENE_TABLE(bvh_node, scene, splats.nodes), ray.origin, ray.direction);
    for (uint32_t leaf; (leaf = splat_walk_next(&walk, ray.t_min, hit.t)) != RS_NO_INDEX;) {
        splat_search_instance(search, ray, RS_SCENE_TABLE(uint32_t, scene, splats.instances)[leaf], &hit);
        if (search->any_hit && hit.instance != RS_NO_INDEX)
            break;
    }
    return hit;
}

#endif
