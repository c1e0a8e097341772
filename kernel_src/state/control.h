/* A queue's counts. They live on the device, and the scheduler reads them only to size launches. */
#ifndef KERNEL_STATE_CONTROL_H
#define KERNEL_STATE_CONTROL_H

#include "kernel_src/base/compat.h"

/* Paths start in square patches of pixels: all of a patch's pixels for one sample, then the next sample. A
 * patch is a block where items run in turn. Where they run at once it is a tile, so that even in a job of
 * very many samples their atomic adds are spread over the film. */
#define RS_TILE_EDGE 32u
#define RS_BLOCK_EDGE 8u
#define RS_BLOCK_PIXELS (RS_BLOCK_EDGE * RS_BLOCK_EDGE)
#define RS_TILE_BLOCKS (RS_TILE_EDGE * RS_TILE_EDGE / RS_BLOCK_PIXELS)

#define RS_BLOCK_SHIFT 6u /* The two sizes in pixels, as powers of two. */
#define RS_TILE_SHIFT 10u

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
    uint64_t rays, shadow_rays, saturated, crowded_media;

    uint32_t path_count[2];   /* Of the two path stores, which swap after each bounce. */
    uint32_t shadow_count[2]; /* Likewise, after each surface that shadow rays cross. */
    uint32_t copy_count;      /* Of the further copies of vertices that have split. */
    rs_waiting_counts waiting[RS_WAITING_KINDS];
    /* The paths that path_init is to start: how many, and the first one's patch, its sample within the job,
     * and its pixel within the patch. */
    uint32_t new_count, new_patch, new_sample, new_pixel;
} rs_control;

/* Every ray that meets an octree counts its pages, and on a GPU they would all wait for one address. So each
 * adds to the tally of its item's number. The tallies follow the control in its buffer. */
#define RS_PAGE_TALLIES 256u

typedef struct rs_page_tally {
    uint64_t hits, faults;
} rs_page_tally;

RS_DEVICE RS_GLOBAL rs_page_tally *page_tally(RS_GLOBAL rs_control *control, uint32_t item) {
    return (RS_GLOBAL rs_page_tally *)(RS_GLOBAL void *)(control + 1) + item % RS_PAGE_TALLIES;
}

#endif
