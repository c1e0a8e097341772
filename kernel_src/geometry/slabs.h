/* Where a ray crosses a box, by the slab test (Kay and Kajiya 1986). */
#ifndef KERNEL_GEOMETRY_SLABS_H
#define KERNEL_GEOMETRY_SLABS_H

#include "kernel_src/base/vector.h"

/* Stays finite for 0, since infinity times a distance of 0 would be NaN. */
RS_DEVICE float slab_inverse(float value) {
    return times_sign(rs_exact_divide(1.0f, max_f(fabsf(value), 1e-20f)), value);
}

RS_DEVICE rs_vec3 inverse_direction(rs_vec3 direction) {
    return vec3(slab_inverse(direction.x), slab_inverse(direction.y), slab_inverse(direction.z));
}

/* The distances at which a ray enters and leaves the slab of each axis. It is in the box from the largest of
 * the first to the smallest of the second. */
typedef struct rs_crossings {
    rs_vec3 in, out;
} rs_crossings;

RS_DEVICE rs_crossings slab_crossings(rs_vec3 origin, rs_vec3 inverse, rs_vec3 low, rs_vec3 high) {
    const rs_vec3 to_low = mul3(sub3(low, origin), inverse), to_high = mul3(sub3(high, origin), inverse);
    const rs_crossings crossings = {min3(to_low, to_high), max3(to_low, to_high)};
    return crossings;
}

#endif
