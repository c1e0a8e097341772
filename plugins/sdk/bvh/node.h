/* The geometry of one wide node: which child gets which slot, and their boxes on the node's grid. */
#ifndef SDK_BVH_NODE_H
#define SDK_BVH_NODE_H

#include <raysplit/compat_c.h>

#include "kernel_src/geometry/bvh_layout.h"
#include "plugins/sdk/bvh/box.h"

/* Gives each slot one of the numbers below BVH_WIDTH, so that children lie toward their slots' corners.
 * `offsets` go from the node's centre to each child's, and are 0 where the order does not matter. */
void bvh_assign_slots(const bvh_lanes offsets[BVH_WIDTH], uint32_t child_in_slot[BVH_WIDTH]);

/* A node with no children yet, whose grid covers `bounds`. */
bvh_node bvh_node_over(bvh_box bounds);

/* Stores a box, within the node's `bounds`, rounded outward and with the slack that traversal needs. */
void bvh_node_set_box(bvh_node *node, bvh_box bounds, uint32_t slot, bvh_box box);

bvh_box bvh_node_box(const bvh_node *node, uint32_t slot);

#endif
