/* Writes out the wide nodes of a collapsed binary tree. Subtrees are measured first, so that threads can
 * write them at once to places that do not depend on timing. */
#include "plugins/sdk/bvh/tree.h"

#include "common/threads.h"
#include "plugins/sdk/bvh/binary.h"

#include <assert.h>
#include <stdlib.h>

typedef struct subtree {
    bvh_branch branch;
    uint32_t level;
    uint32_t first_triangle;
} subtree;

/* A wide node's children. Its own triangles come first, and then those of each child that is a node. */
typedef struct family {
    subtree children[BVH_WIDTH];
    uint32_t count, record_count;
} family;

/* A child before its parent has given it a slot. */
typedef struct written {
    bvh_node node;
    bvh_box bounds;
} written;

typedef struct job {
    subtree root;
    uint32_t first_record, record_count; /* Of those below its root. */
    written result;
} job;

typedef struct writer {
    bvh_binary binary;
    bvh_tree *tree;
    job *jobs;
    size_t job_count;
} writer;

typedef struct cursor {
    uint32_t record;
    const job *finished; /* Above the jobs, the next of them; NULL within one. */
} cursor;

static bool takes_record(const bvh_binary *binary, bvh_branch branch) {
    return binary->of_records || !bvh_is_leaf(binary, branch);
}

static bool is_job(subtree root) {
    return root.branch.count <= BVH_JOB_ITEMS;
}

static family family_of(const bvh_binary *binary, subtree parent) {
    assert(parent.level < BVH_TREE_LEVELS);
    bvh_branch branches[BVH_WIDTH];
    family all;
    all.count = bvh_collapse(binary, parent.branch, parent.level, branches);
    all.record_count = 0;
    uint32_t end = parent.first_triangle + parent.branch.count;
    for (uint32_t i = all.count; i-- > 0;) {
        end -= bvh_is_leaf(binary, branches[i]) ? 0 : branches[i].count;
        all.children[i] = (subtree){branches[i], parent.level + 1, end};
        all.record_count += takes_record(binary, branches[i]);
    }
    return all;
}

/* Counts the records below a node. With `to`, it stops at jobs, and counts them or lists them there. */
static uint32_t count_records(const bvh_binary *binary, subtree root, writer *to) {
    if (to && is_job(root)) {
        if (to->jobs)
            to->jobs[to->job_count].root = root;
        to->job_count++;
        return 0;
    }
    const family all = family_of(binary, root);
    uint32_t count = all.record_count;
    for (uint32_t i = 0; i < all.count; i++)
        if (!bvh_is_leaf(binary, all.children[i].branch))
            count += count_records(binary, all.children[i], to);
    return count;
}

/* Puts a child into a slot of `parent`, whose lower slots are filled. */
static void place_child(const writer *out, written *parent, uint32_t slot, bvh_branch branch,
                        const written *child) {
    bvh_node *node = &parent->node;
    const bvh_box *items = &out->binary.items[branch.first_item];
    bvh_node_set_box(node, parent->bounds, slot, child->bounds);
    if (takes_record(&out->binary, branch)) {
        const uint32_t record = node->first_record + rs_count_bits(node->contents >> BVH_RECORD_SHIFT);
        if (bvh_is_leaf(&out->binary, branch))
            out->tree->order[box_number(items[0])] = record;
        else
            out->tree->records[record].node = child->node;
        node->contents |= 1u << (BVH_RECORD_SHIFT + slot);
        return;
    }
    const uint32_t first = node->first_triangle + rs_count_bits(node->contents & BVH_TRIANGLE_BITS);
    for (uint32_t i = 0; i < branch.count; i++)
        out->tree->order[first + i] = box_number(items[i]);
    node->contents |= ((1u << branch.count) - 1) << (BVH_LEAF_TRIANGLES * slot);
}

static bvh_box leaf_bounds(const bvh_binary *binary, bvh_branch leaf) {
    bvh_box bounds = box_empty();
    for (uint32_t i = 0; i < leaf.count; i++)
        bounds = box_join(bounds, binary->items[leaf.first_item + i]);
    return bounds;
}

/* Writes all that is below a node, and returns the node. */
static written write_subtree(const writer *out, subtree root, cursor *next) {
    if (next->finished && is_job(root))
        return (next->finished++)->result;
    const family all = family_of(&out->binary, root);
    const uint32_t first_record = next->record;
    next->record += all.record_count;
    written children[BVH_WIDTH];
    bvh_box bounds = box_empty();
    for (uint32_t i = 0; i < all.count; i++) {
        if (bvh_is_leaf(&out->binary, all.children[i].branch))
            children[i].bounds = leaf_bounds(&out->binary, all.children[i].branch);
        else
            children[i] = write_subtree(out, all.children[i], next);
        bounds = box_join(bounds, children[i].bounds);
    }
    bvh_lanes offsets[BVH_WIDTH] = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if (takes_record(&out->binary, all.children[i].branch))
            offsets[i] = box_centre(children[i].bounds) - box_centre(bounds);
    uint32_t child_in_slot[BVH_WIDTH];
    bvh_assign_slots(offsets, child_in_slot);

    written parent = {bvh_node_over(bounds), bounds};
    parent.node.first_record = first_record;
    parent.node.first_triangle = root.first_triangle;
    for (uint32_t slot = 0; slot < BVH_WIDTH; slot++) {
        const uint32_t child = child_in_slot[slot];
        if (child < all.count)
            place_child(out, &parent, slot, all.children[child].branch, &children[child]);
    }
    return parent;
}

static void measure_job(void *context, size_t index) {
    const writer *out = context;
    out->jobs[index].record_count = count_records(&out->binary, out->jobs[index].root, NULL);
}

static void write_job(void *context, size_t index) {
    const writer *out = context;
    job *own = &out->jobs[index];
    own->result = write_subtree(out, own->root, &(cursor){.record = own->first_record});
}

static bool write_tree(writer *out, uint32_t threads) {
    bvh_tree *tree = out->tree;
    const subtree root = {.branch = {.count = out->binary.count}};
    tree->record_count = 1 + count_records(&out->binary, root, out);
    assert(out->job_count > 0);
    out->jobs = calloc(out->job_count, sizeof *out->jobs);
    if (!out->jobs)
        return false;
    out->job_count = 0;
    count_records(&out->binary, root, out);
    rs_parallel_for(threads, out->job_count, measure_job, out);
    for (size_t i = 0; i < out->job_count; i++) {
        out->jobs[i].first_record = tree->record_count;
        tree->record_count += out->jobs[i].record_count;
    }
    tree->records = calloc(tree->record_count, sizeof *tree->records);
    tree->order = calloc(tree->item_count, sizeof *tree->order);
    if (!tree->records || !tree->order)
        return false;
    rs_parallel_for(threads, out->job_count, write_job, out);
    const written top = write_subtree(out, root, &(cursor){.record = 1, .finished = out->jobs});
    tree->records[0].node = top.node;
    tree->bounds = top.bounds;
    return true;
}

bool bvh_tree_build(bvh_box *items, uint32_t count, bool of_records, uint32_t threads, bvh_tree *tree) {
    *tree = (bvh_tree){.item_count = count};
    writer out = {.binary = {items, calloc(count, sizeof(bvh_fork)), count, of_records}, .tree = tree};
    const bool ok = out.binary.forks && bvh_binary_build(&out.binary, threads) && write_tree(&out, threads);
    free(out.binary.forks);
    free(out.jobs);
    return ok;
}

void bvh_tree_free(bvh_tree *tree) {
    free(tree->records);
    free(tree->order);
    tree->records = NULL;
    tree->order = NULL;
}
