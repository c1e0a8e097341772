/* The kernels' compatibility layer for plain C, in which one thread runs a launch's items in a loop.
 * kernel_src/base/compat.h says what each name means. */
#ifndef RAYSPLIT_COMPAT_C_H
#define RAYSPLIT_COMPAT_C_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define RS_DEVICE static inline __attribute__((always_inline, unused))
#define RS_DEVICE_COLD static __attribute__((noinline, unused))
#define RS_GLOBAL
#define RS_TABLE static const __attribute__((unused))
#define RS_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define RS_ZEROED \
    { 0 }

/* gcc would unroll a short loop before its vectoriser sees it. */
#if defined(__GNUC__) && !defined(__clang__)
#define RS_VECTOR_LOOP _Pragma("GCC unroll 1")
#else
#define RS_VECTOR_LOOP
#endif

RS_DEVICE uint32_t rs_count_bits(uint32_t bits) {
    return (uint32_t)__builtin_popcount(bits);
}

RS_DEVICE uint32_t rs_leading_zeros(uint32_t bits) {
    return (uint32_t)__builtin_clz(bits);
}

/* A queue's counters and pixels belong to one thread, so these need not be atomic. */
RS_DEVICE uint32_t rs_atomic_add_32(uint32_t *sum, uint32_t value) {
    const uint32_t before = *sum;
    *sum = before + value;
    return before;
}

RS_DEVICE void rs_atomic_add_64(uint64_t *sum, uint64_t value) {
    *sum += value;
}

#endif
