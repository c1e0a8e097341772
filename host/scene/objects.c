/* Turns each [object] into instances. Objects that name one file or shape share its meshes. */
#include "host/scene/builder.h"
#include "host/scene/mesh.h"
#include "host/scene/shapes.h"

#include <limits.h>
#include <string.h>

affine instance_map(const rs_instance *instance) {
    affine map;
    memcpy(map.rows, instance->to_world, sizeof map.rows);
    return map;
}

box instance_bounds(const scene *built, const rs_instance *instance) {
    const affine map = instance_map(instance);
    return affine_box(&map, built->meshes.data[instance->geometry].bounds);
}

static bool load_model(scene_builder *builder, const setting *source, bool is_shape) {
    scene *out = builder->out;
    const model_use unused = {{RS_NONE, RS_NONE, RS_NONE}, RS_NONE};
    if (!ARRAY_PUSH(&out->models, (model){0}) || !ARRAY_PUSH(&builder->model_uses, unused))
        return OUT_OF_MEMORY(builder);
    model *added = &out->models.data[out->models.count - 1];
    if (is_shape ? shape_make(source->text, added, builder->error)
                 : model_load(source->text, builder->threads, builder->sink, added, builder->error))
        return true;
    error_at_place(builder->error, source->place);
    return false;
}

static bool use_model(scene_builder *builder, const section *object, uint32_t *index) {
    const setting *shape = section_given(object, "shape");
    const setting *file = section_given(object, "file");
    if (shape && file)
        return FAIL_AT(builder->error, file->place,
                       SECTION_FORMAT " has both 'shape' and 'file'; remove or empty one",
                       SECTION_TITLE(object));
    if (!shape && !file)
        return FAIL_AT(builder->error, object->place, SECTION_FORMAT " needs a 'shape' or a 'file'",
                       SECTION_TITLE(object));
    /* A real path is the same however the file is named, and is never a shape's name. */
    char real_path[PATH_MAX];
    const span source = span_of(shape                             ? shape->text
                                : realpath(file->text, real_path) ? real_path
                                                                  : file->text);
    if (string_map_get(&builder->model_by_source, source, index))
        return true;
    *index = (uint32_t)builder->out->models.count;
    return load_model(builder, shape ? shape : file, shape != NULL) &&
           (string_map_put(&builder->model_by_source, source, *index) || OUT_OF_MEMORY(builder));
}

static shading object_shading(const section *object) {
    const setting *smooth = section_given(object, "smooth");
    const setting *shape = section_given(object, "shape");
    if (!smooth)
        return SHADING_OF_FILE;
    if (smooth->number[0] == 0)
        return SHADING_FLAT;
    return shape && strcmp(shape->text, "sphere") == 0 ? SHADING_OF_FILE
                                                       : SHADING_SMOOTH; /* Its own are exact. */
}

static bool add_meshes(scene_builder *builder, const model *source, shading wanted, uint32_t *first) {
    scene *out = builder->out;
    *first = (uint32_t)out->meshes.count;
    if (!ARRAY_RESERVE(&out->meshes, out->meshes.count + source->meshes.count))
        return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < source->meshes.count; i++) {
        scene_mesh *mesh = &out->meshes.data[out->meshes.count++];
        *mesh = (scene_mesh){source->meshes.data[i], NULL, mesh_bounds(&source->meshes.data[i], NULL)};
        if (wanted == SHADING_SMOOTH) {
            mesh->computed_normals = mesh_smooth_normals(&mesh->geometry);
            if (!mesh->computed_normals)
                return OUT_OF_MEMORY(builder);
        }
        if (wanted != SHADING_OF_FILE)
            mesh->geometry.normals = mesh->computed_normals;
    }
    return true;
}

/* One object, ready to be instanced. */
typedef struct placement {
    const model *source;
    affine model_to_user;
    uint32_t object_id, first_mesh;
    uint32_t material;       /* Replaces all others, or is RS_NONE. */
    uint32_t first_material; /* Of the file's own. */
} placement;

static bool choose_materials(scene_builder *builder, const section *object, model_use *use,
                             placement *placed) {
    const setting *name = section_given(object, "material");
    if (name) {
        const section *material = settings_resolve(builder->all, SECTION_MATERIAL, name, builder->error);
        return material && use_material(builder, material, &placed->material);
    }
    if (use->first_material == RS_NONE && !add_model_materials(builder, placed->source, &use->first_material))
        return false;
    placed->material = RS_NONE;
    placed->first_material = use->first_material;
    return true;
}

static bool choose_map(scene_builder *builder, const section *object, placement *placed) {
    /* Below this, a determinant in floats is zero. */
    const double least_scale = 1e-12;
    const setting *scale = section_value(object, "scale");
    for (int axis = 0; axis < 3; axis++)
        if (fabs(scale->number[axis]) < least_scale)
            return FAIL_AT(builder->error, scale->place,
                           "scale = %.80s: no axis may be scaled to zero; use 1 for a flat one", scale->text);
    const affine map = affine_from_parts(scale->number, section_value(object, "rotate")->number,
                                         section_value(object, "translate")->number);
    const double *origin = placed->source->origin;
    const affine shift = {{{1, 0, 0, origin[0]}, {0, 1, 0, origin[1]}, {0, 0, 1, origin[2]}}};
    placed->model_to_user = affine_compose(&map, &shift);
    return true;
}

static bool add_instance(scene_builder *builder, const placement *placed, const model_instance *part) {
    uint32_t *materials = arena_allocate(&builder->out->memory, part->materials.count, sizeof *materials);
    if (!materials)
        return OUT_OF_MEMORY(builder);
    for (size_t slot = 0; slot < part->materials.count; slot++) {
        const uint32_t own = part->materials.data[slot];
        if (placed->material != RS_NONE)
            materials[slot] = placed->material;
        else if (own != RS_NONE)
            materials[slot] = placed->first_material + own;
        else if (!use_default_material(builder, placed->source->meshes.data[part->mesh].colors != NULL,
                                       &materials[slot]))
            return false;
    }
    rs_instance instance = {.size = sizeof instance,
                            .geometry_kind = RS_GEOMETRY_MESH,
                            .geometry = placed->first_mesh + part->mesh,
                            .object_id = placed->object_id,
                            .materials = ABI_ARRAY(materials, part->materials.count)};
    affine map;
    memcpy(map.rows, part->to_model, sizeof map.rows);
    map = affine_compose(&placed->model_to_user, &map);
    memcpy(instance.to_world, map.rows, sizeof map.rows);
    return ARRAY_PUSH(&builder->out->instances, instance) || OUT_OF_MEMORY(builder);
}

bool add_object(scene_builder *builder, const section *object) {
    uint32_t index;
    if (!use_model(builder, object, &index))
        return false;
    model_use *use = &builder->model_uses.data[index];
    placement placed = {.source = &builder->out->models.data[index], .object_id = (uint32_t)object->index};
    const shading wanted = object_shading(object);
    if (!choose_map(builder, object, &placed) || !choose_materials(builder, object, use, &placed) ||
        (use->first_mesh[wanted] == RS_NONE &&
         !add_meshes(builder, placed.source, wanted, &use->first_mesh[wanted])))
        return false;
    placed.first_mesh = use->first_mesh[wanted];
    for (size_t i = 0; i < placed.source->instances.count; i++)
        if (!add_instance(builder, &placed, &placed.source->instances.data[i]))
            return false;
    return true;
}
