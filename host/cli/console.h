/* Everything that is said on standard error, made safe for a terminal. */
#ifndef HOST_CLI_CONSOLE_H
#define HOST_CLI_CONSOLE_H

#include "host/base/json.h"

#include <raysplit/raysplit.h>
#include <stdio.h>

/* Prints one line, with control characters from names and files disarmed, newlines among them. What follows a
 * RS_MESSAGE_BREAK goes behind a margin, where it cannot pass for a message of its own. Any thread. */
void console_line(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

/* Prints a report on standard output, and deletes it. */
bool console_json(cJSON *report, rs_error *error);

/* Callbacks that show the library's messages and progress, and that cancel its work when a signal comes.
 * Under `quiet` they show only warnings and errors. */
const rs_callbacks *console_callbacks(bool quiet);

#endif
