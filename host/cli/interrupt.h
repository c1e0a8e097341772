/* Turns SIGHUP, SIGINT and SIGTERM into a request to stop, so that the image so far can be written. */
#ifndef HOST_CLI_INTERRUPT_H
#define HOST_CLI_INTERRUPT_H

#include <stdbool.h>

/* Until this is called there is nothing to save, and the signals end the process as usual. */
void interrupt_catch(void);

/* The signal that came, or 0. Any thread. */
int interrupt_signal(void);

/* These two are callbacks of the library. While a hold lasts, SIGHUP, SIGINT and SIGTERM are only noted, so
 * that a converter can be cleaned up. When the last hold ends, a signal that came has its usual effect. */
bool interrupt_has_come(void *context);
void interrupt_hold(void *context, bool begins);

#endif
