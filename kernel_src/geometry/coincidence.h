/* When two surfaces along a ray count as lying in one place. */
#ifndef KERNEL_GEOMETRY_COINCIDENCE_H
#define KERNEL_GEOMETRY_COINCIDENCE_H

#include "kernel_src/geometry/ray.h"
#include "kernel_src/geometry/surface.h"

/* How far rounding can part two hits on the plane of a surface that a ray meets at `t`: across that plane...
 */
RS_DEVICE float same_place_height(const RS_PRIVATE rs_surface *surface, float t) {
    return 2.0f * surface->clearance + 4.0f * RS_POSITION_ERROR * t;
}

/* ...and along the ray. */
RS_DEVICE float same_place_distance(const RS_PRIVATE rs_surface *surface, rs_ray ray, float t) {
    return same_place_height(surface, t) / max_f(fabsf(dot3(surface->normal, ray.direction)), 1e-3f);
}

#endif
