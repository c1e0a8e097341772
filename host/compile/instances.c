/* Places each object's parts as instances. */
#include "host/compile/builder.h"
#include "host/scene/mesh.h"

#include <string.h>

bool measure_mesh(scene_builder *builder, scene_mesh *mesh, bool smooth) {
    mesh->hash = 0;
    mesh->bounds = mesh_bounds(&mesh->geometry, NULL);
    if (!smooth)
        return true;
    free(mesh->computed_normals);
    mesh->geometry.normals = mesh->computed_normals = mesh_smooth_normals(&mesh->geometry);
    return mesh->computed_normals || OUT_OF_MEMORY(builder);
}

rs_instance instance_of(const placement *placed, size_t part) {
    const model *source = placed->use->source;
    const bool is_mesh = part < source->instances.count;
    const uint32_t first = is_mesh ? placed->first_mesh : placed->use->first_octree;
    rs_instance instance = {.size = sizeof instance,
                            .geometry_kind = is_mesh ? RS_GEOMETRY_MESH : RS_GEOMETRY_OCTREE,
                            .geometry = first + part_at(source, part)->mesh};
    if (part_is_splats(source, part)) {
        instance.geometry_kind = RS_GEOMETRY_SPLATS;
        instance.geometry = placed->use->splat_set;
    }
    memcpy(instance.to_world, part_at(source, part)->to_model, sizeof instance.to_world);
    return instance;
}

box geometry_bounds(const compiled_scene *built, const rs_instance *instance) {
    if (instance->geometry_kind == RS_GEOMETRY_MESH)
        return built->meshes.data[instance->geometry].bounds;
    if (instance->geometry_kind == RS_GEOMETRY_SPLATS)
        return built->splat_sets.data[instance->geometry]->bounds;
    const rs_octree *tree = &built->octrees.data[instance->geometry];
    return (box){{tree->low[0], tree->low[1], tree->low[2]}, {tree->high[0], tree->high[1], tree->high[2]}};
}

box instance_bounds(const compiled_scene *built, const rs_instance *instance) {
    const affine map = affine_of(instance->to_world);
    const box bounds = geometry_bounds(built, instance);
    return box_is_empty(bounds) ? bounds : affine_box(&map, bounds);
}

affine part_to_world(const scene_builder *builder, const placement *placed, size_t part) {
    const affine shift = affine_translation(from_origin(builder, (vector){0}));
    const affine to_world = affine_compose(&shift, &placed->to_user);
    const affine to_model = affine_of(part_at(placed->use->source, part)->to_model);
    return affine_compose(&to_world, &to_model);
}

static bool place_object(scene_builder *builder, size_t index) {
    const placement *placed = &builder->placements.data[index];
    const model *source = placed->use->source;
    const uint32_t *slots = placed->materials;
    for (size_t i = 0; i < part_count(source); slots += part_at(source, i++)->materials.count) {
        const model_instance *part = part_at(source, i);
        if (part->hidden)
            continue;
        rs_instance instance = instance_of(placed, i);
        instance.object_id = (uint32_t)index + 1;
        instance.may_move = placed->may_move || placed->use->plays;
        instance.materials = ABI_ARRAY(slots, part->materials.count);
        instance.object =
            part->interior && placed->filled_nodes ? placed->filled_nodes[part->interior - 1] : placed->node;
        instance.part_id = placed->first_part_id + (uint32_t)i;
        instance.class_id = placed->class_id;
        memcpy(instance.to_world, part_to_world(builder, placed, i).rows, sizeof instance.to_world);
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

size_t scene_part_count(const compiled_scene *built, size_t object) {
    return part_count(built->builder->placements.data[object].use->source);
}

const char *scene_part_name(const compiled_scene *built, size_t object, size_t part, arena *memory) {
    const model *source = built->builder->placements.data[object].use->source;
    const char *whole = built->object_names.data[object], *own = part_at(source, part)->name;
    if (own)
        return arena_format(memory, "%s/%s", whole, own);
    return part_count(source) > 1 ? arena_format(memory, "%s/%zu", whole, part + 1)
                                  : arena_text(memory, whole);
}

void scene_object_pose(const compiled_scene *built, size_t object, double to_world[4][4]) {
    const placement *placed = &built->builder->placements.data[object];
    const affine shift =
        affine_translation(vector_subtract((vector){0}, vector_of(placed->use->source->origin)));
    const affine pose = affine_compose(&placed->to_user, &shift);
    memcpy(to_world, pose.rows, sizeof pose.rows);
    memcpy(to_world[3], (const double[]){0, 0, 0, 1}, sizeof to_world[3]);
}

box scene_object_bounds(const compiled_scene *built, size_t object) {
    const placement *placed = &built->builder->placements.data[object];
    const model *source = placed->use->source;
    box bounds = EMPTY_BOX;
    for (size_t i = 0; i < part_count(source); i++) {
        const rs_instance part = instance_of(placed, i);
        if (!part_at(source, i)->hidden)
            box_add_box(&bounds, instance_bounds(built, &part));
    }
    return (box){vector_add(bounds.low, vector_of(source->origin)),
                 vector_add(bounds.high, vector_of(source->origin))};
}
