/* Finds each path's closest hit, and whether each shadow ray has any, in the portable BVH.
 * A back end's own intersector takes the place of both launches, and sees the same rays and hits.
 * The lean builds serve scenes that have no cut-outs and no motion, and whose BVH is in one buffer. */
#ifndef KERNEL_STAGES_SCENE_INTERSECT_H
#define KERNEL_STAGES_SCENE_INTERSECT_H

#include "kernel_src/geometry/bvh.h"
#include "kernel_src/stages/ray_filter.h"

/* The rank of the hit that a ray goes on past. */
RS_DEVICE uint64_t passed_rank(const RS_GLOBAL rs_ray *ray, const RS_GLOBAL rs_hit *hit) {
    return ray->t_min > 0.0f ? hit_rank(hit->instance, hit->primitive) : hit_rank(RS_NO_INDEX, RS_NO_INDEX);
}

/* A shadow ray needs no nearer hit than one on an instance with any of these flags. */
RS_DEVICE uint32_t shadow_stop_flags(const RS_PRIVATE rs_queue *queue) {
    if (shadows_take_any_hit(queue->values.uses, queue->values.shadow_round))
        return RS_INSTANCE_MESH;
    return queue->values.shadow_round > 0 && scene_uses(queue, RS_USES_SINGLE_SIDED) ? 0 : RS_INSTANCE_OPAQUE;
}

RS_DEVICE bvh_block bvh_of(const RS_PRIVATE rs_call *call) {
    bvh_block block;
    for (uint32_t i = 0; i < RS_BVH_BUFFERS; i++)
        block.parts[i] = call->buffers[RS_BUFFER_BVH + i];
    block.part_bytes = call->values.trace.bvh_part_bytes;
    return block;
}

RS_DEVICE void intersect_item(const RS_PRIVATE rs_call *call, uint32_t item, bool shadow, bool lean) {
    const rs_queue queue = queue_of(call);
    if (item >= (shadow ? queued_shadows(&queue) : queued_paths(&queue)))
        return;
    const RS_GLOBAL rs_ray *ray = shadow ? &shadow_pool(&queue).ray[item] : &path_pool(&queue).ray[item];
    RS_GLOBAL rs_hit *hit = shadow ? &shadow_pool(&queue).hit[item] : &path_pool(&queue).hit[item];
    const bool any_hit = shadow && shadows_take_any_hit(queue.values.uses, queue.values.shadow_round);
    if (lean) {
        *hit = bvh_intersect(call->buffers[RS_BUFFER_BVH], *ray, passed_rank(ray, hit), any_hit);
        return;
    }
    const bvh_block block = bvh_of(call);
    const rs_hit_filter filter = shadow ? shadow_filter(&queue, item) : path_filter(&queue, item);
    *hit = bvh_search(&block, *ray, passed_rank(ray, hit), any_hit, &filter);
}

RS_DEVICE void kernel_scene_intersect_lean(const RS_PRIVATE rs_call *call, uint32_t item) {
    intersect_item(call, item, false, true);
}

RS_DEVICE void kernel_scene_intersect(const RS_PRIVATE rs_call *call, uint32_t item) {
    intersect_item(call, item, false, false);
}

RS_DEVICE void kernel_shadow_intersect_lean(const RS_PRIVATE rs_call *call, uint32_t item) {
    intersect_item(call, item, true, true);
}

RS_DEVICE void kernel_shadow_intersect(const RS_PRIVATE rs_call *call, uint32_t item) {
    intersect_item(call, item, true, false);
}

#endif
