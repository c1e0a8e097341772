/* The store in which rays wait for pages, outside the pool. Unlike a pool it is reached at random, so a ray's
 * cursor and fields lie together in one record, and its slots are kept in a stack. */
#ifndef KERNEL_OCTREE_WAITING_H
#define KERNEL_OCTREE_WAITING_H

#include "kernel_src/octree/traverse.h"
#include "kernel_src/state/control.h"

/* All zeros is an empty store. */
typedef struct rs_waiting_store {
    RS_GLOBAL rs_waiting_counts *counts;
    RS_GLOBAL uint32_t *stack; /* From position `counts->taken` on, the free slots, each XOR its position. */
    RS_GLOBAL uint32_t *wants; /* For each slot, one more than the page that it waits for, or 0. */
    RS_GLOBAL uint32_t *woken; /* The slots whose pages have come. */
    RS_GLOBAL char *records;
    uint32_t record_bytes;
} rs_waiting_store;

#define RS_WAITING_LISTS 3

RS_DEVICE uint32_t waiting_record_bytes(uint32_t field_bytes) {
    return ((uint32_t)sizeof(rs_octree_cursor) + field_bytes + 15) / 16 * 16;
}

/* `kind` is RS_WAITING_PATHS or RS_WAITING_SHADOWS. The capacity is a multiple of 4. */
RS_DEVICE rs_waiting_store waiting_store(const RS_PRIVATE rs_call *call, uint32_t kind,
                                         uint32_t field_bytes) {
    const uint64_t capacity = call->values.trace.waiting_capacity;
    RS_GLOBAL uint32_t *lists = (RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_WAITING];
    const rs_waiting_store store = {
        &((RS_GLOBAL rs_control *)call->buffers[RS_BUFFER_CONTROL])->waiting[kind],
        lists,
        lists + capacity,
        lists + 2 * capacity,
        (RS_GLOBAL char *)(lists + RS_WAITING_LISTS * capacity),
        waiting_record_bytes(field_bytes)};
    return store;
}

RS_DEVICE RS_GLOBAL rs_octree_cursor *waiting_cursor(const RS_PRIVATE rs_waiting_store *store,
                                                     uint32_t slot) {
    return RS_AT(rs_octree_cursor, store->records, (uint64_t)slot * store->record_bytes);
}

/* A store of paths or shadow rays with a capacity of one. */
RS_DEVICE RS_GLOBAL void *waiting_fields(const RS_PRIVATE rs_waiting_store *store, uint32_t slot) {
    return waiting_cursor(store, slot) + 1;
}

/* No launch both takes and frees slots. The scheduler sees to it that one is free. */
RS_DEVICE uint32_t waiting_take(const RS_PRIVATE rs_waiting_store *store) {
    const uint32_t position = rs_atomic_add_32(&store->counts->taken, 1);
    return store->stack[position] ^ position;
}

RS_DEVICE void waiting_free(const RS_PRIVATE rs_waiting_store *store, uint32_t slot) {
    const uint32_t position = rs_atomic_add_32(&store->counts->taken, 0xffffffffu) - 1;
    store->stack[position] = slot ^ position;
    store->wants[slot] = 0;
}

RS_DEVICE void waiting_hold(const RS_PRIVATE rs_waiting_store *store, uint32_t slot,
                            rs_octree_cursor cursor) {
    *waiting_cursor(store, slot) = cursor;
    store->wants[slot] = cursor.page + 1;
}

#endif
