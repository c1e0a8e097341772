/* Placing and quantising the children of a wide node. Boxes only ever grow here. */
#include "plugins/sdk/bvh/node.h"

enum {
    LAST_PLANE = 255
};

/* Swaps pairs for as long as that helps, which comes close to the best assignment in a few rounds. */
void bvh_assign_slots(const bvh_lanes offsets[BVH_WIDTH], uint32_t child_in_slot[BVH_WIDTH]) {
    float fit[BVH_WIDTH][BVH_WIDTH];
    for (uint32_t child = 0; child < BVH_WIDTH; child++) {
        const bvh_lanes to = offsets[child];
        for (uint32_t slot = 0; slot < BVH_WIDTH; slot++)
            fit[child][slot] =
                (slot & 1 ? to[0] : -to[0]) + (slot & 2 ? to[1] : -to[1]) + (slot & 4 ? to[2] : -to[2]);
        child_in_slot[child] = child;
    }
    for (bool swapped = true; swapped;) {
        swapped = false;
        for (uint32_t i = 1; i < BVH_WIDTH; i++)
            for (uint32_t j = 0; j < i; j++) {
                const uint32_t a = child_in_slot[i], b = child_in_slot[j];
                if (fit[a][j] + fit[b][i] > fit[a][i] + fit[b][j]) {
                    child_in_slot[i] = b;
                    child_in_slot[j] = a;
                    swapped = true;
                }
            }
    }
}

/* The floor keeps a grid's step from being 0 or denormal. */
static float slack_of(bvh_box bounds) {
    return max_f(BVH_SLACK * lanes_largest(bounds.high - bounds.low), 1e-30f);
}

bvh_node bvh_node_over(bvh_box bounds) {
    const float slack = slack_of(bounds);
    /* The second term outweighs the rounding of the first. */
    const bvh_lanes origin = bounds.low - (slack + lanes_abs(bounds.low) * FLT_EPSILON);
    const bvh_lanes step = (bounds.high - origin + slack) / (float)LAST_PLANE;
    bvh_node node = {.origin = {origin[0], origin[1], origin[2]}};
    for (int axis = 0; axis < 3; axis++)
        node.step[axis] = (uint16_t)((float_to_bits(step[axis]) >> 16) + 1);
    return node;
}

void bvh_node_set_box(bvh_node *node, bvh_box bounds, uint32_t slot, bvh_box box) {
    const float slack = slack_of(bounds);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double origin = component3(node->origin, axis), step = bvh_step(node->step[axis]);
        const uint32_t low = (uint32_t)(int32_t)((box.low[axis] - origin - slack) / step);
        const uint32_t high = min_u((uint32_t)((box.high[axis] - origin + slack) / step) + 1, LAST_PLANE);
        node->planes[axis].low[slot / 4] |= low << (8 * (slot % 4));
        node->planes[axis].high[slot / 4] |= high << (8 * (slot % 4));
    }
}

static float plane_position(const bvh_node *node, uint32_t axis, const uint32_t planes[2], uint32_t slot) {
    const uint32_t plane = (planes[slot / 4] >> (8 * (slot % 4))) & LAST_PLANE;
    return component3(node->origin, axis) + (float)plane * bvh_step(node->step[axis]);
}

bvh_box bvh_node_box(const bvh_node *node, uint32_t slot) {
    bvh_box box = box_empty();
    for (uint32_t axis = 0; axis < 3; axis++) {
        box.low[axis] = plane_position(node, axis, node->planes[axis].low, slot);
        box.high[axis] = plane_position(node, axis, node->planes[axis].high, slot);
    }
    return box;
}
