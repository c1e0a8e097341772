/* Runs a device's queues, each on a thread, until they have finished some work. */
#ifndef SDK_SCHEDULE_ROUNDS_H
#define SDK_SCHEDULE_ROUNDS_H

#include "plugins/sdk/schedule/scheduler.h"

/* Leaves a failure in `work`. */
void rs_run_queues(rs_pool *pools, uint32_t count, rs_work *work, const rs_arguments *shared);

#endif
