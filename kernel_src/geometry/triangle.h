/* The watertight triangle test of Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection", with
 * exact products in place of its doubles. It must be compiled without fused multiply-adds. */
#ifndef KERNEL_GEOMETRY_TRIANGLE_H
#define KERNEL_GEOMETRY_TRIANGLE_H

#include "kernel_src/geometry/bvh_layout.h"

/* A ray with its axes permuted so that it runs mostly along the third. */
typedef struct triangle_ray {
    uint32_t axis_x, axis_y, axis_z;
    rs_vec3 origin;
    float slope_x, slope_y; /* For each unit along the third axis. */
    float inverse_z;
} triangle_ray;

RS_DEVICE triangle_ray triangle_prepare(rs_vec3 origin, rs_vec3 direction) {
    const rs_vec3 size = abs3(direction);
    const uint32_t y_over_x = size.y > size.x, z_over_both = size.z > max_f(size.x, size.y);
    triangle_ray ray;
    ray.axis_z = max_u(y_over_x, 2 * z_over_both);
    ray.axis_x = (9u >> (2 * ray.axis_z)) & 3; /* 1, 2, 0 */
    ray.axis_y = 3 - ray.axis_x - ray.axis_z;
    ray.origin =
        vec3(component3(origin, ray.axis_x), component3(origin, ray.axis_y), component3(origin, ray.axis_z));
    ray.inverse_z = rs_exact_divide(1.0f, component3(direction, ray.axis_z));
    ray.slope_x = component3(direction, ray.axis_x) * ray.inverse_z;
    ray.slope_y = component3(direction, ray.axis_y) * ray.inverse_z;
    return ray;
}

/* The upper 12 bits of a float's 24 (Veltkamp's split). */
RS_DEVICE float triangle_upper_bits(float value) {
    const float scaled = value * 4097.0f;
    return scaled - (scaled - value);
}

/* What rounding takes from a * b, exactly (Dekker 1971). */
RS_DEVICE float triangle_product_error(float a, float b) {
    const float a_high = triangle_upper_bits(a), a_low = a - a_high;
    const float b_high = triangle_upper_bits(b), b_low = b - b_high;
    return (((a_high * b_high - a * b) + a_high * b_low) + a_low * b_high) + a_low * b_low;
}

/* Rounding can turn an edge's area into 0, though never into the other sign. This recovers the sign. */
RS_DEVICE float triangle_settle_area(float area, float ax, float ay, float bx, float by) {
    return area != 0.0f ? area : triangle_product_error(ax, by) - triangle_product_error(ay, bx);
}

RS_DEVICE bool triangle_signs_differ(rs_vec3 areas) {
    return max_f(smallest3(areas), -largest3(areas)) < 0.0f;
}

/* The distance to the triangle's plane. Unlike a blend of the vertices' depths, this stays exact near a
 * large triangle that faces along an axis; the clamp holds it to the triangle where the ray grazes. Each
 * vector has one coordinate of the three vertices, and `depths` is relative to the ray's origin. */
RS_DEVICE float triangle_distance(const RS_PRIVATE triangle_ray *ray, rs_vec3 xs, rs_vec3 ys, rs_vec3 zs,
                                  rs_vec3 depths) {
    const rs_vec3 normal =
        cross3(vec3(xs.y - xs.x, ys.y - ys.x, zs.y - zs.x), vec3(xs.z - xs.x, ys.z - ys.x, zs.z - zs.x));
    const float depth =
        rs_exact_divide(dot3(normal, vec3(xs.x - ray->origin.x, ys.x - ray->origin.y, depths.x)),
                        normal.x * ray->slope_x + normal.y * ray->slope_y + normal.z);
    return clamp_f(depth, smallest3(depths), largest3(depths)) * ray->inverse_z;
}

RS_DEVICE rs_vec3 triangle_row(const RS_GLOBAL bvh_triangle *triangle, uint32_t axis) {
    const bvh_row row = triangle->rows[axis];
    return vec3(row.a, row.b, row.c);
}

/* Whether the ray's line meets a triangle, from either side; if so, `found` is (t, u, v). The rows are those
 * of the ray's axes. */
RS_DEVICE bool triangle_intersect_rows(const RS_PRIVATE triangle_ray *ray, rs_vec3 xs, rs_vec3 ys, rs_vec3 zs,
                                       RS_PRIVATE rs_vec3 *found) {
    const rs_vec3 depths = sub3(zs, splat3(ray->origin.z));
    const rs_vec3 x = sub3(sub3(xs, splat3(ray->origin.x)), scale3(depths, ray->slope_x));
    const rs_vec3 y = sub3(sub3(ys, splat3(ray->origin.y)), scale3(depths, ray->slope_y));
    rs_vec3 areas = cross3(x, y); /* Between the ray and the edge opposite each vertex. */
    if (triangle_signs_differ(areas))
        return false;
    if (smallest3(abs3(areas)) == 0.0f) {
        areas = vec3(triangle_settle_area(areas.x, x.y, y.y, x.z, y.z),
                     triangle_settle_area(areas.y, x.z, y.z, x.x, y.x),
                     triangle_settle_area(areas.z, x.x, y.x, x.y, y.y));
        if (triangle_signs_differ(areas) || largest3(abs3(areas)) == 0.0f)
            return false;
    }
    const float whole = areas.x + areas.y + areas.z;
    *found = vec3(triangle_distance(ray, xs, ys, zs, depths), rs_exact_divide(areas.y, whole),
                  rs_exact_divide(areas.z, whole));
    return true;
}

RS_DEVICE bool triangle_intersect(const RS_PRIVATE triangle_ray *ray, const RS_GLOBAL bvh_triangle *triangle,
                                  RS_PRIVATE rs_vec3 *found) {
    return triangle_intersect_rows(ray, triangle_row(triangle, ray->axis_x),
                                   triangle_row(triangle, ray->axis_y), triangle_row(triangle, ray->axis_z),
                                   found);
}

#endif
