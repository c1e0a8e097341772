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

/* The step that takes a point of a triangle `margin` away from each edge, as far as there is room. `weights`
 * are those of its three vertices. */
RS_DEVICE_COLD rs_vec3 step_from_edges(rs_vec3 weights, rs_vec3 edge_u, rs_vec3 edge_v, float margin) {
    const rs_vec3 across = cross3(edge_u, edge_v);
    const float twice_area = length3(across);
    const rs_vec3 sides[3] = {sub3(edge_v, edge_u), negate3(edge_v), edge_u};
    margin = min_f(margin, twice_area / (length3(sides[0]) + length3(sides[1]) + length3(sides[2])));
    rs_vec3 total = splat3(0.0f);
    for (uint32_t i = 0; i < 3; i++) {
        const float length = length3(sides[i]);
        const float lack = margin - max_f(component3(weights, i), 0.0f) * twice_area / length;
        if (lack > 0.0f)
            total = add_scaled3(total, cross3(scale3(across, 1.0f / twice_area), sides[i]), lack / length);
    }
    return total;
}

/* In a concave corner, rounding or the clearance could put a ray's origin behind the neighbouring triangle.
 */
RS_DEVICE rs_vec3 clear_of_edges(rs_vec3 position, rs_hit hit, rs_vec3 edge_u, rs_vec3 edge_v,
                                 float transform_error) {
    const float extent = largest3(add3(abs3(edge_u), abs3(edge_v)));
    const float margin = 2.0f * (RS_POSITION_ERROR * (largest3(abs3(position)) + extent) + transform_error);
    const rs_vec3 weights = vec3(1.0f - hit.u - hit.v, hit.u, hit.v);
    const rs_vec3 across = cross3(edge_u, edge_v);
    return square(max_f(smallest3(weights), 0.0f)) * dot3(across, across) < square(2.0f * extent * margin)
               ? add3(position, step_from_edges(weights, edge_u, edge_v, margin))
               : position;
}

RS_DEVICE rs_vec3 surface_exit(const rs_surface *surface, bool through) {
    return add_scaled3(surface->position, surface->normal,
                       through ? -surface->clearance : surface->clearance);
}

#endif
