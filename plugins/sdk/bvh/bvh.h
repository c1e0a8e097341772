/* Builds the portable BVH, which kernel_src/geometry/bvh.h traverses on any device. */
#ifndef SDK_BVH_BVH_H
#define SDK_BVH_BVH_H

#include "plugins/sdk/base/blob.h"

/* One relocatable block, never empty, that is released with free(). Keep it aligned to 16 bytes. */
typedef struct rs_bvh {
    void *data;
    uint64_t bytes;
} rs_bvh;

/* The bytes are the same for any number of threads. Indices must be within their mesh. Triangles that have
 * no area or are not finite are left out, as are instances whose maps are not finite. */
bool rs_bvh_build(const rs_geometry *geometry, uint32_t threads, rs_bvh *bvh, rs_error *error);

/* The trees under the top one, which a changed scene may use again. */
typedef struct rs_bvh_trees rs_bvh_trees;

typedef struct rs_bvh_change {
    rs_bvh block;    /* Only the ranges that are `written` hold anything. */
    rs_blob written; /* Of rs_range. */
    uint64_t triangles_built, triangles_refitted;
} rs_bvh_change;

/* Brings the trees up to date, of which there are at first NULL, and builds a new top over them. With no
 * `trees` at all it keeps nothing. `room` is the size of a buffer that holds the last block, or 0. If the new
 * block fits there, only what differs is written. Free the change's block and blob even after a failure. */
bool rs_bvh_update(rs_bvh_trees **trees, const rs_geometry *geometry, uint32_t threads, uint64_t room,
                   rs_bvh_change *change, rs_error *error);
void rs_bvh_trees_free(rs_bvh_trees *trees);

#endif
