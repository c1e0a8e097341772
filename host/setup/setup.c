/* The set-up for a model that came with no scene: its up axis, a camera, light and a ground. All of it is
 * added to the settings as ordinary keys, and only where the user's layers leave it open, so that writing the
 * settings out gives a scene file that renders the same picture. */
#include "host/compile/builder.h"
#include "host/procedural/environment.h"

#include <stdio.h>

/* The ground's width, in radii of the model: its edge stays clear of any shadow. */
#define GROUND_RADII 40.0

/* A model is flat along an axis where it measures less than this share of both other sides. */
#define FLAT_SHARE 0.25

/* Darker than a plain grey model's shaded side, and light enough to show a dark one and a shadow. */
#define BACKDROP ((vector){0.24, 0.265, 0.31})

static bool put(scene_builder *builder, const char *title, const char *key, const char *text) {
    return scene_set(builder->all, title, key, text, builder->error);
}

static bool put_number(scene_builder *builder, const char *title, const char *key, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.4g", value);
    return put(builder, title, key, text);
}

/* Rounded to a decimal place that is fine beside `size`, for a file that people can read. */
static bool put_point(scene_builder *builder, const char *title, const char *key, vector point, double size) {
    const double step = pow(10, floor(log10(size)) - 4);
    char text[96];
    snprintf(text, sizeof text, "%.15g %.15g %.15g", round(point.x / step) * step + 0.0,
             round(point.y / step) * step + 0.0, round(point.z / step) * step + 0.0);
    return put(builder, title, key, text);
}

static bool is_given(const scene_builder *builder, node_kind kind, const char *const *keys) {
    for (; *keys; keys++)
        if (node_given(scene_single(builder->all, kind), *keys))
            return true;
    return false;
}

static bool put_default(scene_builder *builder, node_kind kind, const char *key, const char *text) {
    return is_given(builder, kind, KEYS(key)) || put(builder, kind_schemas[kind].name, key, text);
}

static bool put_default_number(scene_builder *builder, node_kind kind, const char *key, double value) {
    const scene_node *source = scene_single(builder->all, kind);
    return node_given(source, key) || value == node_number(source, key) ||
           put_number(builder, kind_schemas[kind].name, key, value);
}

static const model *subject(const scene_builder *builder) {
    return &builder->out->models.data[builder->placements.data[0].model];
}

static bool is_alone(const scene_builder *builder) {
    return builder->all->nodes[NODE_OBJECT].count == 1;
}

static bool has_placed_camera(const scene_builder *builder) {
    const scene_value *source;
    node_choose(scene_single(builder->all, NODE_CAMERA), CAMERA_SOURCES, &source, &NO_ERROR);
    return (source && source->key->type != VALUE_VIEW) || builder->all->nodes[NODE_KEYFRAME].count;
}

/* With nothing else in the scene, the scene takes the model's up, and coordinates stay those of the file. */
bool set_up_axes(scene_builder *builder) {
    const scene_node *object = &builder->all->nodes[NODE_OBJECT].data[0];
    const model_up hint = subject(builder)->up;
    const bool guesses = !node_given(object, "up") && !node_given(object, "rotate") &&
                         !has_placed_camera(builder) && !is_given(builder, NODE_SCENE, KEYS("up"));
    if (guesses && (hint == MODEL_UP_Z || hint == MODEL_UP_LIKELY_Z) &&
        !put(builder, "object model", "up", "z"))
        return false;
    const scene_value *up = node_given(object, "up");
    return !up || !is_alone(builder) || builder->all->nodes[NODE_LIGHT].count ||
           put_default(builder, NODE_SCENE, "up", up->text);
}

/* A sheet is seen nearly face on, a landscape from high up, and anything long from its long side.
 * `size` has Y up. */
static const char *choose_view(vector size) {
    if (size.z < FLAT_SHARE * fmin(size.x, size.y))
        return "14 10";
    if (size.x < FLAT_SHARE * fmin(size.y, size.z))
        return "72 12";
    if (size.y < FLAT_SHARE * fmin(size.x, size.z))
        return "24 42";
    if (size.x > 1.8 * size.z)
        return "18 18";
    return size.z > 1.8 * size.x ? "52 18" : "32 22";
}

static bool use_own_camera(scene_builder *builder) {
    const double aspect = subject(builder)->cameras.data[0].aspect;
    const double width = node_number(scene_single(builder->all, NODE_RENDER), "width");
    const bool sets_size = aspect > 0.1 && aspect < 10 && !is_given(builder, NODE_RENDER, KEYS("height"));
    return put(builder, "camera", "from_file", "1") &&
           (!sets_size ||
            put_number(builder, "render", "height", fmin(fmax(round(width / aspect), 1), 9999)));
}

static bool frame_model(scene_builder *builder, box standing, double *elevation) {
    if (!put_default(builder, NODE_CAMERA, "view", choose_view(vector_subtract(standing.high, standing.low))))
        return false;
    const scene_node *camera = scene_single(builder->all, NODE_CAMERA);
    const bool has_lens =
        node_number(camera, "type") != CAMERA_PERSPECTIVE || is_given(builder, NODE_CAMERA, KEYS("fx", "fy"));
    shot framed;
    if ((!has_lens && !put_default(builder, NODE_CAMERA, "fov", "28")) || !find_rest_shot(builder, &framed))
        return false;
    *elevation = node_value(camera, "view")->number[1];
    const double size = box_radius(standing);
    /* A view straight along the up axis must stay exactly so. */
    return fabs(*elevation) == 90 || (put(builder, "camera", "view", "") &&
                                      put_point(builder, "camera", "position", framed.eye, size) &&
                                      put_point(builder, "camera", "look_at", framed.target, size) &&
                                      (framed.type != CAMERA_ORTHOGRAPHIC ||
                                       put_number(builder, "camera", "view_height", framed.view_height)));
}

/* Just under the model, so that the two never coincide. */
static bool add_ground(scene_builder *builder, box standing) {
    const double radius = box_radius(standing);
    const vector centre = box_center(standing);
    const vector foot =
        affine_direction(&builder->upright, (vector){centre.x, standing.low.y - 1e-3 * radius, centre.z});
    return put(builder, "material ground plane", "base_color", "0.6") &&
           put(builder, "material ground plane", "specular", "0") &&
           put(builder, "object ground", "shape", "quad") &&
           put(builder, "object ground", "material", "ground plane") &&
           put(builder, "object ground", "shadow_catcher", "true") &&
           put_number(builder, "object ground", "scale", GROUND_RADII * radius) &&
           put_point(builder, "object ground", "translate",
                     vector_add(foot, vector_of(builder->out->description.origin)), radius);
}

/* The radiance of a white surface that faces each of a model's lights, no nearer to a lamp than is typical.
 */
static double own_light_level(const scene_builder *builder, box bounds) {
    const model *source = subject(builder);
    double irradiance = 0;
    for (size_t i = 0; i < source->lights.count; i++) {
        const model_light *light = &source->lights.data[i];
        const affine *to_user = &builder->placements.data[0].to_user;
        const vector position = from_origin(builder, affine_point(to_user, vector_of(light->position)));
        const double distance =
            fmax(vector_length(vector_subtract(position, box_center(bounds))), box_radius(bounds)) /
            cbrt(fabs(affine_determinant(to_user)));
        irradiance += vector_largest(vector_of(light->strength)) /
                      (light->type == MODEL_LIGHT_SUN ? 1 : distance * distance);
    }
    return irradiance / M_PI;
}

static bool put_color(scene_builder *builder, const char *key, vector color) {
    char text[96];
    snprintf(text, sizeof text, "%.4g %.4g %.4g", color.x, color.y, color.z);
    return put(builder, "world", key, text);
}

static bool expose(scene_builder *builder, double stops) {
    return put_default_number(builder, NODE_FILM, "exposure", fmin(fmax(stops, -100), 100));
}

/* For light that is known, and needs no metering. `level` is the radiance that is to show as white. */
static bool add_backdrop(scene_builder *builder, double level) {
    return put_default(builder, NODE_WORLD, "hidden", "true") && expose(builder, -log2(level)) &&
           (is_given(builder, NODE_WORLD, KEYS("backdrop")) ||
            put_color(builder, "backdrop", vector_scale(BACKDROP, level)));
}

static bool add_studio(scene_builder *builder, double azimuth, double share, double level) {
    return put(builder, "world", "preset", "studio") &&
           put_default_number(builder, NODE_WORLD, "rotation", azimuth) &&
           put_default_number(builder, NODE_WORLD, "strength", share * level) && add_backdrop(builder, level);
}

static bool has_emission(const compiled_scene *built) {
    for (size_t i = 0; i < built->materials.count; i++)
        if (find_parameter(&built->materials.data[i], "emission"))
            return true;
    return false;
}

static bool meter(scene_builder *builder) {
    return is_given(builder, NODE_FILM, KEYS("exposure")) ||
           put_default(builder, NODE_FILM, "auto_exposure", "true");
}

/* A meter on the picture would mostly read the map's floor, and burn the model out against a dark one. */
bool set_up_exposure(scene_builder *builder, const image *map) {
    const double level =
        environment_white_level(map) * node_number(scene_single(builder->all, NODE_WORLD), "strength");
    return level > 0 ? expose(builder, round(-100 * log2(level)) / 100) : meter(builder);
}

/* A file with lights and a camera is a finished scene. One with lights alone was made to stand in a viewer's
 * surroundings, without which its metal and glass are black. */
static bool add_light(scene_builder *builder, box bounds, double azimuth, bool is_framed) {
    const model *source = subject(builder);
    const bool has_world = is_given(builder, NODE_WORLD, WORLD_SOURCES);
    const scene_value *own = node_given(&builder->all->nodes[NODE_OBJECT].data[0], "lights");
    const double level = own && own->number[0] == 0 ? 0 : own_light_level(builder, bounds);
    /* The user's lamps take the place of the studio, but only add to a file's own light. */
    if (builder->all->nodes[NODE_LIGHT].count && level == 0 && !source->has_sky)
        return true;
    if (level > 0 && !put(builder, "object model", "lights", "true"))
        return false;
    const bool has_map = is_given(builder, NODE_WORLD, KEYS("image"));
    builder->exposes_for_map =
        has_map && level == 0 && is_framed && !is_given(builder, NODE_FILM, KEYS("auto_exposure"));
    if (has_world)
        return builder->exposes_for_map || (level == 0 && !has_map) || meter(builder);
    const double daylight = source->has_sky ? vector_largest(vector_of(source->sky)) + 0.7 * level : 0;
    if (daylight > 0)
        return put_color(builder, "color", vector_of(source->sky)) &&
               (has_emission(builder->out) ? meter(builder) : add_backdrop(builder, daylight));
    if (level > 0 && !is_framed)
        return meter(builder);
    return level > 0 ? add_studio(builder, azimuth, 0.6, 1.5 * level) : add_studio(builder, azimuth, 1, 1);
}

/* Of the camera, from the model, with Y up. */
static bool find_azimuth(scene_builder *builder, const affine *to_y_up, double *azimuth) {
    shot rest;
    if (!find_rest_shot(builder, &rest))
        return false;
    const vector outward = affine_direction(to_y_up, vector_subtract(rest.eye, rest.target));
    *azimuth = hypot(outward.x, outward.z) > 1e-6 * fabs(outward.y)
                   ? round(to_degrees(atan2(outward.x, outward.z)))
                   : 0;
    return true;
}

bool set_up_stage(scene_builder *builder) {
    builder->all->wants_setup = false;
    box bounds;
    if (!outline_bounds(builder, &bounds))
        return false;
    const affine to_y_up = affine_inverse(&builder->upright);
    const box standing =
        box_radius(bounds) > 0 ? affine_box(&to_y_up, bounds) : (box){{-1, -1, -1}, {1, 1, 1}};
    const bool asks_for_a_view =
        is_given(builder, NODE_CAMERA, KEYS("view", "look_at")) || builder->path.turntable;
    if (!has_placed_camera(builder) && !asks_for_a_view && subject(builder)->cameras.count &&
        !use_own_camera(builder))
        return false;
    double elevation = -90;
    double azimuth;
    const bool is_framed = !has_placed_camera(builder);
    if ((is_framed && !frame_model(builder, standing, &elevation)) ||
        !find_azimuth(builder, &to_y_up, &azimuth) || !add_light(builder, bounds, azimuth, is_framed))
        return false;
    if (is_given(builder, NODE_FILM, KEYS("passes")) &&
        !put_default_number(builder, NODE_RENDER, "occlusion_distance", box_radius(standing) / 2))
        return false;
    return !builder->all->wants_ground || !is_alone(builder) || elevation < 0 ||
           add_ground(builder, standing);
}
