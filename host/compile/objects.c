/* Prepares each [object] for instancing. Objects that name one file or shape share its meshes. */
#include "host/compile/builder.h"
#include "host/import/import.h"
#include "host/octree/svo.h"
#include "host/procedural/shapes.h"

#include <string.h>

static const char *grid_name_of(const scene_node *object) {
    const scene_value *name = node_given(object, "grid_name");
    return name ? name->text : NULL;
}

/* Names where an object's geometry comes from: the same text however a file is named, and another once the
 * file has changed. */
static const char *source_of(scene_builder *builder, const scene_node *object) {
    const scene_value *shape = node_given(object, "shape"), *file = node_given(object, "file");
    if (!file)
        return shape ? shape->text : arena_format(&builder->out->memory, "%p", (void *)object->model);
    return file_source(builder, "model", file->text, grid_name_of(object));
}

/* A model that an earlier form of the scene had is not read again. */
static bool load_model(scene_builder *builder, const scene_node *object, span name, model_use *use) {
    model **out = &use->source;
    const scene_value *shape = node_given(object, "shape"), *file = node_given(object, "file");
    uint32_t index;
    if (builder->earlier && string_map_get(&builder->earlier->model_by_source, name, &index)) {
        const model_use *former = use->former = builder->earlier->models.data[index];
        *out = model_share(former->source);
        return !former->plays || model_pose(*out, MODEL_REST_CLIP, 0, builder->error);
    }
    const scene_value *variant = node_given(object, "variant");
    *out = shape || file ? model_create() : model_share(object->model);
    if (!*out)
        return OUT_OF_MEMORY(builder);
    return (file ? model_load(file->text, variant ? variant->text : NULL, grid_name_of(object),
                              builder->options.threads, builder->options.sink, *out, builder->error)
                 : !shape || shape_make(shape->text, *out, builder->error)) ||
           error_at_place(builder->error, (file ? file : shape)->place);
}

static bool use_model(scene_builder *builder, const scene_node *object, model_use **use) {
    const scene_value *shape = node_given(object, "shape"), *file = node_given(object, "file");
    if (shape && file)
        return FAIL_AT(builder->error, file->place,
                       NODE_FORMAT " has both 'shape' and 'file'; remove or empty one", NODE_TITLE(object));
    if (!shape && !file && !object->model)
        return FAIL_AT(builder->error, object->place, NODE_FORMAT " needs a 'shape' or a 'file'",
                       NODE_TITLE(object));
    const scene_value *variant = node_given(object, "variant");
    if (variant && !file)
        return FAIL_AT(builder->error, variant->place, NODE_FORMAT " has a 'variant', which needs a 'file'",
                       NODE_TITLE(object));
    compiled_scene *out = builder->out;
    const char *name = source_of(builder, object);
    if (name && variant)
        name = arena_format(&out->memory, "%s as %s", name, variant->text);
    uint32_t index = (uint32_t)builder->models.count;
    if (name && string_map_get(&builder->model_by_source, span_of(name), &index)) {
        *use = builder->models.data[index];
        return true;
    }
    const model_use unused = {
        NULL, {RS_NONE, RS_NONE, RS_NONE}, .first_octree = (uint32_t)out->octrees.count};
    *use = arena_copy(&out->memory, &unused, 1, sizeof unused);
    if (!name || !*use || !ARRAY_PUSH(&builder->models, *use) ||
        !string_map_put(&builder->model_by_source, span_of(name), index))
        return OUT_OF_MEMORY(builder);
    if (!load_model(builder, object, span_of(name), *use))
        return false;
    for (size_t i = 0; i < (*use)->source->octrees.count; i++)
        if (!ARRAY_PUSH(&out->octrees, svo_view((*use)->source->octrees.data[i])))
            return OUT_OF_MEMORY(builder);
    const splat_set *splats = (*use)->source->splats;
    (*use)->splat_set = (uint32_t)out->splat_sets.count;
    return !splats ||
           (ARRAY_PUSH(&out->splat_sets, splats) && ARRAY_PUSH(&out->splat_views, splat_set_view(splats))) ||
           OUT_OF_MEMORY(builder);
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

static bool add_meshes(scene_builder *builder, const model_use *use, shading wanted, uint32_t *first) {
    const model *source = use->source;
    compiled_scene *out = builder->out;
    *first = (uint32_t)out->meshes.count;
    if (!ARRAY_RESERVE(&out->meshes, out->meshes.count + source->meshes.count))
        return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < source->meshes.count; i++) {
        scene_mesh *mesh = &out->meshes.data[out->meshes.count++];
        if (take_earlier_mesh(builder, use, wanted, i, mesh))
            continue;
        *mesh = (scene_mesh){.geometry = source->meshes.data[i], .deforms = source->animation.deforms};
        if (wanted != SHADING_OF_FILE)
            mesh->geometry.normals = NULL;
        if (!measure_mesh(builder, mesh, wanted == SHADING_SMOOTH))
            return false;
    }
    return true;
}

/* Splats have their look in them, and no inside. */
static bool check_keys_of_splats(scene_builder *builder, const scene_node *object) {
    for (const char *const *key = KEYS("material", "interior"); *key; key++)
        if (node_given(object, *key))
            return FAIL_AT(builder->error, node_given(object, *key)->place,
                           NODE_FORMAT " is of Gaussian splats, which take no '%s'", NODE_TITLE(object),
                           *key);
    return true;
}

static bool choose_materials(scene_builder *builder, const scene_node *object, placement *placed) {
    const model *source = placed->use->source;
    model_use *use = placed->use;
    if (source->splats && !check_keys_of_splats(builder, object))
        return false;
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
        const bool has_colors =
            i < source->instances.count
                ? source->meshes.data[part->mesh].colors != NULL
                : part_is_splats(source, i) || svo_describe(source->octrees.data[part->mesh])->has[SVO_COLOR];
        const stock_material stock = part->interior ? STOCK_INVISIBLE : has_colors ? STOCK_WHITE : STOCK_GREY;
        for (size_t j = 0; j < part->materials.count; j++, slot++) {
            const uint32_t own = part->materials.data[j];
            if (name || own != RS_NONE)
                *slot = name ? named : use->materials[own];
            else if (!use_stock_material(builder, stock, slot))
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
    if (!use_model(builder, object, &placed.use) || !choose_materials(builder, object, &placed))
        return false;
    const shading wanted = object_shading(object);
    uint32_t *first_mesh = &placed.use->first_mesh[wanted];
    if (*first_mesh == RS_NONE && !add_meshes(builder, placed.use, wanted, first_mesh))
        return false;
    placed.first_mesh = *first_mesh;
    placed.first_part_id = 1;
    if (index > 0) {
        const placement *before = &builder->placements.data[index - 1];
        placed.first_part_id = before->first_part_id + (uint32_t)part_count(before->use->source);
    }
    placed.class_id = (uint32_t)node_number(object, "class_id");
    return (ARRAY_PUSH(&builder->placements, placed) &&
            ARRAY_PUSH(&builder->out->object_names, object->name)) ||
           OUT_OF_MEMORY(builder);
}

/* Shapes, splats, and formats that are Y-up by definition, stand up by themselves; other files keep their
 * axes. */
static affine stand_up(const scene_builder *builder, const scene_node *object, const model *source) {
    const scene_value *up = node_given(object, "up");
    const bool y_down = source->up == MODEL_UP_MINUS_Y;
    if (!up && !y_down && !(source->stands_up && source->up == MODEL_UP_Z))
        return source->up == MODEL_UP_Y ? builder->upright : affine_upright(UP_Y);
    const affine own = affine_upright(up ? (up_axis)up->number[0] : y_down ? UP_MINUS_Y : UP_Z);
    const affine to_y_up = affine_inverse(&own);
    return affine_compose(&builder->upright, &to_y_up);
}

bool orient_object(scene_builder *builder, size_t index) {
    const scene_node *object = object_at(builder, index);
    placement *placed = &builder->placements.data[index];
    const model *source = placed->use->source;
    const double unit = source->metres_per_unit > 0 ? source->metres_per_unit : 1;
    affine shift = affine_translation(vector_scale(vector_of(source->origin), unit));
    shift.rows[0][0] = shift.rows[1][1] = shift.rows[2][2] = unit;
    const affine turn = stand_up(builder, object, source);
    placed->standing = affine_compose(&turn, &shift);
    placed->is_catcher = node_number(object, "shadow_catcher") != 0;
    builder->out->has_shadow_catcher |= placed->is_catcher;
    return start_motion(builder, object, placed);
}

/* The map from the unit cube to the box around an object's model, or else around its parts with that
 * interior. */
static affine cube_to_model(const scene_builder *builder, const placement *placed, uint32_t interior) {
    const model *source = placed->use->source;
    box bounds = EMPTY_BOX;
    for (size_t i = 0; i < part_count(source); i++) {
        const rs_instance part = instance_of(placed, i);
        if (!interior || part_at(source, i)->interior == interior)
            box_add_box(&bounds, instance_bounds(builder->out, &part));
    }
    double size[3];
    double corner[3];
    vector_store(vector_subtract(bounds.high, bounds.low), size);
    vector_store(bounds.low, corner);
    return affine_from_parts(size, (const double[]){0, 0, 0}, corner);
}

/* Gives the object's node with a medium inside. `own` is as model_instance.interior. */
static bool fill_object(scene_builder *builder, const placement *placed, const scene_node *medium,
                        uint32_t own, node_draft draft, const rs_node **node) {
    const model *source = placed->use->source;
    const grid *cells = source->grids.count ? &source->grids.data[own - 1] : NULL;
    const affine to_model = cells ? affine_of(cells->shape.to_file) : cube_to_model(builder, placed, own);
    const affine cube = affine_compose(&placed->to_user, &to_model);
    uint32_t volume;
    if (!use_volume(builder, medium, &(volume_fill){&cube, cells, source->grids.count > 1}, &volume))
        return false;
    const carried_grid carried = {volume, (size_t)(placed - builder->placements.data), to_model};
    if (placed->motion && (cells || node_given(medium, "grid")) &&
        !ARRAY_PUSH(&builder->carried_grids, carried))
        return OUT_OF_MEMORY(builder);
    draft_number(&draft, "interior", volume);
    *node = draft_finish(builder, &draft);
    return *node;
}

/* `chosen` is NULL, or the user's volume for a model with grids. Fire keeps its own unless that one glows. */
static const scene_node *medium_of(const model *source, uint32_t own, const scene_node *chosen) {
    const bool applies = chosen && (!source->grids.data[own - 1].is_heat || node_given(chosen, "emission") ||
                                    node_given(chosen, "temperature"));
    return applies ? chosen : model_node(source, NODE_VOLUME, own - 1);
}

static bool fill_parts(scene_builder *builder, placement *placed, const scene_node *chosen,
                       const node_draft *draft) {
    const model *source = placed->use->source;
    placed->filled_nodes = (const rs_node **)arena_allocate(
        &builder->out->memory, model_count(source, NODE_VOLUME), sizeof(rs_node *));
    if (!placed->filled_nodes)
        return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < part_count(source); i++) {
        const uint32_t own = part_at(source, i)->interior;
        if (own && !placed->filled_nodes[own - 1] &&
            !fill_object(builder, placed, medium_of(source, own, chosen), own, *draft,
                         &placed->filled_nodes[own - 1]))
            return false;
    }
    return true;
}

bool finish_object(scene_builder *builder, size_t index) {
    const scene_node *object = object_at(builder, index);
    placement *placed = &builder->placements.data[index];
    placed->has_lights = node_number(object, "lights") != 0;
    node_draft draft;
    draft_begin(&draft, NODE_OBJECT, "solid", object->name);
    draft_node(&draft, object);
    if (placed->is_catcher && draft.count > 1)
        return FAIL_AT(builder->error, node_given(object, "holdout")->place,
                       NODE_FORMAT " cannot be both a holdout and a shadow catcher", NODE_TITLE(object));
    static const char *const unseen[] = {"no_camera", "no_shadows", "no_bounces"}; /* As the key's words. */
    for (size_t i = 0; i < COUNT_OF(unseen); i++)
        draft_number(&draft, unseen[i], !((uint32_t)node_number(object, "visible") >> i & 1));
    const scene_value *interior = node_given(object, "interior");
    const scene_node *chosen =
        interior ? scene_resolve(builder->all, NODE_VOLUME, interior, builder->error) : NULL;
    if (interior && !chosen)
        return false;
    if (chosen && !placed->use->source->grids.count)
        return fill_object(builder, placed, chosen, 0, draft, &placed->node);
    if (model_count(placed->use->source, NODE_VOLUME) && !fill_parts(builder, placed, chosen, &draft))
        return false;
    placed->node = draft.count ? draft_finish(builder, &draft) : NULL;
    return placed->node || !draft.count;
}
