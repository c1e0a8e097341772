/* Measures a model's triangles. A mesh is gone through once, and again only for an instance that stretches it
 * unevenly or may widen the bounds; so a million copies of a large mesh take little longer than one. */
#include "host/scene/mesh.h"

typedef struct extent {
    double area;
    box bounds;
} extent;

/* `area` is doubled here. */
__attribute__((always_inline)) static inline extent add_triangle(extent sum, vector a, vector b, vector c) {
    const vector low = sum.bounds.low, high = sum.bounds.high;
    return (extent){sum.area + vector_length(vector_cross(vector_subtract(b, a), vector_subtract(c, a))),
                    {{MIN(MIN(MIN(c.x, b.x), a.x), low.x), MIN(MIN(MIN(c.y, b.y), a.y), low.y),
                      MIN(MIN(MIN(c.z, b.z), a.z), low.z)},
                     {MAX(MAX(MAX(c.x, b.x), a.x), high.x), MAX(MAX(MAX(c.y, b.y), a.y), high.y),
                      MAX(MAX(MAX(c.z, b.z), a.z), high.z)}}};
}

/* `map` may be NULL. */
static extent measure(const model_mesh *mesh, const affine *map) {
    extent sum = {0, EMPTY_BOX};
    for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3) {
        const vector a = mesh_corner_position(mesh, i), b = mesh_corner_position(mesh, i + 1),
                     c = mesh_corner_position(mesh, i + 2);
        sum = map ? add_triangle(sum, affine_point(map, a), affine_point(map, b), affine_point(map, c))
                  : add_triangle(sum, a, b, c);
    }
    return (extent){sum.area / 2, sum.bounds};
}

/* By how much the map multiplies every area, to the precision of floats; 0 if that depends on direction. */
static double area_factor(const affine *map) {
    const double square = vector_dot(vector_of(map->rows[0]), vector_of(map->rows[0]));
    for (size_t i = 0; i < 3; i++)
        for (size_t j = i; j < 3; j++)
            if (fabs(vector_dot(vector_of(map->rows[i]), vector_of(map->rows[j])) - (i == j ? square : 0)) >
                1e-6 * square)
                return 0;
    return square;
}

static bool keeps_axes(const affine *map) {
    size_t zeros = 0;
    for (size_t i = 0; i < 9; i++)
        zeros += map->rows[i / 3][i % 3] == 0;
    return zeros == 6;
}

static void add_instance(const model_mesh *mesh, const extent *own, const affine *map, extent *total) {
    extent placed = {own ? own->area * area_factor(map) : 0, own ? affine_box(map, own->bounds) : EMPTY_BOX};
    if (placed.area == 0 || !(keeps_axes(map) || box_holds(total->bounds, placed.bounds)))
        placed = measure(mesh, map);
    total->area += placed.area;
    box_add_box(&total->bounds, placed.bounds);
}

model_summary model_summarize(const model *loaded) {
    extent *extents = allocate_array(loaded->meshes.count, sizeof *extents); /* Only saves time. */
    for (size_t i = 0; extents && i < loaded->meshes.count; i++)
        extents[i] = measure(&loaded->meshes.data[i], NULL);
    model_summary summary = {0};
    extent total = {0, EMPTY_BOX};
    for (size_t i = 0; i < loaded->instances.count; i++) {
        const model_instance *instance = &loaded->instances.data[i];
        if (instance->hidden)
            continue;
        const affine map = affine_of(instance->to_model);
        add_instance(&loaded->meshes.data[instance->mesh], extents ? &extents[instance->mesh] : NULL, &map,
                     &total);
        summary.triangles += loaded->meshes.data[instance->mesh].triangle_count;
    }
    free(extents);
    summary.area = total.area;
    vector_store(vector_add(total.bounds.low, vector_of(loaded->origin)), summary.bounds_min);
    vector_store(vector_add(total.bounds.high, vector_of(loaded->origin)), summary.bounds_max);
    return summary;
}
