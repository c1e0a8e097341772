/* Gives a long or slanted triangle several boxes, which hug it better than one and overlap its neighbours'
 * less. After Karras and Aila 2013, "Fast Parallel Construction of High-Quality Bounding Volume Hierarchies".
 */
#ifndef SDK_BVH_PIECES_H
#define SDK_BVH_PIECES_H

#include "plugins/sdk/bvh/box.h"

typedef struct bvh_corners {
    bvh_lanes at[3];
} bvh_corners;

/* Cuts run along the planes that halve the tree's bounds, and then the halves, and so on. A builder is likely
 * to part its items near those. */
typedef struct bvh_cutting_grid {
    bvh_lanes origin;
    float steps_per_unit;
} bvh_cutting_grid;

bvh_cutting_grid bvh_grid_over(bvh_box bounds);

/* A triangle's share of all cuts goes by this. */
float bvh_cutting_priority(const bvh_corners *triangle, bvh_box box);

/* Writes at most `cuts` + 1 boxes that together hold all of the triangle within `box`, and returns their end.
 */
bvh_box *bvh_cut(const bvh_cutting_grid *grid, const bvh_corners *triangle, bvh_box box, uint32_t cuts,
                 bvh_box *pieces);

#endif
