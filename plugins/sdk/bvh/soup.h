/* The triangles of one bottom-level tree: those of a shared mesh, or of a group of placements in world space.
 */
#ifndef SDK_BVH_SOUP_H
#define SDK_BVH_SOUP_H

#include <raysplit/backend.h>

#include "plugins/sdk/bvh/tree.h"

/* Coordinates beyond this would overflow the areas of boxes, and count as not finite. */
#define BVH_MAX_COORDINATE 1e17f

typedef struct bvh_part {
    const float *positions;
    const uint32_t *indices;
    uint32_t first_triangle; /* The sum over the parts before it. */
    uint32_t instance;       /* RS_NONE for a shared mesh. */
    /* If it deforms, the positions at each key. A box holds its triangle at all of them. */
    const float *keys;
    uint32_t key_count, vertex_count;
} bvh_part;

typedef struct bvh_soup {
    bvh_tree tree; /* It has no items if no triangle can be hit. */
    const bvh_part *parts;
    uint32_t part_count;
    uint64_t triangle_count;
    /* Then its tree also holds the triangles that have no area, since they may gain some. */
    bool moves;
    bool can_refit;         /* Its tree holds each triangle once. */
    double built_looseness; /* See refit.h. */
    bool failed;            /* For lack of memory. */
} bvh_soup;

/* Replaces its tree. */
void bvh_soup_build(bvh_soup *soup, uint32_t threads);

/* Empty for a triangle that its tree is to leave out. */
bvh_box bvh_soup_box(const bvh_soup *soup, uint32_t number);

/* Writes the triangles in the tree's order. */
void bvh_soup_write(const bvh_soup *soup, uint32_t threads, bvh_triangle *triangles);

#endif
