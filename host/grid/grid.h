/* Grids of numbers: dense ones from NRRD and Mitsuba .vol files, and sparse ones from OpenVDB. The message of
 * a failure starts with a path. */
#ifndef HOST_GRID_GRID_H
#define HOST_GRID_GRID_H

#include "host/base/file.h"
#include "host/base/space.h"
#include "host/grid/vdb_answer.h"

#define DENSE_GRID_EXTENSIONS "nrrd nhdr vol"
#define GRID_MAX_SIDE 65536U

typedef struct grid_shape {
    uint32_t counts[3];
    /* Rows of the invertible map from the unit cube, which the cells fill, to the file's coordinates. */
    double to_file[3][4];
    bool placed; /* False if the file gives no place or spacing: cells then have edge 1, and start at 0. */
    bool z_up;   /* The file names a space, such as a patient's, whose third axis points up. */
} grid_shape;

typedef struct grid {
    grid_shape shape;
    float *values; /* x varies fastest, then y. NULL for a sparse grid, whose shape is that of its active
                      cells. */
    rs_array bricks, levels;
    vdb_section about;
    bool is_heat;      /* It holds temperatures, and not densities. */
    input_file stored; /* The memory of a sparse grid, unless that is borrowed. */
} grid;

/* Whether the path has the extension of a grid. */
bool grid_is_known(const char *path);

/* Reads densities for rs_grid: values that are negative or not finite become 0, with a warning. */
bool grid_load(const char *path, const char *grid_name, const warnings *sink, grid *out, rs_error *error);

/* The same for a file in memory, whose path gives the format. */
bool grid_decode(input_file *file, const warnings *sink, grid *out, rs_error *error);

/* Borrows the values. */
rs_grid grid_view(const grid *loaded);

/* Maps the unit cube of the grid's shape into that of its view, which for a sparse grid is larger. */
affine grid_shape_to_view(const grid *loaded);

/* Fails unless the file has grids by name, or none is asked for. */
bool grid_check_name(const input_file *file, rs_error *error);

void grid_free(grid *loaded);

/* Reads a grid of any size a slice at a time. */
typedef struct grid_reader grid_reader;

/* Borrows the file. NULL after a failure. */
grid_reader *grid_open(input_file *file, grid_shape *shape, rs_error *error);

/* Gives the counts[0] * counts[1] values of the next z. Any that is not finite is NaN. */
bool grid_read_slice(grid_reader *reader, float *values, rs_error *error);

/* Takes NULL too. */
void grid_close(grid_reader *reader);

/* Of the finite values. */
typedef struct grid_summary {
    grid_shape shape;
    double mean, least, most;
    uint64_t non_finite_values;
    vdb_section about; /* Zeros unless the file is OpenVDB's. */
} grid_summary;

bool grid_summarize(input_file *file, grid_summary *summary, rs_error *error);

#endif
