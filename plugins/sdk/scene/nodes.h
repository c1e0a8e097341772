/* Reads a node's named parameters into a struct, by a table. The same tables give the plugin's features. */
#ifndef SDK_SCENE_NODES_H
#define SDK_SCENE_NODES_H

#include <raysplit/backend.h>

#include <stddef.h>

typedef enum rs_parameter_type {
    RS_PARAMETER_FLOAT,
    RS_PARAMETER_VEC2,
    RS_PARAMETER_VEC3,
    RS_PARAMETER_UINT
} rs_parameter_type;

typedef struct rs_parameter_spec {
    const char *name; /* NULL ends a table. */
    rs_parameter_type type;
    size_t offset;
    double fallback[3];
    double least, most;    /* Of each component. */
    size_t texture_offset; /* Of a uint32_t for its texture; 0 if it takes none. */
} rs_parameter_spec;

/* The usual ranges. */
#define RS_ANY -1e30, 1e30
#define RS_NOT_NEGATIVE 0, 1e30
#define RS_UNIT 0, 1
#define RS_INDEX 0, 4294967295.0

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

#endif
