/* The sections and keys of scene files. One table gives each key's type, default, range and the parameter
 * that carries it to a plugin; docs/scenes.md lists the same keys, and a test holds the two together. */
#ifndef HOST_SCENE_SCHEMA_H
#define HOST_SCENE_SCHEMA_H

#include <stdbool.h>
#include <stddef.h>

typedef enum node_kind {
    NODE_SCENE,
    NODE_RENDER,
    NODE_FILM,
    NODE_CAMERA,
    NODE_WORLD,
    NODE_MATERIAL,
    NODE_TEXTURE,
    NODE_VOLUME,
    NODE_LIGHT,
    NODE_OBJECT,
    NODE_ANIMATION,
    NODE_KEYFRAME,
    NODE_OCTREE,
    NODE_DEVICE,
    NODE_KIND_COUNT
} node_kind;

typedef struct kind_schema {
    const char *name;
    bool named; /* Written [kind NAME], any number of times. */
} kind_schema;

typedef enum value_type {
    VALUE_INTEGER,
    VALUE_BYTES, /* An integer that takes K, M, G or T. */
    VALUE_NUMBER,
    VALUE_PAIR,      /* Two numbers, or one that stands for two. */
    VALUE_VIEW,      /* An azimuth and an elevation, or the name of a side. */
    VALUE_TRIPLE,    /* Three numbers, or one that stands for three. */
    VALUE_POINT,     /* A triple that plugins get relative to the scene's origin. */
    VALUE_DIRECTION, /* A triple that is brought to unit length. */
    VALUE_SWITCH,
    VALUE_WORD,     /* One of the key's `words`. */
    VALUE_WORD_SET, /* Any of them, or `all` or `none`. The number has a bit for each. */
    VALUE_TEXT,
    VALUE_PATH,
    /* The name of a [texture], or else the path of an image, that multiplies the key's parameter. */
    VALUE_COLOR_TEXTURE, /* An image's integers are sRGB. */
    VALUE_NUMBER_TEXTURE,
    VALUE_VECTOR_TEXTURE
} value_type;

static inline bool value_is_texture(value_type type) {
    return type >= VALUE_COLOR_TEXTURE;
}

static inline bool value_is_path(value_type type) {
    return type == VALUE_PATH || value_is_texture(type);
}

typedef struct value_range {
    double low, high;
} value_range;

typedef struct scene_key {
    node_kind section;
    const char *name;
    value_type type;
    const char *fallback;  /* The default, as a file would give it; NULL if there is none. */
    value_range range;     /* Of each number, both ends included. */
    const char *parameter; /* Of the section's node, whose default is the same; NULL if code reads the key. */
    const char *only_for;  /* The values of the section's `type` that take the key, or NULL for all. */
    const char *const *words;
} scene_key;

#define MAX_FRAMES 1000000

/* [device] keys with this prefix go to the plugin unchecked, and without the prefix. */
#define FOREIGN_KEY_PREFIX "x_"

extern const kind_schema kind_schemas[NODE_KIND_COUNT];
extern const scene_key scene_keys[];
extern const size_t scene_key_count;

/* Finds a key by its lower-case name, or returns NULL. */
const scene_key *schema_find_key(node_kind section, const char *name);

/* Whether a section whose `type` has this value takes the key. */
bool schema_key_applies(const scene_key *key, const char *type);

/* The words of an `up` key, in the order of up_axis; ends with NULL. */
extern const char *const up_axis_names[];

#endif
