/* Runs the readers of the formats that only their makers' libraries decode. Each is a program in the folder
 * `readers`, or a module of Python's, and runs as a converter does. So it costs nothing until a file needs
 * it, and a library that crashes on a damaged file cannot take its caller along. The message of a failure
 * starts with the path. */
#ifndef HOST_BASE_READERS_H
#define HOST_BASE_READERS_H

#include "host/base/converter.h"

typedef enum reader_kind {
    READER_LAZ,
    READER_DRACO,
    READER_VDB,
    READER_USD, /* This and the next are in python/raysplit/readers. */
    READER_E57
} reader_kind;

typedef struct reader_request {
    reader_kind kind;
    const char *argument; /* Follows the file's path; may be NULL. */
    const void *input;    /* If not NULL, the reader gets these bytes in place of the file. */
    size_t input_size;
} reader_request;

/* Has the file at answer->path read, and opens what the reader prints as `answer`. */
bool reader_run(const reader_request *request, input_file *answer, rs_error *error);

/* The same for an answer of any size. converter_stop() is due even after a failure. */
bool reader_start(reader_kind kind, const char *path, converter_stream *stream, rs_error *error);

#endif
