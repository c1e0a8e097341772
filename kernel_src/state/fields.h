/* All that a path or a shadow ray carries from one launch to the next, listed once.
 * Structs, stores, sizes and copies follow from these lists. A field has memory only in scenes that use it,
 * and reads as zero in the others. */
#ifndef KERNEL_STATE_FIELDS_H
#define KERNEL_STATE_FIELDS_H

#include "kernel_src/geometry/ray.h"
#include "kernel_src/scene/layout.h"

/* X(type, name, the RS_USES_... that needs it). An intersector relies on `ray` and `hit` coming first. */
#define RS_PATH_FIELDS(X)                                                                                  \
    X(rs_ray, ray, RS_USES_ALWAYS)                                                                         \
    X(rs_hit, hit, RS_USES_ALWAYS)                                                                         \
    X(rs_vec3, throughput, RS_USES_ALWAYS)                                                                 \
    X(uint32_t, pixel, RS_USES_ALWAYS) /* x | y << 16 */                                                   \
    X(uint32_t, sample, RS_USES_ALWAYS)                                                                    \
    X(uint32_t, bounce, RS_USES_ALWAYS)            /* How often it has scattered. */                       \
    X(float, scatter_pdf, RS_USES_ALWAYS)          /* Of its direction; 0 if no light sample competes. */  \
    X(rs_vec3, scatter_normal, RS_USES_LIGHT_TREE) /* What the light tree was asked with at its origin. */ \
    X(float, compression, RS_USES_REFRACTION)      /* The factor by which refraction has dimmed it. */

#define RS_SHADOW_FIELDS(X)                                                                  \
    X(rs_ray, ray, RS_USES_ALWAYS)                                                           \
    X(rs_hit, hit, RS_USES_ALWAYS)                                                           \
    X(rs_vec3, light, RS_USES_ALWAYS) /* What reaches the pixel if nothing is in the way. */ \
    X(uint32_t, pixel, RS_USES_ALWAYS)

#endif
