/* Gives each path the key that it is sorted by, so that neighbours shade alike: 0 for a miss, and otherwise
 * one more than its material. parallel/sort.h does the sorting. */
#ifndef KERNEL_STAGES_SHADER_SORT_H
#define KERNEL_STAGES_SHADER_SORT_H

#include "kernel_src/stages/surface_hit.h"

RS_DEVICE void kernel_shader_sort(const RS_PRIVATE rs_call *call, uint32_t item) {
    const rs_queue queue = queue_of(call);
    if (item >= queued_paths(&queue))
        return;
    const rs_hit hit = path_pool(&queue).hit[item];
    ((RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_KEYS])[item] =
        hit.instance >= RS_HIT_GONE ? 0 : 1 + material_at(&queue, hit);
}

#endif
