/* A placed mesh as the top-level tree sees it: a box and a record. */
#ifndef SDK_BVH_INSTANCE_H
#define SDK_BVH_INSTANCE_H

#include "plugins/sdk/bvh/soup.h"

/* A box in the world around one in the placement's own space, at all times. */
bvh_box bvh_place_box(const rs_placement *placement, bvh_box box);

/* Its bounds in the world, or an empty box if it cannot be hit. */
bvh_box bvh_instance_bounds(const rs_placement *placement, const bvh_tree *mesh);

bvh_instance bvh_instance_record(const rs_placement *placement, uint32_t number, uint32_t root);

#endif
