/* Tracing a job: runs the scheduler on each of the device's queues, and reports what they have done. */
#ifndef SDK_SCHEDULE_TRACER_H
#define SDK_SCHEDULE_TRACER_H

#include "plugins/sdk/learn/learning.h"
#include "plugins/sdk/schedule/pool.h"

#define RS_MOST_COUNTERS 48

typedef struct rs_tracer {
    rs_pool *pools; /* One for each queue. */
    uint32_t pool_count;
    rs_memory tiles; /* The job's, each as its corner's x | y << 16. */
    uint64_t paths_started;
    /* What loading scenes has cost since the device was opened. The triangles are the portable BVH's. */
    struct {
        uint64_t bvh_builds, triangles_built, triangles_refitted, bytes_uploaded;
    } loads;
    bool told_of_media;
    rs_learning learning;

    /* What rs_read_statistics() lends to the host. */
    rs_stage_statistics stages[RS_LAUNCH_COUNT];
    rs_counter counters[RS_MOST_COUNTERS];
    uint32_t counter_count;
} rs_tracer;

bool rs_tracer_create(rs_device *device, rs_error *error);
void rs_tracer_destroy(rs_device *device);

/* For a new scene: forgets the totals, and gives back the pools' memory. */
void rs_tracer_reset(rs_device *device);

/* The buffers of the loaded scene, as the kernels of tracing take them. */
rs_arguments rs_scene_arguments(const rs_device *device);

bool rs_trace(rs_device *device, const rs_job *job, uint64_t *tiles_done, rs_error *error);

/* What the scene uses under learned sampling, which finds the windows that even an even world shines through.
 */
uint32_t rs_learning_uses(const rs_device *device);

/* Traces the training paths from a number on, with the newest tables. They fill `records`, and lie within one
 * lot. */
bool rs_trace_training(rs_device *device, uint32_t first, uint32_t paths, rs_buffer *records,
                       rs_error *error);

void rs_read_statistics(rs_device *device, rs_statistics *statistics);

#endif
