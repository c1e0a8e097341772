/* Gaussian splats in memory. Each set has a tree of the portable BVH's nodes in its own space, whose leaves
 * are splats in place of triangles. One more such tree, in the world, has the instances as its leaves. */
#ifndef KERNEL_SPLAT_LAYOUT_H
#define KERNEL_SPLAT_LAYOUT_H

#include "kernel_src/base/vector.h"

/* A splat ends where it is less opaque than this, as in the rasterizer that captures are fitted with (Kerbl
 * et al. 2023). */
#define RS_SPLAT_LEAST_OPACITY (1.0f / 255.0f)

/* It fills one cache line. Its density at `centre` + x is exp(-|U x|^2 / 2), where U is upper triangular. */
typedef struct RS_ALIGNED(16) rs_splat_data {
    rs_vec3 centre;
    float opacity;
    float xx, xy, xz, yy, yz, zz; /* U, row by row. */
    float reach_squared;          /* The |U x|^2 at which it ends. */
    float radius;                 /* Of the sphere around all of it. */
    rs_vec3 color;
    float harmonic_scale;
} rs_splat_data;

/* The offsets are into RS_BUFFER_GEOMETRY. */
typedef struct rs_splat_set {
    uint32_t nodes, splats;
    uint32_t harmonics, harmonic_count; /* A splat has three int8_t for each. */
} rs_splat_set;

/* The offsets are into RS_BUFFER_SCENE. */
typedef struct rs_splat_tables {
    uint32_t sets;
    uint32_t nodes, instances; /* The tree in the world, and the instance for each of its leaves. */
} rs_splat_tables;

#endif
