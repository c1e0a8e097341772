/* Runs another program to convert a file: in a process and a temporary folder of its own, with no shell. */
#ifndef HOST_BASE_CONVERTER_H
#define HOST_BASE_CONVERTER_H

#include "host/base/file.h"

#include <sys/types.h>

#define CONVERTER_MAX_SECONDS 600

/* Whether one of the absolute folders of PATH has it. */
bool converter_is_installed(const char *program);

typedef struct conversion {
    const char *const *command; /* A program's name or absolute path, its arguments, and NULL. */
    const char *input_name;     /* If not NULL, `input` is first written to the folder under this name. */
    const void *input;
    size_t input_size;
    const char *output_name; /* What the command leaves in the folder; NULL for what it prints. */
    const char *title;       /* The converter's name in messages; NULL for that of the program. */
} conversion;

/* Opens the output as `result`, whose path is kept, and leaves nothing on disk, even if it is cancelled. A
 * message leaves out the input's path, and quotes the program's last words. */
bool converter_run(const conversion *job, input_file *result, rs_error *error);

/* A converter whose printed output is read while it runs, so that it may be of any size. It has no folder. */
typedef struct converter_stream {
    const char *title;
    pid_t child; /* 0 if none runs. */
    int output, log;
} converter_stream;

bool converter_start(const conversion *job, converter_stream *stream, rs_error *error);

/* Gives a count of 0 once the converter has ended well. The time limit applies to each wait. */
bool converter_read(converter_stream *stream, void *bytes, size_t room, size_t *count, rs_error *error);

/* Takes a stream of zeros too. */
void converter_stop(converter_stream *stream);

#endif
