/* Sines and arctangents as polynomials: quicker than a library's, and good to about 2e-7 on every device. */
#ifndef KERNEL_BASE_TRIGONOMETRY_H
#define KERNEL_BASE_TRIGONOMETRY_H

#include "kernel_src/base/vector.h"

/* (cos, sin) of an angle within 45 degrees of zero, by Taylor series. */
RS_DEVICE rs_vec2 unit_circle_near_zero(float radians) {
    const float x2 = radians * radians;
    const float cosine =
        1.0f + x2 * (-1.0f / 2 + x2 * (1.0f / 24 + x2 * (-1.0f / 720 + x2 * (1.0f / 40320))));
    const float sinc =
        1.0f + x2 * (-1.0f / 6 + x2 * (1.0f / 120 + x2 * (-1.0f / 5040 + x2 * (1.0f / 362880))));
    return vec2(cosine, sinc * radians);
}

/* (cos, sin) of an angle given in whole turns, from -1 up. */
RS_DEVICE rs_vec2 unit_circle(float turns) {
    const int32_t quarter = (int32_t)(turns * 4.0f + 4.5f) - 4;
    const rs_vec2 near = unit_circle_near_zero((turns - 0.25f * (float)quarter) * (2.0f * RS_PI));
    const float x = quarter & 1 ? near.y : near.x;
    const float y = quarter & 1 ? near.x : near.y;
    return vec2((quarter + 1) & 2 ? -x : x, quarter & 2 ? -y : y);
}

/* atan2, from a least-squares fit of atan(t) / t at Chebyshev nodes of [0, 1]. (0, 0) gives 0. */
RS_DEVICE float angle_of(float x, float y) {
    const float t = min_f(fabsf(x), fabsf(y)) / max_f(max_f(fabsf(x), fabsf(y)), 1e-37f);
    const float t2 = t * t;
    const float t4 = t2 * t2;
    const float low = (0.999999898f - 0.333319589f * t2) + t4 * (0.199692258f - 0.140165356f * t2);
    const float high = (0.099059672f - 0.059365288f * t2) + t4 * (0.0241649043f - 0.00466841016f * t2);
    const float octant = t * (low + t4 * t4 * high);
    const float quadrant = fabsf(y) > fabsf(x) ? 0.5f * RS_PI - octant : octant;
    return times_sign(x < 0.0f ? RS_PI - quadrant : quadrant, y);
}

#endif
