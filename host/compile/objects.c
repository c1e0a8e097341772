/* Prepares each [object] for instancing. Objects that name one file or shape share its meshes. */
#include "host/compile/builder.h"
#include "host/import/import.h"
#include "host/octree/svo.h"
#include "host/procedural/shapes.h"

#include <limits.h>
#include <string.h>

static bool load_model(scene_builder *builder, const scene_value *source, bool is_shape) {
    compiled_scene *out = builder->out;
    const model_use unused = {{RS_NONE, RS_NONE, RS_NONE}, .first_octree = (uint32_t)out->octrees.count};
    if (!ARRAY_PUSH(&out->models, (model){0}) || !ARRAY_PUSH(&builder->model_uses, unused))
        return OUT_OF_MEMORY(builder);
    model *added = &out->models.data[out->models.count - 1];
    if (is_shape ? !shape_make(source->text, added, builder->error)
                 : !model_load(source->text, builder->threads, builder->sink, added, builder->error)) {
        error_at_place(builder->error, source->place);
        return false;
    }
    for (size_t i = 0; i < added->octrees.count; i++)
        if (!ARRAY_PUSH(&out->octrees, svo_view(added->octrees.data[i])))
            return OUT_OF_MEMORY(builder);
    return true;
}

static bool use_model(scene_builder *builder, const scene_node *object, uint32_t *index) {
    const scene_value *shape = node_given(object, "shape");
    const scene_value *file = node_given(object, "file");
    if (shape && file)
        return FAIL_AT(builder->error, file->place,
                       NODE_FORMAT " has both 'shape' and 'file'; remove or empty one", NODE_TITLE(object));
    if (!shape && !file)
        return FAIL_AT(builder->error, object->place, NODE_FORMAT " needs a 'shape' or a 'file'",
                       NODE_TITLE(object));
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

static shading object_shading(const scene_node *object) {
    const scene_value *smooth = node_given(object, "smooth");
    const scene_value *shape = node_given(object, "shape");
    if (!smooth)
        return SHADING_OF_FILE;
    if (smooth->number[0] == 0)
        return SHADING_FLAT;
    return shape && strcmp(shape->text, "sphere") == 0 ? SHADING_OF_FILE
                                                       : SHADING_SMOOTH; /* Its own are exact. */
}

static bool add_meshes(scene_builder *builder, const model *source, shading wanted, uint32_t *first) {
    compiled_scene *out = builder->out;
    *first = (uint32_t)out->meshes.count;
    if (!ARRAY_RESERVE(&out->meshes, out->meshes.count + source->meshes.count))
        return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < source->meshes.count; i++) {
        scene_mesh *mesh = &out->meshes.data[out->meshes.count++];
        *mesh = (scene_mesh){.geometry = source->meshes.data[i], .deforms = source->animation.deforms};
        if (wanted != SHADING_OF_FILE)
            mesh->geometry.normals = NULL;
        if (!measure_mesh(builder, mesh, wanted == SHADING_SMOOTH))
            return false;
    }
    return true;
}

static bool choose_material(scene_builder *builder, const model_use *use, uint32_t own, bool has_colors,
                            uint32_t *index) {
    if (own == RS_NONE)
        return use_stock_material(builder, has_colors ? STOCK_WHITE : STOCK_GREY, index);
    *index = use->materials[own];
    return true;
}

static bool choose_materials(scene_builder *builder, const scene_node *object, placement *placed) {
    const model *source = &builder->out->models.data[placed->model];
    model_use *use = &builder->model_uses.data[placed->model];
    const scene_value *name = node_given(object, "material");
    uint32_t named = RS_NONE;
    if (name ? !use_material(builder, name, &named)
             : !use->materials && !use_model_materials(builder, source, &use->materials))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < part_count(source); i++)
        count += part_at(source, i)->materials.count;
    uint32_t *slot = placed->materials = arena_allocate(&builder->out->memory, count, sizeof *slot);
    if (!slot)
        return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < part_count(source); i++) {
        const model_instance *part = part_at(source, i);
        const bool has_colors = i < source->instances.count
                                    ? source->meshes.data[part->mesh].colors != NULL
                                    : svo_describe(source->octrees.data[part->mesh])->has[SVO_COLOR];
        for (size_t j = 0; j < part->materials.count; j++, slot++) {
            *slot = named;
            if (!name && !choose_material(builder, use, part->materials.data[j], has_colors, slot))
                return false;
        }
    }
    return true;
}

static const scene_node *object_at(const scene_builder *builder, size_t index) {
    return &builder->all->nodes[NODE_OBJECT].data[index];
}

bool load_object(scene_builder *builder, size_t index) {
    const scene_node *object = object_at(builder, index);
    placement placed = {0};
    if (!use_model(builder, object, &placed.model) || !choose_materials(builder, object, &placed))
        return false;
    const shading wanted = object_shading(object);
    uint32_t *first_mesh = &builder->model_uses.data[placed.model].first_mesh[wanted];
    if (*first_mesh == RS_NONE &&
        !add_meshes(builder, &builder->out->models.data[placed.model], wanted, first_mesh))
        return false;
    placed.first_mesh = *first_mesh;
    return (ARRAY_PUSH(&builder->placements, placed) &&
            ARRAY_PUSH(&builder->out->object_names, object->name)) ||
           OUT_OF_MEMORY(builder);
}

/* Shapes, and formats that are Y-up by definition, stand up by themselves; other files keep their axes. */
static affine stand_up(const scene_builder *builder, const scene_node *object, const model *source) {
    const scene_value *up = node_given(object, "up");
    if (!up)
        return source->up == MODEL_UP_Y ? builder->upright : affine_upright(UP_Y);
    const affine own = affine_upright((up_axis)up->number[0]);
    const affine to_y_up = affine_inverse(&own);
    return affine_compose(&builder->upright, &to_y_up);
}

bool orient_object(scene_builder *builder, size_t index) {
    /* Below this, a determinant in floats is zero. */
    const double least_scale = 1e-12;
    const scene_node *object = object_at(builder, index);
    placement *placed = &builder->placements.data[index];
    const model *source = &builder->out->models.data[placed->model];
    const scene_value *scale = node_value(object, "scale");
    for (int axis = 0; axis < 3; axis++)
        if (fabs(scale->number[axis]) < least_scale)
            return FAIL_AT(builder->error, scale->place,
                           "scale = %.80s: no axis may be scaled to zero; use 1 for a flat one", scale->text);
    const affine shift = affine_translation(vector_of(source->origin));
    const affine turn = stand_up(builder, object, source);
    const affine standing = affine_compose(&turn, &shift);
    const affine map = affine_from_parts(scale->number, node_value(object, "rotate")->number,
                                         node_value(object, "translate")->number);
    placed->to_user = affine_compose(&map, &standing);
    const scene_value *catcher = node_given(object, "shadow_catcher");
    placed->is_catcher = catcher && catcher->number[0] != 0;
    builder->out->has_shadow_catcher |= placed->is_catcher;
    return true;
}

/* The map from the unit cube to the box around an object's model. */
static affine cube_to_user(const scene_builder *builder, const placement *placed) {
    const model *source = &builder->out->models.data[placed->model];
    box bounds = EMPTY_BOX;
    for (size_t i = 0; i < part_count(source); i++) {
        const rs_instance part = instance_of(builder, placed, i);
        box_add_box(&bounds, instance_bounds(builder->out, &part));
    }
    double size[3];
    double corner[3];
    vector_store(vector_subtract(bounds.high, bounds.low), size);
    vector_store(bounds.low, corner);
    const affine to_model = affine_from_parts(size, (const double[]){0, 0, 0}, corner);
    return affine_compose(&placed->to_user, &to_model);
}

bool finish_object(scene_builder *builder, size_t index) {
    const scene_node *object = object_at(builder, index);
    placement *placed = &builder->placements.data[index];
    const scene_value *lights = node_given(object, "lights");
    placed->has_lights = lights && lights->number[0] != 0;
    node_draft draft;
    draft_begin(&draft, "solid", object->name);
    draft_node(builder, &draft, object);
    if (placed->is_catcher && draft.count > 1)
        return FAIL_AT(builder->error, node_given(object, "holdout")->place,
                       NODE_FORMAT " cannot be both a holdout and a shadow catcher", NODE_TITLE(object));
    static const char *const unseen[] = {"no_camera", "no_shadows", "no_bounces"}; /* As the key's words. */
    for (size_t i = 0; i < COUNT_OF(unseen); i++)
        draft_number(&draft, unseen[i], !((uint32_t)node_number(object, "visible") >> i & 1), 0);
    const scene_value *interior = node_given(object, "interior");
    if (interior) {
        const affine cube = cube_to_user(builder, placed);
        uint32_t volume;
        if (!use_volume(builder, interior, &cube, &volume))
            return false;
        draft_number(&draft, "interior", volume, -1);
    }
    placed->node = draft.count ? draft_finish(builder, &draft) : NULL;
    return placed->node || !draft.count;
}
