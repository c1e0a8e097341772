/* The PLY container (Turk 1994), with no meaning given to it: a header, then one record at a time, in text or
 * in either byte order. Memory does not grow with the file, so it serves point clouds of any size too. */
#ifndef HOST_FORMATS_COMMON_PLY_STREAM_H
#define HOST_FORMATS_COMMON_PLY_STREAM_H

#include "host/base/array.h"
#include "host/base/cursor.h"
#include "host/base/file.h"
#include "host/base/text.h"

typedef struct ply_property {
    span name;
    number_type type;
    number_type count_type; /* NUMBER_NONE unless this is a list. */
    size_t offset;          /* In a binary record whose lists are empty. */
    /* Where the record last read has its values in ply_stream.values. */
    size_t first, count;
} ply_property;

typedef struct ply_element {
    span name;
    uint64_t count; /* Checked against the file's length. */
    ARRAY(ply_property) properties;
    size_t least_bytes, list_count; /* Of a binary record, with its lists empty. */
} ply_element;

/* Can be saved and put back, to read elements out of order. */
typedef struct ply_position {
    byte_cursor bytes;
    line_scanner text;
} ply_position;

typedef struct ply_stream {
    input_file *file;
    bool is_text;
    ARRAY(ply_element) elements;
    ARRAY(span) comments;
    ply_position position;
    ARRAY(double) values;
} ply_stream;

/* Reads the header. Call ply_close() whatever the result. */
bool ply_open(input_file *file, ply_stream *ply, rs_error *error);
void ply_close(ply_stream *ply);

/* These give NULL if there is none. `names` holds alternatives, separated by spaces. */
ply_element *ply_find_element(const ply_stream *ply, const char *name);
const ply_property *ply_find_property(const ply_element *element, const char *names, bool is_list);

/* False for a point cloud. */
bool ply_has_faces(const ply_stream *ply);

/* Reads the next record, which the caller knows to be number `index` of `element`. */
bool ply_read_record(ply_stream *ply, ply_element *element, uint64_t index, rs_error *error);

/* Reads all records of a binary element without lists, and keeps three of their properties, which are floats.
 */
bool ply_read_floats(ply_stream *ply, const ply_element *element, const ply_property *const parts[3],
                     float *values, rs_error *error);

/* A short cut for the bulk of a binary mesh. Reads up to `most` records for as long as `list` holds three
 * indices below `vertex_count`, passing over their other properties, and counts them; that may be none. */
size_t ply_read_triangles(ply_stream *ply, const ply_element *element, const ply_property *list,
                          size_t vertex_count, size_t most, uint32_t *triangles);

static inline const double *ply_values(const ply_stream *ply, const ply_property *property) {
    return ply->values.data + property->first;
}

/* The line of the record last read; 0 in a binary file. */
static inline size_t ply_line(const ply_stream *ply) {
    return ply->is_text ? ply->position.text.line : 0;
}

#endif
