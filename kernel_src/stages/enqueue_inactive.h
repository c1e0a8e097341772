/* Starts an iteration, as a single item: empties the stores that the last one used up, and claims new work
 * for the room that finished paths have left in the pool. */
#ifndef KERNEL_STAGES_ENQUEUE_INACTIVE_H
#define KERNEL_STAGES_ENQUEUE_INACTIVE_H

#include "kernel_src/state/queue.h"

RS_DEVICE void retire_shadows(const RS_PRIVATE rs_queue *queue, uint32_t parity) {
    queue->control->shadow_rays += queue->control->shadow_count[parity];
    queue->control->shadow_count[parity] = 0;
}

/* Within an iteration, for shadow rays that take several rounds. */
RS_DEVICE void kernel_retire_shadows(const RS_PRIVATE rs_call *call, uint32_t item) {
    const rs_queue queue = queue_of(call);
    if (item == 0)
        retire_shadows(&queue, queue.values.shadow_parity);
}

RS_DEVICE void kernel_enqueue_inactive(const RS_PRIVATE rs_call *call, uint32_t item) {
    if (item != 0)
        return;
    const rs_queue queue = queue_of(call);
    RS_GLOBAL rs_control *control = queue.control;
    control->rays += control->path_count[queue.values.parity ^ 1];
    control->path_count[queue.values.parity ^ 1] = 0;
    control->copy_count = 0;
    retire_shadows(&queue, 0);
    retire_shadows(&queue, 1);

    const uint64_t next =
        control->next_work > queue.values.work_begin ? control->next_work : queue.values.work_begin;
    const uint64_t left = queue.values.work_end - next;
    const uint32_t room = queue.values.pool - min_u(queued_paths(&queue), queue.values.pool);
    const uint64_t pass = next >> queue.values.patch_shift;
    control->new_count = left < room ? (uint32_t)left : room;
    control->new_patch = (uint32_t)(pass / queue.values.sample_count);
    control->new_sample = (uint32_t)(pass % queue.values.sample_count);
    control->new_pixel = (uint32_t)(next - (pass << queue.values.patch_shift));
    control->next_work = next + control->new_count;
}

#endif
