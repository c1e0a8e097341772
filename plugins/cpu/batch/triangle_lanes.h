/* triangle_intersect(), with its very operations, for another ray and another triangle in each lane. */
#ifndef CPU_BATCH_TRIANGLE_LANES_H
#define CPU_BATCH_TRIANGLE_LANES_H

#include "kernel_src/geometry/bvh_layout.h"
#include "plugins/cpu/batch/columns.h"

#define TRIANGLE_WORDS (sizeof(bvh_triangle) / sizeof(float))

typedef struct sheared_rays {
    wide_float slope_x, slope_y, inverse_z, axis_z; /* The last has the bits of an integer. */
    wide_float origin[3], t_max;
} sheared_rays;

typedef struct wide_hits {
    uint32_t lanes; /* A bit for each that may hit. */
    wide_float t;   /* NaN where the ray runs along an edge, which takes exact arithmetic. */
    wide_float u, v;
} wide_hits;

typedef struct wide_vec3 {
    wide_float x, y, z;
} wide_vec3;

WIDE wide_vec3 in_ray_axes(const sheared_rays *rays, wide_float x, wide_float y, wide_float z) {
    const lane_mask along_x = lanes_equal((wide_int)rays->axis_z, wide_int_splat(0));
    const lane_mask along_y = lanes_equal((wide_int)rays->axis_z, wide_int_splat(1));
    return (wide_vec3){blend(along_x, y, blend(along_y, z, x)), blend(along_x, z, blend(along_y, x, y)),
                       blend(along_x, x, blend(along_y, y, z))};
}

WIDE wide_vec3 wide_sub3(wide_vec3 a, wide_vec3 b) {
    return (wide_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

WIDE wide_float least(wide_float a, wide_float b, wide_float c) {
    return wide_min(wide_min(a, b), c);
}

WIDE wide_float most(wide_float a, wide_float b, wide_float c) {
    return wide_max(wide_max(a, b), c);
}

WIDE wide_hits meet_triangles(const wide_float words[TRIANGLE_WORDS], const sheared_rays *rays) {
    const wide_vec3 origin = in_ray_axes(rays, rays->origin[0], rays->origin[1], rays->origin[2]);
    wide_vec3 corners[3], sheared[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        corners[i] = in_ray_axes(rays, words[i], words[4 + i], words[8 + i]);
        const wide_vec3 seen = wide_sub3(corners[i], origin);
        sheared[i] = (wide_vec3){seen.x - seen.z * rays->slope_x, seen.y - seen.z * rays->slope_y, seen.z};
    }
    const wide_vec3 a = sheared[0], b = sheared[1], c = sheared[2];
    const wide_float areas[3] = {b.x * c.y - c.x * b.y, c.x * a.y - a.x * c.y, a.x * b.y - b.x * a.y};
    const wide_float nearest_edge =
        wide_max(least(areas[0], areas[1], areas[2]), -most(areas[0], areas[1], areas[2]));

    const wide_vec3 u = wide_sub3(corners[1], corners[0]), v = wide_sub3(corners[2], corners[0]);
    const wide_vec3 normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    const wide_vec3 first = wide_sub3(corners[0], origin);
    const wide_float depth = (normal.x * first.x + normal.y * first.y + normal.z * first.z) /
                             (normal.x * rays->slope_x + normal.y * rays->slope_y + normal.z);
    const wide_float t =
        wide_min(wide_max(depth, least(a.z, b.z, c.z)), most(a.z, b.z, c.z)) * rays->inverse_z;
    const wide_float whole = areas[0] + areas[1] + areas[2];
    const wide_float zero = wide_splat(0);
    return (wide_hits){
        lane_bits(COMPARE(t, GE, zero) & COMPARE(t, LE, rays->t_max) & COMPARE(nearest_edge, GE, zero)),
        blend(COMPARE(nearest_edge, GT, zero), t, wide_splat(NAN)), areas[1] / whole, areas[2] / whole};
}

#endif
