/* Learned sampling: the records that training paths write, and the tables that the SDK makes of them.
 *
 * The tables cut space into cells, apart for each of the six main directions of a normal. A cell warps the
 * random numbers of light samples and of diffuse rays toward those that have found light there, and says how
 * many of each are worth their cost. Every choice is made up for in a weight, so the mean never changes. */
#ifndef KERNEL_LEARN_LAYOUT_H
#define KERNEL_LEARN_LAYOUT_H

#include "kernel_src/base/vector.h"

/* The estimates of light that a vertex makes. */
enum {
    RS_ESTIMATE_EMITTERS,
    RS_ESTIMATE_SUNS,
    RS_ESTIMATE_WORLD,
    RS_ESTIMATE_SCATTER,
    RS_ESTIMATES
};
#define RS_LIGHT_ESTIMATES RS_ESTIMATE_SCATTER

/* A distribution over the unit square, constant in each of its bins: where each row ends, and then where each
 * column ends within its row. */
#define RS_WARP_LEVELS 4
#define RS_WARP_SIDE (1 << RS_WARP_LEVELS)
#define RS_WARP_BINS (RS_WARP_SIDE * RS_WARP_SIDE)
#define RS_WARP_END 0x7fff
typedef struct rs_warp {
    int16_t rows[RS_WARP_SIDE];
    int16_t columns[RS_WARP_SIDE][RS_WARP_SIDE];
} rs_warp;

/* Times a vertex's importance, the rates say how many samples are worth taking. */
typedef struct RS_ALIGNED(16) rs_cell {
    float radiance; /* What a white surface would reflect. */
    float copy_rate, scatter_rate;
    float light_rates[RS_LIGHT_ESTIMATES];
    float shadow_rates[RS_LIGHT_ESTIMATES]; /* These go by the light of the sample, and not by the albedo. */
    /* Multiple importance sampling takes the diffuse lobe's density to be this share of what it is, to make
     * up for the warped light samples' being denser than their own density says. */
    float diffuse_share;
    uint32_t warps;  /* The offset of one for each estimate. */
    uint32_t warped; /* A bit for each of those that is worth its cost. The others are even. */
} rs_cell;

#define RS_NORMAL_AXES 6

/* The tables that serve the samples from one on. Offsets are into RS_BUFFER_LEARNED. */
typedef struct RS_ALIGNED(16) rs_generation {
    uint32_t first_sample;
    rs_vec3 grid_origin;
    float voxels_per_unit;
    uint32_t size_x, size_y, size_z;
    uint32_t grid; /* A uint16_t for each voxel and axis: its cell. */
    uint32_t cells;
    float darkest; /* Noise in a darker pixel counts as if the pixel had this value. */
} rs_generation;

/* The buffer starts with these. Those that do not exist yet have the highest first sample. */
#define RS_GENERATIONS 4

/* What noise in a pixel of that value counts for. */
RS_DEVICE float pixel_worth(float value, float darkest) {
    return 1.0f / (darkest * sqrtf(1.0f + min_f(square(value / darkest), 1e12f)));
}

RS_DEVICE uint32_t normal_axis(rs_vec3 normal) {
    const rs_vec3 size = abs3(normal);
    const float largest = largest3(size);
    const uint32_t beyond_x = size.x < largest ? ~0u : 0u, beyond_y = size.y < size.z ? ~0u : 0u;
    const uint32_t x = normal.x < 0.0f ? 1 : 0, y = normal.y < 0.0f ? 3 : 2, z = normal.z < 0.0f ? 5 : 4;
    return (x & ~beyond_x) | (((y & ~beyond_y) | (z & beyond_y)) & beyond_x);
}

RS_DEVICE uint32_t grid_step(float offset, float voxels_per_unit, uint32_t size) {
    return (uint32_t)(int32_t)clamp_f(offset * voxels_per_unit, 0.0f, (float)(int32_t)(size - 1));
}

/* A point outside the grid belongs to the nearest voxel. */
RS_DEVICE uint32_t voxel_entry(const RS_PRIVATE rs_generation *tables, rs_vec3 point, uint32_t axis) {
    const rs_vec3 offset = sub3(point, tables->grid_origin);
    const uint32_t x = grid_step(offset.x, tables->voxels_per_unit, tables->size_x);
    const uint32_t y = grid_step(offset.y, tables->voxels_per_unit, tables->size_y);
    const uint32_t z = grid_step(offset.z, tables->voxels_per_unit, tables->size_z);
    return ((z * tables->size_y + y) * tables->size_x + x) * RS_NORMAL_AXES + axis;
}

/* One vertex of a training path. All light is the mean of its colours, for a throughput of 1 at the vertex,
 * and has been divided by the density of its warp. */
typedef struct rs_record {
    rs_vec3 position;
    float albedo;              /* 0 if the path has not come this far. */
    float arrived;             /* The throughput since the last record. */
    float light[RS_ESTIMATES]; /* What the shadow rays have brought, and what the scattered ray has hit. */
    float offered[RS_LIGHT_ESTIMATES]; /* What they would have, with nothing in their way. */
    float thinning[RS_ESTIMATES]; /* 1 over the warp's density; 0 if the numbers were not those of a warp. */
    uint8_t bins[RS_ESTIMATES];
    uint8_t axis;
    uint8_t depth; /* The SDK sets these two: how many records came before, and whether one follows. */
    uint8_t continues;
    uint8_t unused;
} rs_record;

/* Training paths are traced in lots of at most this many. Each has room for this many records, in the buffer
 * of the film. Light from deeper bounces follows from the cells' means. */
#define RS_LOT_PATHS 32768u
#define RS_RECORDS_PER_PATH 6u

#endif
