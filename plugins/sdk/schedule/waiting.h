/* A queue's two halves of a round, in a scene whose rays may wait for pages. */
#ifndef SDK_SCHEDULE_WAITING_H
#define SDK_SCHEDULE_WAITING_H

#include "plugins/sdk/schedule/scheduler.h"

/* After rs_scheduler_start(). Call rs_waiting_stop() afterwards, also after a failure. */
bool rs_waiting_start(rs_scheduler *s);
void rs_waiting_stop(rs_scheduler *s);

/* Lists the waiting rays whose pages have come, and reports the pages that the others want. */
bool rs_waiting_wake(rs_scheduler *s);

/* Traces until every ray has ended or waits, and reports the slots of the cache that were used. */
bool rs_waiting_trace(rs_scheduler *s);

#endif
