/* Adds the light of each shadow ray that nothing has blocked. */
#ifndef KERNEL_STAGES_SHADOW_BLOCKED_DL_H
#define KERNEL_STAGES_SHADOW_BLOCKED_DL_H

#include "kernel_src/stages/buffer_update.h"

RS_DEVICE void kernel_shadow_blocked_dl(const rs_call *call, uint32_t item) {
    const rs_queue queue = queue_of(call);
    if (item < queue.control->shadow_count && queue.shadows.hit[item].instance == RS_NO_INDEX)
        buffer_update(&queue, queue.shadows.pixel[item], queue.shadows.light[item]);
}

#endif
