/* Adds the world: a colour, an image from a file, or one that is made here. */
#include "host/compile/builder.h"
#include "host/procedural/environment.h"

#include <string.h>

static sky_request sky_of(const scene_node *world) {
    return (sky_request){
        vector_from_angles(node_number(world, "sun_azimuth"), node_number(world, "sun_elevation")),
        node_number(world, "haze"), node_vector(world, "ground_color")};
}

static bool is_sky(const scene_value *source) {
    return source->key->type != VALUE_PATH && strcmp(source->text, "sky") == 0;
}

static bool add_sun_of_sky(scene_builder *builder, const scene_node *world, const affine *turn) {
    const vector irradiance = vector_scale(builder->sky_irradiance, node_number(world, "strength"));
    return vector_largest(irradiance) == 0 ||
           add_sun(builder, "the sky's sun", affine_direction(turn, vector_scale(sky_of(world).to_sun, -1)),
                   irradiance, node_number(world, "sun_angle"));
}

/* Names all that the image depends on. */
static const char *image_source(scene_builder *builder, const scene_node *world, const scene_value *source) {
    if (!is_sky(source))
        return source->key->type == VALUE_PATH ? file_source(builder, "world", source->text, NULL)
                                               : source->text;
    const vector ground = node_vector(world, "ground_color");
    return arena_format(&builder->out->memory, "sky %a %a %a %a %a %a", node_number(world, "sun_azimuth"),
                        node_number(world, "sun_elevation"), node_number(world, "haze"), ground.x, ground.y,
                        ground.z);
}

static bool load_image(scene_builder *builder, const scene_value *path, image *picture) {
    if (!image_load(path->text, builder->options.threads, builder->options.sink, picture, builder->error))
        return error_at_place(builder->error, path->place);
    if (picture->tags.has_other_profile)
        warn_input(builder->options.sink, OTHER_PROFILE_MESSAGE, path->text);
    return image_to_linear_float(picture, path->text, builder->error);
}

static bool make_image(scene_builder *builder, const scene_node *world, const scene_value *source,
                       image *picture) {
    if (source->key->type == VALUE_PATH)
        return load_image(builder, source, picture);
    const sky_request sky = sky_of(world);
    return is_sky(source)
               ? sky_bake(&sky, builder->options.threads, picture, &builder->sky_irradiance, builder->error)
               : studio_bake(builder->options.threads, picture, builder->error);
}

static void set_image(const scene_builder *builder, node_draft *draft, double strength, vector x_axis,
                      vector y_axis) {
    draft->type = "image";
    draft_number(draft, "image", builder->world_image);
    draft_number(draft, "strength", strength);
    draft_vector(draft, "x_axis", x_axis);
    draft_vector(draft, "y_axis", y_axis);
}

static bool draft_image(scene_builder *builder, const scene_node *world, const scene_value *source,
                        node_draft *draft) {
    const affine spin = affine_rotation((vector){0, 1, 0}, node_number(world, "rotation"));
    const affine turn = affine_compose(&builder->upright, &spin);
    image picture = {0};
    const char *name = image_source(builder, world, source);
    if (!name)
        return OUT_OF_MEMORY(builder);
    if (take_earlier_image(builder, name, &picture)) {
        builder->sky_irradiance = builder->earlier->sky_irradiance;
    } else if (!make_image(builder, world, source, &picture)) {
        image_free(&picture);
        return false;
    }
    if (!add_own_image(builder, name, picture, &builder->world_image) ||
        (is_sky(source) && !add_sun_of_sky(builder, world, &turn)))
        return false;
    set_image(builder, draft, node_number(world, "strength"), affine_direction(&turn, (vector){1, 0, 0}),
              affine_direction(&turn, (vector){0, 1, 0}));
    return true;
}

/* The first object whose model has a world lends it, turned as the object is. */
static bool draft_model_world(scene_builder *builder, const scene_node *world, node_draft *draft) {
    size_t index = 0;
    while (index < builder->placements.count &&
           !model_count(builder->placements.data[index].use->source, NODE_WORLD))
        index++;
    if (index == builder->placements.count)
        return FAIL_AT(builder->error, node_given(world, "preset")->place,
                       "no model in the scene has a world");
    const placement *placed = &builder->placements.data[index];
    const model *source = placed->use->source;
    const scene_node *own = model_node(source, NODE_WORLD, 0);
    const double strength = node_number(own, "strength") * node_number(world, "strength");
    if (!node_given(own, "image")) {
        draft_vector(draft, "radiance", vector_scale(node_vector(own, "color"), strength));
        return true;
    }
    const affine spin = affine_rotation(scene_up(builder), node_number(world, "rotation"));
    const affine turn = affine_compose(&spin, &placed->to_user);
    builder->world_image = (uint32_t)builder->out->images.count;
    set_image(builder, draft, strength, vector_unit(affine_direction(&turn, node_vector(own, "x_axis"))),
              vector_unit(affine_direction(&turn, node_vector(own, "y_axis"))));
    return ARRAY_PUSH(&builder->out->images,
                      image_view(&source->images.data[(size_t)node_number(own, "image")])) ||
           OUT_OF_MEMORY(builder);
}

bool add_world(scene_builder *builder) {
    const scene_node *world = scene_single(builder->all, NODE_WORLD);
    const scene_value *source;
    if (!node_choose(world, WORLD_SOURCES, &source, builder->error))
        return false;
    node_draft draft;
    draft_begin(&draft, NODE_WORLD, "constant", NULL);
    draft_node(&draft, world);
    if (!source || source->key->type == VALUE_TRIPLE)
        draft_vector(&draft, "radiance",
                     vector_scale(node_vector(world, "color"), node_number(world, "strength")));
    else if (source->key->type == VALUE_WORD && strcmp(source->text, "model") == 0
                 ? !draft_model_world(builder, world, &draft)
                 : !draft_image(builder, world, source, &draft))
        return false;
    const scene_value *volume = node_given(world, "volume");
    uint32_t index;
    if (volume && !use_volume(builder, scene_resolve(builder->all, NODE_VOLUME, volume, builder->error),
                              &(volume_fill){0}, &index))
        return false;
    if (volume)
        draft_number(&draft, "volume", index);
    builder->out->description.world = draft_finish(builder, &draft);
    return builder->out->description.world;
}
