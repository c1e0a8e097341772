#include "host/scene/builder.h"

#include <string.h>

/* A scene whose centre is this many of its radii from zero gets its own origin; floats there have lost
 * three bits. */
#define FAR_RADII 8.0

static bool add_objects(scene_builder *builder) {
    const section_list *objects = &builder->all->sections[SECTION_OBJECT];
    const size_t material_count = builder->all->sections[SECTION_MATERIAL].count;
    builder->material_by_section = arena_allocate(&builder->out->memory, material_count, sizeof(uint32_t));
    if (!builder->material_by_section)
        return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < material_count; i++)
        builder->material_by_section[i] = RS_NONE;
    for (size_t i = 0; i < objects->count; i++)
        if (!add_object(builder, &objects->data[i]))
            return false;
    return true;
}

static void choose_origin(scene *out) {
    box bounds = out->instances.count ? EMPTY_BOX : (box){{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    for (size_t i = 0; i < out->instances.count; i++)
        box_add_box(&bounds, instance_bounds(out, &out->instances.data[i]));
    const bool is_far = vector_length(box_center(bounds)) > FAR_RADII * box_radius(bounds);
    const vector origin = is_far ? box_center(bounds) : (vector){0};
    vector_store(origin, out->description.origin);
    out->bounds = (box){vector_subtract(bounds.low, origin), vector_subtract(bounds.high, origin)};
    for (size_t i = 0; i < out->instances.count; i++)
        for (int row = 0; row < 3; row++)
            out->instances.data[i].to_world[row][3] -= out->description.origin[row];
}

static const rs_node *node_of_section(scene_builder *builder, const char *type, const section *source) {
    node_draft draft;
    node_begin(&draft, type, *source->name ? source->name : NULL);
    return node_set_section(builder, &draft, source) ? node_finish(builder, &draft) : NULL;
}

static bool add_lights(scene_builder *builder) {
    const section_list *lights = &builder->all->sections[SECTION_LIGHT];
    for (size_t i = 0; i < lights->count; i++) {
        const rs_node *node =
            node_of_section(builder, section_text(&lights->data[i], "type"), &lights->data[i]);
        if (!node || !(ARRAY_PUSH(&builder->out->lights, *node) || OUT_OF_MEMORY(builder)))
            return false;
    }
    return true;
}

static bool add_world(scene_builder *builder) {
    const section *world = settings_section(builder->all, SECTION_WORLD);
    const setting *path = section_given(world, "image");
    const setting *color = section_given(world, "color");
    const double strength = section_number(world, "strength");
    /* Of the two keys the later layer's wins, as it would for one key. */
    if (path && color && path->layer == color->layer)
        return FAIL_AT(builder->error, color->place, "[world] has both 'color' and 'image'; remove one");
    node_draft draft;
    if (path && (!color || path->layer > color->layer)) {
        uint32_t index;
        if (!add_image(builder, path, true, &index))
            return false;
        node_begin(&draft, "image", NULL);
        node_set_number(&draft, "image", index, 0);
        node_set_number(&draft, "strength", strength, 1);
    } else {
        node_begin(&draft, "constant", NULL);
        node_set_vector(&draft, "radiance",
                        vector_scale(vector_of(section_value(world, "color")->number), strength),
                        (vector){0});
    }
    builder->out->description.world = node_finish(builder, &draft);
    return builder->out->description.world;
}

static bool add_integrator_and_filter(scene_builder *builder) {
    rs_scene *description = &builder->out->description;
    const section *film = settings_section(builder->all, SECTION_FILM);
    description->integrator =
        node_of_section(builder, "path", settings_section(builder->all, SECTION_RENDER));
    description->filter = node_of_section(builder, section_text(film, "filter"), film);
    return description->integrator && description->filter;
}

/* Points the description at the arrays, which have stopped growing. */
static bool describe(scene_builder *builder) {
    scene *out = builder->out;
    rs_mesh *meshes = arena_allocate(&out->memory, out->meshes.count, sizeof *meshes);
    rs_attribute *attributes =
        arena_allocate(&out->memory, out->meshes.count, MODEL_MAX_ATTRIBUTES * sizeof *attributes);
    if (!meshes || !attributes)
        return OUT_OF_MEMORY(builder);
    for (size_t i = 0; i < out->meshes.count; i++)
        meshes[i] = model_mesh_view(&out->meshes.data[i].geometry, &attributes[i * MODEL_MAX_ATTRIBUTES]);
    out->description.meshes = ABI_ARRAY(meshes, out->meshes.count);
    out->description.lights = ABI_ARRAY_OF(out->lights);
    out->description.materials = ABI_ARRAY_OF(out->materials);
    out->description.textures = ABI_ARRAY_OF(out->textures);
    out->description.images = ABI_ARRAY_OF(out->images);
    out->description.instances = ABI_ARRAY_OF(out->instances);
    return true;
}

static bool build(scene_builder *builder) {
    if (!add_objects(builder))
        return false;
    choose_origin(builder->out);
    if (!add_camera(builder) || !add_lights(builder) || !add_world(builder) ||
        !add_integrator_and_filter(builder) || !describe(builder))
        return false;
    builder->out->film_exponent = choose_film_exponent(builder->out, builder->sink);
    return true;
}

bool scene_build(const settings *all, uint32_t threads, const warnings *sink, scene *out, rs_error *error) {
    *out = (scene){.description = {.size = sizeof(rs_scene)}};
    scene_builder builder = {all, threads, sink, out, error, .default_material = {RS_NONE, RS_NONE}};
    const bool built = build(&builder);
    string_map_free(&builder.model_by_source);
    string_map_free(&builder.texture_by_path);
    ARRAY_FREE(&builder.model_uses);
    return built;
}

void scene_free(scene *built) {
    for (size_t i = 0; i < built->models.count; i++)
        model_free(&built->models.data[i]);
    for (size_t i = 0; i < built->own_images.count; i++)
        image_free(&built->own_images.data[i]);
    for (size_t i = 0; i < built->meshes.count; i++)
        free(built->meshes.data[i].computed_normals);
    ARRAY_FREE(&built->models);
    ARRAY_FREE(&built->own_images);
    ARRAY_FREE(&built->meshes);
    ARRAY_FREE(&built->images);
    ARRAY_FREE(&built->textures);
    ARRAY_FREE(&built->materials);
    ARRAY_FREE(&built->lights);
    ARRAY_FREE(&built->instances);
    arena_free(&built->memory);
    built->description = (rs_scene){0};
}
