/* Shows how far a render is: a bar on a terminal, and a plain line now and then elsewhere. */
#ifndef HOST_CLI_PROGRESS_H
#define HOST_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct progress_display {
    bool on_terminal;
    double shown_seconds; /* When it was last drawn. */
    double shown_share;
} progress_display;

progress_display progress_start(void);

/* Says that `share` of the work, from 0 to 1, took `seconds`. */
void progress_show(progress_display *display, double share, double seconds);

/* Takes the bar off the terminal, so that a message can take its line. */
void progress_erase(void);

#endif
