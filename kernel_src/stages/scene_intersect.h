/* Finds each path's closest hit, and whether each shadow ray has any, in the portable BVH.
 * A back end's own intersector takes the place of both launches, and sees the same rays and hits. */
#ifndef KERNEL_STAGES_SCENE_INTERSECT_H
#define KERNEL_STAGES_SCENE_INTERSECT_H

#include "kernel_src/geometry/bvh.h"
#include "kernel_src/state/queue.h"

/* The rank of the hit that a ray goes on past. */
RS_DEVICE uint64_t passed_rank(const RS_GLOBAL rs_ray *ray, const RS_GLOBAL rs_hit *hit) {
    return ray->t_min > 0.0f ? hit_rank(hit->instance, hit->primitive) : hit_rank(RS_NO_INDEX, RS_NO_INDEX);
}

/* A shadow ray needs no nearer hit than one on an instance with any of these flags. */
RS_DEVICE uint32_t shadow_stop_flags(const rs_queue *queue) {
    if (shadows_take_any_hit(queue->values.uses, queue->values.shadow_round))
        return RS_INSTANCE_MESH;
    return queue->values.shadow_round > 0 && scene_uses(queue, RS_USES_SINGLE_SIDED) ? 0 : RS_INSTANCE_OPAQUE;
}

RS_DEVICE void intersect_in_place(const rs_call *call, const RS_GLOBAL rs_ray *ray, RS_GLOBAL rs_hit *hit,
                                  bool any_hit) {
    *hit = bvh_intersect(call->buffers[RS_BUFFER_BVH], *ray, passed_rank(ray, hit), any_hit);
}

RS_DEVICE void kernel_scene_intersect(const rs_call *call, uint32_t item) {
    const rs_queue queue = queue_of(call);
    if (item < queued_paths(&queue))
        intersect_in_place(call, &path_pool(&queue).ray[item], &path_pool(&queue).hit[item], false);
}

RS_DEVICE void kernel_shadow_intersect(const rs_call *call, uint32_t item) {
    const rs_queue queue = queue_of(call);
    if (item < queued_shadows(&queue))
        intersect_in_place(call, &shadow_pool(&queue).ray[item], &shadow_pool(&queue).hit[item],
                           shadows_take_any_hit(queue.values.uses, queue.values.shadow_round));
}

#endif
