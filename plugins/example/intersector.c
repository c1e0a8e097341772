/* A plain intersector that keeps every rule of rs_batch_ray and rs_batch_hit: a tree of boxes over the
 * instances, and one over each mesh's triangles. It computes in doubles, which makes it watertight without
 * tricks, and is written to be read rather than to be fast. */
#include "intersector.h"

#include <math.h>
#include <stdlib.h>

/* Boxes are this much too large, and are entered this much too soon, so that rounding never hides a hit. */
#define SLACK 1e-5F

/* ---- Trees ---- */

typedef struct box {
    float low[3], high[3];
    uint32_t id; /* In a leaf, of its triangle or instance. */
    float key;   /* For sorting. */
} box;

/* A node over n leaves is followed by the nodes over the first n / 2, and then by those over the others. */
typedef struct tree {
    box *nodes;
    uint32_t leaves;
    const float *positions; /* These two are NULL in the tree of instances. */
    const uint32_t *indices;
} tree;

struct rs_accelerator {
    tree instances, *meshes;
    uint64_t mesh_count;
    rs_placement *placements;
};

static box empty_box(uint32_t id) {
    return (box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, id, 0};
}

static void grow(box *bounds, const float point[3], float margin) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = fminf(bounds->low[axis], point[axis] - margin);
        bounds->high[axis] = fmaxf(bounds->high[axis], point[axis] + margin);
    }
}

static int compare_keys(const void *first, const void *second) {
    const box *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

/* Halves the leaves along the longest side of their box. */
static void split(box *node, box *leaves, uint32_t count) {
    *node = leaves[0];
    if (count == 1)
        return;
    for (uint32_t i = 1; i < count; i++) {
        grow(node, leaves[i].low, 0);
        grow(node, leaves[i].high, 0);
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (node->high[axis] - node->low[axis] > node->high[longest] - node->low[longest])
            longest = axis;
    for (uint32_t i = 0; i < count; i++)
        leaves[i].key = leaves[i].low[longest] + leaves[i].high[longest];
    qsort(leaves, count, sizeof *leaves, compare_keys);
    split(node + 1, leaves, count / 2);
    split(node + 2 * (count / 2), leaves + count / 2, count - count / 2);
}

/* Frees the leaves, which are NULL if memory has run out. */
static bool make_tree(tree *made, box *leaves, uint32_t count) {
    made->leaves = count;
    made->nodes = leaves ? calloc(2 * (size_t)count + 1, sizeof *made->nodes) : NULL;
    if (made->nodes && count > 0)
        split(made->nodes, leaves, count);
    free(leaves);
    return made->nodes != NULL;
}

static const float *corner_of(const tree *mesh, uint32_t triangle, int corner) {
    return mesh->positions + 3 * (size_t)mesh->indices[3 * (size_t)triangle + corner];
}

static bool build_mesh(tree *made, const rs_triangle_mesh *mesh, const char *memory) {
    made->positions = (const void *)(memory + mesh->positions_offset);
    made->indices = (const void *)(memory + mesh->indices_offset);
    box *leaves = calloc((size_t)mesh->triangle_count + 1, sizeof *leaves);
    for (uint32_t i = 0; leaves && i < mesh->triangle_count; i++) {
        leaves[i] = empty_box(i);
        for (int corner = 0; corner < 3; corner++)
            grow(&leaves[i], corner_of(made, i, corner), 0);
    }
    return make_tree(made, leaves, mesh->triangle_count);
}

/* `weight` is 1 for a point and 0 for a direction. A NULL map changes nothing. */
static void transform(const float (*map)[3], const float from[3], double weight, double to[3]) {
    for (int axis = 0; axis < 3; axis++)
        to[axis] = !map ? from[axis]
                        : (double)map[0][axis] * from[0] + (double)map[1][axis] * from[1] +
                              (double)map[2][axis] * from[2] + map[3][axis] * weight;
}

static box box_in_world(const rs_placement *placement, const box *own, uint32_t id) {
    box bounds = empty_box(id);
    for (int i = 0; i < 8; i++) {
        const float corner[3] = {(i & 1 ? own->high : own->low)[0], (i & 2 ? own->high : own->low)[1],
                                 (i & 4 ? own->high : own->low)[2]};
        double at[3];
        transform(placement->in_world ? NULL : placement->to_world, corner, 1, at);
        grow(&bounds, (float[]){(float)at[0], (float)at[1], (float)at[2]},
             SLACK * (float)(fabs(at[0]) + fabs(at[1]) + fabs(at[2])));
    }
    return bounds;
}

static bool build_instances(rs_accelerator *made, rs_array placements) {
    box *leaves = calloc(placements.count + 1, sizeof *leaves);
    uint32_t count = 0;
    for (uint32_t i = 0; leaves && i < placements.count; i++) {
        const rs_placement *placement = RS_ELEMENT(rs_placement, placements, i);
        made->placements[i] = *placement; /* The geometry's arrays are only borrowed. */
        if (placement->mesh != RS_NONE && made->meshes[placement->mesh].leaves > 0)
            leaves[count++] = box_in_world(placement, made->meshes[placement->mesh].nodes, i);
    }
    return make_tree(&made->instances, leaves, count);
}

rs_accelerator *example_build(const rs_geometry *geometry, const char *memory) {
    rs_accelerator *made = calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->meshes = calloc(geometry->meshes.count + 1, sizeof *made->meshes);
    made->placements = calloc(geometry->placements.count + 1, sizeof *made->placements);
    bool ok = made->meshes && made->placements;
    for (uint64_t i = 0; ok && i < geometry->meshes.count; i++)
        ok = build_mesh(&made->meshes[made->mesh_count++], RS_ELEMENT(rs_triangle_mesh, geometry->meshes, i),
                        memory);
    if (ok && build_instances(made, geometry->placements))
        return made;
    example_destroy(made);
    return NULL;
}

void example_destroy(rs_accelerator *accelerator) {
    for (uint64_t i = 0; i < accelerator->mesh_count; i++)
        free(accelerator->meshes[i].nodes);
    free(accelerator->instances.nodes);
    free(accelerator->meshes);
    free(accelerator->placements);
    free(accelerator);
}

/* ---- Tracing ---- */

typedef struct search {
    const rs_accelerator *accelerator;
    const rs_batch_ray *ray;
    rs_batch_hit passed, best; /* A hit counts if it lies between these two. */
    bool any_hit;
} search;

/* The ray in the space of one tree. Its direction keeps the map's stretch, so that t is the same in all. */
typedef struct local_ray {
    const tree *within;
    uint32_t instance;
    double origin[3], direction[3];
} local_ray;

/* The order of hits, which settles ties. A miss has the highest instance, so a hit at t_max comes before it.
 */
static bool comes_before(rs_batch_hit a, rs_batch_hit b) {
    return a.t != b.t                 ? a.t < b.t
           : a.instance != b.instance ? a.instance < b.instance
                                      : a.primitive < b.primitive;
}

/* Swapping `b` and `c` changes the sign and no other bit, so two triangles agree about their shared edge. */
static double volume(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

static void try_triangle(search *s, const local_ray *ray, uint32_t primitive) {
    double corners[3][3], weights[3];
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            corners[i][axis] = corner_of(ray->within, primitive, i)[axis] - ray->origin[axis];
    for (int i = 0; i < 3; i++)
        weights[i] = volume(ray->direction, corners[(i + 1) % 3], corners[(i + 2) % 3]);
    const double sum = weights[0] + weights[1] + weights[2];
    if (sum == 0 || weights[0] * sum < 0 || weights[1] * sum < 0 || weights[2] * sum < 0)
        return;
    const rs_batch_hit hit = {(float)(volume(corners[0], corners[1], corners[2]) / sum),
                              (float)(weights[1] / sum), (float)(weights[2] / sum), ray->instance, primitive};
    if (comes_before(s->passed, hit) && comes_before(hit, s->best))
        s->best = hit;
}

static bool meets_box(const search *s, const local_ray *ray, const box *bounds) {
    double enter = s->passed.t, leave = s->best.t;
    for (int axis = 0; axis < 3; axis++) {
        const bool backward = signbit(ray->direction[axis]);
        const double near =
            ((backward ? bounds->high : bounds->low)[axis] - ray->origin[axis]) / ray->direction[axis];
        const double far =
            ((backward ? bounds->low : bounds->high)[axis] - ray->origin[axis]) / ray->direction[axis];
        /* A ray within a face of the box gives NaN, which these comparisons pass over. */
        enter = near > enter ? near : enter;
        leave = far < leave ? far : leave;
    }
    return enter * (1 - SLACK) <= leave;
}

static void walk_tree(search *s, const tree *within, uint32_t instance, const float (*map)[3]);

static void visit(search *s, const local_ray *ray, const box *node, uint32_t leaves) {
    if ((s->any_hit && s->best.instance != RS_NONE) || !meets_box(s, ray, node))
        return;
    if (leaves > 1) {
        visit(s, ray, node + 1, leaves / 2);
        visit(s, ray, node + 2 * (leaves / 2), leaves - leaves / 2);
    } else if (ray->instance != RS_NONE) {
        try_triangle(s, ray, node->id);
    } else {
        const rs_placement *placement = &s->accelerator->placements[node->id];
        walk_tree(s, &s->accelerator->meshes[placement->mesh], node->id,
                  placement->in_world ? NULL : placement->to_object);
    }
}

static void walk_tree(search *s, const tree *within, uint32_t instance, const float (*map)[3]) {
    local_ray ray = {.within = within, .instance = instance};
    transform(map, s->ray->origin, 1, ray.origin);
    transform(map, s->ray->direction, 0, ray.direction);
    if (within->leaves > 0)
        visit(s, &ray, within->nodes, within->leaves);
}

void example_trace(const rs_accelerator *accelerator, const rs_batch_ray *ray, rs_batch_hit *hit,
                   bool any_hit) {
    const rs_batch_hit miss = {.t = ray->t_max, .instance = RS_NONE, .primitive = RS_NONE};
    search s = {accelerator, ray, ray->t_min > 0 ? *hit : miss, miss, any_hit};
    s.passed.t = ray->t_min;
    walk_tree(&s, &accelerator->instances, RS_NONE, NULL);
    *hit = s.best;
}
