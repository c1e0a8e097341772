/* Rays and hits: all that an intersector sees. raysplit/backend.h publishes the same two layouts. */
#ifndef KERNEL_GEOMETRY_RAY_H
#define KERNEL_GEOMETRY_RAY_H

#include "kernel_src/base/vector.h"

/* Hits count if t_min < t <= t_max; and at t_min if that is the distance of a hit that the ray has passed,
 * and they rank after it. The direction has unit length in the world. */
typedef struct RS_ALIGNED(16) rs_ray {
    rs_vec3 origin;
    float t_min;
    rs_vec3 direction;
    float t_max;
} rs_ray;

/* Among hits at one distance the lowest instance wins, and then the lowest primitive. */
typedef struct rs_hit {
    float t;           /* The ray's t_max after a miss. */
    float u, v;        /* The weights of the triangle's second and third vertex. */
    uint32_t instance; /* RS_NO_INDEX after a miss. */
    uint32_t primitive;
} rs_hit;

/* The order of hits at one distance. Nothing ranks after a miss. */
RS_DEVICE uint64_t hit_rank(uint32_t instance, uint32_t primitive) {
    return (uint64_t)instance << 32 | primitive;
}

#endif
