/* Builds, refits or keeps each tree of the plan, builds one over them all, and joins the trees into one
 * block: a copy of the top's root, each tree's records and triangles, and then the top. */
#include "plugins/sdk/bvh/bvh.h"

#include "common/threads.h"
#include "plugins/sdk/base/keys.h"
#include "plugins/sdk/bvh/instance.h"
#include "plugins/sdk/bvh/plan.h"
#include "plugins/sdk/bvh/refit.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_ITEMS = 1 << 30,     /* Keeps the numbers of records and triangles within 32 bits. */
    LARGE_TRIANGLES = 32768, /* From here on a tree gets all threads; smaller ones get one each. */
    CHUNK_PLACEMENTS = 64,
    BLOCK_ALIGNMENT = 64
};

typedef struct lower_tree {
    bvh_soup soup;
    bool was_built, was_refitted;
    uint64_t start, end; /* Its bytes in the block. */
    uint32_t first_record, first_triangle;
    uint64_t written_key; /* Of all that decides those bytes; 0 if they must be written. */
    bool needs_writing;
    bvh_node root; /* As it is in the block. */
} lower_tree;

struct rs_bvh_trees {
    bvh_plan plan;
    lower_tree *lower; /* One for each of the plan's. */
};

typedef struct build {
    const rs_geometry *geometry;
    uint32_t threads;
    bool keeps_trees;
    uint32_t placement_count;
    rs_bvh_trees trees;
    bvh_part *parts; /* One for each of the plan's members. */
    uint64_t triangle_count;
    /* The items of the top tree, and their placements. A tree in world space has that of its first member. */
    bvh_box *top_boxes;
    uint32_t *top_placements, top_count;
    bvh_tree top;
    uint64_t top_start;
    char *block;
    void (*tree_work)(const struct build *all, uint32_t index, uint32_t threads);
} build;

static const rs_placement *placement_at(const build *all, size_t index) {
    return RS_ELEMENT(rs_placement, all->geometry->placements, index);
}

static lower_tree *tree_of(const build *all, uint32_t placement) {
    return &all->trees.lower[all->trees.plan.tree_of_placement[placement]];
}

/* ---- The lower trees ---- */

static void gather_parts(build *all, const bvh_planned_tree *planned, bvh_soup *soup) {
    const char *data = all->geometry->data;
    soup->parts = &all->parts[planned->first_member];
    soup->part_count = planned->member_count;
    soup->triangle_count = 0;
    for (uint32_t i = planned->first_member; i < planned->first_member + planned->member_count; i++) {
        const uint32_t number = all->trees.plan.members[i];
        const rs_triangle_mesh *mesh =
            RS_ELEMENT(rs_triangle_mesh, all->geometry->meshes, placement_at(all, number)->mesh);
        all->parts[i] = (bvh_part){(const void *)(data + mesh->positions_offset),
                                   (const void *)(data + mesh->indices_offset),
                                   (uint32_t)soup->triangle_count,
                                   planned->is_shared ? RS_NONE : number,
                                   (const void *)(data + mesh->keys_offset),
                                   mesh->key_count,
                                   mesh->vertex_count};
        soup->triangle_count += mesh->triangle_count;
    }
    all->triangle_count += soup->triangle_count;
}

/* Takes over those of the earlier trees that still serve. */
static bool gather_trees(build *all, rs_bvh_trees *before, rs_error *error) {
    const bvh_plan *plan = &all->trees.plan;
    if (!bvh_plan_make(all->geometry, before ? &before->plan : &(bvh_plan){0}, &all->trees.plan, error))
        return false;
    all->trees.lower = calloc(plan->tree_count + 1, sizeof *all->trees.lower);
    all->parts = calloc(all->placement_count + 1, sizeof *all->parts);
    if (!all->trees.lower || !all->parts)
        return false;
    for (uint32_t i = 0; i < plan->tree_count; i++) {
        if (before && plan->trees[i].former != RS_NONE) {
            all->trees.lower[i] = before->lower[plan->trees[i].former];
            before->lower[plan->trees[i].former] = (lower_tree){0};
        }
        gather_parts(all, &plan->trees[i], &all->trees.lower[i].soup);
    }
    return true;
}

static void work_on_small_tree(void *context, size_t index) {
    const build *all = context;
    if (all->trees.plan.trees[index].triangle_count < LARGE_TRIANGLES)
        all->tree_work(all, (uint32_t)index, 1);
}

static void for_each_tree(build *all, void (*work)(const build *all, uint32_t index, uint32_t threads)) {
    all->tree_work = work;
    rs_parallel_for(all->threads, all->trees.plan.tree_count, work_on_small_tree, all);
    for (uint32_t i = 0; i < all->trees.plan.tree_count; i++)
        if (all->trees.plan.trees[i].triangle_count >= LARGE_TRIANGLES)
            work(all, i, all->threads);
}

static void refit_tree(void *context, size_t index) {
    const build *all = context;
    const bvh_planned_tree *planned = &all->trees.plan.trees[index];
    lower_tree *own = &all->trees.lower[index];
    own->was_refitted = own->was_built = false;
    if (planned->is_unchanged)
        return;
    own->written_key = 0;
    own->soup.moves = planned->former != RS_NONE || planned->group != 0;
    own->was_refitted = planned->former != RS_NONE && bvh_soup_refit(&own->soup);
    own->was_built = !own->was_refitted;
}

static void build_tree(const build *all, uint32_t index, uint32_t threads) {
    if (all->trees.lower[index].was_built)
        bvh_soup_build(&all->trees.lower[index].soup, threads);
}

static bool update_lower_trees(build *all, rs_bvh_change *change) {
    rs_parallel_for(all->threads, all->trees.plan.tree_count, refit_tree, all);
    for_each_tree(all, build_tree);
    for (uint32_t i = 0; i < all->trees.plan.tree_count; i++) {
        const lower_tree *own = &all->trees.lower[i];
        if (own->soup.failed)
            return false;
        change->triangles_built += own->was_built ? own->soup.triangle_count : 0;
        change->triangles_refitted += own->was_refitted ? own->soup.triangle_count : 0;
    }
    return true;
}

/* ---- The top ---- */

static bvh_box top_box(const build *all, uint32_t number) {
    const bvh_plan *plan = &all->trees.plan;
    if (plan->tree_of_placement[number] == RS_NONE)
        return box_empty();
    const bvh_planned_tree *planned = &plan->trees[plan->tree_of_placement[number]];
    const bvh_tree *tree = &tree_of(all, number)->soup.tree;
    if (planned->is_shared)
        return bvh_instance_bounds(placement_at(all, number), tree);
    return tree->item_count > 0 && plan->members[planned->first_member] == number ? tree->bounds
                                                                                  : box_empty();
}

static void bound_placements(void *context, size_t chunk) {
    const build *all = context;
    const uint32_t first = (uint32_t)chunk * CHUNK_PLACEMENTS;
    for (uint32_t i = first; i < min_u(first + CHUNK_PLACEMENTS, all->placement_count); i++)
        all->top_boxes[i] = top_box(all, i);
}

/* One tree in world space needs no top. */
static bool build_top(build *all) {
    all->top_boxes = calloc(all->placement_count + 1, sizeof *all->top_boxes);
    all->top_placements = calloc(all->placement_count + 1, sizeof *all->top_placements);
    if (!all->top_boxes || !all->top_placements)
        return false;
    rs_parallel_for(all->threads, all->placement_count / CHUNK_PLACEMENTS + 1, bound_placements, all);
    for (uint32_t i = 0; i < all->placement_count; i++)
        if (all->top_boxes[i].low[0] <= all->top_boxes[i].high[0]) {
            all->top_boxes[all->top_count] = box_numbered(all->top_boxes[i], all->top_count);
            all->top_placements[all->top_count++] = i;
        }
    return all->top_count == 0 ||
           (all->top_count == 1 && placement_at(all, all->top_placements[0])->in_world) ||
           bvh_tree_build(all->top_boxes, all->top_count, true, all->threads, &all->top);
}

/* ---- The block ---- */

/* The first element of that size that starts at or after a byte. */
static uint32_t element_from(uint64_t bytes, size_t size) {
    return (uint32_t)((bytes + size - 1) / size);
}

/* Gives each tree its place, and returns the block's size. */
static uint64_t lay_out(build *all) {
    uint64_t bytes = sizeof(bvh_record);
    for (lower_tree *own = all->trees.lower; own < all->trees.lower + all->trees.plan.tree_count; own++) {
        const bvh_tree *tree = &own->soup.tree;
        own->start = bytes;
        own->first_record = element_from(bytes, sizeof(bvh_record));
        own->first_triangle = element_from(
            ((uint64_t)own->first_record + tree->record_count) * sizeof(bvh_record), sizeof(bvh_triangle));
        bytes = own->end = ((uint64_t)own->first_triangle + tree->item_count) * sizeof(bvh_triangle);
        uint64_t key = own->start;
        for (uint32_t i = 0; i < own->soup.part_count; i++)
            key = RS_MIX(key, own->soup.parts[i].instance);
        own->needs_writing = key != own->written_key;
        own->written_key = key;
    }
    all->top_start = bytes;
    return ((uint64_t)element_from(bytes, sizeof(bvh_record)) + all->top.record_count) * sizeof(bvh_record);
}

/* Records that are not to be kept are freed before the triangles take up their memory. */
static void write_tree(const build *all, uint32_t index, uint32_t threads) {
    lower_tree *own = &all->trees.lower[index];
    bvh_tree *tree = &own->soup.tree;
    if (!own->needs_writing)
        return;
    memset(all->block + own->start, 0, own->first_triangle * sizeof(bvh_triangle) - own->start);
    bvh_record *records = (bvh_record *)(void *)all->block + own->first_record;
    for (uint32_t i = 0; i < tree->record_count; i++) {
        records[i] = tree->records[i];
        records[i].node.first_record += own->first_record;
        records[i].node.first_triangle += own->first_triangle;
    }
    if (tree->record_count > 0)
        own->root = records[0].node;
    if (!all->keeps_trees) {
        free(tree->records);
        tree->records = NULL;
    }
    bvh_soup_write(&own->soup, threads, (bvh_triangle *)(void *)all->block + own->first_triangle);
}

/* A tree in world space needs no map, so a copy of its root stands where an instance would. */
static void write_top_item(const build *all, uint32_t number, bvh_record *record) {
    const rs_placement *placement = placement_at(all, number);
    if (placement->in_world) {
        record->node = tree_of(all, number)->root;
        return;
    }
    const bvh_instance instance = bvh_instance_record(placement, number, tree_of(all, number)->first_record);
    memcpy(record, &instance, offsetof(bvh_instance, number) + sizeof instance.number); /* No padding. */
}

static void write_top(const build *all, uint64_t end) {
    const uint32_t first = element_from(all->top_start, sizeof(bvh_record));
    bvh_record *root = memset(all->block, 0, sizeof *root), *records = root + first;
    memset(all->block + all->top_start, 0, end - all->top_start);
    for (uint32_t i = 0; i < all->top.record_count; i++) {
        records[i] = all->top.records[i];
        records[i].node.first_record += first;
    }
    for (uint32_t i = 0; i < all->top_count; i++)
        write_top_item(all, all->top_placements[i],
                       all->top.record_count ? &records[all->top.order[i]] : root);
    if (all->top.record_count)
        *root = records[0];
}

static bool write_block(build *all, uint64_t room, rs_bvh_change *change, rs_error *error) {
    const uint64_t bytes = change->block.bytes = lay_out(all);
    if (posix_memalign(&change->block.data, BLOCK_ALIGNMENT, bytes) != 0)
        return false;
    all->block = change->block.data;
    bool ok = rs_ranges_add(&change->written, 0, sizeof(bvh_record), error);
    for (lower_tree *own = all->trees.lower; own < all->trees.lower + all->trees.plan.tree_count; own++) {
        own->needs_writing |= bytes > room;
        ok = ok && (!own->needs_writing ||
                    rs_ranges_add(&change->written, own->start, own->end - own->start, error));
    }
    for_each_tree(all, write_tree);
    write_top(all, bytes);
    return ok && rs_ranges_add(&change->written, all->top_start, bytes - all->top_start, error);
}

/* ---- The whole ---- */

static void empty_trees(rs_bvh_trees *trees) {
    for (uint32_t i = 0; trees->lower && i < trees->plan.tree_count; i++)
        bvh_tree_free(&trees->lower[i].soup.tree);
    free(trees->lower);
    bvh_plan_free(&trees->plan);
    trees->lower = NULL;
}

void rs_bvh_trees_free(rs_bvh_trees *trees) {
    if (trees)
        empty_trees(trees);
    free(trees);
}

static bool refuse_size(rs_error *error) {
    return rs_fail(error, RS_ERROR_UNSUPPORTED, "the BVH holds at most %d triangles and instances together",
                   MAX_ITEMS);
}

bool rs_bvh_update(rs_bvh_trees **trees, const rs_geometry *geometry, uint32_t threads, uint64_t room,
                   rs_bvh_change *change, rs_error *error) {
    *change = (rs_bvh_change){0};
    if (geometry->meshes.count > MAX_ITEMS || geometry->placements.count > MAX_ITEMS)
        return refuse_size(error);
    if (trees && !*trees && !(*trees = rs_allocate(1, sizeof **trees, "the BVH", error)))
        return false;
    build all = {.geometry = geometry,
                 .threads = threads,
                 .keeps_trees = trees != NULL,
                 .placement_count = (uint32_t)geometry->placements.count};
    bool ok = gather_trees(&all, trees ? *trees : NULL, error);
    if (trees)
        empty_trees(*trees);
    const uint64_t items = all.triangle_count + all.placement_count;
    ok = ok && items <= MAX_ITEMS && update_lower_trees(&all, change) && build_top(&all) &&
         write_block(&all, room, change, error);
    if (ok && trees)
        **trees = all.trees;
    else
        empty_trees(&all.trees);
    bvh_tree_free(&all.top);
    free(all.parts);
    free(all.top_boxes);
    free(all.top_placements);
    if (ok)
        return true;
    if (items > MAX_ITEMS)
        return refuse_size(error);
    /* A triangle, its place in the order, and its share of the nodes. */
    const uint64_t bytes = items * (sizeof(bvh_triangle) + sizeof(uint32_t) + sizeof(bvh_record) / 6);
    return rs_fail(error, RS_ERROR_MEMORY,
                   "out of memory: the BVH of %llu triangles and %u instances needs about %llu MB",
                   (unsigned long long)all.triangle_count, all.placement_count,
                   (unsigned long long)bytes / 1000000 + 1);
}

bool rs_bvh_build(const rs_geometry *geometry, uint32_t threads, rs_bvh *bvh, rs_error *error) {
    rs_bvh_change change;
    const bool ok = rs_bvh_update(NULL, geometry, threads, 0, &change, error);
    rs_blob_free(&change.written);
    *bvh = ok ? change.block : (rs_bvh){0};
    if (!ok)
        free(change.block.data);
    return ok;
}
