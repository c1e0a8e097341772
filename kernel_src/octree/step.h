/* A ray's steps from cell to cell of one octree. Its place is an integer voxel, and the next place follows
 * from that and the ray alone, so a walk that is cut and resumed meets the same cells as one that is not. */
#ifndef KERNEL_OCTREE_STEP_H
#define KERNEL_OCTREE_STEP_H

#include "kernel_src/geometry/bvh.h"
#include "kernel_src/octree/layout.h"

/* In the octree's space, with the distances of the world. */
typedef struct rs_voxel_ray {
    rs_vec3 origin, direction, inverse;
} rs_voxel_ray;

typedef struct rs_voxel_place {
    int32_t x, y, z;
    float t;       /* Where the ray entered the cell... */
    uint32_t axis; /* ...and across which axis. */
} rs_voxel_place;

/* Negative zero counts as positive, like the floor of a coordinate that lies on a plane. */
RS_DEVICE rs_voxel_ray voxel_ray(rs_vec3 origin, rs_vec3 direction) {
    const rs_vec3 d = add3(direction, splat3(0.0f));
    const rs_voxel_ray ray = {origin, d, vec3(bvh_inverse(d.x), bvh_inverse(d.y), bvh_inverse(d.z))};
    return ray;
}

/* Where the ray enters and leaves each of a box's three slabs. */
RS_DEVICE void slab_crossings(const rs_voxel_ray *ray, rs_vec3 low, rs_vec3 high, rs_vec3 *in, rs_vec3 *out) {
    const rs_vec3 a = mul3(sub3(low, ray->origin), ray->inverse);
    const rs_vec3 b = mul3(sub3(high, ray->origin), ray->inverse);
    *in = min3(a, b);
    *out = max3(a, b);
}

RS_DEVICE rs_vec3 voxel_corner(const int32_t *corner) {
    return vec3((float)corner[0], (float)corner[1], (float)corner[2]);
}

/* The floor of a coordinate, held between two that are not negative. */
RS_DEVICE int32_t voxel_within(float coordinate, int32_t first, int32_t last) {
    return (int32_t)clamp_f(coordinate, (float)first, (float)last);
}

RS_DEVICE int32_t first_voxel(float origin, float direction, float t, bool enters, int32_t low,
                              int32_t high) {
    return enters ? (direction < 0.0f ? high - 1 : low) : voxel_within(origin + t * direction, low, high - 1);
}

/* Where the ray is at `t_min`, or where it enters the octree's box after that; `in` is of that box. */
RS_DEVICE rs_voxel_place first_place(const rs_voxel_ray *ray, const rs_octree_data *octree, rs_vec3 in,
                                     float t_min) {
    rs_voxel_place place;
    place.t = max_f(largest3(in), t_min);
    place.axis = in.x == place.t ? 0 : in.y == place.t ? 1 : 2;
    place.x = first_voxel(ray->origin.x, ray->direction.x, place.t, in.x == place.t, octree->low[0],
                          octree->high[0]);
    place.y = first_voxel(ray->origin.y, ray->direction.y, place.t, in.y == place.t, octree->low[1],
                          octree->high[1]);
    place.z = first_voxel(ray->origin.z, ray->direction.z, place.t, in.z == place.t, octree->low[2],
                          octree->high[2]);
    return place;
}

/* The last voxel along the ray of the cell that `voxel` is in, whose edge is `span` + 1. */
RS_DEVICE int32_t cell_end(int32_t voxel, int32_t span, bool down) {
    return down ? voxel & ~span : voxel | span;
}

/* Never back, which rounding would allow, and never out of the cell but across the chosen axis. */
RS_DEVICE int32_t next_voxel(int32_t voxel, int32_t end, bool down, bool crosses, float coordinate) {
    const int32_t within = voxel_within(coordinate, voxel < end ? voxel : end, voxel < end ? end : voxel);
    return crosses ? end + (down ? -1 : 1) : within;
}

/* Leaves the cell of edge 2^shift that the place is in. */
RS_DEVICE rs_voxel_place next_place(const rs_voxel_ray *ray, rs_voxel_place place, uint32_t shift) {
    const int32_t span = (1 << shift) - 1;
    const bool down_x = ray->inverse.x < 0.0f;
    const bool down_y = ray->inverse.y < 0.0f;
    const bool down_z = ray->inverse.z < 0.0f;
    const int32_t x = cell_end(place.x, span, down_x);
    const int32_t y = cell_end(place.y, span, down_y);
    const int32_t z = cell_end(place.z, span, down_z);
    const rs_vec3 planes = vec3((float)(x + !down_x), (float)(y + !down_y), (float)(z + !down_z));
    const rs_vec3 out = mul3(sub3(planes, ray->origin), ray->inverse);
    const float t = smallest3(out);
    const rs_vec3 point = add_scaled3(ray->origin, ray->direction, t);
    rs_voxel_place next;
    next.t = max_f(t, place.t);
    next.axis = (uint32_t)(out.x != t) + (uint32_t)((out.x != t) & (out.y != t));
    next.x = next_voxel(place.x, x, down_x, next.axis == 0, point.x);
    next.y = next_voxel(place.y, y, down_y, next.axis == 1, point.y);
    next.z = next_voxel(place.z, z, down_z, next.axis == 2, point.z);
    return next;
}

/* The coordinate of the face through which the ray came to the place. */
RS_DEVICE int32_t entry_plane(const rs_voxel_ray *ray, rs_voxel_place place) {
    return (place.axis == 0   ? place.x
            : place.axis == 1 ? place.y
                              : place.z) +
           (component3(ray->inverse, place.axis) < 0.0f);
}

/* The place's cell in a node whose cells have edge 2^shift. */
RS_DEVICE uint32_t cell_bit(rs_voxel_place place, uint32_t shift) {
    return (uint32_t)((place.x >> shift & 3) | (place.y >> shift & 3) << 2 | (place.z >> shift & 3) << 4);
}

/* Whether the eight cells around cell `bit` are all empty, and so can be left in one step. */
RS_DEVICE bool octant_is_empty(uint64_t mask, uint32_t bit) {
    return (mask >> (bit & 0x2a) & 0x00330033u) == 0;
}

#endif
