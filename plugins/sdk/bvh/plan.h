/* Which trees lie under the top one, and which of them the last load of the scene has already. Each shared
 * mesh has a tree, and so has each group of placements in world space. */
#ifndef SDK_BVH_PLAN_H
#define SDK_BVH_PLAN_H

#include <raysplit/backend.h>

typedef struct bvh_planned_tree {
    bool is_shared;
    uint32_t group;
    uint32_t first_member, member_count; /* A shared mesh has one member: its first placement. */
    uint64_t triangle_count;
    uint64_t content_key, topology_key; /* As those of rs_triangle_mesh, for all its members. */
    /* The tree of the last plan that has the same triangles, or RS_NONE. No two trees have the same. */
    uint32_t former;
    bool is_unchanged; /* Its positions are the same too. */
} bvh_planned_tree;

typedef struct bvh_plan {
    bvh_planned_tree
        *trees; /* Those that are least likely to change come first: group 0, then shared meshes. */
    uint32_t tree_count;
    uint32_t *members;           /* Numbers of placements. */
    uint32_t *tree_of_placement; /* RS_NONE for one with no triangles. */
} bvh_plan;

/* `before` may be all zeros. The plan is to be freed even after a failure. */
bool bvh_plan_make(const rs_geometry *geometry, const bvh_plan *before, bvh_plan *plan, rs_error *error);
void bvh_plan_free(bvh_plan *plan);

#endif
