/* What the start of a table of points tells about it. table_start.c finds its header and its first rows, and
 * table_columns.c decides from them what each column holds. */
#ifndef HOST_FORMATS_POINTS_TABLE_H
#define HOST_FORMATS_POINTS_TABLE_H

#include "host/formats/points/point_reader.h"

enum {
    SAMPLE_ROWS = 500
};

typedef struct table_sample {
    table_row header;                   /* It has no cells if there is none. */
    line_scanner first_row;             /* Stands just before it. */
    double (*values)[MAX_TEXT_COLUMNS]; /* Of the first rows; NaN where a cell holds no number. */
    size_t row_count, column_count;
    bool starts_quoted;  /* The first cell is in quotes, and no other of its row. */
    bool starts_grouped; /* In every row, the first two cells may be one number with a thousands separator. */
} table_sample;

/* Sets the reader's separator and counts, and fills in a sample, whose `values` are to free in any case. */
bool table_read_start(point_reader *reader, table_sample *sample, rs_error *error);

/* The fields that the cells of a header name. */
point_columns table_named_columns(const table_row *header);

/* Splits a line as a header, which may be a comment. */
void table_split_header(span line, char separator, table_row *header);

/* Sets the reader's columns, or fails if the table leaves its coordinates in doubt. */
bool table_choose_columns(point_reader *reader, const table_sample *sample, rs_error *error);

/* Guesses from their numbers what the columns after x, y and z hold, which start at `x_column`. */
point_columns columns_guess(const table_sample *sample, size_t x_column, const char *path,
                            const warnings *sink);

#endif
