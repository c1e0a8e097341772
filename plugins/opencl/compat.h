/* The kernels' compatibility layer for OpenCL C 1.2. kernel_src/base/compat.h says what each name means. */
#ifndef OPENCL_COMPAT_H
#define OPENCL_COMPAT_H

/* A fused multiply-add would open cracks between triangles that share an edge. */
#pragma OPENCL FP_CONTRACT OFF

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define sqrtf sqrt
#define fabsf fabs
#define floorf floor
#define powf pow
#define expf exp
#define logf log

/* Oclgrind cannot run what inlining leaves behind. */
#ifdef RS_NO_INLINING
#define RS_DEVICE static
#else
#define RS_DEVICE static inline __attribute__((always_inline))
#endif
#define RS_DEVICE_COLD static __attribute__((noinline, unused))
#define RS_GLOBAL __global
#define RS_PRIVATE __private
#define RS_TABLE __constant
#define RS_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define RS_ZEROED \
    { 0 }
#define RS_VECTOR_LOOP
#define RS_SPECIALISE

#define RS_LOCAL __local
#define rs_barrier() barrier(CLK_LOCAL_MEM_FENCE)

/* On a CPU these two take several instructions, for the sake of NaN. */
#ifdef RS_ON_GPU
#define rs_native_min(a, b) fmin(a, b)
#define rs_native_max(a, b) fmax(a, b)
#endif

/* The compiler fuses this where that is quick. fma() is very slow on a device that must emulate it. */
RS_DEVICE float opencl_multiply_add(float a, float b, float c) {
#pragma OPENCL FP_CONTRACT ON
    return a * b + c;
}
#define rs_multiply_add(a, b, c) opencl_multiply_add(a, b, c)

#define rs_count_bits(bits) popcount((uint32_t)(bits))
#define rs_leading_zeros(bits) clz((uint32_t)(bits))

RS_DEVICE uint32_t rs_atomic_add_32(__global uint32_t *sum, uint32_t value) {
    return atomic_add(sum, value);
}

#ifdef RS_ATOMICS_64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

RS_DEVICE void rs_atomic_add_64(__global uint64_t *sum, uint64_t value) {
    atom_add(sum, value);
}
#else
/* Whoever makes the low word wrap carries into the high one. The back end refuses big-endian devices. */
RS_DEVICE void rs_atomic_add_64(__global uint64_t *sum, uint64_t value) {
    __global uint32_t *words = (__global uint32_t *)sum;
    const uint32_t low = (uint32_t)value;
    const uint32_t high = (uint32_t)(value >> 32) + (atomic_add(words, low) + low < low);
    if (high != 0)
        atomic_add(words + 1, high);
}
#endif

#endif
