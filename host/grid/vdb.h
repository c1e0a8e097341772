/* OpenVDB files, through the reader that has the library. The message of a failure starts with the path. */
#ifndef HOST_GRID_VDB_H
#define HOST_GRID_VDB_H

#include "host/grid/grid.h"

/* The first grid is the one that file->grid_name names, or else the one to render. It owns the memory of all,
 * so grid_free() on it is due even after a failure. */
typedef struct vdb_content {
    grid grids[2]; /* A second one holds the temperatures that go with the first. */
    size_t count;
    /* If the first is a level set, it has no bricks, but this surface. Each corner is below the points'
     * count. */
    const float *points;   /* 3 a point */
    const uint32_t *quads; /* 4 a quad */
    size_t point_count, quad_count;
} vdb_content;

bool vdb_read(const input_file *file, const warnings *sink, vdb_content *out, rs_error *error);

/* Gives the shape.counts[0] * shape.counts[1] values at one z. */
void vdb_read_slice(const grid *sparse, uint32_t z, float *values);

#endif
