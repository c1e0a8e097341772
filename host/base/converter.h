/* Runs another program to convert a file: in a process and a temporary folder of its own, with no shell. */
#ifndef HOST_BASE_CONVERTER_H
#define HOST_BASE_CONVERTER_H

#include "host/base/file.h"

#define CONVERTER_MAX_SECONDS 600

/* Whether one of the absolute folders of PATH has it. */
bool converter_is_installed(const char *program);

typedef struct conversion {
    const char *const *command; /* A program's name, its arguments, and NULL. */
    const char *input_name;     /* If not NULL, `input` is first written to the folder under this name. */
    const void *input;
    size_t input_size;
    const char *output_name; /* What the command leaves in the folder; NULL for what it prints. */
} conversion;

/* Opens the output as `result`, whose path is kept, and leaves nothing on disk, even if it is cancelled. A
 * message leaves out the input's path, and quotes the program's last words. */
bool converter_run(const conversion *job, input_file *result, rs_error *error);

#endif
