/* How training paths write their records. Such a path has no pixel: that field numbers the path, and counts
 * its records above that. A shadow ray's also says which estimate it is. */
#ifndef KERNEL_LEARN_RECORD_H
#define KERNEL_LEARN_RECORD_H

#include "kernel_src/learn/layout.h"
#include "kernel_src/state/queue.h"

#define RS_ESTIMATE_SHIFT 28

RS_DEVICE uint32_t records_written(uint32_t pixel) {
    return pixel / RS_LOT_PATHS;
}

/* Of a path that has written one. */
RS_DEVICE RS_GLOBAL rs_record *last_record(const RS_PRIVATE rs_queue *queue, uint32_t pixel) {
    return RS_AT(rs_record, queue->film, 0) +
           ((pixel & (queue->values.recorded_paths - 1)) * RS_RECORDS_PER_PATH + records_written(pixel) - 1);
}

RS_DEVICE uint32_t pixel_of_shadow(uint32_t pixel, uint32_t estimate) {
    return pixel | (estimate ^ RS_ESTIMATE_SCATTER) << RS_ESTIMATE_SHIFT;
}

/* Only one ray at a time adds to each sum, and always in the same order. */
RS_DEVICE void record_light(const RS_PRIVATE rs_queue *queue, uint32_t pixel, rs_vec3 light) {
    if (records_written(pixel) > 0)
        last_record(queue, pixel % (1u << RS_ESTIMATE_SHIFT))
            ->light[pixel >> RS_ESTIMATE_SHIFT ^ RS_ESTIMATE_SCATTER] += mean3(light);
}

/* Where in the image a training path starts, from 0 to 1. Its `sample` counts the lots that came before. */
RS_DEVICE void training_numbers(const RS_PRIVATE rs_queue *queue, uint32_t pixel, uint32_t sample,
                                RS_PRIVATE float *random) {
    sampler_draw(sampler_start(0, sample * RS_LOT_PATHS + pixel, queue->scene->view.seed), 0, random);
}

#endif
