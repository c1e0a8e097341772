/* The table of scene keys. Each kind lists those that the host itself reads, and then takes in the parameters
 * that it shares with devices. */
#include "host/scene/schema.h"

#include "common/parameters.h"
#include "host/base/array.h"

#include <assert.h>
#include <string.h>

const char *const up_axis_names[] = {"y", "z", "x", "-y", "-z", "-x", NULL};

/* clang-format off */
#define WORDS(...) .words = (const char *const[]){__VA_ARGS__, NULL}
#define RANGE(low, high) .range = {low, high}
#define FRACTION .range = RS_UNIT
#define LENGTH .range = RS_LENGTH
#define SIZE .range = RS_SIZE
#define ANGLE .range = RS_ANGLE
#define BRIGHT .range = RS_NOT_NEGATIVE
#define COORDINATE RANGE(-1e15, 1e15)
#define KELVIN RANGE(800, 40000)
#define FIELD_OF_VIEW RANGE(0.001, 360)
#define KEY(key, value, text, ...) {.name = key, .type = VALUE_##value, .fallback = text, __VA_ARGS__}

#define TEXT_OF(...) #__VA_ARGS__
#define RS_VALUE(key, value, numbers, device_range, key_range, field, types) \
    KEY(#key, value, TEXT_OF numbers, .range = key_range, .parameter = #key, .only_for = types),
#define RS_INPUT(key, value, texture, numbers, device_range, key_range) \
    KEY(#key, value, TEXT_OF numbers, .range = key_range, .parameter = #key), \
    KEY(#key "_texture", texture##_TEXTURE, NULL, .parameter = #key),
#define RS_WORD(key, word, key_range, field, types, ...) \
    KEY(#key, WORD, word, .range = key_range, .parameter = #key, .only_for = types, WORDS(__VA_ARGS__)),

static const scene_key scene_keys[] = {
    KEY("version", INTEGER, "1", RANGE(1, 1)),
    KEY("up",      WORD,    "y", .words = up_axis_names),
    KEY("studio",  SWITCH,  "false", ),
};

static const scene_key render_keys[] = {
    KEY("width",           INTEGER, "960", RANGE(1, 65536)),
    KEY("height",          INTEGER, "540", RANGE(1, 65536)),
    KEY("samples",         INTEGER, "64",  RANGE(1, 1 << 20)),
    KEY("noise_threshold", NUMBER,  "0",   FRACTION),
    KEY("max_bounces",     INTEGER, NULL,  RANGE(0, 1024)),
    KEY("learn",           WORD,    "auto", WORDS("false", "true", "auto")),
    RS_INTEGRATOR_PARAMETERS
};

static const scene_key film_keys[] = {
    KEY("filter",           WORD,    "blackman_harris", WORDS("blackman_harris", "gaussian", "box")),
    KEY("crop",             TEXT,    NULL, ),
    KEY("transparent",      SWITCH,  "false", ),
    KEY("transparent_glass", SWITCH, "false", ),
    KEY("passes",           TEXT,    "", ),
    KEY("denoise",          SWITCH,  "false",   WORDS("auto")),
    KEY("shadow_fade",      NUMBER,  "0",       RANGE(0, 0.5)),
    KEY("precision",        WORD,    "half",    WORDS("half", "float")),
    KEY("exposure",         NUMBER,  "0",       RANGE(-100, 100)),
    KEY("auto_exposure",    SWITCH,  "false", ),
    KEY("metered_exposure", NUMBER,  NULL,      RANGE(-200, 200)),
    KEY("view_transform",   WORD,    "neutral", WORDS("neutral", "standard", "filmic")),
    KEY("bit_depth",        WORD,    "8",       WORDS("8", "16")),
    KEY("dither",           SWITCH,  "true", ),
    KEY("jpeg_quality",     INTEGER, "92",      RANGE(1, 100)),
};

static const scene_key camera_keys[] = {
    KEY("type",            WORD,      "perspective", WORDS("perspective", "orthographic", "latlong", "fisheye")),
    KEY("position",        POINT,     NULL,     COORDINATE),
    KEY("view",            VIEW,      "30 20",  ANGLE),
    KEY("from_file",       TEXT,      NULL, ),
    KEY("poses",           PATH,      NULL, ),
    KEY("pose_axes",       WORD,      "opengl", WORDS("opengl", "opencv")),
    KEY("look_at",         POINT,     NULL,     COORDINATE),
    KEY("up",              DIRECTION, "0 1 0",  COORDINATE),
    KEY("fov",             NUMBER,    "40",     FIELD_OF_VIEW,    .only_for = "perspective or fisheye"),
    KEY("fx",              NUMBER,    NULL,     RANGE(1e-3, 1e9), .only_for = "perspective or fisheye"),
    KEY("fy",              NUMBER,    NULL,     RANGE(1e-3, 1e9), .only_for = "perspective or fisheye"),
    KEY("cx",              NUMBER,    NULL,     RANGE(-1e7, 1e7), .only_for = "perspective or fisheye"),
    KEY("cy",              NUMBER,    NULL,     RANGE(-1e7, 1e7), .only_for = "perspective or fisheye"),
    KEY("aperture_radius", NUMBER,    "0",      LENGTH,           .only_for = "perspective"),
    KEY("focus_distance",  NUMBER,    NULL,     SIZE,             .only_for = "perspective"),
    KEY("shutter",         NUMBER,    "0",      RANGE(0, 100)),
    KEY("near",            NUMBER,    "0",      LENGTH),
    KEY("far",             NUMBER,    NULL,     SIZE),
    KEY("view_height",     NUMBER,    NULL,     SIZE,             .only_for = "orthographic"),
    RS_CAMERA_PARAMETERS
};

static const scene_key world_keys[] = {
    KEY("color",         TRIPLE, "0",    BRIGHT),
    KEY("image",         PATH,   NULL, ),
    KEY("preset",        WORD,   NULL,   WORDS("sky", "studio", "model")),
    KEY("strength",      NUMBER, "1",    BRIGHT),
    KEY("rotation",      NUMBER, "0",    ANGLE),
    KEY("volume",        TEXT,   NULL, ),
    KEY("sun_elevation", NUMBER, "35",   RANGE(-6, 90)),
    KEY("sun_azimuth",   NUMBER, "-30",  ANGLE),
    KEY("sun_angle",     NUMBER, "0.53", RANGE(0, 90)),
    KEY("haze",          NUMBER, "5",    RANGE(0, 100)),
    KEY("ground_color",  TRIPLE, "0.3",  FRACTION),
    RS_WORLD_PARAMETERS
};

static const scene_key material_keys[] = {
    RS_MATERIAL_PARAMETERS
    KEY("normal_strength",   NUMBER, "1",  RANGE(-100, 100)),
    KEY("emission_strength", NUMBER, "1",  RANGE(0, 1e8)),
    KEY("temperature",       NUMBER, NULL, KELVIN),
    KEY("replaces",          TEXT,   NULL, ),
    KEY("edits",             TEXT,   NULL, ),
};

static const scene_key texture_keys[] = {
    KEY("type",        WORD,   "image",  WORDS("image", "checker", "noise")),
    KEY("file",        PATH,   NULL,                              .only_for = "image"),
    KEY("color_space", WORD,   NULL,     WORDS("srgb", "linear"), .only_for = "image"),
    KEY("channel",     WORD,   NULL,     WORDS(RS_CHANNEL_WORDS), .only_for = "image", .parameter = "channel"),
    KEY("wrap",        WORD,   "repeat", WORDS(RS_WRAP_WORDS),    .only_for = "image"),
    KEY("invert",      SWITCH, "false",                           .only_for = "image", .parameter = "invert"),
    KEY("uv_scale",    PAIR,   "1",      RANGE(-1e6, 1e6)),
    KEY("uv_rotation", NUMBER, "0",      ANGLE),
    KEY("uv_offset",   PAIR,   "0",      RANGE(-1e6, 1e6)),
    RS_TEXTURE_PARAMETERS
};

static const scene_key volume_keys[] = {
    KEY("temperature", NUMBER, NULL, KELVIN),
    KEY("grid",        PATH,   NULL, ),
    KEY("grid_name",   TEXT,   NULL, ),
    KEY("hottest",     NUMBER, NULL, SIZE),
    RS_VOLUME_PARAMETERS
};

static const scene_key light_keys[] = {
    KEY("type",        WORD,      NULL,     WORDS("point", "spot", "sphere", "rectangle", "disc", "sun")),
    KEY("position",    POINT,     "0",      COORDINATE, .only_for = "point, spot, sphere, rectangle or disc"),
    KEY("direction",   DIRECTION, "0 -1 0", COORDINATE, .only_for = "spot, rectangle, disc or sun"),
    KEY("look_at",     POINT,     NULL,     COORDINATE, .only_for = "spot, rectangle or disc"),
    KEY("radiance",    TRIPLE,    "1",      BRIGHT,     .only_for = "sphere, rectangle or disc"),
    KEY("temperature", NUMBER,    NULL,     KELVIN),
    KEY("radius",      NUMBER,    "0",      LENGTH,     .only_for = "point, spot, sphere or disc"),
    KEY("size",        PAIR,      "1",      SIZE,       .only_for = "rectangle"),
    KEY("rotation",    NUMBER,    "0",      ANGLE,      .only_for = "rectangle"),
    KEY("range",       NUMBER,    "0",      .range = RS_NO_KEY),
    RS_LIGHT_PARAMETERS
};

static const scene_key object_keys[] = {
    KEY("shape",     WORD,     NULL,  WORDS("cube", "sphere", "quad")),
    KEY("file",      PATH,     NULL, ),
    KEY("variant",   TEXT,     NULL, ),
    KEY("material",  TEXT,     NULL, ),
    KEY("interior",  TEXT,     NULL, ),
    KEY("grid_name", TEXT,     NULL, ),
    KEY("smooth",    SWITCH,   NULL, ),
    KEY("up",        WORD,     NULL,  .words = up_axis_names),
    KEY("scale",     TRIPLE,   "1",   COORDINATE),
    KEY("rotate",    TRIPLE,   "0",   ANGLE),
    KEY("translate", TRIPLE,   "0",   COORDINATE),
    KEY("matrix",    MATRIX,   NULL,  COORDINATE),
    KEY("class_id",  INTEGER,  "0",   RANGE(0, 1 << 24)),
    KEY("lights",    SWITCH,   "false", ),
    KEY("light_scale", NUMBER, NULL,  RANGE(0, 1e15)),
    KEY("visible",   WORD_SET, "all", WORDS("camera", "shadows", "bounces")),
    RS_OBJECT_PARAMETERS
};

static const scene_key animation_keys[] = {
    KEY("frames",        INTEGER, NULL,     RANGE(1, MAX_FRAMES)),
    KEY("turntable",     INTEGER, NULL,     RANGE(1, MAX_FRAMES)),
    KEY("play",          SWITCH,  "false", ),
    KEY("clip",          TEXT,    NULL, ),
    KEY("frame_rate",    NUMBER,  NULL,     RANGE(1e-3, 1e4)),
    KEY("interpolation", WORD,    "smooth", WORDS("smooth", "linear")),
};

static const scene_key keyframe_keys[] = {
    KEY("position",        POINT,     NULL, COORDINATE),
    KEY("look_at",         POINT,     NULL, COORDINATE),
    KEY("up",              DIRECTION, NULL, COORDINATE),
    KEY("fov",             NUMBER,    NULL, FIELD_OF_VIEW),
    KEY("aperture_radius", NUMBER,    NULL, LENGTH),
    KEY("focus_distance",  NUMBER,    NULL, SIZE),
    KEY("view_height",     NUMBER,    NULL, SIZE),
};

static const scene_key pose_keys[] = {
    KEY("scale",     TRIPLE, NULL, COORDINATE),
    KEY("rotate",    TRIPLE, NULL, ANGLE),
    KEY("translate", TRIPLE, NULL, COORDINATE),
    KEY("matrix",    MATRIX, NULL, COORDINATE),
};

static const scene_key octree_keys[] = {RS_STREAMING_PARAMETERS};

static const scene_key device_keys[] = {
    RS_DEVICE_OPTIONS
    KEY("schedule", WORD, NULL, WORDS("auto", "queued"), .is_retired = true),
};

#define KIND(name, named) {#name, named, name##_keys, COUNT_OF(name##_keys)}
const kind_schema kind_schemas[NODE_KIND_COUNT] = {
    [NODE_SCENE] = KIND(scene, false),         [NODE_RENDER] = KIND(render, false),
    [NODE_FILM] = KIND(film, false),           [NODE_CAMERA] = KIND(camera, false),
    [NODE_WORLD] = KIND(world, false),         [NODE_MATERIAL] = KIND(material, true),
    [NODE_TEXTURE] = KIND(texture, true),      [NODE_VOLUME] = KIND(volume, true),
    [NODE_LIGHT] = KIND(light, true),          [NODE_OBJECT] = KIND(object, true),
    [NODE_ANIMATION] = KIND(animation, false), [NODE_KEYFRAME] = KIND(keyframe, true),
    [NODE_POSE] = KIND(pose, true),            [NODE_OCTREE] = KIND(octree, false),
    [NODE_DEVICE] = KIND(device, false),
};
/* clang-format on */

const scene_key *schema_find_key(node_kind kind, const char *name) {
    FOR_KEYS (key, kind)
        if (strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

/* A parameter comes after any key that hides it. */
const scene_key *schema_find_parameter(node_kind kind, const char *name) {
    const scene_key *key = kind_schemas[kind].keys + kind_schemas[kind].key_count - 1;
    while (key > kind_schemas[kind].keys && strcmp(key->name, name) != 0)
        key--;
    assert(key->parameter && strcmp(key->name, name) == 0);
    return key;
}
