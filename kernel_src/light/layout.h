/* The world, emitters, their tree and suns as the kernels see them. */
#ifndef KERNEL_LIGHT_LAYOUT_H
#define KERNEL_LIGHT_LAYOUT_H

#include "kernel_src/base/warp.h"
#include "kernel_src/geometry/surface.h"

/* A texel of the world's image. */
typedef struct rs_world_texel {
    rs_vec3 radiance;
    float density; /* Of light samples, over the unit square of the image. */
} rs_world_texel;

/* A distribution over n bins is n + 1 rising floats from 0 to 1, then RS_GUIDE_STEPS + 1 integers: the bin in
 * which each equal step of probability falls. */
#define RS_GUIDE_STEPS 128
#define RS_DISTRIBUTION_WORDS(bins) ((bins) + RS_GUIDE_STEPS + 2)

typedef struct rs_world_data {
    rs_vec3 radiance;       /* If there is no image. */
    float mean;             /* Of its radiance, over all directions and colours. */
    uint32_t width, height; /* 0 if there is no image. */
    uint32_t texels;        /* A texel offset. */
    uint32_t distributions; /* A texel offset: that over the rows, then one for each row. */
    uint32_t turned;        /* Whether `axes` differ from the world's. */
    rs_frame axes;          /* Of the image. */
    uint32_t hidden;        /* Whether camera rays see `backdrop` in its place. */
    rs_vec3 backdrop;
    uint32_t volume; /* What fills the world, or RS_NO_INDEX. */
} rs_world_data;

/* An emitter's kind is a set of these. With none it is a triangle of a mesh, and shines from both sides. */
#define RS_EMITTER_FOUR_SIDED 0x1u /* A parallelogram; of a mesh, two triangles sampled as one. */
#define RS_EMITTER_VARIED 0x2u     /* A triangle whose emission or coverage differs from place to place. */
#define RS_EMITTER_ROUND 0x4u      /* A lamp that is a point or a sphere. */
#define RS_EMITTER_LEAN 0x7u       /* Every scene may have those. */
#define RS_EMITTER_SPOT 0x8u       /* A round lamp that shines into a cone around its normal. */
#define RS_EMITTER_PANEL 0x10u     /* A four-sided lamp, which shines toward its normal. */
#define RS_EMITTER_DISC 0x20u      /* A panel cut to the ellipse that fits into it. */
#define RS_EMITTER_RANGED 0x40u    /* A round lamp with no radius, whose light ends at a distance. */
#define RS_EMITTER_RICH 0x78u      /* Those four need RS_USES_RICH_LIGHTS. */
#define RS_EMITTER_GROUP \
    0x80u /* It is round, and stands for all the emitters of an instance: see groups.h. */
#define RS_EMITTER_MEMBER 0x100u /* One of those, carried into the world. Its leaf is in their own tree. */

/* A ball that stands for a lamp or a triangle that moves: see motion.h. For a lamp, `primitive` is the offset
 * of its keys, which are emitters, and `instance` their steps. */
#define RS_EMITTER_MOVING_LAMP 0x200u
#define RS_EMITTER_MOVING_FACE 0x400u

typedef struct RS_ALIGNED(16) rs_emitter {
    rs_vec3 corner; /* A round lamp's centre. */
    uint32_t kind;
    /* For a spot, x is the cosine at which it is dark, and y how fast it brightens as that rises. */
    rs_vec3 edge_u;
    float size; /* The area, or a round lamp's radius. */
    rs_vec3 edge_v;
    float error; /* How far rounding may put a ray's hit from the polygon's plane. */
    rs_vec3 normal;
    uint32_t leaf;                /* Its place in the light tree: node * RS_LIGHT_CHILDREN + child. */
    rs_vec3 radiance;             /* A round lamp's radiant intensity. */
    uint32_t instance, primitive; /* Of a triangle. A group has the offset of its set for the latter. */
    float range;
} rs_emitter;

/* Sets a flat emitter's size, normal and error from its edges. Its size is 0 if they span no area. */
RS_DEVICE rs_emitter emitter_measured(rs_emitter emitter) {
    const rs_vec3 across = cross3(emitter.edge_u, emitter.edge_v);
    const float span = length3(across);
    const float filled = emitter.kind & RS_EMITTER_DISC         ? RS_PI / 4
                         : emitter.kind & RS_EMITTER_FOUR_SIDED ? 1.0f
                                                                : 0.5f;
    emitter.size = span > 1e-18f && span < RS_FAR ? span * filled : 0.0f;
    emitter.normal = scale3(across, 1.0f / span);
    /* A parallelogram's second triangle may leave the plane by the rounding of all four corners. */
    emitter.error = 4.0f * plane_error(emitter.corner, emitter.normal, emitter.edge_u, emitter.edge_v);
    return emitter;
}

/* The emitters that the instances of a mesh share. They lie in the mesh's space, times `scale`. */
typedef struct rs_emitter_set {
    uint32_t emitters, light_nodes; /* Offsets in the scene. */
    float scale;
} rs_emitter_set;

#define RS_LIGHT_CHILDREN 8
#define RS_LIGHT_LEAF 0x80000000u

/* A node of the light tree: where the emitters under each child lie, and which way they shine. An unused
 * child has no power. */
typedef struct RS_ALIGNED(16) rs_light_node {
    /* The centre and the half sides of their box, and the radius of a sphere around that centre. */
    float x[RS_LIGHT_CHILDREN], y[RS_LIGHT_CHILDREN], z[RS_LIGHT_CHILDREN];
    float half_x[RS_LIGHT_CHILDREN], half_y[RS_LIGHT_CHILDREN], half_z[RS_LIGHT_CHILDREN];
    float radius[RS_LIGHT_CHILDREN];
    float power[RS_LIGHT_CHILDREN]; /* Their intensity, face on, over that of the whole node. */
    /* The mean of their normals, by power: the more they differ, the shorter it is. */
    float axis_x[RS_LIGHT_CHILDREN], axis_y[RS_LIGHT_CHILDREN], axis_z[RS_LIGHT_CHILDREN];
    float depth[RS_LIGHT_CHILDREN];  /* Bounds its dot product with their offsets from the centre. */
    float spread[RS_LIGHT_CHILDREN]; /* The standard deviation of their normals. */
    float even_share[RS_LIGHT_CHILDREN],
        back_share[RS_LIGHT_CHILDREN]; /* What goes everywhere, and backward. */
    /* For spots: the least square that the axis' dot product with a direction of their light can have. */
    float beam[RS_LIGHT_CHILDREN];
    uint32_t child[RS_LIGHT_CHILDREN]; /* A node, or RS_LIGHT_LEAF and an emitter. */
    uint32_t parent;                   /* Like an emitter's `leaf`; RS_NO_INDEX at the root. */
    uint32_t solid_lamps;              /* A bit for each child with lamps under it that a ray can enter. */
} rs_light_node;

#define RS_CAUSTIC_TARGETS 8

/* Spheres around the objects that cast caustics. An unused one has no boost. */
typedef struct RS_ALIGNED(16) rs_caustic_targets {
    float x[RS_CAUSTIC_TARGETS], y[RS_CAUSTIC_TARGETS], z[RS_CAUSTIC_TARGETS], radius[RS_CAUSTIC_TARGETS];
    float boost[RS_CAUSTIC_TARGETS]; /* The rays aimed at it, for each that meets it by chance. */
} rs_caustic_targets;

typedef struct rs_sun {
    rs_vec3 toward;
    float height; /* 1 - cos of the disc's angular radius; 0 for parallel light. */
    rs_vec3
        irradiance; /* Divided by the mean cosine over the disc, so that radiance is this per solid angle. */
    float chance;   /* Of being the sun that is sampled. */
} rs_sun;

#endif
