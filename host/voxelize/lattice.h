/* Where the voxels lie in the inputs' coordinates. */
#ifndef HOST_VOXELIZE_LATTICE_H
#define HOST_VOXELIZE_LATTICE_H

#include "host/base/space.h"
#include "host/octree/voxel.h"

/* In voxels: far above rounding error, and far below anything visible. */
#define LATTICE_SLACK 1e-6

typedef struct lattice {
    double origin[3], voxel_size;
    int32_t low[3], high[3]; /* Only these voxels are kept; the range is within VOXEL_RANGE. */
} lattice;

static inline double lattice_coordinate(const lattice *cells, double position, size_t axis) {
    return (position - cells->origin[axis]) / cells->voxel_size;
}

/* The map from a space, whose own map to the inputs' coordinates is given, to voxels. */
static inline affine lattice_from(const lattice *cells, const double rows[3][4], const double shift[3]) {
    affine map;
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 3; column++)
            map.rows[row][column] = rows[row][column] / cells->voxel_size;
        map.rows[row][3] = (shift[row] - cells->origin[row] + rows[row][3]) / cells->voxel_size;
    }
    return map;
}

/* Rounds down, and clamps to just outside the range of voxels. */
static inline int32_t floor_clamped(double coordinate) {
    const double raised = coordinate > -1 ? coordinate + 1 : 0;
    return (int32_t)MIN(raised, VOXEL_RANGE + 1) - 1;
}

/* The voxel that holds a coordinate. The lattice's upper face belongs to the voxels below it. */
static inline int32_t lattice_index(const lattice *cells, double coordinate, size_t axis) {
    const int32_t index = floor_clamped(coordinate + LATTICE_SLACK);
    return index - (index == cells->high[axis] && coordinate < index + 2 * LATTICE_SLACK);
}

/* A brick's first voxel, and the range of those that the lattice keeps. */
typedef struct brick_frame {
    const lattice *cells;
    int32_t start[3], low[3], high[3];
} brick_frame;

#endif
