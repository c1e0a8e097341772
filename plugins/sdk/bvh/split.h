/* Splits a run of boxes in two by the surface area heuristic. */
#ifndef SDK_BVH_SPLIT_H
#define SDK_BVH_SPLIT_H

#include "plugins/sdk/bvh/box.h"

typedef struct bvh_run {
    bvh_box bounds, centres;
    bvh_box *items;
    uint32_t count;
} bvh_run;

bvh_run bvh_run_of(bvh_box *items, uint32_t count);

/* Reorders a run of two or more items into two that are not empty, and have at most `max_count` each, which
 * must be at least half of them. */
void bvh_split(const bvh_run *run, uint64_t max_count, bvh_run halves[2]);

#endif
