/* Fork and join, the only form of threading that the host and the SDK need. */
#ifndef COMMON_THREADS_H
#define COMMON_THREADS_H

#include <stddef.h>
#include <stdint.h>

/* Calls work(context, i) once for each i below `count`, in rising order of start, on up to `threads` threads
 * of which the caller's is one. They all have the caller's locale. If threads cannot be started, fewer do the
 * work. */
void rs_parallel_for(uint32_t threads, size_t count, void (*work)(void *context, size_t index),
                     void *context);

/* Seconds on a clock that never goes back. */
double rs_seconds(void);

#endif
