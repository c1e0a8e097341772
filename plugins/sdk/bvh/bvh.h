/* Builds the portable BVH, which kernel_src/geometry/bvh.h traverses on any device. */
#ifndef SDK_BVH_BVH_H
#define SDK_BVH_BVH_H

#include <raysplit/backend.h>

/* One relocatable block, never empty, that is released with free(). Keep it aligned to 16 bytes. */
typedef struct rs_bvh {
    void *data;
    uint64_t bytes;
} rs_bvh;

/* The bytes are the same for any number of threads. Indices must be within their mesh. Triangles that have
 * no area or are not finite are left out, as are instances whose maps are not finite. */
bool rs_bvh_build(const rs_geometry *geometry, uint32_t threads, rs_bvh *bvh, rs_error *error);

#endif
