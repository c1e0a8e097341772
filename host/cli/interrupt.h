/* Turns SIGINT and SIGTERM into a request to stop, so that the image so far can be written. */
#ifndef HOST_CLI_INTERRUPT_H
#define HOST_CLI_INTERRUPT_H

/* Until this is called there is nothing to save, and the signals end the process as usual. */
void interrupt_catch(void);

/* The signal that came, or 0. Any thread. */
int interrupt_signal(void);

#endif
