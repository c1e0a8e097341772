/* All that a path or a shadow ray carries from one launch to the next, listed once.
 * Structs, stores, sizes and copies follow from these lists. A field has memory only in scenes that use it,
 * and reads as zero in the others. */
#ifndef KERNEL_STATE_FIELDS_H
#define KERNEL_STATE_FIELDS_H

#include "kernel_src/geometry/ray.h"
#include "kernel_src/scene/layout.h"

/* In place of a hit's instance: an earlier launch of this iteration has taken the ray over. */
#define RS_HIT_GONE 0xfffffffeu

/* A path's flags. */
#define RS_PATH_CENTRE 1u    /* It is the ray for depth and object id, and becomes sample 0 afterwards. */
#define RS_PATH_GUIDED 2u    /* It has given its albedo and normal. */
#define RS_PATH_DIFFUSE 4u   /* It has scattered diffusely. */
#define RS_PATH_WALKING 8u   /* Under a surface. */
#define RS_PATH_EMERGING 16u /* Its hit ends that walk. */
#define RS_PATH_PROBING 32u  /* It looks for a front face at the back of a single-sided one... */
#define RS_PATH_PROBED 64u   /* ...and has found none. */
#define RS_PATH_PEERING 128u /* It comes from the camera, and what it last passed was such a back. */
#define RS_USES_FLAGS (RS_USES_PASSES | RS_USES_BLURRING | RS_USES_SUBSURFACE | RS_USES_SINGLE_SIDED)
#define RS_USES_CROSSINGS (RS_USES_ALPHA | RS_USES_SUBSURFACE | RS_USES_SINGLE_SIDED)

/* The medium of a walk under a surface. */
typedef struct rs_walk {
    rs_vec3 extinction, albedo;
    uint32_t object_id;
    uint32_t steps;
} rs_walk;

/* X(type, name, the RS_USES_... that needs it). An intersector relies on `ray` and `hit` coming first. */
/* clang-format off */
#define RS_PATH_FIELDS(X)                                                                                     \
    X(rs_ray,   ray,            RS_USES_ALWAYS)                                                               \
    X(rs_hit,   hit,            RS_USES_ALWAYS)                                                               \
    X(rs_vec3,  throughput,     RS_USES_ALWAYS)                                                               \
    X(uint32_t, pixel,          RS_USES_ALWAYS)     /* x | y << 16 */                                         \
    X(uint32_t, sample,         RS_USES_ALWAYS)                                                               \
    X(uint32_t, bounce,         RS_USES_ALWAYS)     /* How often it has scattered. */                         \
    X(float,    scatter_pdf,    RS_USES_ALWAYS)     /* Of its direction; 0 if no light sample competes. */    \
    X(rs_vec3,  scatter_normal, RS_USES_LIGHT_TREE) /* What the light tree was asked with at its origin. */   \
    X(float,    compression,    RS_USES_REFRACTION) /* The factor by which refraction has dimmed it. */       \
    X(uint32_t, flags,          RS_USES_FLAGS)                                                                \
    X(uint32_t, crossings,      RS_USES_CROSSINGS)  /* Its rays since it last scattered, less one. */         \
    X(rs_media, media,          RS_USES_VOLUMES)                                                              \
    X(uint32_t, media_change,   RS_USES_VOLUMES)    /* What media_pass() gave where it last crossed. */       \
    X(rs_walk,  walk,           RS_USES_SUBSURFACE)

#define RS_SHADOW_FIELDS(X)                                                                                   \
    X(rs_ray,   ray,            RS_USES_ALWAYS)                                                               \
    X(rs_hit,   hit,            RS_USES_ALWAYS)                                                               \
    X(rs_vec3,  light,          RS_USES_ALWAYS)     /* What reaches the pixel if nothing is in the way. */    \
    X(uint32_t, pixel,          RS_USES_ALWAYS)                                                               \
    X(uint32_t, target,         RS_USES_PASSES)     /* RS_TARGET_... */                                       \
    X(rs_media, media,          RS_USES_VOLUMES)                                                              \
    X(uint32_t, seed,           RS_USES_GRIDS)      /* For tracking. */
/* clang-format on */

#endif
