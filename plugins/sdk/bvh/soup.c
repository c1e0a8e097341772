/* Reads triangles out of meshes: as boxes for the builder, and again for the finished tree. */
#include "plugins/sdk/bvh/soup.h"

#include "common/threads.h"
#include "plugins/sdk/bvh/pieces.h"
#include "plugins/sdk/bvh/refit.h"

#include <stdlib.h>

enum {
    CHUNK_TRIANGLES = 16384, /* Enough to be worth a thread. */
    TRIANGLES_PER_CUT = 10   /* More cuts make no faster trees. */
};

typedef struct source_triangle {
    const float *a, *b, *c;
    uint32_t instance, primitive;
} source_triangle;

typedef struct pass {
    const bvh_soup *soup;
    uint32_t count;
    bvh_box *boxes;
    bvh_triangle *triangles;
} pass;

static inline source_triangle find_triangle(const bvh_soup *soup, uint32_t number) {
    const bvh_part *part = soup->parts;
    for (uint32_t count = soup->part_count; count > 1; count -= count / 2)
        part += part[count / 2].first_triangle <= number ? count / 2 : 0;
    const uint32_t primitive = number - part->first_triangle;
    const uint32_t *corners = &part->indices[(size_t)primitive * 3];
    return (source_triangle){&part->positions[(size_t)corners[0] * 3],
                             &part->positions[(size_t)corners[1] * 3],
                             &part->positions[(size_t)corners[2] * 3], part->instance, primitive};
}

/* Otherwise it has no normal to shade with. */
static bool has_area(source_triangle triangle) {
    const bvh_lanes a = lanes_of(triangle.a), u = lanes_of(triangle.b) - a, v = lanes_of(triangle.c) - a;
    return u[1] * v[2] != u[2] * v[1] || u[2] * v[0] != u[0] * v[2] || u[0] * v[1] != u[1] * v[0];
}

/* A mesh that deforms has a tree to itself. */
static bool deforms(const bvh_soup *soup) {
    return soup->parts->key_count > 0;
}

static bvh_box swept_box(const bvh_part *part, uint32_t triangle) {
    bvh_box box = box_empty();
    for (size_t key = 0; key < part->key_count; key++)
        for (size_t corner = 0; corner < 3; corner++) {
            const size_t vertex = key * part->vertex_count + part->indices[(size_t)triangle * 3 + corner];
            box = box_with_point(box, lanes_of(&part->keys[vertex * 3]));
        }
    return lanes_largest(lanes_max(-box.low, box.high)) < BVH_MAX_COORDINATE ? box : box_empty();
}

bvh_box bvh_soup_box(const bvh_soup *soup, uint32_t number) {
    if (deforms(soup))
        return swept_box(soup->parts, number);
    const source_triangle triangle = find_triangle(soup, number);
    const bvh_lanes a = lanes_of(triangle.a), b = lanes_of(triangle.b), c = lanes_of(triangle.c);
    const bvh_lanes size = lanes_abs(a) + lanes_abs(b) + lanes_abs(c);
    if ((soup->moves || has_area(triangle)) && size[0] + size[1] + size[2] < BVH_MAX_COORDINATE)
        return box_with_point(box_with_point((bvh_box){a, a}, b), c);
    return box_empty();
}

static void bound_chunk(void *context, size_t chunk) {
    const pass *all = context;
    const uint32_t first = (uint32_t)chunk * CHUNK_TRIANGLES;
    for (uint32_t i = first; i < min_u(first + CHUNK_TRIANGLES, all->count); i++)
        all->boxes[i] = box_numbered(bvh_soup_box(all->soup, i), i);
}

static void write_chunk(void *context, size_t chunk) {
    const pass *all = context;
    const uint32_t first = (uint32_t)chunk * CHUNK_TRIANGLES;
    for (uint32_t i = first; i < min_u(first + CHUNK_TRIANGLES, all->count); i++) {
        source_triangle from = find_triangle(all->soup, all->soup->tree.order[i]);
        if ((all->soup->moves || deforms(all->soup)) && !has_area(from))
            from.b = from.c = from.a; /* No ray hits a point. */
        all->triangles[i] = (bvh_triangle){{{from.a[0], from.b[0], from.c[0], from.primitive},
                                            {from.a[1], from.b[1], from.c[1], from.instance},
                                            {from.a[2], from.b[2], from.c[2], 0}}};
    }
}

static void run_pass(pass *all, uint32_t threads, void (*work)(void *context, size_t chunk)) {
    rs_parallel_for(threads, (all->count + CHUNK_TRIANGLES - 1) / CHUNK_TRIANGLES, work, all);
}

static bvh_corners corners_of(const bvh_soup *soup, bvh_box box) {
    const source_triangle triangle = find_triangle(soup, box_number(box));
    return (bvh_corners){{lanes_of(triangle.a), lanes_of(triangle.b), lanes_of(triangle.c)}};
}

/* Appends the further pieces of `count` boxes, at most `most_cuts` of them. Returns the new count. */
static uint32_t cut_boxes(const bvh_soup *soup, bvh_box *boxes, uint32_t count, uint32_t most_cuts,
                          float *priorities) {
    bvh_box bounds = box_empty();
    for (uint32_t i = 0; i < count; i++)
        bounds = box_join(bounds, boxes[i]);
    const bvh_cutting_grid grid = bvh_grid_over(bounds);
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bvh_corners corners = corners_of(soup, boxes[i]);
        total += priorities[i] = bvh_cutting_priority(&corners, boxes[i]);
    }
    bvh_box *end = boxes + count;
    for (uint32_t i = 0; total > 0 && i < count; i++) {
        const uint32_t cuts = (uint32_t)(priorities[i] / total * most_cuts), number = box_number(boxes[i]);
        if (cuts == 0)
            continue;
        const bvh_corners corners = corners_of(soup, boxes[i]);
        for (const bvh_box *last = bvh_cut(&grid, &corners, boxes[i], cuts, end) - 1; end <= last; end++)
            *end = box_numbered(*end, number);
        boxes[i] = *--end;
    }
    return (uint32_t)(end - boxes);
}

static bool build_over(bvh_soup *soup, uint32_t threads, uint32_t most_cuts, bvh_box *boxes,
                       float *priorities) {
    run_pass(&(pass){.soup = soup, .count = (uint32_t)soup->triangle_count, .boxes = boxes}, threads,
             bound_chunk);
    uint32_t kept = 0;
    double area = 0;
    for (uint32_t i = 0; i < soup->triangle_count; i++)
        if (!box_is_empty(boxes[i])) {
            area += box_half_area(boxes[i]);
            boxes[kept++] = boxes[i];
        }
    const uint32_t count = most_cuts > 0 ? cut_boxes(soup, boxes, kept, most_cuts, priorities) : kept;
    if (count > 0 && !bvh_tree_build(boxes, count, false, threads, &soup->tree))
        return false;
    soup->can_refit = kept == soup->triangle_count && count == kept;
    soup->built_looseness = count == 0 ? 0 : bvh_looseness(&soup->tree, area);
    return true;
}

void bvh_soup_build(bvh_soup *soup, uint32_t threads) {
    bvh_tree_free(&soup->tree);
    soup->tree = (bvh_tree){0};
    /* A tree that is to be refitted keeps its triangles whole. */
    const uint32_t most_cuts =
        soup->moves || deforms(soup) ? 0 : (uint32_t)(soup->triangle_count / TRIANGLES_PER_CUT);
    bvh_box *boxes = malloc((soup->triangle_count + most_cuts + 1) * sizeof *boxes);
    float *priorities = malloc(soup->triangle_count * sizeof *priorities);
    soup->failed = !boxes || !priorities || !build_over(soup, threads, most_cuts, boxes, priorities);
    free(boxes);
    free(priorities);
}

void bvh_soup_write(const bvh_soup *soup, uint32_t threads, bvh_triangle *triangles) {
    run_pass(&(pass){.soup = soup, .count = soup->tree.item_count, .triangles = triangles}, threads,
             write_chunk);
}
