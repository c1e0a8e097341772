/* Samples on their way through the sorter, keyed by brick. A point near a brick's edge is also sent to the
 * neighbours, so that each brick has all that it needs for normals and discs, and can be drawn alone. */
#ifndef HOST_VOXELIZE_SAMPLES_H
#define HOST_VOXELIZE_SAMPLES_H

#include "host/octree/brick.h"
#include "host/voxelize/lattice.h"
#include "host/voxelize/sorter.h"

enum {
    SAMPLE_MARGIN = 32, /* How far outside its brick a sample can lie. */
    SAMPLE_LOCAL_BITS = 21
};

/* Start with the first three fields set, and the rest 0. One for each thread. */
typedef struct sample_sender {
    sorter *samples;
    const lattice *cells;
    int32_t margin; /* Of points. */
    size_t count;
    voxel batch[2048];
} sample_sender;

/* `at` is a voxel that the lattice keeps; `spare` is as sorter.h says. */
bool sample_send(sample_sender *sender, const int32_t at[3], cell_value value, uint16_t spare,
                 rs_error *error);
bool sample_flush(sample_sender *sender, rs_error *error);

typedef struct point_style {
    bool wants_normals;
    int32_t thicken;
    int32_t reach; /* How far to look for neighbours. With `thicken`, it must be below the margin. */
} point_style;

/* Draws a brick's samples, which are in the order of their keys. False when memory runs out. */
bool samples_draw(const voxel *samples, size_t count, const point_style *style, const brick_frame *frame,
                  brick *block);

#endif
