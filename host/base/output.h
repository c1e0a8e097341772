/* The one way to write a file: under another name, then synced, then renamed. Whatever fails, the name holds
 * either the earlier file or the whole new one. A device or pipe, such as /dev/stdout, is written directly.
 */
#ifndef HOST_BASE_OUTPUT_H
#define HOST_BASE_OUTPUT_H

#include "host/base/error.h"

#include <stdio.h>

typedef struct output_file {
    FILE *stream;     /* Writes need no checks: output_commit() finds any that failed. */
    const char *path; /* Borrowed. */
    char *target;     /* `path` with links followed; NULL when writing directly. */
    char *temporary;  /* The name that it has meanwhile, if any. */
} output_file;

/* Whether `path` can be written; leaves nothing behind. A failure is RS_ERROR_INPUT. */
bool output_check(const char *path, rs_error *error);

/* Whether it is none of the files read so far, such as a texture; and the second, also that it can be
 * written. */
bool output_spares_inputs(const char *path, rs_error *error);
bool output_check_spares_inputs(const char *path, rs_error *error);

/* After success, call exactly one of the two functions below. Failures are RS_ERROR_RUNTIME. */
bool output_open(const char *path, output_file *output, rs_error *error);
bool output_commit(output_file *output, rs_error *error);
void output_abandon(output_file *output);

#endif
