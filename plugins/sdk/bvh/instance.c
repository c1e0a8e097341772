/* Bounds an instance by the upper boxes of its mesh's tree. Around a turned mesh these are much tighter than
 * its one box, and their cost does not grow with the mesh. */
#include "plugins/sdk/bvh/instance.h"

#include <stddef.h>

enum {
    LEVELS_OPENED = 3
}; /* Up to 512 boxes, though most are passed over. */

/* Arvo 1990, "Transforming Axis-Aligned Bounding Boxes", widened by the rounding of this and of rays. */
static bvh_box place_box(const float *to_world, bvh_box box) {
    const bvh_lanes origin = lanes_of(to_world + 9);
    bvh_box placed = {origin, origin};
    bvh_lanes magnitude = lanes_abs(origin);
    for (int axis = 0; axis < 3; axis++) {
        const bvh_lanes column = lanes_of(to_world + (ptrdiff_t)3 * axis);
        const bvh_lanes a = column * box.low[axis], b = column * box.high[axis];
        placed.low += lanes_min(a, b);
        placed.high += lanes_max(a, b);
        magnitude += lanes_max(lanes_abs(a), lanes_abs(b));
    }
    const float slack = BVH_SLACK * lanes_largest(magnitude);
    return (bvh_box){placed.low - slack, placed.high + slack};
}

bvh_box bvh_place_box(const rs_placement *placement, bvh_box box) {
    bvh_box placed = place_box((const float *)placement->to_world, box);
    for (uint64_t key = 0; key < placement->keys.count; key++)
        placed = box_join(placed, place_box(RS_ELEMENT(float, placement->keys, key), box));
    return placed;
}

static void grow_by_node(const float *to_world, const bvh_tree *mesh, uint32_t record, int level,
                         bvh_box *bounds) {
    const bvh_node *node = &mesh->records[record].node;
    uint32_t child = node->first_record;
    for (uint32_t slot = 0; slot < BVH_WIDTH; slot++) {
        const uint32_t contents = node->contents & bvh_slot_bits(slot);
        if (!contents)
            continue;
        const bool is_node = contents >> BVH_RECORD_SHIFT;
        const bvh_box box = place_box(to_world, bvh_node_box(node, slot));
        if (is_node && level < LEVELS_OPENED && !box_contains(*bounds, box))
            grow_by_node(to_world, mesh, child, level + 1, bounds);
        else
            *bounds = box_join(*bounds, box);
        child += is_node;
    }
}

static bool has_finite_maps(const rs_placement *placement) {
    float sum = 0;
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 3; row++)
            sum += fabsf(placement->to_world[column][row]) + fabsf(placement->to_object[column][row]);
    return sum < BVH_MAX_COORDINATE;
}

bvh_box bvh_instance_bounds(const rs_placement *placement, const bvh_tree *mesh) {
    bvh_box bounds = box_empty();
    if (mesh->item_count == 0 || !has_finite_maps(placement))
        return bounds;
    grow_by_node((const float *)placement->to_world, mesh, 0, 1, &bounds);
    for (uint64_t key = 0; key < placement->keys.count; key++)
        grow_by_node(RS_ELEMENT(float, placement->keys, key), mesh, 0, 1, &bounds);
    return lanes_largest(lanes_max(-bounds.low, bounds.high)) < BVH_MAX_COORDINATE ? bounds : box_empty();
}

static rs_vec3 column_of(const float column[3]) {
    return vec3(column[0], column[1], column[2]);
}

bvh_instance bvh_instance_record(const rs_placement *placement, uint32_t number, uint32_t root) {
    return (bvh_instance){.origin = column_of(placement->to_world[3]),
                          .contents = BVH_INSTANCE,
                          .x = column_of(placement->to_object[0]),
                          .y = column_of(placement->to_object[1]),
                          .z = column_of(placement->to_object[2]),
                          .root = root,
                          .number = number};
}
