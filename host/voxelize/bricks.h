/* Draws bricks on all threads, a batch at a time, and hands them on in the tree's order. */
#ifndef HOST_VOXELIZE_BRICKS_H
#define HOST_VOXELIZE_BRICKS_H

#include "host/voxelize/samples.h"
#include "host/voxelize/surfaces.h"

typedef struct brick_plan {
    const surfaces *meshes;
    sorter *samples; /* Finished; may be NULL. */
    point_style style;
    const cell_rounding *rounding;
    uint32_t threads;
    uint64_t memory_bytes;

    /* Takes each brick, which may be empty. */
    bool (*take)(void *context, uint64_t key, const subtree *tree, rs_error *error);
    /* Told the share that is done after each batch. */
    bool (*progress)(void *context, double share, rs_error *error);
    void *context;
} brick_plan;

bool bricks_draw(const brick_plan *plan, rs_error *error);

#endif
