/* The kernels through which the host learns what rays want, and tells them what has come. */
#ifndef KERNEL_OCTREE_FEEDBACK_H
#define KERNEL_OCTREE_FEEDBACK_H

#include "kernel_src/octree/waiting.h"

/* For each slot of a waiting store: lists it as woken, or adds to the demand for its page. */
RS_DEVICE void kernel_octree_wake(const RS_PRIVATE rs_call *call, uint32_t item) {
    if (item >= call->values.trace.batch_count)
        return;
    const rs_waiting_store store = waiting_store(call, call->values.trace.waiting_kind, 0);
    const rs_pages pages = pages_of(call);
    const uint32_t wanted = store.wants[item];
    if (wanted == 0)
        return;
    if (pages.table[wanted - 1] != 0)
        store.woken[rs_atomic_add_32(&store.counts->woken, 1)] = item;
    else
        rs_atomic_add_32(&pages.demand[wanted - 1], 1);
}

/* Buffer 0 is the demand, and buffer 1 lists the pages that have any. Moves their demand to buffer 2. */
RS_DEVICE void kernel_octree_gather(const RS_PRIVATE rs_call *call, uint32_t item) {
    if (item >= call->values.block.count)
        return;
    RS_GLOBAL uint32_t *demand =
        (RS_GLOBAL uint32_t *)call->buffers[0] + ((const RS_GLOBAL uint32_t *)call->buffers[1])[item];
    ((RS_GLOBAL uint32_t *)call->buffers[2])[item] = *demand;
    *demand = 0;
}

/* Buffer 0 is the page table, and buffer 1 holds pairs of a page and its new entry. */
RS_DEVICE void kernel_octree_map(const RS_PRIVATE rs_call *call, uint32_t item) {
    const RS_GLOBAL uint32_t *pair = (const RS_GLOBAL uint32_t *)call->buffers[1] + 2 * (uint64_t)item;
    if (item < call->values.block.count)
        ((RS_GLOBAL uint32_t *)call->buffers[0])[pair[0]] = pair[1];
}

#endif
