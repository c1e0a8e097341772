/* Measures a scene exactly, without visiting every triangle of every instance. */
#include "host/compile/builder.h"
#include "host/scene/mesh.h"

static double mesh_area(const model_mesh *mesh, const affine *map) {
    double area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        area += mesh_triangle_area(mesh, i, map);
    return area;
}

/* The factor by which a map multiplies all areas alike, or 0 if it distorts shapes. */
static double uniform_area_factor(const affine *map) {
    const double factor = vector_dot(vector_of(map->rows[0]), vector_of(map->rows[0]));
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            if (fabs(vector_dot(vector_of(map->rows[i]), vector_of(map->rows[j])) - (i == j ? factor : 0)) >
                1e-12 * factor)
                return 0;
    return factor;
}

/* One point of each instance nearly fills the bounds, and then few instances can reach past them. */
static box exact_bounds(const compiled_scene *built) {
    box bounds = EMPTY_BOX;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < built->instances.count; i++) {
            const rs_instance *instance = &built->instances.data[i];
            const affine map = affine_of(instance->to_world);
            if (instance->geometry_kind == RS_GEOMETRY_OCTREE) {
                box_add_box(&bounds, instance_bounds(built, instance));
                continue;
            }
            model_mesh mesh = built->meshes.data[instance->geometry].geometry;
            if (pass == 0 && mesh.triangle_count)
                mesh.triangle_count = 1;
            if (!box_holds(bounds, instance_bounds(built, instance)))
                box_add_box(&bounds, mesh_bounds(&mesh, &map));
        }
    return bounds;
}

bool scene_summarize(const compiled_scene *built, model_summary *summary, rs_error *error) {
    double *areas = allocate_array(built->meshes.count, sizeof *areas);
    if (!areas)
        return FAIL_MEMORY(error, "the scene's summary");
    for (size_t i = 0; i < built->meshes.count; i++)
        areas[i] = mesh_area(&built->meshes.data[i].geometry, NULL);
    *summary = (model_summary){0};
    for (size_t i = 0; i < built->instances.count; i++) {
        if (built->instances.data[i].geometry_kind != RS_GEOMETRY_MESH)
            continue;
        const uint32_t index = built->instances.data[i].geometry;
        const model_mesh *mesh = &built->meshes.data[index].geometry;
        const rs_instance *instance = &built->instances.data[i];
        const affine map = affine_of(instance->to_world);
        const double factor = uniform_area_factor(&map);
        summary->triangles += mesh->triangle_count;
        summary->area += factor > 0 ? factor * areas[index] : mesh_area(mesh, &map);
    }
    free(areas);
    const box bounds = exact_bounds(built);
    const vector origin = vector_of(built->description.origin);
    vector_store(vector_add(bounds.low, origin), summary->bounds_min);
    vector_store(vector_add(bounds.high, origin), summary->bounds_max);
    return true;
}
