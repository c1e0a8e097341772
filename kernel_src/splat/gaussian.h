/* One splat as a ray sees it: where it is met, how opaque it is there, and its colour. All is in the space of
 * its set, where a ray's direction may have any length. */
#ifndef KERNEL_SPLAT_GAUSSIAN_H
#define KERNEL_SPLAT_GAUSSIAN_H

#include "kernel_src/film/srgb.h"
#include "kernel_src/splat/layout.h"

/* Into the space in which the splat is round, with a standard deviation of 1. */
RS_DEVICE rs_vec3 splat_whiten(const RS_GLOBAL rs_splat_data *splat, rs_vec3 v) {
    return vec3(splat->xx * v.x + splat->xy * v.y + splat->xz * v.z, splat->yy * v.y + splat->yz * v.z,
                splat->zz * v.z);
}

/* The point of a ray's line at which a splat is densest. */
typedef struct rs_splat_peak {
    float t;
    float deviations_squared; /* From the centre. */
} rs_splat_peak;

/* It starts from the line's point nearest to the centre, since a far origin would leave a thin splat no
 * digits. `per_length_squared` is of the direction. */
RS_DEVICE rs_splat_peak splat_peak(const RS_GLOBAL rs_splat_data *splat, rs_vec3 origin, rs_vec3 direction,
                                   float per_length_squared) {
    const rs_vec3 from_centre = sub3(origin, splat->centre);
    const float nearest = -dot3(from_centre, direction) * per_length_squared;
    const rs_vec3 start = splat_whiten(splat, add_scaled3(from_centre, direction, nearest));
    const rs_vec3 along = splat_whiten(splat, direction);
    const float further = -dot3(start, along) / dot3(along, along);
    const rs_vec3 densest = add_scaled3(start, along, further);
    const rs_splat_peak peak = {nearest + further, dot3(densest, densest)};
    return peak;
}

RS_DEVICE float splat_opacity(const RS_GLOBAL rs_splat_data *splat, rs_splat_peak peak) {
    return splat->opacity * expf(-0.5f * peak.deviations_squared);
}

/* Parallel rays meet a splat in one plane. This is its normal, of any length, on the side of the rays. */
RS_DEVICE rs_vec3 splat_normal(const RS_GLOBAL rs_splat_data *splat, rs_vec3 direction) {
    const rs_vec3 w = scale3(splat_whiten(splat, direction), -square(splat->radius));
    return vec3(splat->xx * w.x, splat->xy * w.x + splat->yy * w.y,
                splat->xz * w.x + splat->yz * w.y + splat->zz * w.z);
}

/* The linear colour for a ray along the unit vector `d`. The basis is that of raysplit/device.h. */
RS_DEVICE_COLD rs_vec3 splat_radiance(const RS_GLOBAL rs_splat_data *splat, const RS_GLOBAL int8_t *harmonics,
                                      uint32_t count, rs_vec3 d) {
    const float xx = d.x * d.x, yy = d.y * d.y, zz = d.z * d.z;
    const float basis[15] = {-0.48860251f * d.y,
                             0.48860251f * d.z,
                             -0.48860251f * d.x,
                             1.09254843f * d.x * d.y,
                             -1.09254843f * d.y * d.z,
                             0.31539157f * (2.0f * zz - xx - yy),
                             -1.09254843f * d.x * d.z,
                             0.54627422f * (xx - yy),
                             -0.59004359f * d.y * (3.0f * xx - yy),
                             2.89061144f * d.x * d.y * d.z,
                             -0.45704580f * d.y * (4.0f * zz - xx - yy),
                             0.37317633f * d.z * (2.0f * zz - 3.0f * xx - 3.0f * yy),
                             -0.45704580f * d.x * (4.0f * zz - xx - yy),
                             1.44530572f * d.z * (xx - yy),
                             -0.59004359f * d.x * (xx - 3.0f * yy)};
    rs_vec3 sum = splat3(0.0f);
    for (uint32_t i = 0; i < count; i++, harmonics += 3)
        sum = add_scaled3(sum, vec3((float)harmonics[0], (float)harmonics[1], (float)harmonics[2]), basis[i]);
    const rs_vec3 encoded = add_scaled3(splat->color, sum, splat->harmonic_scale);
    return vec3(srgb_decode(clamp_f(encoded.x, 0.0f, 1.0f)), srgb_decode(clamp_f(encoded.y, 0.0f, 1.0f)),
                srgb_decode(clamp_f(encoded.z, 0.0f, 1.0f)));
}

#endif
