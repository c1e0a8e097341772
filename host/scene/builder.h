/* What the parts of scene_build() share. */
#ifndef HOST_SCENE_BUILDER_H
#define HOST_SCENE_BUILDER_H

#include "host/scene/abi_array.h"
#include "host/scene/scene.h"

typedef enum shading {
    SHADING_OF_FILE,
    SHADING_FLAT,
    SHADING_SMOOTH,
    SHADING_COUNT
} shading;

/* Where the parts of one of the scene's models are in its arrays; RS_NONE until an object needs them. */
typedef struct model_use {
    uint32_t first_mesh[SHADING_COUNT];
    uint32_t first_material;
} model_use;

typedef struct scene_builder {
    const settings *all;
    uint32_t threads;
    const warnings *sink;
    scene *out;
    rs_error *error;

    string_map model_by_source, texture_by_path;
    ARRAY(model_use) model_uses;
    uint32_t *material_by_section; /* RS_NONE until used. */
    uint32_t default_material[2];  /* Without and with vertex colours; RS_NONE until used. */
} scene_builder;

#define OUT_OF_MEMORY(builder) FAIL_MEMORY((builder)->error, "the scene")

/* ---- node.c ---- */

enum {
    MAX_NODE_PARAMETERS = 64
};

typedef struct node_draft {
    const char *type, *name;
    size_t count;
    rs_parameter parameters[MAX_NODE_PARAMETERS];
} node_draft;

void node_begin(node_draft *draft, const char *type, const char *name);

/* These leave out a value that equals its default. */
void node_set_number(node_draft *draft, const char *name, double value, double fallback);
void node_set_vector(node_draft *draft, const char *name, vector value, vector fallback);

/* Sets the parameters that the table of keys gives for a section's values. */
bool node_set_section(scene_builder *builder, node_draft *draft, const section *source);

/* The node, in the scene's memory; NULL and an error when that runs out. */
const rs_node *node_finish(scene_builder *builder, const node_draft *draft);

/* NULL if the node leaves the parameter at its default. */
const rs_parameter *node_find(const rs_node *node, const char *name);

/* ---- materials.c: each adds what is not yet in the scene, and gives its index ---- */

bool use_material(scene_builder *builder, const section *source, uint32_t *index);
bool use_default_material(scene_builder *builder, bool has_vertex_colors, uint32_t *index);
bool add_model_materials(scene_builder *builder, const model *source, uint32_t *first);
bool use_color_texture(scene_builder *builder, const setting *path, uint32_t *index);
bool add_image(scene_builder *builder, const setting *path, bool as_linear_float, uint32_t *index);

/* ---- objects.c, camera.c and film_scale.c ---- */

/* Leaves the instances in the user's coordinates. */
bool add_object(scene_builder *builder, const section *object);

affine instance_map(const rs_instance *instance);
box instance_bounds(const scene *built, const rs_instance *instance);

/* Needs the scene's bounds and origin. */
bool add_camera(scene_builder *builder);

/* Needs the finished description. Warns of a scene with no light. */
int32_t choose_film_exponent(const scene *built, const warnings *sink);

#endif
