/* Functions of single numbers. */
#ifndef KERNEL_BASE_SCALAR_H
#define KERNEL_BASE_SCALAR_H

#include "kernel_src/base/compat.h"

typedef union rs_float_bits {
    float value;
    uint32_t bits;
} rs_float_bits;

RS_DEVICE uint32_t float_to_bits(float value) {
    rs_float_bits both;
    both.value = value;
    return both.bits;
}

RS_DEVICE float bits_to_float(uint32_t bits) {
    rs_float_bits both;
    both.bits = bits;
    return both.value;
}

/* These give `b` if either is NaN, and unlike fminf and fmaxf are one instruction on a CPU. */
RS_DEVICE float min_f(float a, float b) {
    return a < b ? a : b;
}

RS_DEVICE float max_f(float a, float b) {
    return a > b ? a : b;
}

RS_DEVICE uint32_t min_u(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

RS_DEVICE uint32_t max_u(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* NaN gives `low`. */
RS_DEVICE float clamp_f(float value, float low, float high) {
    return min_f(max_f(value, low), high);
}

RS_DEVICE float mix_f(float a, float b, float share) {
    return a + (b - a) * share;
}

RS_DEVICE float square(float value) {
    return value * value;
}

RS_DEVICE float safe_sqrt(float value) {
    return sqrtf(max_f(value, 0.0f));
}

/* These choose by a number that is 1 or 0. Unlike a condition, that never keeps gcc from putting a loop into
 * vectors. */
RS_DEVICE uint32_t choose_u(uint32_t first, uint32_t a, uint32_t b) {
    return (a & (0 - first)) | (b & (first - 1));
}

RS_DEVICE float choose_f(uint32_t first, float a, float b) {
    return bits_to_float(choose_u(first, float_to_bits(a), float_to_bits(b)));
}

/* `value`, negated if `sign` has its sign bit set. */
RS_DEVICE float times_sign(float value, float sign) {
    return bits_to_float(float_to_bits(value) ^ (float_to_bits(sign) & 0x80000000u));
}

#endif
