/* Builds a scene's parts in the order in which they depend on each other. */
#include "host/compile/builder.h"

/* Takes a step for each object from `first` on. */
static bool for_objects(scene_builder *builder, size_t first, bool (*step)(scene_builder *, size_t)) {
    for (size_t i = first; i < builder->all->nodes[NODE_OBJECT].count; i++)
        if (!step(builder, i))
            return false;
    return true;
}

bool compile_models(const scene *all, const compile_options *options, compiled_scene *earlier,
                    compiled_scene *out, rs_error *error) {
    *out = (compiled_scene){.description = {.size = sizeof(rs_scene)}};
    scene_builder *builder = out->builder = arena_allocate(&out->memory, 1, sizeof *builder);
    if (!builder)
        return FAIL_MEMORY(error, "the scene");
    *builder = (scene_builder){all,
                               *options,
                               earlier->builder,
                               out,
                               error,
                               &out->memory,
                               .stock_materials = {RS_NONE, RS_NONE, RS_NONE},
                               .world_image = RS_NONE};
    if (earlier->builder)
        earlier->builder->out = earlier;
    return read_replacements(builder) && preload_images(builder) && for_objects(builder, 0, load_object);
}

bool compile_layout(scene_builder *builder) {
    builder->upright = affine_upright((up_axis)node_number(scene_single(builder->all, NODE_SCENE), "up"));
    if (!read_motions(builder) || !for_objects(builder, 0, orient_object) || !read_camera_path(builder) ||
        !plan_frames(builder) || !pose_models(builder, 0) || !choose_origin(builder))
        return false;
    builder->out->bounds = instances_bounds(builder, true, INFINITY);
    return true;
}

#define LEARN_WHERE_IT_PAYS 2

static bool add_options(scene_builder *builder) {
    rs_scene *description = &builder->out->description;
    const scene_node *film = scene_single(builder->all, NODE_FILM);
    node_draft draft;
    draft_begin(&draft, NODE_RENDER, "path", NULL);
    draft_node(&draft, scene_single(builder->all, NODE_RENDER));
    /* A device that lets no limit be set has that of the first ABI. */
    const scene_value *limit = node_given(scene_single(builder->all, NODE_RENDER), "max_bounces");
    if (limit && limit->number[0] == 12)
        draft_offer_number(builder, &draft, "integrator", "max_bounces", 12);
    else if (limit)
        draft_number(&draft, "max_bounces", limit->number[0]);
    const double learn = node_number(scene_single(builder->all, NODE_RENDER), "learn");
    if (learn == LEARN_WHERE_IT_PAYS)
        draft_offer_number(builder, &draft, "integrator", "learn", learn);
    else
        draft_number(&draft, "learn", learn);
    draft_number(&draft, "transparent_glass", node_number(film, "transparent_glass"));
    draft_number(&draft, "transparent", node_number(film, "transparent"));
    description->integrator = draft_finish(builder, &draft);
    draft_begin(&draft, NODE_FILM, node_text(film, "filter"), NULL);
    description->filter = draft_finish(builder, &draft);
    if (!builder->out->octrees.count)
        return description->integrator && description->filter;
    draft_begin(&draft, NODE_OCTREE, "lru", NULL);
    draft_node(&draft, scene_single(builder->all, NODE_OCTREE));
    description->streaming = draft_finish(builder, &draft);
    return description->integrator && description->filter && description->streaming;
}

bool compile_description(scene_builder *builder) {
    const size_t count = builder->placements.count;
    if (!for_objects(builder, count, load_object) || !for_objects(builder, count, orient_object) ||
        !for_objects(builder, 0, finish_object) || !scale_model_materials(builder) ||
        !place_instances(builder))
        return false;
    builder->out->bounds = instances_bounds(builder, true, INFINITY);
    if (!check_replacements(builder) || !find_rest_shot(builder, &builder->path.rest) ||
        !add_lights(builder) || !add_world(builder) || !add_options(builder))
        return false;
    builder->fixed_light_count = builder->out->lights.count;
    if (!take_earlier_hashes(builder) || !finish_frame(builder, 0))
        return false;
    choose_film_scale(builder->out, builder->options.sink);
    builder->options.sink = NULL;
    builder->earlier = NULL;
    free_preloaded_images(builder);
    return true;
}

bool scene_is_offered(const compiled_scene *built, const char *feature) {
    const compile_options *options = &built->builder->options;
    return !options->devices_offer || options->devices_offer(options->devices, feature);
}

static void builder_free(scene_builder *builder) {
    string_map *const lookups[] = {&builder->model_by_source,     &builder->image_by_path,
                                   &builder->grid_by_path,        &builder->texture_by_use,
                                   &builder->material_by_section, &builder->volume_by_node,
                                   &builder->replacements,        &builder->edits,
                                   &builder->own_image_by_source, &builder->grid_by_source};
    for (size_t i = 0; i < COUNT_OF(lookups); i++)
        string_map_free(lookups[i]);
    for (size_t i = 0; i < builder->models.count; i++)
        model_release(builder->models.data[i]->source);
    free((void *)builder->models.data);
    free_preloaded_images(builder);
    for (size_t i = 0; i < builder->placements.count; i++)
        free_motion(builder->placements.data[i].motion);
    ARRAY_FREE(&builder->placements);
    ARRAY_FREE(&builder->carried_grids);
    ARRAY_FREE(&builder->path.poses);
    free_keyframes(&builder->path);
}

void compiled_scene_free(compiled_scene *built) {
    if (built->builder)
        builder_free(built->builder);
    for (size_t i = 0; i < built->own_images.count; i++)
        image_free(&built->own_images.data[i]);
    for (size_t i = 0; i < built->grids.count; i++)
        grid_free(&built->grids.data[i]);
    for (size_t i = 0; i < built->meshes.count; i++)
        free(built->meshes.data[i].computed_normals);
    void *const arrays[] = {(void *)built->object_names.data,
                            built->own_images.data,
                            built->meshes.data,
                            built->images.data,
                            built->grids.data,
                            built->grid_views.data,
                            built->octrees.data,
                            (void *)built->splat_sets.data,
                            built->splat_views.data,
                            built->textures.data,
                            built->materials.data,
                            built->lights.data,
                            built->volumes.data,
                            built->instances.data};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    arena_free(&built->memory);
    arena_free(&built->frame_memory);
    *built = (compiled_scene){.camera = built->camera,
                              .frame_count = built->frame_count,
                              .has_shadow_catcher = built->has_shadow_catcher,
                              .film_exponent = built->film_exponent,
                              .bounds = built->bounds,
                              .view_distance = built->view_distance};
}
