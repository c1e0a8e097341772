/* Materials and textures as the kernels see them. docs/device-abi.md says what each input means. */
#ifndef KERNEL_SCENE_MATERIAL_H
#define KERNEL_SCENE_MATERIAL_H

#include "kernel_src/base/vector.h"

#define RS_MATERIAL_LAMBERT 0x1u /* One diffuse lobe and no other. */
#define RS_MATERIAL_EMITS 0x2u   /* Its surfaces are sampled as lights. */
#define RS_MATERIAL_THIN 0x4u
#define RS_MATERIAL_TEXTURED 0x8u       /* Base colour or emission has a texture. */
#define RS_MATERIAL_RICH_TEXTURES 0x10u /* So has an input of the other lobes. */
#define RS_MATERIAL_TANGENTS 0x20u      /* It has a normal map, or anisotropy. */
#define RS_MATERIAL_INVISIBLE 0x40u
#define RS_MATERIAL_ALPHA 0x80u /* Its coverage is below 1 somewhere; an invisible one has this too. */
#define RS_MATERIAL_SINGLE_SIDED 0x100u
#define RS_MATERIAL_UNLIT 0x200u
#define RS_MATERIAL_RICH 0x400u   /* It needs RS_USES_MAPS if it is basic, or RS_USES_RICH_MATERIALS. */
#define RS_MATERIAL_CLEAR 0x800u  /* It may be smooth glass somewhere. */
#define RS_MATERIAL_BASIC 0x1000u /* Its lobes follow from rs_basic_material and its normal map alone. */
#define RS_MATERIAL_RARE 0x2000u  /* It needs RS_USES_RARE_MATERIALS. */

/* Glass below this roughness spreads light by about the width of the sun. It counts as smooth once a path has
 * scattered diffusely, so that shadow rays can pass it. */
#define RS_CLEAR_ROUGHNESS 0.08f

/* The inputs of diffuse, gloss, metal and emission. A texture is an index, or RS_NO_INDEX. */
/* clang-format off */
#define RS_BASIC_MATERIAL_FIELDS(X)                                                             \
    X(rs_vec3, base_color) X(uint32_t, flags)                                                   \
    X(rs_vec3, emission) X(float, metallic)                                                     \
    X(rs_vec3, specular_color) X(float, specular)                                               \
    X(float, roughness) X(float, ior) X(uint32_t, base_color_texture) X(uint32_t, emission_texture)

#define RS_BASIC_MAP_FIELDS(X)                                                                  \
    X(uint32_t, metallic_texture) X(uint32_t, roughness_texture) X(uint32_t, normal_texture)    \
    X(rs_vec3, normal) /* In tangent space. */
/* clang-format on */

/* The start of an rs_material_data, and what follows that. */
typedef struct rs_basic_material {
    RS_BASIC_MATERIAL_FIELDS(RS_FIELD)
} rs_basic_material;

typedef struct rs_basic_maps {
    RS_BASIC_MAP_FIELDS(RS_FIELD)
} rs_basic_maps;

typedef struct RS_ALIGNED(16) rs_material_data {
    RS_BASIC_MATERIAL_FIELDS(RS_FIELD)
    RS_BASIC_MAP_FIELDS(RS_FIELD)
    float transmission;
    /* The first of the gloss' tables among the albedos, and the list of those of glass. */
    uint32_t gloss_albedos, glass_albedos;

    /* The lean kernel reads nothing below. */
    float alpha, alpha_cutoff;
    rs_vec3 attenuation; /* Absorption for a unit of length. */
    float subsurface;
    rs_vec3 subsurface_radius;
    float clearcoat, clearcoat_roughness;
    rs_vec3 sheen_color;
    float sheen_roughness;
    float iridescence, iridescence_ior;
    float iridescence_thickness, iridescence_thickness_minimum; /* Nanometres. */
    float dispersion;
    float diffuse_transmission;
    rs_vec3 diffuse_transmission_color;
    float anisotropy;
    /* In tangent space. */
    rs_vec2 anisotropy_turn; /* (cos, sin) of the angle by which the direction is turned. */
    rs_vec2 anisotropy_direction;
    rs_vec3 clearcoat_normal;

    uint32_t alpha_texture, specular_texture, specular_color_texture;
    uint32_t transmission_texture, subsurface_texture, clearcoat_texture, clearcoat_roughness_texture;
    uint32_t sheen_color_texture, sheen_roughness_texture, anisotropy_texture, anisotropy_direction_texture;
    uint32_t iridescence_texture, iridescence_thickness_texture;
    uint32_t diffuse_transmission_texture, diffuse_transmission_color_texture;
    uint32_t clearcoat_normal_texture;
} rs_material_data;

RS_DEVICE bool material_is_solid_glass(const RS_GLOBAL rs_material_data *material) {
    return material->transmission > 0.0f && !(material->flags & RS_MATERIAL_THIN);
}

/* The SDK sets a material's flags by these four. A new input that has an effect must be asked for here, or
 * the short ways through shading ignore it. */

RS_DEVICE bool material_is_lambert(const RS_GLOBAL rs_material_data *material) {
    return material->metallic == 0.0f && material->specular == 0.0f && material->transmission == 0.0f &&
           material->subsurface == 0.0f && material->clearcoat == 0.0f &&
           largest3(material->sheen_color) == 0.0f && material->diffuse_transmission == 0.0f;
}

RS_DEVICE bool material_is_rich(const RS_GLOBAL rs_material_data *material) {
    return (material->flags & (RS_MATERIAL_RICH_TEXTURES | RS_MATERIAL_TANGENTS | RS_MATERIAL_UNLIT)) ||
           material->subsurface > 0.0f || material->clearcoat > 0.0f ||
           largest3(material->sheen_color) > 0.0f || largest3(material->specular_color) != 1.0f ||
           smallest3(material->specular_color) != 1.0f;
}

RS_DEVICE bool material_is_rare(const RS_GLOBAL rs_material_data *material) {
    return material->iridescence > 0.0f || material->diffuse_transmission > 0.0f ||
           (material_is_solid_glass(material) && material->dispersion > 0.0f);
}

RS_DEVICE bool material_is_basic(const RS_GLOBAL rs_material_data *material) {
    return (material->flags & RS_MATERIAL_LAMBERT) ||
           (material->transmission == 0.0f && material->subsurface == 0.0f && material->clearcoat == 0.0f &&
            largest3(material->sheen_color) == 0.0f && material->anisotropy == 0.0f &&
            !material_is_rare(material) &&
            (material->specular_texture & material->specular_color_texture) == RS_NO_INDEX);
}

/* Whether a ray can pass the material's holes unchanged. Through a hole in solid glass it enters the solid.
 */
RS_DEVICE bool material_is_cut_out(const RS_GLOBAL rs_material_data *material) {
    return (material->flags & RS_MATERIAL_ALPHA) &&
           (material->transmission == 0.0f || (material->flags & RS_MATERIAL_THIN));
}

/* The texture whose coordinates give the tangents that a mesh lacks; RS_NO_INDEX stands for the first set. */
RS_DEVICE uint32_t tangent_texture(const RS_GLOBAL rs_material_data *material) {
    return material->normal_texture != RS_NO_INDEX             ? material->normal_texture
           : material->clearcoat_normal_texture != RS_NO_INDEX ? material->clearcoat_normal_texture
                                                               : material->anisotropy_direction_texture;
}

#define RS_TEXTURE_IMAGE 0u
#define RS_TEXTURE_CHECKER 1u
#define RS_TEXTURE_NOISE 2u

/* Texels always have four components. */
#define RS_TEXELS_BYTE 0u
#define RS_TEXELS_SHORT 1u
#define RS_TEXELS_FLOAT 2u

#define RS_TEXTURE_ALPHA 3u /* The channels red, green and blue come before. */
#define RS_TEXTURE_RGB 4u

typedef struct rs_image_data {
    uint32_t texels; /* An offset into RS_BUFFER_TEXELS. */
    uint32_t width, height;
    uint32_t format; /* RS_TEXELS_... */
} rs_image_data;

/* Patterns repeat after this many squares or bumps. */
#define RS_PATTERN_PERIOD 1024u

/* All that decides which texels a point takes. */
/* clang-format off */
#define RS_TEXTURE_MAPPING_FIELDS(X)                                       \
    X(uint32_t, kind) /* RS_TEXTURE_... */ X(uint32_t, uv_set)             \
    X(rs_vec3, u_row) X(rs_vec3, v_row) X(rs_image_data, image)            \
    X(uint32_t, wrap_u) X(uint32_t, wrap_v) X(uint32_t, nearest)
/* clang-format on */

/* The start of an rs_texture_data. */
typedef struct rs_texture_mapping {
    RS_TEXTURE_MAPPING_FIELDS(RS_FIELD)
} rs_texture_mapping;

typedef struct rs_texture_data {
    RS_TEXTURE_MAPPING_FIELDS(RS_FIELD)
    uint32_t srgb, channel;
    uint32_t weighs_by_alpha; /* Its image's alpha is the coverage of the surface that it colours. */
    float invert;

    /* A pattern. */
    rs_vec3 color_a, color_b;
    float scale;
    uint32_t in_world, octaves;
    rs_vec3 shift; /* Where in the pattern the scene's origin lies. */
} rs_texture_data;

#endif
