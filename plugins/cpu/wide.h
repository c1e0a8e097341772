/* Vectors as wide as the instruction set that a file is compiled for. Each lane gets the bits that scalar
 * code would, so the width never shows in the image. */
#ifndef CPU_WIDE_H
#define CPU_WIDE_H

#include <stdint.h>

#if defined(__AVX512F__)
#define WIDE_LANES 16
#define WIDE_X86(name) _mm512_##name
#elif defined(__AVX2__)
#define WIDE_LANES 8
#define WIDE_X86(name) _mm256_##name
#elif defined(__SSE2__)
#define WIDE_LANES 4
#define WIDE_X86(name) _mm_##name
#else
#define WIDE_LANES 4
#endif

#ifdef WIDE_X86
#include <immintrin.h>
#endif

#define WIDE static inline __attribute__((always_inline, unused))

typedef float wide_float __attribute__((vector_size(4 * WIDE_LANES)));
typedef int32_t wide_int __attribute__((vector_size(4 * WIDE_LANES)));
typedef uint32_t wide_uint __attribute__((vector_size(4 * WIDE_LANES)));

/* What a comparison gives: all ones or all zeros in each lane. */
typedef wide_int wide_mask;

WIDE wide_float wide_splat(float value) {
    return value - (wide_float){0};
}

WIDE wide_int wide_int_splat(int32_t value) {
    return value + (wide_int){0};
}

/* A bit for each lane. */
WIDE uint32_t wide_bits(wide_mask mask) {
#if defined(__AVX512F__)
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(WIDE_X86)
    return (uint32_t)WIDE_X86(movemask_ps)((wide_float)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

WIDE wide_float wide_pick(wide_mask mask, wide_float yes, wide_float no) {
#if WIDE_LANES == 8
    return _mm256_blendv_ps(no, yes, (__m256)mask);
#else
    return (wide_float)((mask & (wide_int)yes) | (~mask & (wide_int)no));
#endif
}

WIDE wide_int wide_int_pick(wide_mask mask, wide_int yes, wide_int no) {
    return (wide_int)wide_pick(mask, (wide_float)yes, (wide_float)no);
}

/* These give `b` if either is NaN. */
WIDE wide_float wide_min(wide_float a, wide_float b) {
#ifdef WIDE_X86
    return WIDE_X86(min_ps)(a, b);
#else
    return wide_pick(a < b, a, b);
#endif
}

WIDE wide_float wide_max(wide_float a, wide_float b) {
#ifdef WIDE_X86
    return WIDE_X86(max_ps)(a, b);
#else
    return wide_pick(a > b, a, b);
#endif
}

WIDE wide_float wide_abs(wide_float value) {
    return (wide_float)((wide_int)value & INT32_MAX);
}

#endif
