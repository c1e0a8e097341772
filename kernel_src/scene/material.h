/* Materials and textures as the kernels see them. */
#ifndef KERNEL_SCENE_MATERIAL_H
#define KERNEL_SCENE_MATERIAL_H

#include "kernel_src/base/vector.h"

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

#endif
