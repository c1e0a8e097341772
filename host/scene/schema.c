/* The table of scene keys. */
#include "host/scene/schema.h"

#include <stdint.h>
#include <string.h>

const kind_schema kind_schemas[NODE_KIND_COUNT] = {
    [NODE_SCENE] = {"scene", false},         [NODE_RENDER] = {"render", false},
    [NODE_FILM] = {"film", false},           [NODE_CAMERA] = {"camera", false},
    [NODE_WORLD] = {"world", false},         [NODE_MATERIAL] = {"material", true},
    [NODE_TEXTURE] = {"texture", true},      [NODE_VOLUME] = {"volume", true},
    [NODE_LIGHT] = {"light", true},          [NODE_OBJECT] = {"object", true},
    [NODE_ANIMATION] = {"animation", false}, [NODE_KEYFRAME] = {"keyframe", true},
    [NODE_OCTREE] = {"octree", false},       [NODE_DEVICE] = {"device", false},
};

const char *const up_axis_names[] = {"y", "z", "x", "-y", "-z", "-x", NULL};

/* Devices compute in floats, where the square of a larger length, or a sum of larger radiances, overflows. */
#define LONGEST 1e15
#define BRIGHTEST 1e30

/* clang-format off */
#define WORDS(...) .words = (const char *const[]){__VA_ARGS__, NULL}
#define RANGE(low, high) .range = {low, high}
#define FRACTION RANGE(0, 1)
#define LENGTH RANGE(0, LONGEST)
#define COORDINATE RANGE(-LONGEST, LONGEST)
#define BRIGHT RANGE(0, BRIGHTEST)
#define SIZE RANGE(1 / LONGEST, LONGEST)
#define ANGLE RANGE(-1e9, 1e9)
#define KELVIN RANGE(800, 40000)
#define FIELD_OF_VIEW RANGE(0.001, 179)
#define KEY(kind, key, value, text, ...) \
    {.section = NODE_##kind, .name = key, .type = VALUE_##value, .fallback = text, __VA_ARGS__}
/* A key that reaches the plugin under its own name. */
#define PASSED(kind, key, value, text, ...) KEY(kind, key, value, text, .parameter = key, __VA_ARGS__)
/* An input of a material, and the key of its texture. */
#define INPUT(key, value, texture, text, ...) \
    PASSED(MATERIAL, key, value, text, __VA_ARGS__), \
    KEY(MATERIAL, key "_texture", texture##_TEXTURE, NULL, .parameter = key)

const scene_key scene_keys[] = {
    KEY(SCENE, "version", INTEGER, "1", RANGE(1, 1)),
    KEY(SCENE, "up",      WORD,    "y", .words = up_axis_names),

    KEY(RENDER,    "width",              INTEGER, "960", RANGE(1, 65536)),
    KEY(RENDER,    "height",             INTEGER, "540", RANGE(1, 65536)),
    KEY(RENDER,    "samples",            INTEGER, "64",  RANGE(1, 1 << 20)),
    KEY(RENDER,    "noise_threshold",    NUMBER,  "0",   FRACTION),
    PASSED(RENDER, "seed",               INTEGER, "0",   RANGE(0, UINT32_MAX)),
    KEY(RENDER,    "max_bounces",        INTEGER, NULL,  RANGE(0, 1024)),
    PASSED(RENDER, "clamp",              NUMBER,  "0",   BRIGHT),
    PASSED(RENDER, "blur_glossy",        NUMBER,  "0",   FRACTION),
    PASSED(RENDER, "occlusion_distance", NUMBER,  "1",   SIZE),

    KEY(FILM, "filter",         WORD,    "blackman_harris", WORDS("blackman_harris", "gaussian", "box")),
    KEY(FILM, "crop",           TEXT,    NULL, ),
    KEY(FILM, "transparent",    SWITCH,  "false", ),
    KEY(FILM, "passes",         TEXT,    "", ),
    KEY(FILM, "denoise",        SWITCH,  "false", ),
    KEY(FILM, "precision",      WORD,    "half",    WORDS("half", "float")),
    KEY(FILM, "exposure",       NUMBER,  "0",       RANGE(-100, 100)),
    KEY(FILM, "auto_exposure",  SWITCH,  "false", ),
    KEY(FILM, "metered_exposure", NUMBER, NULL,     RANGE(-200, 200)),
    KEY(FILM, "view_transform", WORD,    "neutral", WORDS("neutral", "standard", "filmic")),
    KEY(FILM, "bit_depth",      WORD,    "8",       WORDS("8", "16")),
    KEY(FILM, "dither",         SWITCH,  "true", ),
    KEY(FILM, "jpeg_quality",   INTEGER, "92",      RANGE(1, 100)),

    KEY(CAMERA, "type",            WORD,      "perspective", WORDS("perspective", "orthographic", "latlong")),
    KEY(CAMERA, "position",        POINT,     NULL,     COORDINATE),
    KEY(CAMERA, "view",            VIEW,      "30 20",  ANGLE),
    KEY(CAMERA, "from_file",       TEXT,      NULL, ),
    KEY(CAMERA, "poses",           PATH,      NULL, ),
    KEY(CAMERA, "pose_axes",       WORD,      "opengl", WORDS("opengl", "opencv")),
    KEY(CAMERA, "look_at",         POINT,     NULL,     COORDINATE),
    KEY(CAMERA, "up",              DIRECTION, "0 1 0",  COORDINATE),
    KEY(CAMERA, "fov",             NUMBER,    "40",     FIELD_OF_VIEW,    .only_for = "perspective"),
    KEY(CAMERA, "fx",              NUMBER,    NULL,     RANGE(1e-3, 1e9), .only_for = "perspective"),
    KEY(CAMERA, "fy",              NUMBER,    NULL,     RANGE(1e-3, 1e9), .only_for = "perspective"),
    KEY(CAMERA, "cx",              NUMBER,    NULL,     RANGE(-1e7, 1e7), .only_for = "perspective"),
    KEY(CAMERA, "cy",              NUMBER,    NULL,     RANGE(-1e7, 1e7), .only_for = "perspective"),
    KEY(CAMERA, "aperture_radius", NUMBER,    "0",      LENGTH,           .only_for = "perspective"),
    KEY(CAMERA, "focus_distance",  NUMBER,    NULL,     SIZE,             .only_for = "perspective"),
    KEY(CAMERA, "near",            NUMBER,    "0",      LENGTH),
    KEY(CAMERA, "far",             NUMBER,    NULL,     SIZE),
    KEY(CAMERA, "view_height",     NUMBER,    NULL,     SIZE,             .only_for = "orthographic"),

    KEY(WORLD,    "color",         TRIPLE, "0",   BRIGHT),
    KEY(WORLD,    "image",         PATH,   NULL, ),
    KEY(WORLD,    "preset",        WORD,   NULL,  WORDS("sky", "studio")),
    KEY(WORLD,    "strength",      NUMBER, "1",   BRIGHT),
    KEY(WORLD,    "rotation",      NUMBER, "0",   ANGLE),
    PASSED(WORLD, "hidden",        SWITCH, "false", ),
    PASSED(WORLD, "backdrop",      TRIPLE, "0",   BRIGHT),
    KEY(WORLD,    "volume",        TEXT,   NULL, ),
    KEY(WORLD,    "sun_elevation", NUMBER, "35",  RANGE(-6, 90)),
    KEY(WORLD,    "sun_azimuth",   NUMBER, "-30", ANGLE),
    KEY(WORLD,    "sun_angle",     NUMBER, "0.53", RANGE(0, 90)),
    KEY(WORLD,    "haze",          NUMBER, "5",   RANGE(0, 100)),
    KEY(WORLD,    "ground_color",  TRIPLE, "0.3", FRACTION),

    INPUT("base_color",          TRIPLE, COLOR,  "0.8", FRACTION),
    INPUT("metallic",            NUMBER, NUMBER, "0",   FRACTION),
    INPUT("roughness",           NUMBER, NUMBER, "0.5", FRACTION),
    INPUT("specular",            NUMBER, NUMBER, "1",   FRACTION),
    INPUT("specular_color",      TRIPLE, COLOR,  "1",   RANGE(0, 100)),
    INPUT("transmission",        NUMBER, NUMBER, "0",   FRACTION),
    INPUT("emission",            TRIPLE, COLOR,  "0",   BRIGHT),
    INPUT("alpha",               NUMBER, NUMBER, "1",   FRACTION),
    INPUT("clearcoat",           NUMBER, NUMBER, "0",   FRACTION),
    INPUT("clearcoat_roughness", NUMBER, NUMBER, "0",   FRACTION),
    INPUT("sheen_color",         TRIPLE, COLOR,  "0",   FRACTION),
    INPUT("sheen_roughness",     NUMBER, NUMBER, "0",   FRACTION),
    INPUT("anisotropy",          NUMBER, NUMBER, "0",   FRACTION),
    INPUT("subsurface",          NUMBER, NUMBER, "0",   FRACTION),
    PASSED(MATERIAL, "ior",                  NUMBER, "1.5", RANGE(1, 10)),
    PASSED(MATERIAL, "thin",                 SWITCH, "false", ),
    PASSED(MATERIAL, "attenuation_color",    TRIPLE, "1",   FRACTION),
    PASSED(MATERIAL, "attenuation_distance", NUMBER, "1",   SIZE),
    PASSED(MATERIAL, "unlit",                SWITCH, "false", ),
    PASSED(MATERIAL, "alpha_cutoff",         NUMBER, "0",   FRACTION),
    PASSED(MATERIAL, "single_sided",         SWITCH, "false", ),
    PASSED(MATERIAL, "anisotropy_rotation",  NUMBER, "0",   ANGLE),
    PASSED(MATERIAL, "subsurface_radius",    TRIPLE, "0.1", SIZE),
    KEY(MATERIAL, "anisotropy_direction_texture", VECTOR_TEXTURE, NULL, .parameter = "anisotropy_direction"),
    KEY(MATERIAL, "normal_texture",               VECTOR_TEXTURE, NULL, .parameter = "normal"),
    KEY(MATERIAL, "clearcoat_normal_texture",     VECTOR_TEXTURE, NULL, .parameter = "clearcoat_normal"),
    KEY(MATERIAL, "normal_strength",              NUMBER,         "1",  RANGE(-100, 100)),
    KEY(MATERIAL, "emission_strength",            NUMBER,         "1",  RANGE(0, 1e8)),
    KEY(MATERIAL, "temperature",                  NUMBER,         NULL, KELVIN),
    KEY(MATERIAL, "replaces",                     TEXT,           NULL, ),

    KEY(TEXTURE,    "type",        WORD,    "image",  WORDS("image", "checker", "noise")),
    KEY(TEXTURE,    "file",        PATH,    NULL,                                       .only_for = "image"),
    KEY(TEXTURE,    "color_space", WORD,    NULL,     WORDS("srgb", "linear"),          .only_for = "image"),
    KEY(TEXTURE,    "channel",     WORD,    NULL,     WORDS("rgb", "r", "g", "b", "a"), .only_for = "image"),
    KEY(TEXTURE,    "wrap",        WORD,    "repeat", WORDS("repeat", "clamp", "mirror"), .only_for = "image"),
    PASSED(TEXTURE, "filter",      WORD,    "linear", WORDS("linear", "nearest"),       .only_for = "image"),
    PASSED(TEXTURE, "invert",      SWITCH,  "false",                                    .only_for = "image"),
    PASSED(TEXTURE, "color_a",     TRIPLE,  "0",      FRACTION,             .only_for = "checker or noise"),
    PASSED(TEXTURE, "color_b",     TRIPLE,  "1",      FRACTION,             .only_for = "checker or noise"),
    PASSED(TEXTURE, "scale",       NUMBER,  "1",      SIZE,                 .only_for = "checker or noise"),
    PASSED(TEXTURE, "space",       WORD,    "uv",     WORDS("uv", "world"), .only_for = "checker or noise"),
    PASSED(TEXTURE, "octaves",     INTEGER, "4",      RANGE(1, 12),         .only_for = "noise"),
    PASSED(TEXTURE, "uv_set",      INTEGER, "0",      RANGE(0, 3)),
    KEY(TEXTURE,    "uv_scale",    PAIR,    "1",      RANGE(-1e6, 1e6)),
    KEY(TEXTURE,    "uv_rotation", NUMBER,  "0",      ANGLE),
    KEY(TEXTURE,    "uv_offset",   PAIR,    "0",      RANGE(-1e6, 1e6)),

    PASSED(VOLUME, "absorption",  TRIPLE, "0",  LENGTH),
    PASSED(VOLUME, "scattering",  TRIPLE, "0",  LENGTH),
    PASSED(VOLUME, "anisotropy",  NUMBER, "0",  RANGE(-0.999, 0.999)),
    PASSED(VOLUME, "emission",    TRIPLE, "0",  BRIGHT),
    KEY(VOLUME,    "temperature", NUMBER, NULL, KELVIN),
    KEY(VOLUME,    "grid",        PATH,   NULL, ),

    KEY(LIGHT,    "type",        WORD,      NULL,     WORDS("point", "spot", "sphere", "rectangle", "disc", "sun")),
    PASSED(LIGHT, "position",    POINT,     "0",      COORDINATE,    .only_for = "point, spot, sphere, rectangle or disc"),
    KEY(LIGHT,    "direction",   DIRECTION, "0 -1 0", COORDINATE,    .only_for = "spot, rectangle, disc or sun"),
    KEY(LIGHT,    "look_at",     POINT,     NULL,     COORDINATE,    .only_for = "spot, rectangle or disc"),
    PASSED(LIGHT, "intensity",   TRIPLE,    "1",      BRIGHT,         .only_for = "point or spot"),
    KEY(LIGHT,    "radiance",    TRIPLE,    "1",      BRIGHT,         .only_for = "sphere, rectangle or disc"),
    PASSED(LIGHT, "irradiance",  TRIPLE,    "1",      BRIGHT,         .only_for = "sun"),
    KEY(LIGHT,    "temperature", NUMBER,    NULL,     KELVIN),
    KEY(LIGHT,    "radius",      NUMBER,    "0",      LENGTH,        .only_for = "point, spot, sphere or disc"),
    KEY(LIGHT,    "size",        PAIR,      "1",      SIZE,          .only_for = "rectangle"),
    KEY(LIGHT,    "rotation",    NUMBER,    "0",      ANGLE,         .only_for = "rectangle"),
    PASSED(LIGHT, "inner_angle", NUMBER,    "0",      RANGE(0, 90),  .only_for = "spot"),
    PASSED(LIGHT, "outer_angle", NUMBER,    "45",     RANGE(0.01, 90), .only_for = "spot"),
    PASSED(LIGHT, "angle",       NUMBER,    "0.53",   RANGE(0, 180), .only_for = "sun"),

    KEY(OBJECT,    "shape",          WORD,   NULL, WORDS("cube", "sphere", "quad")),
    KEY(OBJECT,    "file",           PATH,   NULL, ),
    KEY(OBJECT,    "material",       TEXT,   NULL, ),
    KEY(OBJECT,    "interior",       TEXT,   NULL, ),
    KEY(OBJECT,    "smooth",         SWITCH, NULL, ),
    KEY(OBJECT,    "up",             WORD,   NULL, .words = up_axis_names),
    KEY(OBJECT,    "scale",          TRIPLE, "1",  COORDINATE),
    KEY(OBJECT,    "rotate",         TRIPLE, "0",  ANGLE),
    KEY(OBJECT,    "translate",      TRIPLE, "0",  COORDINATE),
    KEY(OBJECT,    "lights",         SWITCH, "false", ),
    KEY(OBJECT,    "visible",        WORD_SET, "all", WORDS("camera", "shadows", "bounces")),
    PASSED(OBJECT, "holdout",        SWITCH, "false", ),
    PASSED(OBJECT, "shadow_catcher", SWITCH, "false", ),

    KEY(ANIMATION, "frames",        INTEGER, NULL,     RANGE(1, MAX_FRAMES)),
    KEY(ANIMATION, "turntable",     INTEGER, NULL,     RANGE(1, MAX_FRAMES)),
    KEY(ANIMATION, "play",          SWITCH,  "false", ),
    KEY(ANIMATION, "clip",          TEXT,    NULL, ),
    KEY(ANIMATION, "frame_rate",    NUMBER,  NULL,     RANGE(1e-3, 1e4)),
    KEY(ANIMATION, "interpolation", WORD,    "smooth", WORDS("smooth", "linear")),

    KEY(KEYFRAME, "position",        POINT,     NULL, COORDINATE),
    KEY(KEYFRAME, "look_at",         POINT,     NULL, COORDINATE),
    KEY(KEYFRAME, "up",              DIRECTION, NULL, COORDINATE),
    KEY(KEYFRAME, "fov",             NUMBER,    NULL, FIELD_OF_VIEW),
    KEY(KEYFRAME, "aperture_radius", NUMBER,    NULL, LENGTH),
    KEY(KEYFRAME, "focus_distance",  NUMBER,    NULL, SIZE),
    KEY(KEYFRAME, "view_height",     NUMBER,    NULL, SIZE),

    PASSED(OCTREE, "cache",   BYTES,  NULL, RANGE(1, 1e15)),
    PASSED(OCTREE, "lod",     NUMBER, "1",  RANGE(0, 1024)),
    PASSED(OCTREE, "preview", SWITCH, "false", ),

    KEY(DEVICE, "schedule",       WORD,    "auto", WORDS("auto", "queued")),
    KEY(DEVICE, "pool",           INTEGER, NULL,   RANGE(1, 1 << 30)),
    KEY(DEVICE, "sort",           SWITCH,  NULL, ),
    KEY(DEVICE, "accelerator",    WORD,    "auto", WORDS("auto", "portable")),
    KEY(DEVICE, "max_allocation", BYTES,   NULL,   RANGE(1, 1e15)),
};
/* clang-format on */

const size_t scene_key_count = sizeof scene_keys / sizeof *scene_keys;

const scene_key *schema_find_key(node_kind section, const char *name) {
    for (size_t i = 0; i < scene_key_count; i++)
        if (scene_keys[i].section == section && strcmp(scene_keys[i].name, name) == 0)
            return &scene_keys[i];
    return NULL;
}

/* No type's name is part of another's. */
bool schema_key_applies(const scene_key *key, const char *type) {
    return !key->only_for || strstr(key->only_for, type);
}
