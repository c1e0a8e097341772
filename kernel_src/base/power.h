/* Power functions as polynomials, which unlike a library's can run in the lanes of a vector. */
#ifndef KERNEL_BASE_POWER_H
#define KERNEL_BASE_POWER_H

#include "kernel_src/base/vector.h"

/* For an exponent from 0 to 100, by Taylor's series around the nearest whole one. */
RS_DEVICE float half_to_power(float halvings) {
    const float whole = floorf(halvings + 0.5f);
    const float x = 0.693147181f * (whole - halvings);
    const float rest =
        1.0f + x * (1.0f + x * (1.0f / 2 + x * (1.0f / 6 + x * (1.0f / 24 + x * (1.0f / 120 + x / 720)))));
    return rest * bits_to_float((uint32_t)(127 - (int32_t)whole) << 23);
}

/* For a base from 0 to 1 and a positive exponent. The relative error is about 2e-7 for each halving. */
RS_DEVICE float fraction_to_power(float base, float exponent) {
    /* The logarithm, by the series of atanh, of a mantissa between the roots of 1/2 and 2. */
    const uint32_t bits = float_to_bits(max_f(base, 1e-30f));
    const int32_t octave = (int32_t)((bits + 0x004afb0du) >> 23) - 127;
    const float mantissa = bits_to_float(bits - ((uint32_t)octave << 23));
    const float s = (mantissa - 1.0f) / (mantissa + 1.0f);
    const float s2 = s * s;
    const float logarithm =
        (float)octave + 2.88539008f * s * (1.0f + s2 * (1.0f / 3 + s2 * (1.0f / 5 + s2 * (1.0f / 7))));
    return half_to_power(clamp_f(-exponent * logarithm, 0.0f, 100.0f));
}

#endif
