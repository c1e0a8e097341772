/* Walks through one octree, a walk in each lane: the arithmetic of starting and stepping. */
#ifndef CPU_BATCH_WALKS_H
#define CPU_BATCH_WALKS_H

#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/octree/traverse.h"

/* What has become of a walk's last step. */
enum {
    WALK_GOES_ON,
    WALK_AT_FILLED_CELL,
    WALK_OVER
};

typedef struct walks {
    uint32_t count;
    uint32_t item[BATCH_ITEMS];
    lanes_vec3 origin, direction, inverse;
    uint32_t flipped[BATCH_ITEMS];
    float t_min[BATCH_ITEMS], t_end[BATCH_ITEMS], t_max[BATCH_ITEMS];
    int32_t x[BATCH_ITEMS], y[BATCH_ITEMS], z[BATCH_ITEMS];
    float t[BATCH_ITEMS];
    uint32_t axis[BATCH_ITEMS];
    uint32_t outcome[BATCH_ITEMS];
} walks;

/* The node that each walk is in. */
typedef struct current_nodes {
    uint32_t low_cells[BATCH_ITEMS], high_cells[BATCH_ITEMS];
    uint32_t height[BATCH_ITEMS]; /* Levels above the voxels. */
    uint32_t bit[BATCH_ITEMS];
} current_nodes;

RS_DEVICE void set_place(walks *batch, size_t lane, rs_voxel_place place) {
    batch->x[lane] = place.x;
    batch->y[lane] = place.y;
    batch->z[lane] = place.z;
    batch->t[lane] = place.t;
    batch->axis[lane] = place.axis;
}

RS_DEVICE void set_walk(walks *batch, size_t lane, const rs_octree_walk *walk) {
    set3(&batch->origin, lane, walk->ray.origin);
    set3(&batch->direction, lane, walk->ray.direction);
    set3(&batch->inverse, lane, walk->ray.inverse);
    batch->flipped[lane] = walk->ray.flipped;
    batch->t_min[lane] = walk->t_min;
    batch->t_end[lane] = walk->t_end;
    set_place(batch, lane, walk->place);
}

/* Fills in what belongs to the ray. */
RS_DEVICE void get_walk(const walks *batch, size_t lane, rs_octree_walk *walk) {
    walk->ray.origin = get3(&batch->origin, lane);
    walk->ray.direction = get3(&batch->direction, lane);
    walk->ray.inverse = get3(&batch->inverse, lane);
    walk->ray.flipped = batch->flipped[lane];
    walk->ray.mirror = mirror_of(batch->flipped[lane]);
    walk->t_min = batch->t_min[lane];
    walk->t_end = batch->t_end[lane];
    walk->place =
        (rs_voxel_place){batch->x[lane], batch->y[lane], batch->z[lane], batch->t[lane], batch->axis[lane]};
}

RS_DEVICE void copy_walk(walks *to, size_t lane, const walks *from, size_t from_lane) {
    rs_octree_walk walk;
    get_walk(from, from_lane, &walk);
    set_walk(to, lane, &walk);
    to->item[lane] = from->item[from_lane];
    to->t_max[lane] = from->t_max[from_lane];
}

/* Copies of what a walk starts from, which the lanes can read under any condition. */
typedef struct walk_target {
    rs_instance_data instance;
    rs_octree_bound bound;
    rs_octree_walk shared;
} walk_target;

RS_DEVICE void start_walk(const walk_target *target, const rs_ray *rays, walks *batch, size_t lane) {
    rs_ray ray;
    set_ray(&ray, rays[lane]);
    rs_octree_walk walk;
    walk.octree.low = target->shared.octree.low;
    walk.octree.high = target->shared.octree.high;
    const bool enters = walk_ray(target->instance.to_object, target->instance.to_world.origin, ray,
                                 batch->t_max[lane], &walk);
    const bool met = ray_meets_bound(ray, &target->bound, batch->t_max[lane]);
    set_walk(batch, lane, &walk);
    batch->outcome[lane] = (enters & met) ? WALK_GOES_ON : WALK_OVER;
}

/* Leaves the cell unless it is filled or the last. */
RS_DEVICE void step_walk(walks *batch, current_nodes *nodes, size_t lane) {
    rs_octree_walk walk;
    get_walk(batch, lane, &walk);
    const rs_voxel_place before = walk.place;
    const uint32_t height = nodes->height[lane];
    const uint32_t bit = cell_bit(&walk.ray, before, 2 * height);
    const uint32_t low = nodes->low_cells[lane];
    const uint32_t high = nodes->high_cells[lane];
    const uint32_t cells = bit & 32 ? high : low;
    const bool filled = cell_is_filled(cells, bit);
    walk.place = next_place(&walk.ray, before, 2 * height + octant_is_empty(cells, bit));
    const bool over = walk_is_over(&walk, batch->t_max[lane]);
    const uint32_t next_height = levels_spanned(places_difference(before, walk.place));
    nodes->bit[lane] = bit;
    const bool stays = filled | over;
    nodes->height[lane] = stays ? height : next_height;
    batch->outcome[lane] = filled ? WALK_AT_FILLED_CELL : over ? WALK_OVER : WALK_GOES_ON;
    set_place(batch, lane,
              (rs_voxel_place){stays ? before.x : walk.place.x, stays ? before.y : walk.place.y,
                               stays ? before.z : walk.place.z, stays ? before.t : walk.place.t,
                               stays ? before.axis : walk.place.axis});
}

#endif
