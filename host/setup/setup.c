#include "host/setup/setup.h"

#include "host/procedural/environment.h"
#include "host/scene/value.h"

#include <string.h>

/* The ground's width, in radii of the model: its edge stays clear of any shadow. */
#define GROUND_RADII 40.0

/* A model is flat along an axis where it measures less than this share of both other sides. */
#define FLAT_SHARE 0.25

/* Darker than a plain grey model's shaded side, and light enough to show a dark one and a shadow. */
#define BACKDROP ((vector){0.24, 0.265, 0.31})

/* A cut-out's shadow fades over this share of the picture's shorter side. The framed model keeps out of the
 * outer third of that band, so the shadow where it stands keeps most of its depth. */
#define SHADOW_FADE "0.2"

/* Shows the front, the right side and the top. */
#define USUAL_VIEW "32 22"

static bool put(scene_setup *setup, const char *title, const char *key, const char *text) {
    return scene_set(setup->keys, title, key, text, setup->builder->error);
}

/* Numbers are rounded, for a scene file that people can read. */
static bool put_rounded(scene_setup *setup, const char *title, const char *key, vector value, size_t count,
                        int digits) {
    const double numbers[] = {value_round(value.x, digits), value_round(value.y, digits),
                              value_round(value.z, digits)};
    return scene_set_numbers(setup->keys, title, key, numbers, count, setup->builder->error);
}

static bool put_number(scene_setup *setup, const char *title, const char *key, double value) {
    return put_rounded(setup, title, key, (vector){value, 0, 0}, 1, 4);
}

/* To a decimal place that is fine beside `size`. */
static bool put_point(scene_setup *setup, const char *title, const char *key, vector point, double size) {
    const double step = pow(10, floor(log10(size)) - 4);
    const vector steps = {round(point.x / step) + 0.0, round(point.y / step) + 0.0,
                          round(point.z / step) + 0.0};
    return put_rounded(setup, title, key, vector_scale(steps, step), 3, 15);
}

static bool is_given(const scene_setup *setup, node_kind kind, const char *const *keys) {
    for (; *keys; keys++)
        if (node_given(scene_single(setup->keys, kind), *keys))
            return true;
    return false;
}

static bool put_default(scene_setup *setup, node_kind kind, const char *key, const char *text) {
    return is_given(setup, kind, KEYS(key)) || put(setup, kind_schemas[kind].name, key, text);
}

static bool put_default_number(scene_setup *setup, node_kind kind, const char *key, double value) {
    const scene_node *source = scene_single(setup->keys, kind);
    return node_given(source, key) || value == node_number(source, key) ||
           put_number(setup, kind_schemas[kind].name, key, value);
}

static const model *subject(const scene_setup *setup) {
    return setup->builder->placements.data[0].use->source;
}

static bool is_alone(const scene_setup *setup) {
    return setup->keys->nodes[NODE_OBJECT].count == 1;
}

static bool has_placed_camera(const scene_setup *setup) {
    const scene_value *source;
    node_choose(scene_single(setup->keys, NODE_CAMERA), CAMERA_SOURCES, &source, &NO_ERROR);
    return (source && source->key->type != VALUE_VIEW) || setup->keys->nodes[NODE_KEYFRAME].count;
}

/* Whether the model's own settings, cameras, lights and sky are passed over. */
static bool is_in_studio(const scene_setup *setup) {
    return node_number(scene_single(setup->keys, NODE_SCENE), "studio") != 0;
}

static bool is_cut_out(const scene_setup *setup) {
    return node_number(scene_single(setup->keys, NODE_FILM), "transparent") != 0;
}

static bool take_own_settings(scene_setup *setup, node_kind kind) {
    for (const scene_value *own = scene_single(&subject(setup)->content, kind)->first; own; own = own->next)
        if (node_is_open(scene_single(setup->keys, kind), own->name) &&
            !put(setup, kind_schemas[kind].name, own->name, own->text))
            return false;
    return true;
}

/* With nothing else in the scene, the scene takes the model's up, and coordinates stay those of the file. */
bool set_up_settings(scene_setup *setup) {
    static const node_kind kinds[] = {NODE_RENDER, NODE_FILM, NODE_CAMERA};
    for (size_t i = 0; i < COUNT_OF(kinds) && !is_in_studio(setup); i++)
        if (!take_own_settings(setup, kinds[i]))
            return false;
    if (!take_own_settings(setup, NODE_ANIMATION) || !put_default(setup, NODE_FILM, "denoise", "auto") ||
        (scene_is_offered(setup->builder->out, "integrator.path.transparent_glass") &&
         !put_default(setup, NODE_FILM, "transparent_glass", "true")))
        return false;
    const scene_node *object = &setup->keys->nodes[NODE_OBJECT].data[0];
    const model_up hint = subject(setup)->up;
    const bool guesses = !node_given(object, "up") && !node_given(object, "rotate") &&
                         !node_given(object, "matrix") && !has_placed_camera(setup) &&
                         !is_given(setup, NODE_SCENE, KEYS("up"));
    if (guesses && (hint == MODEL_UP_Z || hint == MODEL_UP_LIKELY_Z) &&
        !put(setup, "object model", "up", "z"))
        return false;
    if (hint == MODEL_UP_MINUS_Y && !node_given(object, "up") && !put(setup, "object model", "up", "-y"))
        return false;
    const scene_value *up = node_given(object, "up");
    return !up || !is_alone(setup) || setup->keys->nodes[NODE_LIGHT].count ||
           put_default(setup, NODE_SCENE, "up", up->text);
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
    return size.z > 1.8 * size.x ? "52 18" : USUAL_VIEW;
}

static bool use_own_camera(scene_setup *setup) {
    const double aspect = subject(setup)->cameras.data[0].aspect;
    const double width = node_number(scene_single(setup->keys, NODE_RENDER), "width");
    const bool sets_size = aspect > 0.1 && aspect < 10 && !is_given(setup, NODE_RENDER, KEYS("height"));
    return put(setup, "camera", "from_file", "1") &&
           (!sets_size || put_number(setup, "render", "height", fmin(fmax(round(width / aspect), 1), 9999)));
}

static bool frame_model(scene_setup *setup, box standing, double *elevation) {
    const vector sides = vector_subtract(standing.high, standing.low);
    if (!put_default(setup, NODE_CAMERA, "view", is_in_studio(setup) ? USUAL_VIEW : choose_view(sides)))
        return false;
    const scene_node *camera = scene_single(setup->keys, NODE_CAMERA);
    const bool has_lens =
        node_number(camera, "type") != CAMERA_PERSPECTIVE || is_given(setup, NODE_CAMERA, KEYS("fx", "fy"));
    shot framed;
    if ((!has_lens && !put_default(setup, NODE_CAMERA, "fov", "28")) ||
        !find_rest_shot(setup->builder, &framed))
        return false;
    *elevation = node_value(camera, "view")->number[1];
    const double size = box_radius(standing);
    /* A view straight along the up axis must stay exactly so. */
    return fabs(*elevation) == 90 ||
           (put(setup, "camera", "view", "") && put_point(setup, "camera", "position", framed.eye, size) &&
            put_point(setup, "camera", "look_at", framed.target, size) &&
            (framed.type != CAMERA_ORTHOGRAPHIC ||
             put_number(setup, "camera", "view_height", framed.view_height)));
}

/* Just under the model, so that the two never coincide. */
static bool add_ground(scene_setup *setup, box standing) {
    const double radius = box_radius(standing);
    const vector centre = box_center(standing);
    const vector foot = affine_direction(&setup->builder->upright,
                                         (vector){centre.x, standing.low.y - 1e-3 * radius, centre.z});
    return put(setup, "material ground plane", "base_color", "0.6") &&
           put(setup, "material ground plane", "specular", "0") &&
           put(setup, "object ground", "shape", "quad") &&
           put(setup, "object ground", "material", "ground plane") &&
           put(setup, "object ground", "shadow_catcher", "true") &&
           (!is_cut_out(setup) || put_default(setup, NODE_FILM, "shadow_fade", SHADOW_FADE)) &&
           put_number(setup, "object ground", "scale", GROUND_RADII * radius) &&
           put_point(setup, "object ground", "translate",
                     vector_add(foot, vector_of(setup->builder->out->description.origin)), radius);
}

/* The radiance of a white surface that faces each of a model's lights, no nearer to a lamp than is typical.
 */
static double own_light_level(const scene_setup *setup, box bounds) {
    const model *source = subject(setup);
    double irradiance = 0;
    for (size_t i = 0; i < model_count(source, NODE_LIGHT); i++) {
        const scene_node *light = model_node(source, NODE_LIGHT, i);
        const affine *to_user = &setup->builder->placements.data[0].to_user;
        const vector position =
            from_origin(setup->builder, affine_point(to_user, node_vector(light, "position")));
        const double distance =
            fmax(vector_length(vector_subtract(position, box_center(bounds))), box_radius(bounds)) /
            cbrt(fabs(affine_determinant(to_user)));
        irradiance += vector_largest(light_intensity(light)) /
                      (strcmp(node_text(light, "type"), "sun") == 0 ? 1 : distance * distance);
    }
    return irradiance * object_light_scale(setup->builder, 0) / M_PI;
}

static bool expose(scene_setup *setup, double stops) {
    return put_default_number(setup, NODE_FILM, "exposure", fmin(fmax(stops, -100), 100));
}

/* For light that is known, and needs no metering. `level` is the radiance that is to show as white. A cut-out
 * shows its backdrop only in the tint of glass, where it stands for a white page. */
static bool add_backdrop(scene_setup *setup, double level) {
    const vector backdrop = is_cut_out(setup) ? (vector){1, 1, 1} : BACKDROP;
    return put_default(setup, NODE_WORLD, "hidden", "true") && expose(setup, -log2(level)) &&
           (is_given(setup, NODE_WORLD, KEYS("backdrop")) ||
            put_rounded(setup, "world", "backdrop", vector_scale(backdrop, level), 3, 4));
}

static bool add_studio(scene_setup *setup, double azimuth, double share, double level) {
    return put(setup, "world", "preset", "studio") &&
           put_default_number(setup, NODE_WORLD, "rotation", azimuth) &&
           put_default_number(setup, NODE_WORLD, "strength", share * level) && add_backdrop(setup, level);
}

static bool has_emission(const compiled_scene *built) {
    for (size_t i = 0; i < built->materials.count; i++)
        if (find_parameter(&built->materials.data[i], "emission"))
            return true;
    return false;
}

static bool meter(scene_setup *setup) {
    return is_given(setup, NODE_FILM, KEYS("exposure")) ||
           put_default(setup, NODE_FILM, "auto_exposure", "true");
}

/* A meter on the picture would mostly read the map's floor, and burn the model out against a dark one. */
bool set_up_exposure(scene_setup *setup) {
    const compiled_scene *built = setup->builder->out;
    if (!setup->exposes_for_map || setup->builder->world_image == RS_NONE)
        return true;
    const rs_image *sent = &built->images.data[setup->builder->world_image];
    const image map = {sent->width, (uint32_t)sent->rows.count, sent->format, sent->channels,
                       .pixels = (void *)sent->rows.data};
    const double level =
        environment_white_level(&map) * parameter_value(NODE_WORLD, built->description.world, "strength").x;
    return level > 0 ? expose(setup, round(-100 * log2(level)) / 100) : meter(setup);
}

/* A file with lights and a camera is a finished scene. One with lights alone was made to stand in a viewer's
 * surroundings, without which its metal and glass are black. */
static bool add_light(scene_setup *setup, box bounds, double azimuth, bool is_framed) {
    const model *source = subject(setup);
    const scene_node no_world = {.kind = NODE_WORLD, .name = ""};
    const scene_node *own_world =
        is_in_studio(setup) ? &no_world : scene_single(&source->content, NODE_WORLD);
    const bool takes_map = node_given(own_world, "image") && !is_given(setup, NODE_WORLD, WORLD_SOURCES);
    if (takes_map && !put(setup, "world", "preset", "model"))
        return false;
    const scene_value *own = node_given(&setup->keys->nodes[NODE_OBJECT].data[0], "lights");
    const bool has_own_lights = own ? own->number[0] != 0 : !is_in_studio(setup);
    const double level = has_own_lights ? own_light_level(setup, bounds) : 0;
    /* The user's lamps take the place of the studio, but only add to a file's own light. */
    if (setup->keys->nodes[NODE_LIGHT].count && level == 0 && !own_world->first)
        return true;
    if (level > 0 && !put(setup, "object model", "lights", "true"))
        return false;
    const bool has_map = takes_map || is_given(setup, NODE_WORLD, KEYS("image"));
    setup->exposes_for_map =
        has_map && level == 0 && is_framed && !is_given(setup, NODE_FILM, KEYS("auto_exposure"));
    if (is_given(setup, NODE_WORLD, WORLD_SOURCES))
        return setup->exposes_for_map || (level == 0 && !has_map) || meter(setup);
    const vector sky = vector_scale(node_vector(own_world, "color"), node_number(own_world, "strength"));
    const double daylight = own_world->first ? vector_largest(sky) + 0.7 * level : 0;
    if (daylight > 0)
        return put_rounded(setup, "world", "color", sky, 3, 4) &&
               (has_emission(setup->builder->out) ? meter(setup) : add_backdrop(setup, daylight));
    if (level > 0 && !is_framed)
        return meter(setup);
    return level > 0 ? add_studio(setup, azimuth, 0.6, 1.5 * level) : add_studio(setup, azimuth, 1, 1);
}

/* Of the camera, from the model, with Y up. */
static bool find_azimuth(scene_setup *setup, const affine *to_y_up, double *azimuth) {
    shot rest;
    if (!find_rest_shot(setup->builder, &rest))
        return false;
    const vector outward = affine_direction(to_y_up, vector_subtract(rest.eye, rest.target));
    *azimuth = hypot(outward.x, outward.z) > 1e-6 * fabs(outward.y)
                   ? round(to_degrees(atan2(outward.x, outward.z)))
                   : 0;
    return true;
}

bool set_up_stage(scene_setup *setup) {
    box bounds;
    if (!outline_bounds(setup->builder, &bounds))
        return false;
    const affine to_y_up = affine_inverse(&setup->builder->upright);
    const box standing =
        box_radius(bounds) > 0 ? affine_box(&to_y_up, bounds) : (box){{-1, -1, -1}, {1, 1, 1}};
    const bool asks_for_a_view = is_given(setup, NODE_CAMERA, KEYS("view", "look_at")) ||
                                 setup->builder->path.turntable || is_in_studio(setup);
    if (!has_placed_camera(setup) && !asks_for_a_view && subject(setup)->cameras.count &&
        !use_own_camera(setup))
        return false;
    double elevation = -90;
    double azimuth;
    const bool is_framed = !has_placed_camera(setup);
    if (is_framed && !frame_model(setup, standing, &elevation))
        return false;
    if (is_given(setup, NODE_FILM, KEYS("passes")) &&
        !put_default_number(setup, NODE_RENDER, "occlusion_distance", box_radius(standing) / 2))
        return false;
    /* A capture has its light, and its camera's tone curve, in its colours. */
    if (subject(setup)->splats && !is_in_studio(setup))
        return put_default(setup, NODE_FILM, "view_transform", "standard");
    if (!find_azimuth(setup, &to_y_up, &azimuth) || !add_light(setup, bounds, azimuth, is_framed))
        return false;
    return !setup->keys->wants_ground || !is_alone(setup) || elevation < 0 || add_ground(setup, standing);
}
