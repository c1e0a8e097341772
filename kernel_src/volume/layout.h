/* Volumes as the kernels see them. */
#ifndef KERNEL_VOLUME_LAYOUT_H
#define KERNEL_VOLUME_LAYOUT_H

#include "kernel_src/base/vector.h"

/* A grid's maxima are kept for blocks of this many cells a side. */
#define RS_GRID_BLOCK 8

typedef struct RS_ALIGNED(16) rs_volume_data {
    rs_vec3 absorption;
    float anisotropy;
    rs_vec3 scattering;
    uint32_t densities; /* An offset into RS_BUFFER_TEXELS, or RS_NO_INDEX if it is homogeneous. */
    rs_vec3 emission;
    uint32_t maxima;   /* Likewise. Each covers all that filtering can reach from within its block. */
    rs_affine to_grid; /* In cells. */
    int32_t cells[3], blocks[3];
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

RS_DEVICE rs_media media_with(rs_media media, uint32_t medium) {
    const rs_media more = {media.a << 16 | medium, media.b << 16 | media.a >> 16,
                           media.c << 16 | media.b >> 16, media.d << 16 | media.c >> 16};
    return more;
}

/* Offsets into the scene. */
typedef struct rs_media_tables {
    uint32_t volumes;
    uint32_t medium_volumes; /* A volume for each medium. */
    uint32_t material_media; /* For each material, the medium behind its glass, or 0. */
} rs_media_tables;

#endif
