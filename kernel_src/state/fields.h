/* All that a path or a shadow ray carries from one launch to the next, listed once.
 * Structs, stores, sizes and copies follow from these lists. A field has memory only in scenes that use it,
 * and reads as zero in the others. */
#ifndef KERNEL_STATE_FIELDS_H
#define KERNEL_STATE_FIELDS_H

#include "kernel_src/base/sampler.h"
#include "kernel_src/geometry/ray.h"
#include "kernel_src/light/glazing.h"
#include "kernel_src/scene/layout.h"

/* In place of a hit's instance: an earlier launch of this iteration has taken the ray over. */
#define RS_HIT_GONE 0xfffffffeu

/* A path's flags. */
#define RS_PATH_CENTRE 1u      /* It is the ray for depth and labels, and becomes sample 0 afterwards. */
#define RS_PATH_GAVE_ALBEDO 2u /* It has given its albedo and normal. */
#define RS_PATH_DIFFUSE 4u     /* It has scattered diffusely. */
#define RS_PATH_WALKING 8u     /* Under a surface. */
#define RS_PATH_EMERGING 16u   /* Its hit ends that walk. */
#define RS_PATH_PROBING 32u    /* It looks for a front face at the back of a single-sided one... */
#define RS_PATH_PROBED 64u     /* ...and has found none. */
#define RS_PATH_PEERING 128u   /* The camera saw it through the hidden back of a single-sided face. */
#define RS_PATH_GLAZED                                                                                       \
    0x100u                      /* It has passed clear glass, and nothing else, since it sampled the lights. \
                                 */
#define RS_PATH_TOUCHING 0x200u /* It looks for more faces in the place where it has met a solid. */
#define RS_PATH_APPROACHING 0x400u /* It is on its way to its camera ray's start. */
#define RS_PATH_SHADOWED 0x800u    /* It has passed an object that only casts shadows, and finds no light. */
#define RS_PATH_LIGHT_ONLY 0x1000u /* It has passed one that casts none, and finds only light. */
#define RS_PATH_LOOKING \
    0x2000u /* Under transparent_glass, it has only passed clear glass since the camera. */
#define RS_PATH_SETTLED 0x4000u   /* Its hit stands for those faces. */
#define RS_PATH_DISPERSED 0x8000u /* Its throughput has the colour of its wavelength. */
/* The others end with a ray. */
#define RS_PATH_LASTING (RS_PATH_GAVE_ALBEDO | RS_PATH_DIFFUSE | RS_PATH_PEERING | RS_PATH_DISPERSED)

/* A shadow ray's flags. */
#define RS_SHADOW_SHARED 1u  /* Paths can find its light too. */
#define RS_SHADOW_DIFFUSE 2u /* Such a path would have RS_PATH_DIFFUSE. */
#define RS_SHADOW_PEERING 4u
#define RS_SHADOW_GLAZED 8u /* It has passed solid glass. */

/* With these, rays go on past some of their hits. */
#define RS_USES_CROSSINGS (RS_USES_ALPHA | RS_USES_SUBSURFACE | RS_USES_SINGLE_SIDED | RS_USES_NESTING)
#define RS_USES_FLAGS                                                                         \
    (RS_USES_CROSSINGS | RS_USES_MATTES | RS_USES_PASSES | RS_USES_BLURRING | RS_USES_GLASS | \
     RS_USES_VOLUMES | RS_USES_RARE_MATERIALS)
/* With these, shadow rays do. */
#define RS_USES_PASSABLE (RS_USES_ALPHA | RS_USES_GLASS | RS_USES_NESTING | RS_USES_SINGLE_SIDED)
/* With these, rays draw numbers in traversal. */
#define RS_USES_FILTERS (RS_USES_CUT_OUTS | RS_USES_SPLATS)

/* A path's way through clear glass, from the point where it last sampled the lights. */
typedef struct rs_detour {
    rs_glazing glazing;
    rs_vec3 origin, direction;
    uint32_t faces;
} rs_detour;

/* Faces of solids that lie in one place, and act as one. */
typedef struct rs_contact {
    rs_hit hit;               /* On the solid with the highest number. */
    rs_surroundings before;   /* Once it is settled, the path is back there, and this has what lies beyond. */
    rs_vec3 other_tint, tint; /* Of the other faces, and of that one. */
} rs_contact;

/* The medium of a walk under a surface. */
typedef struct rs_walk {
    rs_vec3 extinction, albedo;
    uint32_t object_id;
    uint32_t steps;
} rs_walk;

/* X(type, name, the RS_USES_... that needs it, the flags without which it is neither kept nor read, or 0).
 * An intersector relies on `ray`, `hit` and `time` coming first. */
/* clang-format off */
#define RS_PATH_FIELDS(X)                                                                                     \
    X(rs_ray,     ray,            RS_USES_ALWAYS, 0)                                                          \
    X(rs_hit,     hit,            RS_USES_ALWAYS, 0)                                                          \
    X(float,      time,           RS_USES_MOTION, 0)     /* See scene/motion.h. */                            \
    X(rs_vec3,    throughput,     RS_USES_ALWAYS, 0)                                                          \
    X(uint32_t,   pixel,          RS_USES_ALWAYS, 0)     /* x | y << 16 */                                    \
    X(uint32_t,   sample,         RS_USES_ALWAYS, 0)                                                          \
    X(uint32_t,   bounce,         RS_USES_ALWAYS, 0)     /* How often it has scattered. */                    \
    X(float,      scatter_pdf,    RS_USES_ALWAYS, 0)     /* 0 if no light sample competes. */                 \
    X(rs_vec3,    scatter_normal, RS_USES_LIGHT_TREE, 0) /* What the light tree was asked with. */            \
    X(float,      roulette_unit,  RS_USES_REFRACTION | RS_USES_LEARNING, 0) /* The throughput that counts as 1. */ \
    X(uint32_t,   branch,         RS_USES_LEARNING, 0)   /* Its number | (the number of ways - 1) << 16 */    \
    X(float,      worth,          RS_USES_LEARNING, 0)   /* 1 over its pixel's likely value, or 0. */         \
    X(uint32_t,   flags,          RS_USES_FLAGS, 0)                                                           \
    X(uint32_t,   crossings,      RS_USES_CROSSINGS, 0)  /* Its rays since it last scattered, less one. */    \
    X(rs_media,   media,          RS_USES_VOLUMES, 0)                                                         \
    X(uint32_t,   media_change,   RS_USES_VOLUMES, 0)    /* What media_pass() gave where it last crossed. */  \
    X(rs_media,   solids,         RS_USES_NESTING, 0)                                                         \
    X(rs_contact, contact,        RS_USES_NESTING, RS_PATH_TOUCHING | RS_PATH_SETTLED)                        \
    X(rs_detour,  detour,         RS_USES_GLASS, RS_PATH_GLAZED)                                              \
    X(uint32_t,   peered,         RS_USES_SINGLE_SIDED, RS_PATH_PEERING) /* The instance of that face. */     \
    X(rs_walk,    walk,           RS_USES_SUBSURFACE, RS_PATH_WALKING)

#define RS_SHADOW_FIELDS(X)                                                                                   \
    X(rs_ray,     ray,            RS_USES_ALWAYS, 0)                                                          \
    X(rs_hit,     hit,            RS_USES_ALWAYS, 0)                                                          \
    X(float,      time,           RS_USES_MOTION, 0)     /* See scene/motion.h. */                            \
    X(rs_vec3,    light,          RS_USES_ALWAYS, 0)     /* What it adds if nothing is in the way. */         \
    X(uint32_t,   pixel,          RS_USES_ALWAYS, 0)                                                          \
    X(uint32_t,   target,         RS_USES_PASSES, 0)     /* RS_TARGET_... */                                  \
    X(rs_sampler, sampler,        RS_USES_FILTERS, 0)    /* From filter_sampler(). */                         \
    X(uint32_t,   flags,          RS_USES_PASSABLE, 0)                                                        \
    X(rs_media,   media,          RS_USES_VOLUMES, 0)                                                         \
    X(uint32_t,   seed,           RS_USES_GRIDS, 0)      /* For tracking. */                                  \
    X(rs_media,   solids,         RS_USES_NESTING, 0)                                                         \
    X(float,      index_before,   RS_USES_NESTING, RS_SHADOW_GLAZED) /* On the near side of its last face. */ \
    X(rs_glazing, glazing,        RS_USES_GLASS, RS_SHADOW_GLAZED)                                            \
    X(uint32_t,   peered,         RS_USES_SINGLE_SIDED, RS_SHADOW_PEERING)
/* clang-format on */

#endif
