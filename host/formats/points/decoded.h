/* The LAS that a library's reader prints for a file of another format. It may be several LAS files in a row.
 * The first header has the number of all points as a uint64_t, in place of the project's id. */
#ifndef HOST_FORMATS_POINTS_DECODED_H
#define HOST_FORMATS_POINTS_DECODED_H

#include "host/base/readers.h"

#include <stdatomic.h>

/* Decoding takes half as long as voxelizing, which reads each file twice. So the first pass keeps what it has
 * decoded in a temporary file. Whatever does not fit there, or cannot be written, is decoded again. */
typedef struct decoded_store {
    int descriptor;
    uint64_t room;
    _Atomic uint64_t reserved;
} decoded_store;

void decoded_store_open(decoded_store *store, const char *folder);
void decoded_store_close(decoded_store *store);

/* One file's part of a store. Only `store` is set at first. */
typedef struct decoded_copy {
    decoded_store *store;
    uint64_t start, room, size;
    bool is_whole;
} decoded_copy;

typedef struct decoded_points {
    decoded_copy *copy; /* The only field that the caller sets; may be NULL. */
    converter_stream stream;
    uint64_t position, point_count;
} decoded_points;

/* converter_stop(&points->stream) is due even after a failure. */
bool decoded_start(decoded_points *points, reader_kind kind, const char *path, rs_error *error);

/* Gives a count of 0 at the end. The message of a failure lacks the path. */
bool decoded_read(decoded_points *points, uint8_t *bytes, size_t room, size_t *count, rs_error *error);

#endif
