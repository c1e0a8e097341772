/* A hit on a voxel, in the fields of an rs_hit. It holds all that shading needs, since the voxel's page may
 * be gone by then. */
#ifndef KERNEL_OCTREE_HIT_H
#define KERNEL_OCTREE_HIT_H

#include "kernel_src/geometry/ray.h"

typedef struct rs_voxel_hit {
    uint32_t paint;  /* As cell_paint() gives it. */
    uint32_t normal; /* As cell_normal() does. */
    uint32_t axis;   /* The face lies across this axis... */
    int32_t plane;   /* ...at this coordinate. */
    uint32_t shift;  /* The cell's edge is 2^shift voxels. */
    bool leaving;    /* The ray meets the face from within the voxel. */
} rs_voxel_hit;

/* Floats hold these integers exactly. */
RS_DEVICE rs_hit voxel_hit_pack(rs_voxel_hit voxel, float t, uint32_t instance) {
    const uint32_t facts =
        voxel.normal | voxel.axis << 16 | (uint32_t)voxel.leaving << 18 | voxel.shift << 19;
    const rs_hit hit = {t, (float)(int32_t)facts, (float)voxel.plane, instance, voxel.paint};
    return hit;
}

RS_DEVICE rs_voxel_hit voxel_hit_unpack(rs_hit hit) {
    const uint32_t facts = (uint32_t)(int32_t)hit.u;
    const rs_voxel_hit voxel = {hit.primitive,  facts & 0xffffu, facts >> 16 & 3,
                                (int32_t)hit.v, facts >> 19,     (facts >> 18 & 1) != 0};
    return voxel;
}

RS_DEVICE uint32_t paint_material(uint32_t paint) {
    return paint >> 24;
}

#endif
