/* What points.c and the reader of each format share. */
#ifndef HOST_FORMATS_POINTS_POINT_READER_H
#define HOST_FORMATS_POINTS_POINT_READER_H

#include "host/formats/common/ply_stream.h"
#include "host/formats/points/cells.h"
#include "host/formats/points/points.h"

/* What a column of text, or a property of PLY, can hold. */
typedef enum point_field {
    FIELD_X,
    FIELD_Y,
    FIELD_Z,
    FIELD_RED,
    FIELD_GREEN,
    FIELD_BLUE,
    FIELD_NORMAL_X,
    FIELD_NORMAL_Y,
    FIELD_NORMAL_Z,
    FIELD_INTENSITY,
    FIELD_CLASS,
    FIELD_COUNT
} point_field;

#define NO_COLUMN SIZE_MAX

/* For each field, its column or NO_COLUMN. */
typedef struct point_columns {
    size_t of[FIELD_COUNT];
    unsigned ranks[FIELD_COUNT]; /* Of the names that gave them; the lowest fits best. */
} point_columns;

point_columns columns_none(void);

/* Gives the column to the field that `name` stands for, unless that has a better one. False for an unknown
 * name. */
bool columns_assign(point_columns *columns, span name, size_t column);

/* Whether three fields in a row, from `first`, all have columns. */
bool columns_have_three(const point_columns *columns, point_field first);

/* `values` has one for each field. */
scan_point point_from_fields(const double *values);

/* A name's letters and digits in lower case, without a unit in brackets: "Easting (m)" gives "easting". */
typedef struct plain_name {
    char text[40];
} plain_name;
plain_name name_made_plain(span name);

/* Whether it is a usual name for a column of point numbers or row names, which may have none. */
bool name_is_of_labels(span name);

typedef struct las_state {
    uint32_t format, record_bytes, extended_records;
    uint64_t count, read;         /* A count of UINT64_MAX is not known. */
    uint64_t extended_records_at; /* From the start of the stream. */
    double scale[3], offset[3];
} las_state;

typedef struct text_state {
    char separator;    /* One of ROW_SEPARATORS. */
    char decimal_mark; /* 0 if the first rows do not tell. */
    size_t line;
    size_t column_count; /* That every row must have; 0 if the columns have names. */
    size_t name_count;   /* In the header; 0 if none is used. */
    point_columns named; /* By the header's names as they stand. */
    uint64_t promised;   /* Points that PTS's last count still owes. */
    bool has_counts;
} text_state;

typedef struct elevation_state {
    uint64_t columns, rows, read;
    double first[2], step[2]; /* The centre of the south-west cell, and the size of a cell. */
    double no_data, multiplier;
} elevation_state;

struct point_reader {
    point_format format;
    const char *path;
    const warnings *sink;
    /* Gives the next point, or sets `ended`. */
    bool (*next)(point_reader *reader, scan_point *out, rs_error *error);
    bool ended;

    const point_cloud *cloud; /* If this is set, there is neither a file nor a pipe. */
    size_t cloud_read;
    point_supply supply; /* Likewise, if it has a context. */

    input_file *file; /* NULL for a pipe, and for a file that `is_decoded`. */
    int pipe;
    bool is_decoded;
    decoded_points decoded;
    uint64_t given_count;
    uint8_t *buffer;
    bool drained;      /* `bytes` has all that is left. */
    uint64_t received; /* The offset of the end of `bytes`. */
    byte_cursor bytes;

    point_columns columns;
    las_state las;
    text_state text;
    elevation_state elevation;
    ply_stream ply;
    ply_element *vertices;
    uint64_t vertices_read;
};

/* For the formats in text. */
#define FAIL_HERE(reader, error, ...) FAIL_IN_FILE(error, (reader)->path, (reader)->text.line, __VA_ARGS__)

#define POINT_BUFFER_BYTES (1U << 20)

/* Makes `bytes` hold `wanted` bytes, at most POINT_BUFFER_BYTES, unless the input has fewer. */
bool points_fill(point_reader *reader, size_t wanted, rs_error *error);

/* These read the header, and set `format` and `next`. */
bool las_start(point_reader *reader, rs_error *error);
bool ply_points_start(point_reader *reader, rs_error *error);
bool text_points_start(point_reader *reader, const char *columns, rs_error *error);
bool elevation_grid_start(point_reader *reader, rs_error *error);

bool las_is_compressed(byte_cursor header);
bool is_elevation_grid(const point_reader *reader);

#endif
