/* How a grid's numbers are stored: what each format's header tells grid_reader.c. */
#ifndef HOST_GRID_GRID_READER_H
#define HOST_GRID_GRID_READER_H

#include "host/base/array.h"
#include "host/base/cursor.h"
#include "host/grid/grid.h"

#include <zlib.h>

typedef enum grid_encoding {
    GRID_RAW,
    GRID_GZIP,
    GRID_TEXT
} grid_encoding;

struct grid_reader {
    grid_shape shape;
    input_file *file; /* The one with the numbers: `detached`, or the header's own. */
    input_file detached;
    char *detached_path;
    byte_cursor bytes; /* From the first number on. */
    grid_encoding encoding;
    number_type type;
    uint32_t channels; /* Numbers in a cell, which are averaged. */
    int64_t skip;      /* Bytes before the first number, after inflating; -1 if the numbers end the file. */

    z_stream inflater;
    bool inflating;
    uint8_t *row;
    uint32_t slices_read;

    grid sparse; /* If this has levels, they stand in for the file's numbers. */
};

bool grid_check_shape(grid_shape *shape, const char *path, rs_error *error);
bool nrrd_read_header(grid_reader *reader, rs_error *error);

#endif
