/* The scheduler: what one queue does during a job, the same on every device. */
#ifndef SDK_SCHEDULE_SCHEDULER_H
#define SDK_SCHEDULE_SCHEDULER_H

#include "plugins/sdk/schedule/pool.h"
#include "plugins/sdk/schedule/work.h"

/* Each read of the counts leaves a GPU idle for a moment; each iteration after the last path is a waste too.
 */
#define RS_ITERATIONS_PER_READ 4u

typedef struct rs_scheduler {
    rs_device *device;
    rs_pool *pool;
    rs_work *work;
    rs_arguments arguments;
    rs_control control; /* As last read, or raised since to bounds on its counts. */
    bool more_to_claim;
    bool done;                     /* No work is left, and every path has ended. */
    uint32_t most_paths, most_new; /* Bounds for this iteration. */
    rs_error error;
    /* What the queue last reported of octrees; see waiting.h. */
    uint32_t *used, *wanted_pages, *wanted_rays, wanted_count;
} rs_scheduler;

/* `shared` holds the values and buffers that are the same for all queues. */
bool rs_scheduler_start(rs_scheduler *s, rs_pool *pool, rs_work *work, const rs_arguments *shared);

/* Traces what it can claim of the work, until it is done or has run about `most_iterations`. No ray may wait.
 */
bool rs_scheduler_run(rs_scheduler *s, uint64_t most_iterations);

/* Waits for the stream, and adds to the pool's totals. `ok` says whether all went well so far. */
bool rs_scheduler_finish(rs_scheduler *s, bool ok);

/* Claims more if the last claim, by the control as last read, is used up. Returns whether paths are left to
 * start. */
bool rs_scheduler_claim(rs_scheduler *s);

/* It does where that costs nothing, and where paths split, so that no bound from before would be of use. */
static inline bool rs_reads_every_count(const rs_scheduler *s) {
    return s->device->limits.synchronous || most_branches(s->pool->uses) > 1;
}

/* ---- bounce.c ---- */

/* Counted and timed as one of RS_LAUNCHES. */
bool rs_launch_stage(rs_scheduler *s, uint32_t launch, uint32_t kernel, uint32_t items);
bool rs_read_control(rs_scheduler *s);

/* Finds the hits among triangles of at most this many paths, or shadow rays. */
bool rs_intersect_triangles(rs_scheduler *s, bool shadows, uint32_t most);

/* Lets the following launches see one of the waiting stores. */
void rs_choose_waiting_store(rs_scheduler *s, uint32_t kind);

/* Starts the new paths, and takes them, the pool's and some woken ones through a bounce with its shadow rays.
 */
bool rs_trace_bounce(rs_scheduler *s, uint32_t first_woken, uint32_t woken_count);

/* Takes woken shadow rays, as many as fit the pool, to their end or their next wait. */
bool rs_trace_woken_shadows(rs_scheduler *s, uint32_t first, uint32_t count);

#endif
