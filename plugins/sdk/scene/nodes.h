/* Reads a node's named parameters into a struct, by the table in common/parameters.h. The same table gives
 * the plugin's features. */
#ifndef SDK_SCENE_NODES_H
#define SDK_SCENE_NODES_H

#include "common/parameters.h"

#include <raysplit/backend.h>

#include <stddef.h>

/* The first four are so many floats. */
typedef enum rs_parameter_type {
    RS_PARAMETER_NUMBER = 1,
    RS_PARAMETER_PAIR,
    RS_PARAMETER_TRIPLE,
    RS_PARAMETER_ROW,
    RS_PARAMETER_BYTES,   /* A double. */
    RS_PARAMETER_INTEGER, /* This and the rest are a uint32_t, where -1 gives RS_NONE. */
    RS_PARAMETER_SWITCH,
    RS_PARAMETER_WORD /* The position of a word among `words`. */
} rs_parameter_type;

typedef struct rs_parameter_spec {
    const char *name; /* NULL ends a table. */
    rs_parameter_type type;
    size_t offset;
    size_t texture_offset;  /* Of a uint32_t for its texture; 0 if it takes none. */
    const char *node_types; /* Holds the names of those that take it, or is NULL for all. */
    double range[2];        /* Of each component. */
    double fallback[4];
    size_t fallback_count;
    const char *fallback_word;
    const char *const *words; /* Ended by NULL. */
} rs_parameter_spec;

/* The rows of the table, for a file that defines RS_NODE as the struct that receives the parameters. */
/* clang-format off */
#define RS_FALLBACK(...) {__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double)
#define RS_VALUE(name, type, fallback, range, key_range, field, types) \
    {#name, RS_PARAMETER_##type, offsetof(RS_NODE, field), 0, types, range, RS_FALLBACK fallback, NULL, NULL},
#define RS_INPUT(name, type, texture_type, fallback, range, key_range) \
    {#name, RS_PARAMETER_##type, offsetof(RS_NODE, data.name), offsetof(RS_NODE, data.name##_texture), "pbr", \
     range, RS_FALLBACK fallback, NULL, NULL},
#define RS_WORD(name, fallback, key_range, field, types, ...) \
    {#name, RS_PARAMETER_WORD, offsetof(RS_NODE, field), 0, types, .fallback_word = fallback, \
     .words = RS_WORDS(__VA_ARGS__)},
#define RS_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RS_PARAMETERS(...) ((const rs_parameter_spec[]){__VA_ARGS__ {0}})
/* clang-format on */

typedef struct rs_node_kind {
    const char *name;
    const char *const *types; /* Ended by NULL. No type's name is part of another's. */
    const rs_parameter_spec *parameters;
} rs_node_kind;

/* The spec of that name for a type of node, or NULL. */
const rs_parameter_spec *rs_parameter_find(const rs_parameter_spec *specs, const char *type,
                                           const char *name);

/* Gives all the fields that a type of node takes their defaults. */
void rs_parameters_reset(const rs_parameter_spec *specs, const char *type, void *target);

/* Sets one parameter's fields. Returns what is wrong with it, for the end of a message, or else NULL. */
const char *rs_parameter_read(const rs_parameter_spec *spec, const rs_parameter *given,
                              uint64_t texture_count, void *target);

/* Sets the fields of `target` that the node's type lists, and gives that type's position in the kind, unless
 * `type` is NULL. Refuses whatever the tables do not know, and textures from `texture_count` up. */
bool rs_node_read(const rs_node_kind *kind, const rs_node *node, uint64_t texture_count, void *target,
                  uint32_t *type, rs_error *error);

/* Calls `add` with the name, valid during the call, of each feature that the kind's tables stand for. */
void rs_node_list_features(const rs_node_kind *kind, void (*add)(const char *feature));

#endif
