/* The scheduler: the loop that one queue runs, the same on every device. */
#ifndef SDK_SCHEDULE_SCHEDULER_H
#define SDK_SCHEDULE_SCHEDULER_H

#include "plugins/sdk/schedule/pool.h"
#include "plugins/sdk/schedule/work.h"

/* Traces what it can claim of `work`, until every path has ended. `shared` holds the values and buffers that
 * are the same for all queues. */
bool rs_schedule(rs_pool *pool, rs_work *work, const rs_arguments *shared, rs_error *error);

#endif
