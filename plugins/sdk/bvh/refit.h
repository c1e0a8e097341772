/* Fits a tree to new positions of its triangles. A search finds the same hit in any tree over them. */
#ifndef SDK_BVH_REFIT_H
#define SDK_BVH_REFIT_H

#include "plugins/sdk/bvh/soup.h"

/* What a search costs, by the surface area heuristic, given the summed areas of the triangles' boxes. */
double bvh_looseness(const bvh_tree *tree, double triangles_area);

/* False if the tree must be built anew: it lacks a triangle, or has become much looser than it was. */
bool bvh_soup_refit(bvh_soup *soup);

#endif
