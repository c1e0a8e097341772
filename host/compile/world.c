/* Adds the world: a colour, an image from a file, or one that is made here. */
#include "host/compile/builder.h"
#include "host/procedural/environment.h"

#include <string.h>

static bool make_sky(scene_builder *builder, const scene_node *world, const affine *turn, image *picture) {
    const sky_request request = {
        vector_from_angles(node_number(world, "sun_azimuth"), node_number(world, "sun_elevation")),
        node_number(world, "haze"), vector_of(node_value(world, "ground_color")->number)};
    vector irradiance;
    if (!sky_bake(&request, builder->threads, picture, &irradiance, builder->error))
        return false;
    irradiance = vector_scale(irradiance, node_number(world, "strength"));
    return vector_largest(irradiance) == 0 ||
           add_sun(builder, "the sky's sun", affine_direction(turn, vector_scale(request.to_sun, -1)),
                   irradiance, node_number(world, "sun_angle"));
}

static bool make_image(scene_builder *builder, const scene_node *world, const scene_value *source,
                       const affine *turn, image *picture) {
    if (source->key->type == VALUE_PATH)
        return load_image(builder, source, picture) &&
               image_to_linear_float(picture, source->text, builder->error) &&
               (!builder->exposes_for_map || set_up_exposure(builder, picture));
    return strcmp(source->text, "sky") == 0 ? make_sky(builder, world, turn, picture)
                                            : studio_bake(builder->threads, picture, builder->error);
}

static bool draft_image(scene_builder *builder, const scene_node *world, const scene_value *source,
                        node_draft *draft) {
    const affine spin = affine_rotation((vector){0, 1, 0}, node_number(world, "rotation"));
    const affine turn = affine_compose(&builder->upright, &spin);
    image picture = {0};
    if (!make_image(builder, world, source, &turn, &picture)) {
        image_free(&picture);
        return false;
    }
    uint32_t index;
    if (!add_own_image(builder, picture, &index))
        return false;
    const vector x = {1, 0, 0};
    const vector y = {0, 1, 0};
    draft_number(draft, "image", index, 0);
    draft_number(draft, "strength", node_number(world, "strength"), 1);
    draft_vector(draft, "x_axis", affine_direction(&turn, x), x);
    draft_vector(draft, "y_axis", affine_direction(&turn, y), y);
    return true;
}

bool world_is_sky(const scene_node *world) {
    const scene_value *source;
    node_choose(world, WORLD_SOURCES, &source, &NO_ERROR);
    return source && source->key->type == VALUE_WORD && strcmp(source->text, "sky") == 0;
}

bool is_sky_key(const char *name) {
    return strncmp(name, "sun_", strlen("sun_")) == 0 || strcmp(name, "haze") == 0 ||
           strcmp(name, "ground_color") == 0;
}

/* A key of the sky with another world is a mistake, unless a later layer has replaced the sky. */
static bool check_sky_keys(const scene_node *world, const scene_value *source, rs_error *error) {
    const size_t layer = source && *source->place.file ? source->layer : 0;
    for (const scene_value *value = world->first; value && !world_is_sky(world); value = value->next)
        if (*value->text && is_sky_key(value->name) && value->layer >= layer)
            return FAIL_AT(error, value->place, "'%s' is for the sky; add 'preset = sky'", value->name);
    return true;
}

bool add_world(scene_builder *builder) {
    const scene_node *world = scene_single(builder->all, NODE_WORLD);
    const scene_value *source;
    if (!node_choose(world, WORLD_SOURCES, &source, builder->error) ||
        !check_sky_keys(world, source, builder->error))
        return false;
    const bool is_image = source && source->key->type != VALUE_TRIPLE;
    node_draft draft;
    draft_begin(&draft, is_image ? "image" : "constant", NULL);
    draft_node(builder, &draft, world);
    if (!is_image)
        draft_vector(
            &draft, "radiance",
            vector_scale(vector_of(node_value(world, "color")->number), node_number(world, "strength")),
            (vector){0});
    else if (!draft_image(builder, world, source, &draft))
        return false;
    const scene_value *volume = node_given(world, "volume");
    uint32_t index;
    if (volume && !use_volume(builder, volume, NULL, &index))
        return false;
    if (volume)
        draft_number(&draft, "volume", index, -1);
    builder->out->description.world = draft_finish(builder, &draft);
    return builder->out->description.world;
}
