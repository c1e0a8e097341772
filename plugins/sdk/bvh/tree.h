/* One wide tree over boxes, whether they stand for triangles or for instances. */
#ifndef SDK_BVH_TREE_H
#define SDK_BVH_TREE_H

#include "plugins/sdk/bvh/node.h"

/* The root is the first record, and nodes count records and triangles from the tree's own first. */
typedef struct bvh_tree {
    bvh_box bounds;
    bvh_record *records;
    /* Over triangles, the items' numbers in the order in which the nodes expect them. Over records, for each
     * item's number the record that was left blank for it. */
    uint32_t *order;
    uint32_t record_count, item_count;
} bvh_tree;

/* Builds over one or more numbered boxes, and reorders them. If `of_records`, their numbers are those below
 * `count`. False means a lack of memory; the tree is to be freed either way. */
bool bvh_tree_build(bvh_box *items, uint32_t count, bool of_records, uint32_t threads, bvh_tree *tree);

void bvh_tree_free(bvh_tree *tree);

#endif
