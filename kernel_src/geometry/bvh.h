/* Traversal of the portable BVH, whose layout bvh_layout.h gives. The stack holds, for each level, the
 * children that the ray met and has yet to visit, nearest octant first (Ylitie, Karras and Laine 2017).
 *
 * A device may define RS_BVH_TEST_CHILDREN as a faster function that gives the bits of bvh_test_children().
 */
#ifndef KERNEL_GEOMETRY_BVH_H
#define KERNEL_GEOMETRY_BVH_H

#include "kernel_src/geometry/ray.h"
#include "kernel_src/geometry/triangle.h"

#define BVH_STACK_SIZE (2 * BVH_TREE_LEVELS) /* The tree of instances, and one below it. */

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

/* Stays finite for 0, since infinity times a distance of 0 would be NaN. */
RS_DEVICE float bvh_inverse(float value) {
    return times_sign(1.0f / max_f(fabsf(value), 1e-20f), value);
}

RS_DEVICE bvh_space bvh_enter(rs_vec3 origin, rs_vec3 direction, uint32_t instance) {
    bvh_space space;
    space.boxes.origin = origin;
    space.boxes.inverse = vec3(bvh_inverse(direction.x), bvh_inverse(direction.y), bvh_inverse(direction.z));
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
    return (float)(int32_t)plane * slabs.step + slabs.start;
}

/* The bits of the node's contents in whose boxes the ray is between the two distances. */
RS_DEVICE uint32_t bvh_test_children(const RS_GLOBAL bvh_node *stored, const bvh_box_ray *ray, float t_min,
                                     float t_max) {
    const bvh_node node = *stored;
    const rs_vec3 offset = sub3(node.origin, ray->origin);
    const bvh_slabs x = bvh_axis_slabs(node.planes[0], offset.x, node.step[0], ray->inverse.x);
    const bvh_slabs y = bvh_axis_slabs(node.planes[1], offset.y, node.step[1], ray->inverse.y);
    const bvh_slabs z = bvh_axis_slabs(node.planes[2], offset.z, node.step[2], ray->inverse.z);
    uint32_t met = 0;
    for (uint32_t slot = 0; slot < BVH_WIDTH; slot++) {
        const float t_in =
            max_f(max_f(bvh_crossing(x, x.near_0, x.near_1, slot), bvh_crossing(y, y.near_0, y.near_1, slot)),
                  max_f(bvh_crossing(z, z.near_0, z.near_1, slot), t_min));
        const float t_out =
            min_f(min_f(bvh_crossing(x, x.far_0, x.far_1, slot), bvh_crossing(y, y.far_0, y.far_1, slot)),
                  min_f(bvh_crossing(z, z.far_0, z.far_1, slot), t_max));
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

/* Takes the nearest record out of a group that has one to visit. */
RS_DEVICE uint32_t bvh_take_record(bvh_group *group, uint32_t octant) {
    const uint32_t place = rs_leading_zeros(group->slots);
    group->slots ^= 0x80000000u >> place;
    return group->first_record + rs_count_bits(group->slots & ((1u << (place ^ octant)) - 1));
}

/* Keeps the better of `hit` and the ray's hit on a triangle. */
RS_DEVICE void bvh_test_triangle(const RS_GLOBAL bvh_triangle *triangle, const bvh_space *space, float t_min,
                                 uint64_t passed_rank, rs_hit *hit) {
    rs_vec3 found;
    if (!triangle_intersect(&space->triangles, triangle, &found) || !(found.x >= t_min && found.x <= hit->t))
        return;
    const uint32_t primitive = triangle->rows[0].tag;
    const uint32_t instance = space->instance == RS_NO_INDEX ? triangle->rows[1].tag : space->instance;
    const uint64_t rank = hit_rank(instance, primitive);
    if ((found.x == hit->t && rank > hit_rank(hit->instance, hit->primitive)) ||
        (found.x == t_min && rank <= passed_rank))
        return;
    const rs_hit better = {found.x, found.y, found.z, instance, primitive};
    *hit = better;
}

/* Tests a node's boxes and then its triangles in those that the ray meets. Returns the records met. */
RS_DEVICE bvh_group bvh_visit(const RS_GLOBAL void *bvh, const RS_GLOBAL bvh_node *node,
                              const bvh_space *space, float t_min, uint64_t passed_rank, bool any_hit,
                              rs_hit *hit) {
    const uint32_t met = RS_BVH_TEST_CHILDREN(node, &space->boxes, t_min, hit->t);
    const uint32_t contents = node->contents;
    const bvh_group group = {node->first_record,
                             bvh_visiting_order(met >> BVH_RECORD_SHIFT, space->boxes.octant) |
                                 (contents >> BVH_RECORD_SHIFT)};
    const RS_GLOBAL bvh_triangle *triangles = (const RS_GLOBAL bvh_triangle *)bvh + node->first_triangle;
    for (uint32_t left = met & BVH_TRIANGLE_BITS; left; left &= left - 1) {
        bvh_test_triangle(triangles + rs_count_bits(contents & ~left & (left - 1)), space, t_min, passed_rank,
                          hit);
        if (any_hit && hit->instance != RS_NO_INDEX)
            break;
    }
    return group;
}

/* The closest hit or, with `any_hit`, the first that is found. The ray's t_min is not negative. */
RS_DEVICE rs_hit bvh_intersect(const RS_GLOBAL void *bvh, rs_ray ray, uint64_t passed_rank, bool any_hit) {
    const RS_GLOBAL bvh_record *records = (const RS_GLOBAL bvh_record *)bvh;
    rs_hit hit = {ray.t_max, 0.0f, 0.0f, RS_NO_INDEX, RS_NO_INDEX};
    bvh_space space = bvh_enter(ray.origin, ray.direction, RS_NO_INDEX);
    bvh_group stack[BVH_STACK_SIZE];
    uint32_t height = 0;
    uint32_t world_height = 0; /* Inside an instance, how much of the stack belongs to the world. */
    for (const RS_GLOBAL bvh_record *record = records;;) {
        if (record->node.contents == BVH_INSTANCE) {
            space = bvh_enter_instance(record->instance, ray);
            world_height = height;
            record = records + record->instance.root;
        }
        bvh_group group = bvh_visit(bvh, &record->node, &space, ray.t_min, passed_rank, any_hit, &hit);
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
        record = records + bvh_take_record(&group, space.boxes.octant);
        stack[height] =
            group; /* Written even if it is spent, which saves a branch that is hard to predict. */
        height += group.slots >> BVH_RECORD_SHIFT != 0;
    }
}

#endif
