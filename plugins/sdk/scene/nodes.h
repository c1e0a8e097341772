/* Reads a node's named parameters into a struct, by a table. The same tables give the plugin's features. */
#ifndef SDK_SCENE_NODES_H
#define SDK_SCENE_NODES_H

#include <raysplit/backend.h>

#include <stddef.h>

typedef enum rs_parameter_type {
    RS_PARAMETER_FLOAT,
    RS_PARAMETER_VEC2,
    RS_PARAMETER_VEC3,
    RS_PARAMETER_VEC4,
    RS_PARAMETER_UINT,
    RS_PARAMETER_INDEX, /* A uint32_t, where -1 gives RS_NONE. */
    RS_PARAMETER_CHOICE /* A uint32_t: the position of a word among `choices`. */
} rs_parameter_type;

typedef struct rs_parameter_spec {
    const char *name; /* NULL ends a table. */
    rs_parameter_type type;
    size_t offset;
    double fallback[4];
    double least, most;         /* Of each component. */
    size_t texture_offset;      /* Of a uint32_t for its texture; 0 if it takes none. */
    const char *const *choices; /* Ended by NULL. */
} rs_parameter_spec;

/* What follows the fallback in a table's row. */
#define RS_RANGE(low, high) .least = (low), .most = (high)
#define RS_ANY RS_RANGE(-1e30, 1e30)
#define RS_NOT_NEGATIVE RS_RANGE(0, 1e30)
#define RS_POSITIVE RS_RANGE(1e-30, 1e30)
#define RS_UNIT RS_RANGE(0, 1)
#define RS_INDEX RS_RANGE(0, 4294967295.0)
#define RS_INDEX_OR_NONE RS_RANGE(-1, 4294967294.0)
#define RS_CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

typedef struct rs_node_type {
    const char *name; /* NULL ends a table. */
    const rs_parameter_spec *parameters;
} rs_node_type;

typedef struct rs_node_kind {
    const char *name;
    const rs_node_type *types;
} rs_node_kind;

/* Sets the fields of `target` that the node's type lists, and gives that type's position in the kind, unless
 * `type` is NULL. Refuses whatever the tables do not know, and textures from `texture_count` up. */
bool rs_node_read(const rs_node_kind *kind, const rs_node *node, uint64_t texture_count, void *target,
                  uint32_t *type, rs_error *error);

/* Calls `add` with the name, valid during the call, of each feature that the kind's tables stand for. */
void rs_node_list_features(const rs_node_kind *kind, void (*add)(const char *feature));

#endif
