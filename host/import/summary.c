/* Measures a model's triangles. A mesh is gone through once, and again only for an instance that stretches it
 * unevenly or may widen the bounds; so a million copies of a large mesh take little longer than one. */
#include "host/base/space.h"
#include "host/import/model.h"

#include <string.h>

typedef struct extent {
    double area;
    box bounds;
} extent;

/* `map` may be NULL. */
static extent measure(const model_mesh *mesh, const affine *map) {
    double area = 0;
    vector low = EMPTY_BOX.low, high = EMPTY_BOX.high;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        vector corners[3];
        for (size_t c = 0; c < 3; c++) {
            const vector local =
                vector_of_floats(mesh->positions + 3 * (size_t)mesh->triangles[3 * triangle + c]);
            const vector p = corners[c] = map ? affine_point(map, local) : local;
            low = (vector){p.x < low.x ? p.x : low.x, p.y < low.y ? p.y : low.y, p.z < low.z ? p.z : low.z};
            high = (vector){p.x > high.x ? p.x : high.x, p.y > high.y ? p.y : high.y,
                            p.z > high.z ? p.z : high.z};
        }
        area += vector_length(
            vector_cross(vector_subtract(corners[1], corners[0]), vector_subtract(corners[2], corners[0])));
    }
    return (extent){area / 2, {low, high}};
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
        affine map;
        memcpy(map.rows, instance->to_model, sizeof map.rows);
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
