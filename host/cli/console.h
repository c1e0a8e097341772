/* Everything that is said on standard error, made safe for a terminal. */
#ifndef HOST_CLI_CONSOLE_H
#define HOST_CLI_CONSOLE_H

#include "host/base/json.h"

#include <stdatomic.h>
#include <stdio.h>

/* Prints one line, with control characters from names and files disarmed, newlines among them. What follows a
 * MESSAGE_BREAK goes behind a margin, where it cannot pass for a message of its own. Any thread. */
void console_line(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

/* Prints a report on standard output, and deletes it. */
bool console_json(cJSON *report, rs_error *error);

/* A sink that prints warnings about the input, and counts them. */
warnings console_warnings(atomic_size_t *count);

/* Fails under --strict if there have been any. */
bool console_check_strict(bool strict, size_t warning_count, rs_error *error);

#endif
