/* Holds back the signals that end a process while something must be cleaned up first. */
#ifndef HOST_BASE_SIGNAL_HOLD_H
#define HOST_BASE_SIGNAL_HOLD_H

#include <stdbool.h>

/* Between these two, SIGHUP, SIGINT and SIGTERM are only noted. Holds may overlap, on any threads. When the
 * last one ends, a signal that came has its usual effect. */
void signal_hold_begin(void);
void signal_hold_end(void);

/* Whether one has come, so that the holder should hurry. */
bool signal_is_held(void);

#endif
