/* Finds each path's closest hit, and whether each shadow ray has any, in the portable BVH.
 * A back end's own intersector takes the place of both launches, and sees the same rays and hits. */
#ifndef KERNEL_STAGES_SCENE_INTERSECT_H
#define KERNEL_STAGES_SCENE_INTERSECT_H

#include "kernel_src/geometry/bvh.h"
#include "kernel_src/state/queue.h"

RS_DEVICE void intersect_in_place(const rs_call *call, const RS_GLOBAL rs_ray *ray, RS_GLOBAL rs_hit *hit,
                                  bool any_hit) {
    rs_hit passed = {0.0f, 0.0f, 0.0f, RS_NO_INDEX, RS_NO_INDEX};
    if (ray->t_min > 0.0f)
        passed = *hit;
    *hit = bvh_intersect(call->buffers[RS_BUFFER_BVH], *ray, hit_rank(passed.instance, passed.primitive),
                         any_hit);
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
