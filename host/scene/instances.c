/* Places each object's parts as instances, and finds what space they take. */
#include "host/scene/builder.h"
#include "host/scene/mesh.h"

#include <string.h>

enum {
    /* Past this many triangles in all, an outline takes instances' boxes in place of their corners. */
    OUTLINE_TRIANGLES = 1 << 23,
    /* The frames of an animation that an outline covers, evenly spread. */
    OUTLINE_FRAMES = 24
};

bool measure_mesh(scene_builder *builder, scene_mesh *mesh, bool smooth) {
    mesh->bounds = mesh_bounds(&mesh->geometry, NULL);
    if (!smooth)
        return true;
    free(mesh->computed_normals);
    mesh->geometry.normals = mesh->computed_normals = mesh_smooth_normals(&mesh->geometry);
    return mesh->computed_normals || OUT_OF_MEMORY(builder);
}

rs_instance instance_of(const scene_builder *builder, const placement *placed, size_t part) {
    const model *source = &builder->out->models.data[placed->model];
    const bool is_mesh = part < source->instances.count;
    const uint32_t first =
        is_mesh ? placed->first_mesh : builder->model_uses.data[placed->model].first_octree;
    rs_instance instance = {.size = sizeof instance,
                            .geometry_kind = is_mesh ? RS_GEOMETRY_MESH : RS_GEOMETRY_OCTREE,
                            .geometry = first + part_at(source, part)->mesh};
    memcpy(instance.to_world, part_at(source, part)->to_model, sizeof instance.to_world);
    return instance;
}

static box geometry_bounds(const scene *built, const rs_instance *instance) {
    if (instance->geometry_kind == RS_GEOMETRY_MESH)
        return built->meshes.data[instance->geometry].bounds;
    const rs_octree *tree = &built->octrees.data[instance->geometry];
    return (box){{tree->low[0], tree->low[1], tree->low[2]}, {tree->high[0], tree->high[1], tree->high[2]}};
}

box instance_bounds(const scene *built, const rs_instance *instance) {
    const affine map = affine_of(instance->to_world);
    const box bounds = geometry_bounds(built, instance);
    return box_is_empty(bounds) ? bounds : affine_box(&map, bounds);
}

static bool place_object(scene_builder *builder, size_t index) {
    const placement *placed = &builder->placements.data[index];
    const model *source = &builder->out->models.data[placed->model];
    const affine shift = affine_translation(from_origin(builder, (vector){0}));
    const affine to_world = affine_compose(&shift, &placed->to_user);
    const uint32_t *slots = placed->materials;
    for (size_t i = 0; i < part_count(source); slots += part_at(source, i++)->materials.count) {
        const model_instance *part = part_at(source, i);
        if (part->hidden)
            continue;
        rs_instance instance = instance_of(builder, placed, i);
        instance.object_id = (uint32_t)index + 1;
        instance.materials = ABI_ARRAY(slots, part->materials.count);
        instance.object = placed->node;
        const affine to_model = affine_of(part->to_model);
        memcpy(instance.to_world, affine_compose(&to_world, &to_model).rows, sizeof instance.to_world);
        if (!ARRAY_PUSH(&builder->out->instances, instance))
            return OUT_OF_MEMORY(builder);
    }
    return true;
}

bool place_instances(scene_builder *builder) {
    builder->out->instances.count = 0;
    for (size_t i = 0; i < builder->placements.count; i++)
        if (!place_object(builder, i))
            return false;
    return true;
}

static void visit_pose(const scene_builder *builder, size_t triangle_budget,
                       void (*visit)(void *context, vector point), void *context) {
    const scene *built = builder->out;
    const rs_instance *end = built->instances.data + built->instances.count;
    size_t triangles = 0;
    for (const rs_instance *instance = built->instances.data; instance < end; instance++)
        if (instance->geometry_kind == RS_GEOMETRY_MESH)
            triangles += built->meshes.data[instance->geometry].geometry.triangle_count;
    for (const rs_instance *instance = built->instances.data; instance < end; instance++) {
        const box bounds = geometry_bounds(built, instance);
        if (builder->placements.data[instance->object_id - 1].is_catcher || box_is_empty(bounds))
            continue;
        const affine map = affine_of(instance->to_world);
        if (instance->geometry_kind != RS_GEOMETRY_MESH || triangles > triangle_budget) {
            for (int corner = 0; corner < 8; corner++)
                visit(context, affine_point(&map, box_corner(bounds, corner)));
            continue;
        }
        /* A vertex that one of the last two triangles used has been visited. */
        const model_mesh *mesh = &built->meshes.data[instance->geometry].geometry;
        const uint32_t *corner = mesh->triangles;
        for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
            bool is_new = true;
            for (size_t back = 1; back <= 6 && back <= i; back++)
                is_new &= corner[i - back] != corner[i];
            if (is_new)
                visit(context, affine_point(&map, vector_of_floats(&mesh->positions[3 * (size_t)corner[i]])));
        }
    }
}

bool visit_outline(scene_builder *builder, void (*visit)(void *context, vector point), void *context) {
    const uint32_t frames = builder->models_move ? builder->out->frame_count : 1;
    const uint32_t poses = frames < OUTLINE_FRAMES ? frames : OUTLINE_FRAMES;
    for (uint32_t i = poses; i-- > 0;) {
        if (poses > 1 && !pose_models(builder, (frames - 1) * i / (poses - 1)))
            return false;
        visit_pose(builder, OUTLINE_TRIANGLES / poses, visit, context);
    }
    return true;
}
