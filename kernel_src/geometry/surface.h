/* The point that a ray hit, and how far from it the next ray must start. */
#ifndef KERNEL_GEOMETRY_SURFACE_H
#define KERNEL_GEOMETRY_SURFACE_H

#include "kernel_src/geometry/ray.h"

/* Both normals point to the side that the ray came from. */
typedef struct rs_surface {
    rs_vec3 position;
    rs_vec3 normal;
    rs_vec3 shading_normal;
    float clearance; /* Rays start this far along the normal, on either side. */
    bool from_outside;
    rs_hit hit;   /* Where its other attributes are found; without an instance, it has none. */
    rs_vec3 tint; /* The vertex colour. */
    uint32_t material;
} rs_surface;

/* A flat surface with no attributes, seen from outside. */
RS_DEVICE rs_surface surface_plain(rs_vec3 position, rs_vec3 normal, float clearance, uint32_t material) {
    const rs_hit nothing = {0.0f, 0.0f, 0.0f, RS_NO_INDEX, 0};
    const rs_surface surface = {position, normal, normal, clearance, true, nothing, splat3(1.0f), material};
    return surface;
}

/* The rounding error of a position, as a share of the numbers that made it: four units in the last place. */
#define RS_POSITION_ERROR 4.8e-7f

/* Bounds how far from a triangle's plane rounding can put a point computed on it, or a ray's hit on it. The
 * first grows with the coordinates and the second with the triangle (after van Antwerpen 2023). */
RS_DEVICE float plane_error(rs_vec3 position, rs_vec3 normal, rs_vec3 edge_u, rs_vec3 edge_v) {
    const float extent = largest3(add3(abs3(edge_u), abs3(edge_v)));
    return RS_POSITION_ERROR * (dot3(abs3(normal), abs3(position)) + extent);
}

RS_DEVICE rs_vec3 surface_exit(const rs_surface *surface, bool through) {
    return add_scaled3(surface->position, surface->normal,
                       through ? -surface->clearance : surface->clearance);
}

#endif
