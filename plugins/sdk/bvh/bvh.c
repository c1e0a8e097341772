/* Builds a tree for each shared mesh, one for all that is in world space and, if there are instances, one
 * over them all; then joins the trees into one block. */
#include "plugins/sdk/bvh/bvh.h"

#include "plugins/sdk/base/threads.h"
#include "plugins/sdk/bvh/instance.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_ITEMS = 1 << 30,     /* Keeps the numbers of records and triangles within 32 bits. */
    LARGE_TRIANGLES = 32768, /* From here on a tree gets all threads; smaller ones get one each. */
    CHUNK_PLACEMENTS = 64,
    BLOCK_ALIGNMENT = 64
};

typedef struct build {
    const rs_geometry *geometry;
    uint32_t threads;
    uint32_t soup_count, placement_count;
    bvh_soup *soups; /* One for each mesh, and then the world's. */
    bvh_soup *world;
    bvh_part *parts;
    uint64_t triangle_count;
    /* The items of the top tree, and their placements. The world's tree comes last, as RS_NONE. */
    bvh_box *top_boxes;
    uint32_t *top_placements;
    bvh_tree top;
    void *block;
    void (*soup_work)(const struct build *all, bvh_soup *soup, uint32_t threads);
} build;

static const rs_placement *placement_at(const build *all, size_t index) {
    return RS_ELEMENT(rs_placement, all->geometry->placements, index);
}

static void add_part(build *all, bvh_soup *soup, bvh_part *part, uint32_t mesh_index, uint32_t instance) {
    const rs_triangle_mesh *mesh = RS_ELEMENT(rs_triangle_mesh, all->geometry->meshes, mesh_index);
    if (mesh->triangle_count == 0)
        return;
    const char *data = all->geometry->data;
    *part = (bvh_part){(const void *)(data + mesh->positions_offset),
                       (const void *)(data + mesh->indices_offset), (uint32_t)soup->triangle_count, instance};
    if (soup->part_count++ == 0)
        soup->parts = part;
    soup->triangle_count += mesh->triangle_count;
    all->triangle_count += mesh->triangle_count;
}

static bool gather_soups(build *all) {
    all->soups = calloc(all->soup_count, sizeof *all->soups);
    all->parts = calloc((size_t)all->soup_count + all->placement_count, sizeof *all->parts);
    if (!all->soups || !all->parts)
        return false;
    all->world = &all->soups[all->soup_count - 1];
    for (uint32_t i = 0; i < all->placement_count; i++) {
        const uint32_t mesh = placement_at(all, i)->mesh;
        if (mesh == RS_NONE)
            continue;
        if (placement_at(all, i)->in_world)
            add_part(all, all->world, &all->parts[all->soup_count + all->world->part_count], mesh, i);
        else if (all->soups[mesh].part_count == 0)
            add_part(all, &all->soups[mesh], &all->parts[mesh], mesh, RS_NONE);
    }
    return true;
}

static void work_on_small_soup(void *context, size_t index) {
    const build *all = context;
    if (all->soups[index].triangle_count < LARGE_TRIANGLES)
        all->soup_work(all, &all->soups[index], 1);
}

static void for_each_soup(build *all, void (*work)(const build *all, bvh_soup *soup, uint32_t threads)) {
    all->soup_work = work;
    rs_parallel_for(all->threads, all->soup_count, work_on_small_soup, all);
    for (uint32_t i = 0; i < all->soup_count; i++)
        if (all->soups[i].triangle_count >= LARGE_TRIANGLES)
            work(all, &all->soups[i], all->threads);
}

static void build_soup(const build *all, bvh_soup *soup, uint32_t threads) {
    (void)all;
    bvh_soup_build(soup, threads);
}

static bool build_soups(build *all) {
    for_each_soup(all, build_soup);
    for (uint32_t i = 0; i < all->soup_count; i++)
        if (all->soups[i].failed)
            return false;
    return true;
}

static void bound_placements(void *context, size_t chunk) {
    const build *all = context;
    const uint32_t first = (uint32_t)chunk * CHUNK_PLACEMENTS;
    for (uint32_t i = first; i < min_u(first + CHUNK_PLACEMENTS, all->placement_count); i++) {
        const rs_placement *placement = placement_at(all, i);
        const bool is_instance = placement->mesh != RS_NONE && !placement->in_world;
        all->top_boxes[i] =
            is_instance ? bvh_instance_bounds(placement, &all->soups[placement->mesh].tree) : box_empty();
    }
}

static void add_top_item(build *all, uint32_t *count, bvh_box box, uint32_t placement) {
    all->top_boxes[*count] = box_numbered(box, *count);
    all->top_placements[(*count)++] = placement;
}

static bool build_top(build *all) {
    all->top_boxes = calloc(all->placement_count + 1, sizeof *all->top_boxes);
    all->top_placements = calloc(all->placement_count + 1, sizeof *all->top_placements);
    if (!all->top_boxes || !all->top_placements)
        return false;
    rs_parallel_for(all->threads, all->placement_count / CHUNK_PLACEMENTS + 1, bound_placements, all);
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->placement_count; i++)
        if (all->top_boxes[i].low[0] <= all->top_boxes[i].high[0])
            add_top_item(all, &count, all->top_boxes[i], i);
    if (count == 0)
        return true;
    if (all->world->tree.item_count > 0)
        add_top_item(all, &count, all->world->tree.bounds, RS_NONE);
    return bvh_tree_build(all->top_boxes, count, true, all->threads, &all->top);
}

/* Gives each tree its place, and returns the block's size. The first record is the top tree's root, or else
 * the world's, or else a node with no children. */
static uint64_t lay_out(build *all) {
    uint64_t records = all->top.record_count + all->world->tree.record_count == 0 ? 1 : all->top.record_count;
    for (uint32_t i = all->soup_count; i-- > 0;) {
        all->soups[i].first_record = (uint32_t)records;
        records += all->soups[i].tree.record_count;
    }
    uint64_t triangles = (records * sizeof(bvh_record) + sizeof(bvh_triangle) - 1) / sizeof(bvh_triangle);
    for (uint32_t i = 0; i < all->soup_count; i++) {
        all->soups[i].first_triangle = (uint32_t)triangles;
        triangles += all->soups[i].tree.item_count;
    }
    return triangles * sizeof(bvh_triangle);
}

/* Frees the tree's records before the triangles take up their memory. */
static void write_soup(const build *all, bvh_soup *soup, uint32_t threads) {
    bvh_record *records = (bvh_record *)all->block + soup->first_record;
    for (uint32_t i = 0; i < soup->tree.record_count; i++) {
        records[i] = soup->tree.records[i];
        records[i].node.first_record += soup->first_record;
        records[i].node.first_triangle += soup->first_triangle;
    }
    free(soup->tree.records);
    soup->tree.records = NULL;
    bvh_soup_write(soup, threads, (bvh_triangle *)all->block + soup->first_triangle);
}

/* The world's tree needs no map, so a copy of its root stands where an instance would. */
static void write_top(const build *all) {
    bvh_record *records = all->block;
    for (uint32_t i = 0; i < all->top.record_count; i++)
        records[i] = all->top.records[i];
    for (uint32_t i = 0; i < all->top.item_count; i++) {
        bvh_record *record = &records[all->top.order[i]];
        const uint32_t number = all->top_placements[i];
        if (number == RS_NONE) {
            *record = records[all->world->first_record];
            continue;
        }
        const rs_placement *placement = placement_at(all, number);
        const bvh_instance instance =
            bvh_instance_record(placement, number, all->soups[placement->mesh].first_record);
        memcpy(record, &instance, offsetof(bvh_instance, number) + sizeof instance.number); /* No padding. */
    }
}

static bool write_block(build *all, rs_bvh *bvh) {
    const uint64_t bytes = lay_out(all);
    if (posix_memalign(&all->block, BLOCK_ALIGNMENT, bytes) != 0)
        return false;
    memset(all->block, 0, all->soups[0].first_triangle * sizeof(bvh_triangle));
    for_each_soup(all, write_soup);
    write_top(all);
    *bvh = (rs_bvh){all->block, bytes};
    return true;
}

static void free_build(build *all) {
    for (uint32_t i = 0; all->soups && i < all->soup_count; i++)
        bvh_tree_free(&all->soups[i].tree);
    bvh_tree_free(&all->top);
    free(all->soups);
    free(all->parts);
    free(all->top_boxes);
    free(all->top_placements);
}

static bool refuse_size(rs_error *error) {
    return rs_fail(error, RS_ERROR_UNSUPPORTED, "the BVH holds at most %d triangles and instances together",
                   MAX_ITEMS);
}

bool rs_bvh_build(const rs_geometry *geometry, uint32_t threads, rs_bvh *bvh, rs_error *error) {
    *bvh = (rs_bvh){0};
    if (geometry->meshes.count > MAX_ITEMS || geometry->placements.count > MAX_ITEMS)
        return refuse_size(error);
    build all = {.geometry = geometry,
                 .threads = threads,
                 .soup_count = (uint32_t)geometry->meshes.count + 1,
                 .placement_count = (uint32_t)geometry->placements.count};
    bool ok = gather_soups(&all);
    const uint64_t items = all.triangle_count + all.placement_count;
    ok = ok && items <= MAX_ITEMS && build_soups(&all) && build_top(&all) && write_block(&all, bvh);
    free_build(&all);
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
