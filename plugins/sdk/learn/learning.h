/* Trains the tables of learned sampling, when a job first needs them.
 *
 * The training paths, and so the tables, follow from the scene, the seed and the size of the whole image
 * alone. Which generation a sample uses follows from its number. So crops, shards and resumed renders all get
 * the same bits. */
#ifndef SDK_LEARN_LEARNING_H
#define SDK_LEARN_LEARNING_H

#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/device/memory.h"

/* Starts as all zeros. */
typedef struct rs_learning {
    uint32_t width, height; /* Of the image that it is for. */
    uint32_t generations;
    bool is_open;
    bool declined;      /* It would not pay. */
    bool seeks_windows; /* Some of the world's light samples go evenly over the sphere, for the warps to aim.
                         */
    rs_blob tables;
    rs_memory memory; /* Their copy on the device. Empty if samples are to go without. */
    /* For the statistics. */
    uint64_t paths;
    uint32_t cells;
    double seconds;
} rs_learning;

/* Makes all generations that the job's samples use, unless it is `cancelled` first. */
bool rs_learn(rs_device *device, const rs_job *job, bool *cancelled, rs_error *error);

/* For a scene or a view that has changed. */
void rs_forget_learning(rs_device *device);

#endif
