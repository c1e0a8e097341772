/* Deals a job's paths out to the queues, in patches of pixels with all their samples. A patch goes to one
 * queue, so no two queues ever add to the same pixel. Any thread may call these. */
#ifndef SDK_SCHEDULE_WORK_H
#define SDK_SCHEDULE_WORK_H

#include <raysplit/device.h>

#include <pthread.h>

typedef struct rs_work {
    const rs_job *job;
    uint32_t queues;
    uint32_t patch_blocks; /* One, or those of a tile. */
    pthread_mutex_t lock;
    uint64_t next_block, end_block; /* Numbered through the job's tiles. */
    bool cancelled;
    bool failed;
    rs_error *error; /* Of the first queue that failed. */
} rs_work;

/* Gives the numbers of about `wanted` more paths, and fewer near the end so that the queues end together.
 * Returns false when none is left. Claims only ever rise. Also reports progress, and obeys a cancellation by
 * ending the work at the next whole tile. */
bool rs_work_claim(rs_work *work, uint64_t wanted, uint64_t *begin, uint64_t *end);

/* Ends the work at once. */
void rs_work_fail(rs_work *work, const rs_error *error);

#endif
