/* What is kept of a glTF file to pose its model: nodes, what hangs on them, and animations (glTF 2.0,
 * sections 3.5, 3.7 and 3.11). Nothing here refers to the file, and every index has been checked. */
#ifndef HOST_FORMATS_GLTF_SCENE_GRAPH_H
#define HOST_FORMATS_GLTF_SCENE_GRAPH_H

#include "host/base/space.h"
#include "host/scene/model.h"

/* What a channel can drive. */
typedef enum graph_path {
    GRAPH_TRANSLATION,
    GRAPH_ROTATION,
    GRAPH_SCALE,
    GRAPH_WEIGHTS,
    GRAPH_PATH_COUNT
} graph_path;

/* Where each of a node's values starts, after graph_node.first_value. A rotation is x, y, z, w. */
static inline size_t graph_offset(graph_path path) {
    return path == GRAPH_TRANSLATION ? 0 : path == GRAPH_ROTATION ? 3 : path == GRAPH_SCALE ? 7 : 10;
}

typedef struct graph_node {
    uint32_t parent;
    bool is_in_scene, is_visible;
    bool has_matrix;           /* Which then stands in place of its values. */
    bool morphs;               /* Whether any clip drives its weights. */
    uint8_t driven_by_default; /* A bit for each graph_path. */
    size_t first_value, weight_count;
    affine matrix, to_model;
} graph_node;

/* An instance's place: `offset`, unless it is RS_NONE, and then the node's transform. */
typedef struct graph_placement {
    uint32_t node;
    uint32_t offset;   /* Into scene_graph.offsets. */
    uint32_t deformer; /* Into scene_graph.deformers, or RS_NONE. */
} graph_placement;

typedef struct graph_joint {
    uint32_t node;
    affine inverse_bind, to_instance;
} graph_joint;

typedef ARRAY(graph_joint) graph_skin;

/* The displacements of positions and of normals; NULL for none. */
typedef struct graph_target {
    float *positions, *normals, *tangents;
} graph_target;

/* A mesh before any deformation. */
typedef struct graph_shape {
    model_mesh mesh;
    size_t influences; /* For each vertex, in the next two. */
    uint16_t *joints;  /* Below `joint_count` where their weight is not 0. */
    float *weights;    /* Not negative. */
    size_t joint_count;
    ARRAY(graph_target) targets;
} graph_shape;

/* Fills in one of the model's meshes from a shape. */
typedef struct graph_deformer {
    uint32_t shape, node, skin;
} graph_deformer;

typedef enum graph_interpolation {
    GRAPH_LINEAR,
    GRAPH_STEP,
    GRAPH_CUBIC
} graph_interpolation;

typedef struct graph_channel {
    uint32_t clip, node;
    graph_path path;
    graph_interpolation interpolation;
    bool is_default; /* Whether MODEL_DEFAULT_CLIP plays it. */
    size_t key_count, width;
    const float *times;
    const float *values; /* `width` for each key; a cubic key has its in-tangent, value and out-tangent. */
} graph_channel;

typedef struct scene_graph {
    char *path;
    ARRAY(graph_node) nodes;
    ARRAY(uint32_t) order; /* Of nodes, parents first. */
    ARRAY(double) rest_values;
    double *values;
    ARRAY(graph_placement) placements;         /* One for each of the model's instances. */
    ARRAY(uint32_t) camera_nodes, light_nodes; /* Likewise. */
    ARRAY(affine) offsets;
    ARRAY(graph_skin) skins;
    ARRAY(graph_shape) shapes;
    ARRAY(graph_deformer) deformers;
    ARRAY(graph_channel) channels;
    ARRAY(float *) keys; /* What channels borrow, for each accessor; NULL for the others. */
    block_list blocks;   /* All that is not a growing array or a mesh. */
} scene_graph;

#define GRAPH_UNMOVED \
    { 0, 0, 0, 0, 0, 0, 1, 1, 1, 1 }
#define GRAPH_IDENTITY ((affine){{{1}, {0, 1}, {0, 0, 1}}})

/* From a translation, a rotation and a scale, laid out as a node's values are. */
affine graph_transform(const double *values);

/* From 16 numbers, column by column. */
affine graph_matrix(const double *columns);

/* Writes the channel's `width` values at a time. */
void graph_sample(const graph_channel *channel, double seconds, double *values);

/* Rewrites the deformer's mesh from scene_graph.values and the nodes' transforms, and gives the transform for
 * its instances. False if a vertex is then out of bounds. */
bool graph_deform(scene_graph *graph, const graph_deformer *deformer, model_mesh *mesh, affine *to_model);

/* As model_pose(). */
bool graph_place(scene_graph *graph, model *posed, uint32_t clip, double seconds, rs_error *error);

/* For model_animation, whose context is a scene graph from malloc(). */
bool graph_pose(model *posed, uint32_t clip, double seconds, rs_error *error);
void graph_release(void *context);

#endif
