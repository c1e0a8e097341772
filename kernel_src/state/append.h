/* Appending to a queue's stores. `next` is 0 for the store that this round reads, and 1 for the other.
 *
 * A GPU merges the appends of neighbouring items by itself. The cores of a CPU would fight over the count
 * and over the store's last cache lines. So an entry file may define RS_ITEMS_IN_RUNS, and take each thread
 * through a run of items: their records are then gathered in the call's `gathered`, and appended together. */
#ifndef KERNEL_STATE_APPEND_H
#define KERNEL_STATE_APPEND_H

#include "kernel_src/state/queue.h"

typedef struct rs_store_end {
    RS_GLOBAL void *buffer;
    RS_GLOBAL uint32_t *count;
    uint32_t capacity, uses;
} rs_store_end;

RS_DEVICE rs_store_end path_end(const RS_PRIVATE rs_queue *queue, uint32_t next) {
    const rs_store_end end = {next ? queue->next_paths : queue->paths,
                              &queue->control->path_count[queue->values.parity ^ next],
                              rs_anew(queue->values.path_capacity), queue->values.uses};
    return end;
}

RS_DEVICE rs_store_end shadow_end(const RS_PRIVATE rs_queue *queue, uint32_t next) {
    const rs_store_end end = {next ? queue->next_shadows : queue->shadows,
                              &queue->control->shadow_count[queue->values.shadow_parity ^ next],
                              rs_anew(queue->values.shadow_capacity), queue->values.uses};
    return end;
}

/* `start` is RS_DEVICE or RS_DEVICE_COLD. */
#define RS_DEFINE_APPEND_ALL(start, kind)                                                                 \
    start void kind##_append_all(rs_store_end end, const RS_PRIVATE rs_##kind *records, uint32_t count) { \
        const rs_##kind##_store store = kind##_store(end.buffer, end.capacity, end.uses);                 \
        const uint32_t first = rs_atomic_add_32(end.count, count);                                        \
        for (uint32_t i = 0; i < count; i++)                                                              \
            kind##_save(store, first + i, &records[i]);                                                   \
    }

#ifdef RS_ITEMS_IN_RUNS

#define RS_MOST_GATHERED 32u

typedef struct rs_gathered {
    uint32_t path_count[2], shadow_count[2];
    rs_path path[2][RS_MOST_GATHERED];
    rs_shadow shadow[2][RS_MOST_GATHERED];
} rs_gathered;

#define RS_DEFINE_APPEND(kind)                                                                          \
    RS_DEFINE_APPEND_ALL(RS_DEVICE_COLD, kind)                                                          \
    RS_DEVICE void kind##_flush(const RS_PRIVATE rs_queue *queue, uint32_t next, uint32_t least) {      \
        RS_PRIVATE rs_gathered *gathered = queue->gathered;                                             \
        if (gathered->kind##_count[next] < least)                                                       \
            return;                                                                                     \
        kind##_append_all(kind##_end(queue, next), gathered->kind[next], gathered->kind##_count[next]); \
        gathered->kind##_count[next] = 0;                                                               \
    }                                                                                                   \
    RS_DEVICE void kind##_append(const RS_PRIVATE rs_queue *queue, uint32_t next,                       \
                                 const RS_PRIVATE rs_##kind *record) {                                  \
        queue->gathered->kind[next][queue->gathered->kind##_count[next]++] = *record;                   \
        kind##_flush(queue, next, RS_MOST_GATHERED);                                                    \
    }

#else

#define RS_DEFINE_APPEND(kind)                                                    \
    RS_DEFINE_APPEND_ALL(RS_DEVICE, kind)                                         \
    RS_DEVICE void kind##_append(const RS_PRIVATE rs_queue *queue, uint32_t next, \
                                 const RS_PRIVATE rs_##kind *record) {            \
        kind##_append_all(kind##_end(queue, next), record, 1);                    \
    }

#endif

RS_DEFINE_APPEND(path)
RS_DEFINE_APPEND(shadow)

#ifdef RS_ITEMS_IN_RUNS

RS_DEVICE void start_run(RS_PRIVATE rs_call *call, RS_PRIVATE rs_gathered *gathered) {
    call->gathered = gathered;
    gathered->path_count[0] = gathered->path_count[1] = gathered->shadow_count[0] =
        gathered->shadow_count[1] = 0;
}

RS_DEVICE void finish_run(const RS_PRIVATE rs_call *call) {
    const rs_queue queue = queue_of(call);
    RS_UNROLLED
    for (uint32_t next = 0; next < 2; next++) {
        path_flush(&queue, next, 1);
        shadow_flush(&queue, next, 1);
    }
}

#endif
#endif
