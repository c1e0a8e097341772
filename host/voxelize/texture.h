/* A model's texture, read at the sharpness that suits a voxel. */
#ifndef HOST_VOXELIZE_TEXTURE_H
#define HOST_VOXELIZE_TEXTURE_H

#include "host/scene/model.h"

enum {
    MIP_LEVELS = 17 /* Enough for IMAGE_MAX_SIDE. */
};

typedef struct mip_level {
    int32_t size[2];
    const uint8_t *texels; /* The top row first. */
} mip_level;

typedef struct mip_texture {
    mip_level levels[MIP_LEVELS]; /* Each is half the one before. */
    uint32_t level_count;         /* 0 until it is made. */
    uint32_t channels;
    uint8_t *owned[MIP_LEVELS];
    bool srgb, is_nearest;
    bool weighs_by_alpha;  /* Then a transparent texel has no say in a mean colour. */
    float decoded[2][256]; /* For colours, and for alpha. */
    uint32_t picks[3];     /* The channel that gives each component; `channels` itself stands for 1. */
    uint32_t wraps[2];     /* RS_WRAP_... */
    uint32_t uv_set;
    double rows[2][3], invert;
} mip_texture;

/* Borrows the model's image. False when memory runs out; mip_free() is due anyway. */
bool mip_make(const model *owner, uint32_t texture, bool weighs_by_alpha, mip_texture *out);
void mip_free(mip_texture *map);

/* The level whose texels are at most a voxel wide, for this area in texture coordinates to each voxel face.
 */
uint32_t mip_choose(const mip_texture *map, double uv_area);

/* Filters bilinearly, in linear light. `uv` has been through `rows`. */
void mip_sample(const mip_texture *map, uint32_t level, const float uv[2], float out[3]);

#endif
