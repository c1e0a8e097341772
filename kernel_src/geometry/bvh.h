/* Traversal of the portable BVH, whose layout bvh_layout.h gives. The stack holds, for each level, the
 * children that the ray met and has yet to visit, nearest octant first (Ylitie, Karras and Laine 2017).
 *
 * A device may define RS_BVH_TEST_CHILDREN as a faster function that gives the bits of bvh_test_children().
 */
#ifndef KERNEL_GEOMETRY_BVH_H
#define KERNEL_GEOMETRY_BVH_H

#include "kernel_src/geometry/bvh_motion.h"
#include "kernel_src/geometry/hit_filter.h"
#include "kernel_src/geometry/slabs.h"
#include "kernel_src/geometry/triangle.h"

#define BVH_STACK_SIZE (2 * BVH_TREE_LEVELS) /* The tree of instances, and one below it. */

/* The buffers that hold the block. */
typedef struct bvh_block {
    const RS_GLOBAL void *parts[RS_BVH_BUFFERS];
    uint64_t part_bytes; /* 0 if the first holds it all. */
} bvh_block;

RS_DEVICE bvh_block bvh_in_one_buffer(const RS_GLOBAL void *buffer) {
    const bvh_block block = {{buffer}, 0};
    return block;
}

RS_DEVICE const RS_GLOBAL void *bvh_bytes_at(const RS_PRIVATE bvh_block *block, uint64_t offset) {
    const RS_GLOBAL void *part = block->parts[0];
    for (uint32_t i = 1; i < RS_BVH_BUFFERS && offset > block->part_bytes - 1;
         i++, offset -= block->part_bytes)
        part = block->parts[i];
    return (const RS_GLOBAL char *)part + offset;
}

#define BVH_ELEMENT(type, block, index) \
    ((const RS_GLOBAL type *)bvh_bytes_at(block, (uint64_t)(index) * sizeof(type)))

/* Some of one node's records. */
typedef struct RS_ALIGNED(8) bvh_group {
    uint32_t first_record;
    uint32_t slots; /* The low byte: those that hold a record. The top byte: those to visit, first on top. */
} bvh_group;

/* The ray in the space of the tree that it is in. */
typedef struct bvh_space {
    bvh_box_ray boxes;
    triangle_ray triangles;
    uint32_t instance; /* RS_NO_INDEX in the world. */
} bvh_space;

RS_DEVICE bvh_space bvh_enter(rs_vec3 origin, rs_vec3 direction, uint32_t instance) {
    bvh_space space;
    space.boxes.origin = origin;
    space.boxes.inverse = inverse_direction(direction);
    space.boxes.octant = (float_to_bits(direction.x) >> 31) | (float_to_bits(direction.y) >> 31 << 1) |
                         (float_to_bits(direction.z) >> 31 << 2);
    space.triangles = triangle_prepare(origin, direction);
    space.instance = instance;
    return space;
}

/* The direction keeps its new length, so that distances stay those of the world. */
RS_DEVICE bvh_space bvh_enter_instance(bvh_instance instance, rs_ray ray) {
    const rs_affine map = {instance.x, instance.y, instance.z, splat3(0.0f)};
    return bvh_enter(affine_vector(map, sub3(ray.origin, instance.origin)), affine_vector(map, ray.direction),
                     instance.number);
}

/* One axis of a node as a ray sees it: it crosses grid plane k at t = start + k * step. */
typedef struct bvh_slabs {
    uint32_t near_0, near_1, far_0, far_1;
    float start, step;
} bvh_slabs;

RS_DEVICE bvh_slabs bvh_axis_slabs(bvh_planes planes, float offset, uint16_t step, float inverse) {
    const bool down = inverse < 0.0f;
    const bvh_slabs slabs = {down ? planes.high[0] : planes.low[0],
                             down ? planes.high[1] : planes.low[1],
                             down ? planes.low[0] : planes.high[0],
                             down ? planes.low[1] : planes.high[1],
                             offset * inverse,
                             bvh_step(step) * inverse};
    return slabs;
}

RS_DEVICE float bvh_crossing(bvh_slabs slabs, uint32_t planes_0, uint32_t planes_1, uint32_t slot) {
    const uint32_t plane = ((slot < 4 ? planes_0 : planes_1) >> (8 * (slot & 3))) & 255;
    return rs_multiply_add((float)plane, slabs.step, slabs.start);
}

/* The bits of the node's contents in whose boxes the ray is between the two distances. A fused
 * multiply-add only rounds less than BVH_SLACK allows for, so it loses no hit. */
RS_DEVICE uint32_t bvh_test_children(const RS_GLOBAL bvh_node *stored, const RS_PRIVATE bvh_box_ray *ray,
                                     float t_min, float t_max) {
    const bvh_node node = *stored;
    const rs_vec3 offset = sub3(node.origin, ray->origin);
    const bvh_slabs x = bvh_axis_slabs(node.planes[0], offset.x, node.step[0], ray->inverse.x);
    const bvh_slabs y = bvh_axis_slabs(node.planes[1], offset.y, node.step[1], ray->inverse.y);
    const bvh_slabs z = bvh_axis_slabs(node.planes[2], offset.z, node.step[2], ray->inverse.z);
    uint32_t met = 0;
    for (uint32_t slot = 0; slot < BVH_WIDTH; slot++) {
        const float t_in = rs_native_max(rs_native_max(bvh_crossing(x, x.near_0, x.near_1, slot),
                                                       bvh_crossing(y, y.near_0, y.near_1, slot)),
                                         rs_native_max(bvh_crossing(z, z.near_0, z.near_1, slot), t_min));
        const float t_out = rs_native_min(
            rs_native_min(bvh_crossing(x, x.far_0, x.far_1, slot), bvh_crossing(y, y.far_0, y.far_1, slot)),
            rs_native_min(bvh_crossing(z, z.far_0, z.far_1, slot), t_max));
        met |= bvh_slot_bits(slot) & (0u - (uint32_t)(t_in <= t_out * (1.0f + BVH_SLACK)));
    }
    return met & node.contents;
}

#ifndef RS_BVH_TEST_CHILDREN
#define RS_BVH_TEST_CHILDREN bvh_test_children
#endif

/* Moves bit `slot` of a byte to bit 31 - (slot ^ octant), so that the ray's nearest child is on top. */
RS_DEVICE uint32_t bvh_visiting_order(uint32_t slots, uint32_t octant) {
    const uint32_t flip = ~octant;
    slots = ((slots & 0x55) << (flip & 1)) | ((slots & 0xaa) >> (flip & 1));
    slots = ((slots & 0x33) << (flip & 2)) | ((slots & 0xcc) >> (flip & 2));
    return ((slots * 0x01010000u) << (flip & 4)) & 0xff000000u;
}

/* A ray that needs only some hit starts at its far end. Near its origin it grazes the boxes of its own
 * surface, which seldom stop it, while a wall that hides the light does. */
RS_DEVICE uint32_t bvh_order_octant(const RS_PRIVATE bvh_space *space, bool any_hit) {
    return space->boxes.octant ^ (any_hit ? 7u : 0u);
}

/* Takes the nearest record out of a group that has one to visit. */
RS_DEVICE uint32_t bvh_take_record(RS_PRIVATE bvh_group *group, uint32_t octant) {
    const uint32_t place = rs_leading_zeros(group->slots);
    group->slots ^= 0x80000000u >> place;
    return group->first_record + rs_count_bits(group->slots & ((1u << (place ^ octant)) - 1));
}

/* Keeps the better of `hit` and the ray's hit on a triangle. */
RS_DEVICE void bvh_test_triangle(const RS_GLOBAL bvh_triangle *triangle, const RS_PRIVATE bvh_space *space,
                                 float t_min, uint64_t passed_rank, const RS_PRIVATE rs_hit_filter *filter,
                                 RS_PRIVATE rs_hit *hit) {
    rs_vec3 found;
    if (!triangle_intersect_in_time(&filter->buffers, space->instance, &space->triangles, triangle, &found) ||
        !(found.x >= t_min && found.x <= hit->t))
        return;
    const uint32_t primitive = triangle->rows[0].tag;
    const uint32_t instance = space->instance == RS_NO_INDEX ? triangle->rows[1].tag : space->instance;
    const uint64_t rank = hit_rank(instance, primitive);
    if ((found.x == hit->t && rank > hit_rank(hit->instance, hit->primitive)) ||
        (found.x == t_min && rank <= passed_rank))
        return;
    const rs_hit better = {found.x, found.y, found.z, instance, primitive};
    if (filter_accepts(filter, better))
        *hit = better;
}

/* Tests a node's boxes and then its triangles in those that the ray meets. Returns the records met. */
RS_DEVICE bvh_group bvh_visit(const RS_PRIVATE bvh_block *block, const RS_GLOBAL bvh_node *node,
                              const RS_PRIVATE bvh_space *space, float t_min, uint64_t passed_rank,
                              bool any_hit, const RS_PRIVATE rs_hit_filter *filter, RS_PRIVATE rs_hit *hit) {
    const uint32_t met = RS_BVH_TEST_CHILDREN(node, &space->boxes, t_min, hit->t);
    const uint32_t contents = node->contents;
    const bvh_group group = {node->first_record,
                             bvh_visiting_order(met >> BVH_RECORD_SHIFT, bvh_order_octant(space, any_hit)) |
                                 (contents >> BVH_RECORD_SHIFT)};
    const uint32_t first = node->first_triangle;
    for (uint32_t left = met & BVH_TRIANGLE_BITS; left; left &= left - 1) {
        bvh_test_triangle(
            BVH_ELEMENT(bvh_triangle, block, first + rs_count_bits(contents & ~left & (left - 1))), space,
            t_min, passed_rank, filter, hit);
        if (any_hit && hit->instance != RS_NO_INDEX)
            break;
    }
    return group;
}

/* The closest hit that the filter accepts or, with `any_hit`, the first that is found. The ray's t_min is not
 * negative. */
RS_DEVICE rs_hit bvh_search(const RS_PRIVATE bvh_block *block, rs_ray ray, uint64_t passed_rank, bool any_hit,
                            const RS_PRIVATE rs_hit_filter *filter) {
    rs_hit hit = {ray.t_max, 0.0f, 0.0f, RS_NO_INDEX, RS_NO_INDEX};
    bvh_space space = bvh_enter(ray.origin, ray.direction, RS_NO_INDEX);
    bvh_group stack[BVH_STACK_SIZE];
    uint32_t height = 0;
    uint32_t world_height = 0; /* Inside an instance, how much of the stack belongs to the world. */
    for (const RS_GLOBAL bvh_record *record = BVH_ELEMENT(bvh_record, block, 0);;) {
        if (record->node.contents == BVH_INSTANCE) {
            space = bvh_enter_instance(bvh_instance_in_time(&filter->buffers, record->instance), ray);
            world_height = height;
            record = BVH_ELEMENT(bvh_record, block, record->instance.root);
        }
        bvh_group group =
            bvh_visit(block, &record->node, &space, ray.t_min, passed_rank, any_hit, filter, &hit);
        if (any_hit && hit.instance != RS_NO_INDEX)
            return hit;
        if (group.slots >> BVH_RECORD_SHIFT == 0) {
            if (height == 0)
                return hit;
            if (height == world_height) {
                space = bvh_enter(ray.origin, ray.direction, RS_NO_INDEX);
                world_height = 0;
            }
            group = stack[--height];
        }
        record = BVH_ELEMENT(bvh_record, block, bvh_take_record(&group, bvh_order_octant(&space, any_hit)));
        stack[height] =
            group; /* Written even if it is spent, which saves a branch that is hard to predict. */
        height += group.slots >> BVH_RECORD_SHIFT != 0;
    }
}

/* The same in a block that is whole, and with every hit counting. It has no code for parts, filters or
 * motion. */
RS_DEVICE rs_hit bvh_intersect(const RS_GLOBAL void *bvh, rs_ray ray, uint64_t passed_rank, bool any_hit) {
    const bvh_block block = bvh_in_one_buffer(bvh);
    const rs_hit_filter filter = no_filter();
    return bvh_search(&block, ray, passed_rank, any_hit, &filter);
}

#endif
