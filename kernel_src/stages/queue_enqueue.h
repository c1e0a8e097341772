/* Hands a path or a shadow ray to its next queue. The order within a queue never shows in the image. */
#ifndef KERNEL_STAGES_QUEUE_ENQUEUE_H
#define KERNEL_STAGES_QUEUE_ENQUEUE_H

#include "kernel_src/state/queue.h"

/* For this iteration's scene_intersect. */
RS_DEVICE void enqueue_new_path(const rs_queue *queue, const rs_path *path) {
    path_save(&queue->paths, rs_atomic_add_32(&queue->control->path_count[queue->values.parity], 1), path);
}

/* For the next iteration's. */
RS_DEVICE void enqueue_next_bounce(const rs_queue *queue, const rs_path *path) {
    path_save(&queue->next_paths, rs_atomic_add_32(&queue->control->path_count[queue->values.parity ^ 1], 1),
              path);
}

RS_DEVICE void enqueue_shadow(const rs_queue *queue, const rs_shadow *shadow) {
    shadow_save(&queue->shadows, rs_atomic_add_32(&queue->control->shadow_count, 1), shadow);
}

#endif
