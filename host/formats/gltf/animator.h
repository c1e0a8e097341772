/* What is kept of a glTF file to pose its model: nodes, what hangs on them, and animations (glTF 2.0,
 * sections 3.5, 3.7 and 3.11). Nothing here refers to the file, and every index has been checked. */
#ifndef HOST_FORMATS_GLTF_ANIMATOR_H
#define HOST_FORMATS_GLTF_ANIMATOR_H

#include "host/base/space.h"
#include "host/scene/model.h"

/* What a channel can drive. */
typedef enum rig_path {
    RIG_TRANSLATION,
    RIG_ROTATION,
    RIG_SCALE,
    RIG_WEIGHTS,
    RIG_PATH_COUNT
} rig_path;

/* Where each of a node's values starts, after rig_node.first_value. A rotation is x, y, z, w. */
static inline size_t rig_offset(rig_path path) {
    return path == RIG_TRANSLATION ? 0 : path == RIG_ROTATION ? 3 : path == RIG_SCALE ? 7 : 10;
}

typedef struct rig_node {
    uint32_t parent;
    bool is_in_scene, is_visible;
    bool has_matrix;           /* Which then stands in place of its values. */
    bool morphs;               /* Whether any clip drives its weights. */
    uint8_t driven_by_default; /* A bit for each rig_path. */
    size_t first_value, weight_count;
    affine matrix, to_model;
} rig_node;

/* An instance's place: `offset`, unless it is RS_NONE, and then the node's transform. */
typedef struct rig_placement {
    uint32_t node;
    uint32_t offset;   /* Into rig.offsets. */
    uint32_t deformer; /* Into rig.deformers, or RS_NONE. */
} rig_placement;

typedef struct rig_joint {
    uint32_t node;
    affine inverse_bind, to_instance;
} rig_joint;

typedef ARRAY(rig_joint) rig_skin;

/* The displacements of positions and of normals; NULL for none. */
typedef struct rig_target {
    float *positions, *normals, *tangents;
} rig_target;

/* A mesh before any deformation. */
typedef struct rig_shape {
    model_mesh mesh;
    size_t influences; /* For each vertex, in the next two. */
    uint16_t *joints;  /* Below `joint_count` where their weight is not 0. */
    float *weights;    /* Not negative. */
    size_t joint_count;
    ARRAY(rig_target) targets;
} rig_shape;

/* Fills in one of the model's meshes from a shape. */
typedef struct rig_deformer {
    uint32_t shape, node, skin;
} rig_deformer;

typedef enum rig_interpolation {
    RIG_LINEAR,
    RIG_STEP,
    RIG_CUBIC
} rig_interpolation;

typedef struct rig_channel {
    uint32_t clip, node;
    rig_path path;
    rig_interpolation interpolation;
    bool is_default; /* Whether MODEL_DEFAULT_CLIP plays it. */
    size_t key_count, width;
    const float *times;
    const float *values; /* `width` for each key; a cubic key has its in-tangent, value and out-tangent. */
} rig_channel;

typedef struct rig {
    char *path;
    ARRAY(rig_node) nodes;
    ARRAY(uint32_t) order; /* Of nodes, parents first. */
    ARRAY(double) rest_values;
    double *values;
    ARRAY(rig_placement) placements;           /* One for each of the model's instances. */
    ARRAY(uint32_t) camera_nodes, light_nodes; /* Likewise. */
    ARRAY(affine) offsets;
    ARRAY(rig_skin) skins;
    ARRAY(rig_shape) shapes;
    ARRAY(rig_deformer) deformers;
    ARRAY(rig_channel) channels;
    ARRAY(float *) keys; /* What channels borrow, for each accessor; NULL for the others. */
} rig;

#define RIG_UNMOVED \
    { 0, 0, 0, 0, 0, 0, 1, 1, 1, 1 }
#define RIG_IDENTITY ((affine){{{1}, {0, 1}, {0, 0, 1}}})

/* From a translation, a rotation and a scale, laid out as a node's values are. */
affine rig_transform(const double *values);

/* From 16 numbers, column by column. */
affine rig_matrix(const double *columns);

/* The linear part's matrix of cofactors, which maps normals; and its determinant. */
affine rig_cofactors(const affine *map, double *determinant);

/* A scale of 0 on one axis is a common way to make a plane; it gets back a millionth of its size. False if
 * nothing with an area is left, which is how animations hide things. */
bool rig_make_invertible(affine *map);

/* Writes the channel's `width` values at a time. */
void rig_sample(const rig_channel *channel, double seconds, double *values);

/* Rewrites the deformer's mesh from rig.values and the nodes' transforms, and gives the transform for its
 * instances. False if a vertex is then out of bounds. */
bool rig_deform(rig *parts, const rig_deformer *deformer, model_mesh *mesh, affine *to_model);

/* Poses the model by rig.rest_values alone. */
bool rig_rest(rig *parts, model *posed, rs_error *error);

/* For model_animation, whose context is a rig from malloc(). */
bool rig_pose(model *posed, uint32_t clip, double seconds, rs_error *error);
void rig_release(void *context);

#endif
