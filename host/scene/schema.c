/* The table of scene keys. */
#include "host/scene/schema.h"

#include <stdint.h>
#include <string.h>

const section_schema section_schemas[SECTION_KIND_COUNT] = {
    [SECTION_SCENE] = {"scene", false},      [SECTION_RENDER] = {"render", false},
    [SECTION_FILM] = {"film", false},        [SECTION_CAMERA] = {"camera", false},
    [SECTION_WORLD] = {"world", false},      [SECTION_DEVICE] = {"device", false},
    [SECTION_MATERIAL] = {"material", true}, [SECTION_LIGHT] = {"light", true},
    [SECTION_OBJECT] = {"object", true},
};

/* Devices compute in floats, where the square of a larger length, or a sum of larger radiances, overflows. */
#define LONGEST 1e15
#define BRIGHTEST 1e30

/* clang-format off */
#define WORDS(...) .words = (const char *const[]){__VA_ARGS__, NULL}
#define RANGE(low, high) .range = {low, high}
#define FRACTION RANGE(0, 1)
#define LENGTH RANGE(0, LONGEST)
#define COORDINATE RANGE(-LONGEST, LONGEST)
#define LIGHT RANGE(0, BRIGHTEST)
#define KEY(kind, key, value, text, ...) \
    {.section = SECTION_##kind, .name = key, .type = VALUE_##value, .fallback = text, __VA_ARGS__}

const scene_key scene_keys[] = {
    KEY(SCENE, "version", INTEGER, "1", RANGE(1, 1)),

    KEY(RENDER, "width",       INTEGER, "960", RANGE(1, 65536)),
    KEY(RENDER, "height",      INTEGER, "540", RANGE(1, 65536)),
    KEY(RENDER, "samples",     INTEGER, "64",  RANGE(1, 1 << 20)),
    KEY(RENDER, "seed",        INTEGER, "0",   RANGE(0, UINT32_MAX), .parameter = "seed"),
    KEY(RENDER, "max_bounces", INTEGER, "12",  RANGE(0, 1024),       .parameter = "max_bounces"),
    KEY(RENDER, "clamp",       NUMBER,  "0",   LIGHT,                .parameter = "clamp"),

    KEY(FILM, "filter",         WORD,   "blackman_harris", WORDS("blackman_harris", "gaussian", "box")),
    KEY(FILM, "precision",      WORD,   "half",            WORDS("half", "float")),
    KEY(FILM, "exposure",       NUMBER, "0",               RANGE(-100, 100)),
    KEY(FILM, "view_transform", WORD,   "neutral",         WORDS("neutral", "standard")),

    KEY(CAMERA, "position",        POINT,     NULL,    COORDINATE),
    KEY(CAMERA, "look_at",         POINT,     NULL,    COORDINATE),
    KEY(CAMERA, "up",              DIRECTION, "0 1 0", COORDINATE),
    KEY(CAMERA, "fov",             NUMBER,    "40",    RANGE(0.001, 179), .parameter = "fov"),
    KEY(CAMERA, "aperture_radius", NUMBER,    "0",     LENGTH,            .parameter = "aperture_radius"),
    KEY(CAMERA, "focus_distance",  NUMBER,    NULL,    RANGE(1 / LONGEST, LONGEST)),

    KEY(WORLD, "color",    TRIPLE, "0", LIGHT),
    KEY(WORLD, "image",    PATH,   NULL, ),
    KEY(WORLD, "strength", NUMBER, "1", LIGHT),

    KEY(DEVICE, "schedule",       WORD,    "auto", WORDS("auto", "queued")),
    KEY(DEVICE, "pool",           INTEGER, NULL,   RANGE(1, 1 << 30)),
    KEY(DEVICE, "sort",           SWITCH,  NULL, ),
    KEY(DEVICE, "accelerator",    WORD,    "auto", WORDS("auto", "portable")),
    KEY(DEVICE, "max_allocation", BYTES,   NULL,   RANGE(1, 1e15)),

    KEY(MATERIAL, "base_color",         TRIPLE,        "0.8",   FRACTION,     .parameter = "base_color"),
    KEY(MATERIAL, "base_color_texture", COLOR_TEXTURE, NULL,                  .parameter = "base_color"),
    KEY(MATERIAL, "metallic",           NUMBER,        "0",     FRACTION,     .parameter = "metallic"),
    KEY(MATERIAL, "roughness",          NUMBER,        "0.5",   FRACTION,     .parameter = "roughness"),
    KEY(MATERIAL, "specular",           NUMBER,        "1",     FRACTION,     .parameter = "specular"),
    KEY(MATERIAL, "ior",                NUMBER,        "1.5",   RANGE(1, 10), .parameter = "ior"),
    KEY(MATERIAL, "transmission",       NUMBER,        "0",     FRACTION,     .parameter = "transmission"),
    KEY(MATERIAL, "thin",               SWITCH,        "false",               .parameter = "thin"),
    KEY(MATERIAL, "emission",           TRIPLE,        "0",     LIGHT,        .parameter = "emission"),
    KEY(MATERIAL, "emission_texture",   COLOR_TEXTURE, NULL,                  .parameter = "emission"),

    KEY(LIGHT, "type",       WORD,      NULL,     WORDS("point", "sun")),
    KEY(LIGHT, "position",   POINT,     "0",      COORDINATE,    .parameter = "position",   .only_for = "point"),
    KEY(LIGHT, "intensity",  TRIPLE,    "1",      LIGHT,         .parameter = "intensity",  .only_for = "point"),
    KEY(LIGHT, "radius",     NUMBER,    "0",      LENGTH,        .parameter = "radius",     .only_for = "point"),
    KEY(LIGHT, "direction",  DIRECTION, "0 -1 0", COORDINATE,    .parameter = "direction",  .only_for = "sun"),
    KEY(LIGHT, "irradiance", TRIPLE,    "1",      LIGHT,         .parameter = "irradiance", .only_for = "sun"),
    KEY(LIGHT, "angle",      NUMBER,    "0.53",   RANGE(0, 180), .parameter = "angle",      .only_for = "sun"),

    KEY(OBJECT, "shape",     WORD,   NULL, WORDS("cube", "sphere", "quad")),
    KEY(OBJECT, "file",      PATH,   NULL, ),
    KEY(OBJECT, "material",  TEXT,   NULL, ),
    KEY(OBJECT, "smooth",    SWITCH, NULL, ),
    KEY(OBJECT, "scale",     TRIPLE, "1",  COORDINATE),
    KEY(OBJECT, "rotate",    TRIPLE, "0",  RANGE(-1e9, 1e9)),
    KEY(OBJECT, "translate", TRIPLE, "0",  COORDINATE),
};
/* clang-format on */

const size_t scene_key_count = sizeof scene_keys / sizeof *scene_keys;

const scene_key *schema_find_key(section_kind section, const char *name) {
    for (size_t i = 0; i < scene_key_count; i++)
        if (scene_keys[i].section == section && strcmp(scene_keys[i].name, name) == 0)
            return &scene_keys[i];
    return NULL;
}
