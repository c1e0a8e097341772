/* Shows how far a render is: a bar on a terminal, and a plain line now and then elsewhere. */
#ifndef HOST_CLI_PROGRESS_H
#define HOST_CLI_PROGRESS_H

/* Says that `share` of the work, from 0 to 1, took `seconds`. Two zeros start a new piece of work. */
void progress_show(double share, double seconds);

/* Takes the bar off the terminal, so that a message can take its line. */
void progress_erase(void);

#endif
