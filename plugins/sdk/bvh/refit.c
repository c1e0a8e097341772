#include "plugins/sdk/bvh/refit.h"

#include <string.h>

/* Turning a mesh loosens its boxes by less than this. A mesh that is torn apart soon passes it. */
#define MOST_LOOSENING 2.0

typedef struct refit {
    bvh_soup *soup;
    double triangles_area;
    bool failed;
} refit;

typedef struct child {
    bvh_box box;
    uint32_t triangle_count; /* 0 for a node. */
    uint32_t triangles[BVH_LEAF_TRIANGLES];
    bvh_node node;
} child;

double bvh_looseness(const bvh_tree *tree, double triangles_area) {
    double area = 0;
    for (uint32_t i = 0; i < tree->record_count; i++) {
        const uint16_t *step = tree->records[i].node.step;
        const double x = bvh_step(step[0]), y = bvh_step(step[1]), z = bvh_step(step[2]);
        area += x * (y + z) + y * z;
    }
    return area / triangles_area;
}

static void bound_leaf(refit *job, const uint32_t *triangles, child *leaf) {
    leaf->box = box_empty();
    for (uint32_t i = 0; i < leaf->triangle_count; i++) {
        const bvh_box box = bvh_soup_box(job->soup, leaf->triangles[i] = triangles[i]);
        job->failed |= box_is_empty(box);
        job->triangles_area += box_half_area(box);
        leaf->box = box_join(leaf->box, box);
    }
}

/* Children get their slots anew, since those decide the order of a search. */
static void write_node(bvh_tree *tree, bvh_node *node, bvh_box bounds, const child *children,
                       uint32_t count) {
    bvh_lanes offsets[BVH_WIDTH] = {0};
    for (uint32_t i = 0; i < count; i++)
        if (children[i].triangle_count == 0)
            offsets[i] = box_centre(children[i].box) - box_centre(bounds);
    uint32_t child_in_slot[BVH_WIDTH];
    bvh_assign_slots(offsets, child_in_slot);
    uint32_t record = node->first_record, triangle = node->first_triangle;
    *node = bvh_node_over(bounds);
    node->first_record = record;
    node->first_triangle = triangle;
    for (uint32_t slot = 0; slot < BVH_WIDTH; slot++) {
        if (child_in_slot[slot] >= count)
            continue;
        const child *own = &children[child_in_slot[slot]];
        bvh_node_set_box(node, bounds, slot, own->box);
        if (own->triangle_count == 0)
            tree->records[record++].node = own->node;
        for (uint32_t i = 0; i < own->triangle_count; i++)
            tree->order[triangle++] = own->triangles[i];
        node->contents |= own->triangle_count == 0
                              ? 1u << (BVH_RECORD_SHIFT + slot)
                              : ((1u << own->triangle_count) - 1) << (BVH_LEAF_TRIANGLES * slot);
    }
}

static bvh_box refit_node(refit *job, bvh_node *node) {
    bvh_tree *tree = &job->soup->tree;
    child children[BVH_WIDTH];
    bvh_box bounds = box_empty();
    uint32_t count = 0, record = node->first_record, triangle = node->first_triangle;
    for (uint32_t slot = 0; slot < BVH_WIDTH; slot++) {
        const uint32_t contents = node->contents & bvh_slot_bits(slot);
        if (!contents)
            continue;
        child *own = &children[count++];
        own->triangle_count = rs_count_bits(contents & BVH_TRIANGLE_BITS);
        if (own->triangle_count == 0) {
            own->node = tree->records[record++].node;
            own->box = refit_node(job, &own->node);
        } else {
            bound_leaf(job, &tree->order[triangle], own);
            triangle += own->triangle_count;
        }
        bounds = box_join(bounds, own->box);
    }
    if (!job->failed)
        write_node(tree, node, bounds, children, count);
    return bounds;
}

bool bvh_soup_refit(bvh_soup *soup) {
    if (!soup->can_refit)
        return false;
    refit job = {.soup = soup};
    soup->tree.bounds = refit_node(&job, &soup->tree.records[0].node);
    return !job.failed &&
           bvh_looseness(&soup->tree, job.triangles_area) <= MOST_LOOSENING * soup->built_looseness;
}
