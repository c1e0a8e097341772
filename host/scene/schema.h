/* The kinds of node that a scene has, and the keys of each. A node is a section of a scene file. The keys
 * that reach a device as they are come from common/parameters.h; docs/scenes.md lists all that a file can
 * set. */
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
    NODE_POSE,
    NODE_OCTREE,
    NODE_DEVICE,
    NODE_KIND_COUNT
} node_kind;

typedef enum value_type {
    VALUE_INTEGER,
    VALUE_BYTES, /* An integer that takes K, M, G or T. */
    VALUE_NUMBER,
    VALUE_PAIR,      /* Two numbers, or one that stands for two. */
    VALUE_VIEW,      /* An azimuth and an elevation, or the name of a side. */
    VALUE_TRIPLE,    /* Three numbers, or one that stands for three. */
    VALUE_POINT,     /* A triple that is a place in the scene. */
    VALUE_DIRECTION, /* A triple that is brought to unit length. */
    VALUE_ROW,       /* Four numbers, which only the host works out. */
    VALUE_MATRIX,    /* Sixteen, which value_matrix() reads from the text. */
    VALUE_SWITCH,    /* 0 or 1; or 2 for the one further word that the key's `words` may give. */
    VALUE_WORD,      /* One of the key's `words`. */
    VALUE_WORD_SET,  /* Any of them, or `all` or `none`. The number has a bit for each. */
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
    const char *name;
    value_type type;
    const char *fallback;  /* The default, as a file would give it; NULL if there is none. */
    value_range range;     /* Of each number, both ends included. It is empty if files cannot set the key. */
    const char *parameter; /* The device's parameter that takes the value as it is; NULL if code reads it. */
    const char *only_for;  /* The values of the node's `type` that take the key, or NULL for all. */
    const char *const *words;
    bool is_retired; /* Stored files may still set it, to no effect. */
} scene_key;

typedef struct kind_schema {
    const char *name;
    bool named; /* Written [kind NAME], any number of times. */
    const scene_key *keys;
    size_t key_count;
} kind_schema;

#define MAX_FRAMES 1000000

/* [device] keys with this prefix go to the plugin unchecked, and without the prefix. */
#define FOREIGN_KEY_PREFIX "x_"

extern const kind_schema kind_schemas[NODE_KIND_COUNT];

/* Loops over the keys of a kind. */
#define FOR_KEYS(key, kind)                              \
    for (const scene_key *key = kind_schemas[kind].keys; \
         key < kind_schemas[kind].keys + kind_schemas[kind].key_count; key++)

/* Finds a key by its lower-case name, or returns NULL. A key of the host's own hides a device's parameter of
 * the same name. */
const scene_key *schema_find_key(node_kind kind, const char *name);

/* The row of the device's parameter of that name, which must exist. */
const scene_key *schema_find_parameter(node_kind kind, const char *name);

/* Whether scene files and callers can set the key. The others are for the readers of models. */
static inline bool key_is_public(const scene_key *key) {
    return key->range.low <= key->range.high;
}

/* The words of an `up` key, in the order of up_axis; ends with NULL. */
extern const char *const up_axis_names[];

#endif
