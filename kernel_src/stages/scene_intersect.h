/* Finds each path's closest hit, and whether each shadow ray has any, in the portable BVH.
 * A back end's own intersector takes the place of both launches, and sees the same rays and hits. */
#ifndef KERNEL_STAGES_SCENE_INTERSECT_H
#define KERNEL_STAGES_SCENE_INTERSECT_H

#include "kernel_src/geometry/bvh.h"
#include "kernel_src/state/queue.h"

RS_DEVICE void kernel_scene_intersect(const rs_call *call, uint32_t item) {
    const rs_queue queue = queue_of(call);
    if (item < queued_paths(&queue))
        queue.paths.hit[item] = bvh_intersect(call->buffers[RS_BUFFER_BVH], queue.paths.ray[item], false);
}

RS_DEVICE void kernel_shadow_intersect(const rs_call *call, uint32_t item) {
    const rs_queue queue = queue_of(call);
    if (item < queue.control->shadow_count)
        queue.shadows.hit[item] = bvh_intersect(call->buffers[RS_BUFFER_BVH], queue.shadows.ray[item], true);
}

#endif
