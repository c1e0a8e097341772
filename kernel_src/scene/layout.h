/* The scene as the kernels see it. The SDK packs it; nothing outside a plugin depends on it.
 * Tables are found by offsets, since OpenCL 1.2 allows no pointers in device memory. */
#ifndef KERNEL_SCENE_LAYOUT_H
#define KERNEL_SCENE_LAYOUT_H

#include "kernel_src/base/call.h"
#include "kernel_src/base/vector.h"

/* What a scene uses, and so pays for in state and time. */
#define RS_USES_ALWAYS 0u
#define RS_USES_EMITTERS 1u     /* Emissive surfaces or point lights. */
#define RS_USES_LIGHT_TREE 2u   /* More than one of them. */
#define RS_USES_SPHERE_LAMPS 4u /* Point lights with a radius. */
#define RS_USES_SUNS 8u
#define RS_USES_WORLD_LIGHT 16u /* A world that is uneven enough to be sampled. */
#define RS_USES_REFRACTION 32u

typedef struct rs_camera_data {
    rs_vec3 position, right, up, forward;
    float tan_half_fov;
    float aperture_radius;
    float focus_distance;
} rs_camera_data;

/* The pixel filter's inverse distribution, in pixels from the centre, at this many equal steps. */
#define RS_FILTER_STEPS 256

typedef struct rs_view_data {
    rs_camera_data camera;
    uint32_t seed;
    uint32_t max_bounces;
    float clamp; /* RS_FAR if off. */
    float filter[RS_FILTER_STEPS + 1];
} rs_view_data;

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

/* The start of RS_BUFFER_SCENE. The tables are at these offsets in it. */
typedef struct rs_scene_data {
    rs_view_data view;
    rs_world_data world;
    uint32_t instances, materials, textures;
    uint32_t emitters, light_nodes;
    uint32_t suns, sun_count;
    uint32_t albedos;
    float srgb_to_linear[256];
} rs_scene_data;

/* Offsets count units of 16 bytes, so that 32 bits reach 64 GB. */
#define RS_OFFSET_UNIT 16
#define RS_OFFSET(type, buffer, offset) RS_AT(const type, buffer, (uint64_t)(offset)*RS_OFFSET_UNIT)
#define RS_SCENE_TABLE(type, scene, table) RS_OFFSET(type, scene, (scene)->table)

#define RS_INSTANCE_IN_WORLD 1u /* Its positions are in world space already. */
#define RS_INSTANCE_MIRRORED 2u
#define RS_INSTANCE_BYTE_COLORS 4u /* Colours are four sRGB bytes, and not four floats. */

typedef struct RS_ALIGNED(16) rs_instance_data {
    uint32_t flags;
    uint32_t positions, indices;          /* Offsets into RS_BUFFER_GEOMETRY. */
    uint32_t normals, uvs, colors, slots; /* Likewise, or RS_NO_INDEX. */
    uint32_t material;                    /* With slots, the offset in the scene of a material for each. */
    uint32_t emitter_map; /* The offset in the scene of an emitter, or RS_NO_INDEX, for each triangle. */
    uint32_t object_id;
    float transform_error; /* Bounds what the transforms add to the error of a position. */
    rs_affine to_world, to_object;
} rs_instance_data;

RS_DEVICE uint32_t instance_material(const RS_GLOBAL rs_instance_data *instance, const RS_GLOBAL void *scene,
                                     const RS_GLOBAL void *geometry, uint32_t triangle) {
    if (instance->slots == RS_NO_INDEX)
        return instance->material;
    return RS_OFFSET(uint32_t, scene,
                     instance->material)[RS_OFFSET(uint32_t, geometry, instance->slots)[triangle]];
}

#define RS_MATERIAL_LAMBERT 1u /* No specular lobe of any kind. */
#define RS_MATERIAL_EMITS 2u
#define RS_MATERIAL_THIN 4u
#define RS_MATERIAL_TEXTURED 8u

typedef struct RS_ALIGNED(16) rs_material_data {
    rs_vec3 base_color;
    uint32_t flags;
    rs_vec3 emission;
    float metallic;
    float roughness, specular, ior, transmission;
    uint32_t base_color_texture, emission_texture; /* Or RS_NO_INDEX. */
    uint32_t glass_albedos; /* Its table among the albedos for rays that enter; the next is for leaving. */
} rs_material_data;

/* Texels always have four components. */
#define RS_TEXELS_BYTE 0u
#define RS_TEXELS_SHORT 1u
#define RS_TEXELS_FLOAT 2u

typedef struct rs_texture_data {
    uint32_t texels; /* An offset into RS_BUFFER_TEXELS. */
    uint32_t width, height;
    uint32_t format; /* RS_TEXELS_... */
    uint32_t srgb;
} rs_texture_data;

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
