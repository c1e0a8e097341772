/* Volumes as the kernels see them. */
#ifndef KERNEL_VOLUME_LAYOUT_H
#define KERNEL_VOLUME_LAYOUT_H

#include "kernel_src/base/vector.h"

/* A grid's maxima are kept for blocks of this many cells a side. */
#define RS_GRID_BLOCK 8

/* A sparse grid has a table for each region of this many blocks a side, unless that is empty. */
#define RS_GRID_REGION 16

/* A block of a sparse grid. The first of a grid's records is all zeros, and stands for each empty block. */
typedef struct RS_ALIGNED(16) rs_block_data {
    uint32_t levels; /* Which block of uint16_t, at rs_volume_data.densities, holds its cells. */
    float step;      /* The density of level 1. */
    float bound;     /* On all that filtering can reach from within the block. */
    uint32_t unused;
} rs_block_data;

typedef struct RS_ALIGNED(16) rs_volume_data {
    rs_vec3 absorption;
    float anisotropy;
    rs_vec3 scattering;
    uint32_t densities; /* An offset into RS_BUFFER_TEXELS, or RS_NO_INDEX if it is homogeneous. */
    rs_vec3 emission;
    uint32_t maxima;   /* Likewise. Each covers all that filtering can reach from within its block. */
    rs_affine to_grid; /* In cells. */
    int32_t cells[3], blocks[3];
    uint32_t
        regions;   /* An offset, or RS_NO_INDEX if the grid is dense. Otherwise `maxima` are rs_block_data. */
    float hottest; /* Above 0, the grid holds temperatures, and `emission` is that of this one. */
    rs_vec3 reddening;
    uint32_t carrier; /* If not 0, one more than the instance that it moves with while the shutter is open. */
} rs_volume_data;

/* A medium is one body of a volume: the world's, an instance's interior, or all glass of one material. They
 * are numbered from 1. */
#define RS_MOST_MEDIA 0xffffu
#define RS_MEDIA_AT_ONCE 8

/* The media that a ray is in, as a stack of 16 bits each that ends with 0. An array would not stay in
 * registers. */
typedef struct rs_media {
    uint32_t a, b, c, d;
} rs_media;

RS_DEVICE uint32_t media_first(rs_media media) {
    return media.a & 0xffffu;
}

RS_DEVICE rs_media media_rest(rs_media media) {
    const rs_media rest = {media.a >> 16 | media.b << 16, media.b >> 16 | media.c << 16,
                           media.c >> 16 | media.d << 16, media.d >> 16};
    return rest;
}

RS_DEVICE bool media_are_full(rs_media media) {
    return media.d >> 16 != 0;
}

RS_DEVICE bool media_hold(rs_media media, uint32_t medium) {
    while (media_first(media) != 0 && media_first(media) != medium)
        media = media_rest(media);
    return media_first(media) != 0;
}

RS_DEVICE rs_media media_with(rs_media media, uint32_t medium) {
    const rs_media more = {media.a << 16 | medium, media.b << 16 | media.a >> 16,
                           media.c << 16 | media.b >> 16, media.d << 16 | media.c >> 16};
    return more;
}

/* A solid is a closed body of glass that meets other glass. Solids are numbered from 1, and where several
 * overlap, the one with the highest number fills the space (Schmidt and Budge 2002). Number 0 is the air. */
typedef struct rs_solid_data {
    float ior;
    uint32_t media[2]; /* Its glass' attenuation and its object's interior, or 0. */
    float dispersion;
} rs_solid_data;

/* All that a point lies in. The solids are kept as the media are, but one may be there several times. */
typedef struct rs_surroundings {
    rs_media media, solids;
} rs_surroundings;

/* The one that fills the space where these overlap. */
RS_DEVICE uint32_t filling_solid(rs_media solids) {
    uint32_t highest = 0;
    for (; media_first(solids) != 0; solids = media_rest(solids))
        highest = max_u(highest, media_first(solids));
    return highest;
}

/* Offsets into the scene. */
typedef struct rs_media_tables {
    uint32_t volumes;
    uint32_t medium_volumes; /* A volume for each medium. */
    uint32_t material_media; /* For each material, the medium behind its glass, or 0. */
    uint32_t solids;
} rs_media_tables;

#endif
