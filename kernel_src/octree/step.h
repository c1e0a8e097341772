/* A ray's steps from cell to cell of one octree. Its place is an integer voxel, and the next place follows
 * from that and the ray alone, so a walk that is cut and resumed meets the same cells as one that is not.
 *
 * Space is mirrored through 0 so that the ray rises along every axis, which is exact: voxel x becomes ~x. */
#ifndef KERNEL_OCTREE_STEP_H
#define KERNEL_OCTREE_STEP_H

#include "kernel_src/geometry/bvh_layout.h"
#include "kernel_src/geometry/slabs.h"
#include "kernel_src/octree/layout.h"

/* In mirrored space, with the distances of the world. */
typedef struct rs_voxel_ray {
    rs_vec3 origin, direction, inverse;
    rs_vec3 mirror;   /* 1 or -1. */
    uint32_t flipped; /* Turns a cell's bit in the mirror into its bit in the node. */
} rs_voxel_ray;

typedef struct rs_voxel_place {
    int32_t x, y, z;
    float t;       /* Where the ray entered the cell... */
    uint32_t axis; /* ...and across which axis. */
} rs_voxel_place;

RS_DEVICE rs_vec3 mirror_of(uint32_t flipped) {
    return vec3(1.0f - (float)(int32_t)(flipped & 2), 1.0f - (float)(int32_t)(flipped >> 2 & 2),
                1.0f - (float)(int32_t)(flipped >> 4 & 2));
}

RS_DEVICE rs_voxel_ray voxel_ray(rs_vec3 origin, rs_vec3 direction) {
    rs_voxel_ray ray;
    ray.flipped =
        (direction.x < 0.0f ? 3u : 0u) | (direction.y < 0.0f ? 12u : 0u) | (direction.z < 0.0f ? 48u : 0u);
    ray.mirror = mirror_of(ray.flipped);
    ray.origin = mul3(origin, ray.mirror);
    ray.direction = abs3(direction);
    ray.inverse = inverse_direction(ray.direction);
    return ray;
}

/* A box in mirrored space, and where the ray enters and leaves each of its three slabs. */
typedef struct rs_slabs {
    rs_vec3 low, high, in, out;
} rs_slabs;

RS_DEVICE rs_slabs slabs_of(const RS_PRIVATE rs_voxel_ray *ray, rs_vec3 low, rs_vec3 high) {
    rs_slabs slabs;
    slabs.low = min3(mul3(low, ray->mirror), mul3(high, ray->mirror));
    slabs.high = max3(mul3(low, ray->mirror), mul3(high, ray->mirror));
    const rs_crossings box = slab_crossings(ray->origin, ray->inverse, slabs.low, slabs.high);
    slabs.in = box.in;
    slabs.out = box.out;
    return slabs;
}

RS_DEVICE int32_t first_voxel(float coordinate, bool enters, float low, float high) {
    return (int32_t)floorf(clamp_f(coordinate, low, enters ? low : high - 1.0f));
}

/* Where the ray is at `t`, which is within the box or where it enters. */
RS_DEVICE rs_voxel_place first_place(const RS_PRIVATE rs_voxel_ray *ray, const RS_PRIVATE rs_slabs *box,
                                     float t) {
    const rs_vec3 point = add_scaled3(ray->origin, ray->direction, t);
    const rs_voxel_place place = {first_voxel(point.x, box->in.x == t, box->low.x, box->high.x),
                                  first_voxel(point.y, box->in.y == t, box->low.y, box->high.y),
                                  first_voxel(point.z, box->in.z == t, box->low.z, box->high.z), t,
                                  box->in.x == t   ? 0u
                                  : box->in.y == t ? 1u
                                                   : 2u};
    return place;
}

/* Never back, which rounding would allow, and never out of the cell but across the chosen axis. */
RS_DEVICE int32_t next_voxel(int32_t voxel, int32_t last, uint32_t crosses, float coordinate) {
    const int32_t found = (int32_t)floorf(coordinate) + (int32_t)(crosses << 22);
    const int32_t ahead = found > voxel ? found : voxel;
    return ahead < last + (int32_t)crosses ? ahead : last + (int32_t)crosses;
}

/* Leaves the cell of edge 2^shift that the place is in. */
RS_DEVICE rs_voxel_place next_place(const RS_PRIVATE rs_voxel_ray *ray, rs_voxel_place place,
                                    uint32_t shift) {
    const int32_t span = (1 << shift) - 1;
    const int32_t x = place.x | span;
    const int32_t y = place.y | span;
    const int32_t z = place.z | span;
    const rs_vec3 out =
        mul3(sub3(vec3((float)(x + 1), (float)(y + 1), (float)(z + 1)), ray->origin), ray->inverse);
    const float t = smallest3(out);
    const rs_vec3 point = add_scaled3(ray->origin, ray->direction, t);
    const uint32_t across_x = out.x <= t;
    const uint32_t across_y = (out.y <= t) & ~across_x;
    const uint32_t across_z = 1 - across_x - across_y;
    const rs_voxel_place next = {
        next_voxel(place.x, x, across_x, point.x), next_voxel(place.y, y, across_y, point.y),
        next_voxel(place.z, z, across_z, point.z), max_f(t, place.t), across_y + 2 * across_z};
    return next;
}

/* The true coordinate of the face through which the ray came to the place. */
RS_DEVICE int32_t entry_plane(const RS_PRIVATE rs_voxel_ray *ray, rs_voxel_place place) {
    const int32_t mirrored = place.axis == 0 ? place.x : place.axis == 1 ? place.y : place.z;
    return ray->flipped >> (2 * place.axis) & 1 ? -mirrored : mirrored;
}

/* The place's cell in a node whose cells have edge 2^shift. */
RS_DEVICE uint32_t cell_bit(const RS_PRIVATE rs_voxel_ray *ray, rs_voxel_place place, uint32_t shift) {
    return (((uint32_t)place.x >> shift & 3) + ((uint32_t)place.y >> shift & 3) * 4 +
            ((uint32_t)place.z >> shift & 3) * 16) ^
           ray->flipped;
}

/* In these two, `cells` is the half of a node's mask that has cell `bit`. */

RS_DEVICE bool cell_is_filled(uint32_t cells, uint32_t bit) {
    return (int32_t)(cells << (~bit & 31)) < 0;
}

/* Whether the eight cells around cell `bit` are all empty, and so can be left in one step. */
RS_DEVICE bool octant_is_empty(uint32_t cells, uint32_t bit) {
    return (cells >> (bit & 0x0a) & 0x00330033u) == 0;
}

/* The highest bit in which two places differ tells the lowest node that holds both. */
RS_DEVICE uint32_t places_difference(rs_voxel_place a, rs_voxel_place b) {
    return (uint32_t)((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z));
}

/* A float's exponent finds that bit, since vectors seldom count zeros. Places have fewer bits than floats. */
RS_DEVICE uint32_t levels_spanned(uint32_t difference) {
    return ((float_to_bits((float)(int32_t)difference) >> 23) - 127) / 2;
}

#endif
