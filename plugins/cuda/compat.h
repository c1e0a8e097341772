/* The kernels' compatibility layer for CUDA. kernel_src/base/compat.h says what each name means. */
#ifndef CUDA_COMPAT_H
#define CUDA_COMPAT_H

#include <stdint.h>

#define RS_DEVICE static __device__ __forceinline__
#define RS_DEVICE_COLD static __device__ __noinline__
#define RS_ON_GPU
#define RS_GLOBAL
#define RS_TABLE static __device__ const
#define RS_ALIGNED(bytes) __align__(bytes)
#define RS_ZEROED \
    {}
#define RS_VECTOR_LOOP

#define rs_native_min(a, b) fminf(a, b)
#define rs_native_max(a, b) fmaxf(a, b)
#define rs_multiply_add(a, b, c) __fmaf_rn(a, b, c)
#define rs_reverse_bits(bits) __brev(bits)
#define rs_exact_divide(a, b) __fdiv_rn(a, b)

RS_DEVICE uint32_t cuda_anew(uint32_t value) {
    asm volatile("" : "+r"(value));
    return value;
}
#define rs_anew(value) cuda_anew(value)

#define RS_SPECIALISE

#define RS_LOCAL
#define rs_barrier() __syncthreads()

RS_DEVICE uint32_t rs_count_bits(uint32_t bits) {
    return __popc(bits);
}

RS_DEVICE uint32_t rs_leading_zeros(uint32_t bits) {
    return __clz(bits);
}

/* ptxas makes one atomic of a warp's appends to a queue, whose counter it knows to be the same for all. */
RS_DEVICE uint32_t rs_atomic_add_32(uint32_t *sum, uint32_t value) {
    return atomicAdd(sum, value);
}

RS_DEVICE void rs_atomic_add_64(uint64_t *sum, uint64_t value) {
    atomicAdd((unsigned long long *)sum, value);
}

#endif
