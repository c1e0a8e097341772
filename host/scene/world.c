/* Adds the world: a colour, an image from a file, or one that is made here. */
#include "host/scene/builder.h"
#include "host/scene/environment.h"

#include <string.h>

static bool make_sky(scene_builder *builder, const section *world, const affine *turn, image *picture) {
    const sky_request request = {
        vector_from_angles(section_number(world, "sun_azimuth"), section_number(world, "sun_elevation")),
        section_number(world, "haze"), vector_of(section_value(world, "ground_color")->number)};
    vector irradiance;
    if (!sky_bake(&request, builder->threads, picture, &irradiance, builder->error))
        return false;
    irradiance = vector_scale(irradiance, section_number(world, "strength"));
    return vector_largest(irradiance) == 0 ||
           add_sun(builder, "the sky's sun", affine_direction(turn, vector_scale(request.to_sun, -1)),
                   irradiance, section_number(world, "sun_angle"));
}

static bool make_image(scene_builder *builder, const section *world, const setting *source,
                       const affine *turn, image *picture) {
    if (source->key->type == VALUE_PATH)
        return load_image(builder, source, picture) &&
               image_to_linear_float(picture, source->text, builder->error) &&
               (!builder->exposes_for_map || set_up_exposure(builder, picture));
    return strcmp(source->text, "sky") == 0 ? make_sky(builder, world, turn, picture)
                                            : studio_bake(builder->threads, picture, builder->error);
}

static bool draft_image(scene_builder *builder, const section *world, const setting *source,
                        node_draft *draft) {
    const affine spin = affine_rotation((vector){0, 1, 0}, section_number(world, "rotation"));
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
    node_set_number(draft, "image", index, 0);
    node_set_number(draft, "strength", section_number(world, "strength"), 1);
    node_set_vector(draft, "x_axis", affine_direction(&turn, x), x);
    node_set_vector(draft, "y_axis", affine_direction(&turn, y), y);
    return true;
}

bool world_is_sky(const section *world) {
    const setting *source;
    section_choose(world, WORLD_SOURCES, &source, &NO_ERROR);
    return source && source->key->type == VALUE_WORD && strcmp(source->text, "sky") == 0;
}

bool is_sky_key(const char *name) {
    return strncmp(name, "sun_", strlen("sun_")) == 0 || strcmp(name, "haze") == 0 ||
           strcmp(name, "ground_color") == 0;
}

/* A key of the sky with another world is a mistake, unless a later layer has replaced the sky. */
static bool check_sky_keys(const section *world, const setting *source, rs_error *error) {
    const size_t layer = source && *source->place.file ? source->layer : 0;
    for (const setting *value = world->first; value && !world_is_sky(world); value = value->next)
        if (*value->text && is_sky_key(value->name) && value->layer >= layer)
            return FAIL_AT(error, value->place, "'%s' is for the sky; add 'preset = sky'", value->name);
    return true;
}

bool add_world(scene_builder *builder) {
    const section *world = settings_section(builder->all, SECTION_WORLD);
    const setting *source;
    if (!section_choose(world, WORLD_SOURCES, &source, builder->error) ||
        !check_sky_keys(world, source, builder->error))
        return false;
    const bool is_image = source && source->key->type != VALUE_TRIPLE;
    node_draft draft;
    node_begin(&draft, is_image ? "image" : "constant", NULL);
    node_set_section(builder, &draft, world);
    if (!is_image)
        node_set_vector(
            &draft, "radiance",
            vector_scale(vector_of(section_value(world, "color")->number), section_number(world, "strength")),
            (vector){0});
    else if (!draft_image(builder, world, source, &draft))
        return false;
    const setting *volume = section_given(world, "volume");
    uint32_t index;
    if (volume && !use_volume(builder, volume, NULL, &index))
        return false;
    if (volume)
        node_set_number(&draft, "volume", index, -1);
    builder->out->description.world = node_finish(builder, &draft);
    return builder->out->description.world;
}
