/* The binary tree from which a wide one is made, with the plan for collapsing it. */
#ifndef SDK_BVH_BINARY_H
#define SDK_BVH_BINARY_H

#include <raysplit/compat_c.h>

#include "kernel_src/geometry/bvh_layout.h"
#include "plugins/sdk/bvh/box.h"

/* Below this many items, a part of a tree is one thread's work. */
#define BVH_JOB_ITEMS 4096u

/* An inner node. The tree goes down to single items and is stored in preorder, so it needs no links, and
 * boxes are found again when they are wanted: 12 bytes for each item. */
typedef struct bvh_fork {
    uint32_t first_count;
    uint8_t height; /* The most forks on a way down, with this one. */
    /* Given 2 + i slots of a wide node, how many go to the first half; or 0 if it is best to use just one. */
    uint8_t first_slots[BVH_WIDTH - 1];
} bvh_fork;

/* A subtree. `fork` means nothing if there is one item. */
typedef struct bvh_branch {
    uint32_t fork, first_item, count;
} bvh_branch;

typedef struct bvh_binary {
    bvh_box *items;
    bvh_fork *forks;
    uint32_t count;
    bool of_records; /* The items are records, each with a slot to itself, and not triangles. */
} bvh_binary;

/* Reorders the items, and fills in the forks. False means a lack of memory. */
bool bvh_binary_build(const bvh_binary *tree, uint32_t threads);

/* Whether a branch that has one slot needs no node of its own. */
static inline bool bvh_is_leaf(const bvh_binary *tree, bvh_branch branch) {
    return branch.count <= (tree->of_records ? 1 : BVH_LEAF_TRIANGLES);
}

/* The children of the wide node for a branch, on level `level` from 0. Returns how many. */
uint32_t bvh_collapse(const bvh_binary *tree, bvh_branch branch, uint32_t level,
                      bvh_branch children[BVH_WIDTH]);

#endif
