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
    uint32_t from_outside;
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

/* A point of a triangle, in the world: all that its surface needs from memory. */
typedef struct rs_facet {
    rs_vec3 position, edge_u, edge_v;
    rs_vec3 smooth_normal; /* Of any length; zero if there is none. */
    float transform_error;
    uint32_t mirrored;
} rs_facet;

RS_DEVICE float facet_extent(const RS_PRIVATE rs_facet *facet) {
    return largest3(add3(abs3(facet->edge_u), abs3(facet->edge_v)));
}

/* In a concave corner, rounding or the clearance could put a ray's origin behind the neighbouring triangle.
 * So a point keeps this far from the edges. */
RS_DEVICE float edge_margin(const RS_PRIVATE rs_facet *facet) {
    return 2.0f * (RS_POSITION_ERROR * (largest3(abs3(facet->position)) + facet_extent(facet)) +
                   facet->transform_error);
}

RS_DEVICE rs_vec3 vertex_weights(rs_hit hit) {
    return vec3(1.0f - hit.u - hit.v, hit.u, hit.v);
}

RS_DEVICE bool near_edge(const RS_PRIVATE rs_facet *facet, rs_hit hit) {
    const rs_vec3 across = cross3(facet->edge_u, facet->edge_v);
    return square(max_f(smallest3(vertex_weights(hit)), 0.0f)) * dot3(across, across) <
           square(2.0f * facet_extent(facet) * edge_margin(facet));
}

/* With no tint or material, and maybe still near an edge. `direction` is the ray's. */
RS_DEVICE rs_surface surface_of_facet(const RS_PRIVATE rs_facet *facet, rs_vec3 direction) {
    const rs_vec3 wound = direction_or(cross3(facet->edge_u, facet->edge_v), negate3(direction));
    const float facing = -dot3(wound, direction);
    rs_surface surface = surface_plain(
        facet->position, scale3(wound, times_sign(1.0f, facing)),
        plane_error(facet->position, wound, facet->edge_u, facet->edge_v) + facet->transform_error, 0);
    surface.from_outside = (uint32_t)(facing >= 0.0f) ^ facet->mirrored;
    return surface;
}

RS_DEVICE rs_vec3 facet_shading_normal(const RS_PRIVATE rs_facet *facet, rs_vec3 normal) {
    return direction_or(scale3(facet->smooth_normal, times_sign(1.0f, dot3(facet->smooth_normal, normal))),
                        normal);
}

/* A direction that would dive into the surface is mirrored off it. */
RS_DEVICE rs_vec3 mirrored_off_surface(rs_vec3 direction, rs_vec3 normal) {
    return add_scaled3(direction, normal, -2.0f * min_f(dot3(direction, normal), 0.0f));
}

RS_DEVICE rs_vec3 surface_exit(const RS_PRIVATE rs_surface *surface, bool through) {
    return add_scaled3(surface->position, surface->normal,
                       through ? -surface->clearance : surface->clearance);
}

#endif
