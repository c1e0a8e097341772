/* Hands a path or a shadow ray to its next queue. The order within a queue never shows in the image. */
#ifndef KERNEL_STAGES_QUEUE_ENQUEUE_H
#define KERNEL_STAGES_QUEUE_ENQUEUE_H

#include "kernel_src/state/append.h"

/* For this iteration's scene_intersect. */
RS_DEVICE void enqueue_new_path(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    path_append(queue, 0, path);
}

/* For the next iteration's. */
RS_DEVICE void enqueue_next_bounce(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    path_append(queue, 1, path);
}

/* The same ray once more, for what lies after its hit. It keeps its origin, by which lights weigh it. */
RS_DEVICE void aim_past_hit(RS_PRIVATE rs_path *path) {
    path->ray.t_min = path->hit.t;
    path->crossings++;
}

RS_DEVICE void enqueue_past_hit(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path) {
    aim_past_hit(path);
    enqueue_next_bounce(queue, path);
}

RS_DEVICE void enqueue_shadow(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_shadow *shadow) {
    shadow_append(queue, 0, shadow);
}

/* For the next round of this iteration's shadow rays. */
RS_DEVICE void enqueue_later_shadow(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_shadow *shadow) {
    shadow_append(queue, 1, shadow);
}

#endif
