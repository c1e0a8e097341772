/* One voxel: its place in the order of the tree, and the encodings of its colour and normal. */
#ifndef HOST_OCTREE_VOXEL_H
#define HOST_OCTREE_VOXEL_H

#include <raysplit/device.h>

#include <math.h>
#include <stddef.h>
#include <sys/param.h>

/* Coordinates are below this. */
#define VOXEL_RANGE (1U << (2 * RS_OCTREE_MAX_LEVELS))

/* A normal's first byte where the cube's faces serve instead. */
#define NO_NORMAL 255

/* Steps of linear light, enough for every 8-bit sRGB value to have its own. */
#define LINEAR_FULL 16383

/* Goes before a short loop that runs for every voxel. Left as loops, these keep their small arrays in memory,
 * and wait for it. */
#define UNROLLED _Pragma("GCC unroll 12")

/* What a cell holds; rs_octree_page gives the meanings. */
typedef struct cell_value {
    uint8_t color[3];
    uint8_t normal[2];
    uint8_t material;
} cell_value;

typedef struct voxel {
    uint64_t key;
    cell_value value;
    uint16_t spare; /* The user's own. */
} voxel;

/* Moves each pair of bits of a coordinate to its level's six bits. */
static inline uint64_t key_spread(uint32_t coordinate) {
    uint64_t bits = coordinate;
    bits = (bits | bits << 32) & 0x000f00000000ffffU;
    bits = (bits | bits << 16) & 0x000f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x000f00f00f00f00fU;
    return (bits | bits << 4) & 0x00c30c30c30c30c3U;
}

/* A key is the cell's number in each node from the root down, so sorting by it gives the tree's order. */
static inline uint64_t voxel_key(uint32_t x, uint32_t y, uint32_t z) {
    return key_spread(x) | key_spread(y) << 2 | key_spread(z) << 4;
}

static inline uint32_t key_coordinate(uint64_t key, unsigned axis) {
    uint64_t bits = key >> (2 * axis) & 0x00c30c30c30c30c3U;
    bits = (bits | bits >> 4) & 0x000f00f00f00f00fU;
    bits = (bits | bits >> 8) & 0x000f0000ff0000ffU;
    bits = (bits | bits >> 16) & 0x000f00000000ffffU;
    return (uint32_t)((bits | bits >> 32) & (VOXEL_RANGE - 1));
}

/* Without an instruction for it, the compiler's built-in is a call. */
static inline uint32_t mask_count(uint64_t mask) {
    mask -= mask >> 1 & 0x5555555555555555U;
    mask = (mask & 0x3333333333333333U) + (mask >> 2 & 0x3333333333333333U);
    return (uint32_t)(((mask + (mask >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56);
}

static inline uint32_t mask_first(uint64_t mask) {
    return (uint32_t)__builtin_ctzll(mask);
}

/* Takes a vector of any length. */
static inline void normal_encode(const float normal[3], uint8_t bytes[2]) {
    const float length = fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2]);
    if (!(length > 1e-30F && length < 1e30F)) {
        bytes[0] = NO_NORMAL;
        bytes[1] = 0;
        return;
    }
    const float scale = 127 / length, x = normal[0] * scale, y = normal[1] * scale;
    const bool folded = normal[2] < 0;
    bytes[0] = (uint8_t)((folded ? copysignf(127 - fabsf(y), x) : x) + 127.5F);
    bytes[1] = (uint8_t)((folded ? copysignf(127 - fabsf(x), y) : y) + 127.5F);
}

/* Gives a unit vector, or zeros for NO_NORMAL. */
void normal_decode(const uint8_t bytes[2], float normal[3]);

typedef struct srgb_tables {
    float to_linear[256];
    uint8_t from_linear[LINEAR_FULL + 1];
} srgb_tables;

/* Any thread. */
const srgb_tables *srgb_get_tables(void);

/* Clips to the range from 0 to 1. */
static inline uint8_t srgb_encode(const srgb_tables *tables, float linear) {
    const float low = MAX(linear, 0);
    return tables->from_linear[(uint32_t)(MIN(low, 1) * LINEAR_FULL + 0.5F)];
}

/* The unrounded value that srgb_encode() stands for, from 0 to 255. */
double srgb_encode_exactly(double linear);

/* Sorts by key, keeping the order of equal keys. `spare` has room for as many voxels. */
void voxels_sort(voxel *voxels, voxel *spare, size_t count);

/* Also keeps only the last of equal keys, and returns how many are left. */
size_t voxels_sort_distinct(voxel *voxels, voxel *spare, size_t count);

#endif
