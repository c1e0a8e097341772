/* The world, emitters, their tree and suns as the kernels see them. */
#ifndef KERNEL_LIGHT_LAYOUT_H
#define KERNEL_LIGHT_LAYOUT_H

#include "kernel_src/base/vector.h"

/* A texel of the world's image. */
typedef struct RS_ALIGNED(16) rs_world_texel {
    rs_vec3 radiance;
    float density; /* Of light samples, over the unit square of the image. */
} rs_world_texel;

/* A distribution over n bins is n + 1 rising floats from 0 to 1, then RS_GUIDE_STEPS + 1 integers: the bin in
 * which each equal step of probability falls. */
#define RS_GUIDE_STEPS 128
#define RS_DISTRIBUTION_WORDS(bins) ((bins) + RS_GUIDE_STEPS + 2)

typedef struct rs_world_data {
    rs_vec3 radiance;       /* If there is no image. */
    uint32_t width, height; /* 0 if there is no image. */
    uint32_t texels;        /* A texel offset. */
    uint32_t distributions; /* A texel offset: that over the rows, then one for each row. */
} rs_world_data;

#define RS_EMITTER_TRIANGLE 0u
#define RS_EMITTER_PARALLELOGRAM 1u /* Two triangles, sampled as one. */
#define RS_EMITTER_LAMP 2u

typedef struct RS_ALIGNED(16) rs_emitter {
    rs_vec3 corner; /* A lamp's centre. */
    uint32_t kind;
    rs_vec3 edge_u;
    float size; /* A polygon's area, or a lamp's radius. */
    rs_vec3 edge_v;
    float error; /* How far rounding may put a ray's hit from the polygon's plane. */
    rs_vec3 normal;
    uint32_t leaf;    /* Its place in the light tree: node * RS_LIGHT_CHILDREN + child. */
    rs_vec3 radiance; /* A lamp's radiant intensity. */
    uint32_t texture; /* Multiplies the radiance, or RS_NO_INDEX. */
    rs_vec2 uv, uv_edge_u, uv_edge_v;
} rs_emitter;

#define RS_LIGHT_CHILDREN 8
#define RS_LIGHT_LEAF 0x80000000u

/* A node of the light tree: bounds on the emitters under each child. An unused child has no power. */
typedef struct RS_ALIGNED(16) rs_light_node {
    float x[RS_LIGHT_CHILDREN], y[RS_LIGHT_CHILDREN], z[RS_LIGHT_CHILDREN], radius[RS_LIGHT_CHILDREN];
    /* Their normals lie within the spread of the axis. */
    float axis_x[RS_LIGHT_CHILDREN], axis_y[RS_LIGHT_CHILDREN], axis_z[RS_LIGHT_CHILDREN];
    float cos_spread[RS_LIGHT_CHILDREN], sin_spread[RS_LIGHT_CHILDREN];
    float power[RS_LIGHT_CHILDREN];      /* As a share of the node's. */
    float back_share[RS_LIGHT_CHILDREN]; /* How much their back sides count. */
    uint32_t child[RS_LIGHT_CHILDREN];   /* A node, or RS_LIGHT_LEAF and an emitter. */
    uint32_t parent;                     /* Like an emitter's `leaf`; RS_NO_INDEX at the root. */
    uint32_t sphere_lamps;               /* A bit for each child that has some under it. */
} rs_light_node;

typedef struct rs_sun {
    rs_vec3 toward;
    float height; /* 1 - cos of the disc's angular radius; 0 for parallel light. */
    rs_vec3
        irradiance; /* Divided by the mean cosine over the disc, so that radiance is this per solid angle. */
    float chance;   /* Of being the sun that is sampled. */
} rs_sun;

#endif
