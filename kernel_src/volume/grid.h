/* A grid of densities: its value at a point, and a bound on it along a piece of ray. */
#ifndef KERNEL_VOLUME_GRID_H
#define KERNEL_VOLUME_GRID_H

#include "kernel_src/geometry/bvh.h"
#include "kernel_src/scene/offset.h"
#include "kernel_src/volume/sparse.h"

RS_DEVICE uint64_t grid_index(const RS_GLOBAL int32_t *counts, int32_t x, int32_t y, int32_t z) {
    return ((uint64_t)z * (uint64_t)counts[1] + (uint64_t)y) * (uint64_t)counts[0] + (uint64_t)x;
}

RS_DEVICE rs_vec3 grid_size(const RS_GLOBAL rs_volume_data *volume) {
    return vec3((float)volume->cells[0], (float)volume->cells[1], (float)volume->cells[2]);
}

/* Takes a point into the carrier's space at the ray's time, and out of it at the frame's own. */
RS_DEVICE_COLD rs_affine carried_to_grid(rs_scene_buffers buffers, const RS_GLOBAL rs_volume_data *volume) {
    const RS_GLOBAL rs_instance_data *carrier =
        &RS_SCENE_TABLE(rs_instance_data, buffers.scene, instances)[volume->carrier - 1];
    return affine_after(volume->to_grid,
                        affine_after(carrier->to_world, instance_to_object(buffers, carrier)));
}

RS_DEVICE rs_affine world_to_grid(rs_scene_buffers buffers, const RS_GLOBAL rs_volume_data *volume) {
    if (buffers.time != 0.0f && volume->carrier != 0)
        return carried_to_grid(buffers, volume);
    return volume->to_grid;
}

RS_DEVICE float grid_density(rs_scene_buffers buffers, const RS_GLOBAL rs_volume_data *volume,
                             rs_vec3 point) {
    const rs_vec3 at = affine_point(world_to_grid(buffers, volume), point);
    const rs_vec3 size = grid_size(volume);
    if (!(smallest3(at) >= 0.0f && smallest3(sub3(size, at)) >= 0.0f))
        return 0.0f;
    const rs_vec3 p = min3(max3(sub3(at, splat3(0.5f)), splat3(0.0f)), sub3(size, splat3(1.0f)));
    const int32_t x = (int32_t)p.x;
    const int32_t y = (int32_t)p.y;
    const int32_t z = (int32_t)p.z;
    const rs_vec3 share = sub3(p, vec3((float)x, (float)y, (float)z));
    if (volume->regions != RS_NO_INDEX)
        return sparse_density(volume, buffers.texels, (uint32_t)x, (uint32_t)y, (uint32_t)z, share);
    const RS_GLOBAL float *cell =
        RS_OFFSET(float, buffers.texels, volume->densities) + grid_index(volume->cells, x, y, z);
    const uint64_t right = x + 1 < volume->cells[0];
    const uint64_t up = grid_index(volume->cells, 0, y + 1 < volume->cells[1], 0);
    const uint64_t back = grid_index(volume->cells, 0, 0, z + 1 < volume->cells[2]);
    const float front_value =
        mix_f(mix_f(cell[0], cell[right], share.x), mix_f(cell[up], cell[up + right], share.x), share.y);
    cell += back;
    const float back_value =
        mix_f(mix_f(cell[0], cell[right], share.x), mix_f(cell[up], cell[up + right], share.x), share.y);
    return mix_f(front_value, back_value, share.z);
}

/* A ray in a grid's space, and where it is within the grid. */
typedef struct rs_grid_ray {
    rs_vec3 origin, direction, inverse;
    float t_in, t_out;
} rs_grid_ray;

RS_DEVICE rs_grid_ray grid_ray(rs_scene_buffers buffers, const RS_GLOBAL rs_volume_data *volume,
                               rs_ray in_world) {
    const rs_affine to_grid = world_to_grid(buffers, volume);
    rs_grid_ray ray;
    ray.origin = affine_point(to_grid, in_world.origin);
    ray.direction = affine_vector(to_grid, in_world.direction);
    ray.inverse = inverse_direction(ray.direction);
    const rs_crossings box = slab_crossings(ray.origin, ray.inverse, splat3(0.0f), grid_size(volume));
    ray.t_in = largest3(box.in);
    ray.t_out = smallest3(box.out);
    return ray;
}

/* Along one axis, the block that the ray is in just after `t`. Lowers `until` to where it leaves that. */
RS_DEVICE int32_t grid_block_after(float origin, float direction, float inverse, int32_t blocks, float t,
                                   RS_PRIVATE float *until) {
    const float way = inverse < 0.0f ? -1.0f : 1.0f;
    float block = floorf((origin + t * direction) * (1.0f / RS_GRID_BLOCK));
    float leaves = ((block + max_f(way, 0.0f)) * RS_GRID_BLOCK - origin) * inverse;
    if (leaves <= t) {
        block += way;
        leaves += RS_GRID_BLOCK * fabsf(inverse);
    }
    *until = min_f(*until, leaves);
    return (int32_t)clamp_f(block, 0.0f, (float)(blocks - 1));
}

/* Along one axis, where the ray leaves the region of a block. */
RS_DEVICE float grid_region_end(float origin, float inverse, int32_t block) {
    const int32_t face = block / RS_GRID_REGION + (inverse < 0.0f ? 0 : 1);
    return ((float)(face * RS_GRID_REGION * RS_GRID_BLOCK) - origin) * inverse;
}

/* A bound on the density from `t` to `until`, which it lowers as need be. */
RS_DEVICE float grid_bound(const RS_GLOBAL rs_volume_data *volume, const RS_GLOBAL void *texels,
                           const RS_PRIVATE rs_grid_ray *ray, float t, RS_PRIVATE float *until) {
    if (!(ray->t_in < ray->t_out && t < ray->t_out))
        return 0.0f;
    *until = min_f(*until, t < ray->t_in ? ray->t_in : ray->t_out);
    if (t < ray->t_in)
        return 0.0f;
    const float farthest = *until;
    const int32_t x =
        grid_block_after(ray->origin.x, ray->direction.x, ray->inverse.x, volume->blocks[0], t, until);
    const int32_t y =
        grid_block_after(ray->origin.y, ray->direction.y, ray->inverse.y, volume->blocks[1], t, until);
    const int32_t z =
        grid_block_after(ray->origin.z, ray->direction.z, ray->inverse.z, volume->blocks[2], t, until);
    if (volume->regions == RS_NO_INDEX)
        return RS_OFFSET(float, texels, volume->maxima)[grid_index(volume->blocks, x, y, z)];
    if (sparse_region(volume, texels, (uint32_t)x, (uint32_t)y, (uint32_t)z))
        return sparse_block(volume, texels, (uint32_t)x, (uint32_t)y, (uint32_t)z)->bound;
    const float end = smallest3(vec3(grid_region_end(ray->origin.x, ray->inverse.x, x),
                                     grid_region_end(ray->origin.y, ray->inverse.y, y),
                                     grid_region_end(ray->origin.z, ray->inverse.z, z)));
    *until = max_f(*until, min_f(end, farthest));
    return 0.0f;
}

#endif
