/* A queue's counts. They live on the device, and the scheduler reads them only to size launches. */
#ifndef KERNEL_STATE_CONTROL_H
#define KERNEL_STATE_CONTROL_H

#include "kernel_src/base/compat.h"

/* Paths start in square blocks of pixels: all of a block's pixels for one sample, then the next sample. */
#define RS_TILE_EDGE 32u
#define RS_BLOCK_EDGE 8u
#define RS_BLOCK_PIXELS (RS_BLOCK_EDGE * RS_BLOCK_EDGE)
#define RS_TILE_BLOCKS (RS_TILE_EDGE * RS_TILE_EDGE / RS_BLOCK_PIXELS)

enum {
    RS_WAITING_PATHS,
    RS_WAITING_SHADOWS,
    RS_WAITING_KINDS
};

typedef struct rs_waiting_counts {
    uint32_t taken, woken;
} rs_waiting_counts;

typedef struct rs_control {
    uint64_t next_work; /* The number, within the job, of the next path to start. */
    /* Totals, for statistics. */
    uint64_t rays, shadow_rays, saturated, crowded_media, page_hits, page_faults;

    uint32_t path_count[2];   /* Of the two path stores, which swap after each bounce. */
    uint32_t shadow_count[2]; /* Likewise, after each surface that shadow rays cross. */
    rs_waiting_counts waiting[RS_WAITING_KINDS];
    /* The paths that path_init is to start: how many, and the first one's block and place in it. */
    uint32_t new_count, new_block, new_offset;
} rs_control;

#endif
