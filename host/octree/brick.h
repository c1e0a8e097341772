/* A brick is the cube of 64 voxels a side that the last three levels of a tree cover. Sources add samples to
 * it in any order, and it gives them back as a filtered subtree. Its cost follows what it holds, not its
 * size. */
#ifndef HOST_OCTREE_BRICK_H
#define HOST_OCTREE_BRICK_H

#include "host/base/array.h"
#include "host/octree/voxel.h"

enum {
    BRICK_LEVELS = 3,
    BRICK_SIDE = 64,
    BRICK_KEY_BITS = 6 * BRICK_LEVELS,
    BRICK_VOXELS = 1 << BRICK_KEY_BITS
};

/* A weighted sum of samples. Colour is linear, so that a coarse voxel is as bright as those that it hides. */
typedef struct blend {
    float color[3], normal[3];
    float weight;
    uint32_t material;
} blend;

/* Normals have no side, so each joins the sum on the side that it is nearer to. */
static inline void blend_add(blend *restrict sum, const blend *restrict part) {
    const float *normal = part->normal;
    const float side =
        sum->normal[0] * normal[0] + sum->normal[1] * normal[1] + sum->normal[2] * normal[2] < 0 ? -1 : 1;
    UNROLLED
    for (size_t i = 0; i < 3; i++) {
        sum->color[i] += part->color[i];
        sum->normal[i] += side * normal[i];
    }
    if (part->weight > sum->weight)
        sum->material = part->material;
    sum->weight += part->weight;
}

/* A sample of weight 1. */
blend blend_of(const srgb_tables *srgb, cell_value value);

/* Maps each byte of a colour and of a normal to the nearest of those in use. Fewer values compress better. */
typedef struct cell_rounding {
    const srgb_tables *srgb;
    uint8_t color[256], normal[256];
} cell_rounding;

/* A colour may move by `color_tolerance`, and each number of a normal keeps `normal_bits`, from 2 to 8. */
cell_rounding rounding_make(uint32_t color_tolerance, uint32_t normal_bits);

cell_value blend_mean(const blend *sum, const cell_rounding *rounding);

/* How far stored values lie from the means of the samples, measured on one voxel in each node of 16x16x16. */
typedef struct coding_error {
    double colors, color_squares, color_worst;    /* In steps of 8-bit sRGB. */
    double normals, normal_squares, normal_worst; /* In degrees. */
} coding_error;

void coding_error_add(coding_error *sum, const coding_error *part);

typedef struct subtree {
    struct {
        ARRAY(uint64_t) masks;
        ARRAY(cell_value) cells;
    } levels[BRICK_LEVELS];
    blend sum; /* Of its voxels, each with weight 1. */
    uint32_t low[3], high[3];
    coding_error error;
} subtree;

void subtree_free(subtree *tree);

/* All zeros is an empty one. Pages of it that are never used take no memory. */
typedef struct brick {
    uint64_t root, middle[64], leaves[BRICK_VOXELS / 64];
    uint32_t count;
    uint32_t slots[BRICK_VOXELS]; /* Into `sums`, for the voxels that `leaves` has. */
    blend sums[BRICK_VOXELS];
} brick;

/* The key within a brick, from coordinates below BRICK_SIDE, is the sum of this over the axes. */
static inline uint32_t brick_key_part(uint32_t coordinate, unsigned axis) {
    return ((coordinate & 3) | (coordinate & 12) << 4 | (coordinate & 48) << 8) << (2 * axis);
}

static inline bool brick_has(const brick *block, uint32_t key) {
    return block->leaves[key / 64] >> (key % 64) & 1;
}

static inline void brick_add(brick *block, uint32_t key, const blend *sample) {
    if (brick_has(block, key)) {
        blend_add(&block->sums[block->slots[key]], sample);
        return;
    }
    if (!block->leaves[key / 64]) {
        block->middle[key / 4096] |= (uint64_t)1 << (key / 64 % 64);
        block->root |= (uint64_t)1 << (key / 4096);
    }
    block->leaves[key / 64] |= (uint64_t)1 << (key % 64);
    block->slots[key] = block->count;
    block->sums[block->count++] = *sample;
}

/* Empties the brick into `out`, which the caller frees. False when memory runs out. */
bool brick_finish(brick *block, const cell_rounding *rounding, subtree *out);

#endif
