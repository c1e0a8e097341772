/* Gives each ray the filter for its hits, and offers that to a back end's own intersector. */
#ifndef KERNEL_STAGES_RAY_FILTER_H
#define KERNEL_STAGES_RAY_FILTER_H

#include "kernel_src/geometry/hit_filter.h"

/* One that stops a ray at everything, where that is at a time. */
RS_DEVICE rs_hit_filter filter_at_time(const RS_PRIVATE rs_queue *queue, float time) {
    rs_hit_filter filter = no_filter();
    filter.buffers = scene_buffers(queue);
    filter.buffers.time = time;
    return filter;
}

/* A walk under a surface ends at that surface, whether there is a hole in it or not. */
RS_DEVICE rs_hit_filter path_filter(const RS_PRIVATE rs_queue *queue, uint32_t item) {
    rs_hit_filter filter = filter_at_time(queue, path_time(queue, item));
    if (!scene_uses(queue, RS_USES_CUT_OUTS))
        return filter;
    const rs_path path = path_load(path_pool(queue), item);
    filter.sampler = filter_sampler(queue, &path, false);
    filter.rule = (uint32_t)(path.flags & RS_PATH_WALKING  ? RS_FILTER_NONE
                             : path.flags & RS_PATH_CENTRE ? RS_FILTER_HALF
                                                           : RS_FILTER_AT_RANDOM);
    return filter;
}

RS_DEVICE rs_hit_filter shadow_filter(const RS_PRIVATE rs_queue *queue, uint32_t item) {
    rs_hit_filter filter = filter_at_time(queue, shadow_time(queue, item));
    if (!scene_uses(queue, RS_USES_CUT_OUTS))
        return filter;
    filter.sampler = shadow_pool(queue).sampler[item];
    filter.rule = RS_FILTER_AT_RANDOM;
    return filter;
}

/* The hook that raysplit/backend.h describes: whether a hit of a batch's ray counts. */
RS_DEVICE bool rs_hit_counts(const RS_PRIVATE rs_call *call, uint32_t ray, rs_hit hit) {
    const rs_queue queue = queue_of(call);
    if (!instance_has_cut_outs(queue.scene, hit.instance))
        return true;
    const rs_hit_filter filter =
        queue.values.tracing_shadows ? shadow_filter(&queue, ray) : path_filter(&queue, ray);
    return filter_accepts(&filter, hit);
}

/* Whether traversal has already decided that a ray stops at this hit, so that no stage may draw again. */
RS_DEVICE bool was_filtered(const RS_PRIVATE rs_queue *queue, rs_hit hit,
                            const RS_GLOBAL rs_material_data *material) {
    return scene_uses(queue, RS_USES_CUT_OUTS) && instance_has_cut_outs(queue->scene, hit.instance) &&
           material_is_cut_out(material);
}

#endif
