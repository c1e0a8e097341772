/* The CPU's compatibility header: plain C, and with AVX2 a test of a BVH node's eight boxes at once. */
#ifndef CPU_COMPAT_H
#define CPU_COMPAT_H

#include <raysplit/compat_c.h>

#ifdef __AVX2__
#include "kernel_src/geometry/bvh_layout.h"

#include <immintrin.h>

/* When the ray crosses one plane of each child; `side` is 0 for the low planes. */
RS_DEVICE __m256 avx2_crossings(const bvh_node *node, uint32_t axis, uint32_t side, __m256 start,
                                __m256 step) {
    const void *planes = (const char *)&node->planes[axis] + 8 * (size_t)side;
    const __m256 numbers = _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64(planes)));
    return _mm256_add_ps(_mm256_mul_ps(numbers, step), start);
}

RS_DEVICE uint32_t avx2_test_children(const bvh_node *node, const bvh_box_ray *ray, float t_min,
                                      float t_max) {
    const __m128 inverse = _mm_setr_ps(ray->inverse.x, ray->inverse.y, ray->inverse.z, 0);
    const __m128 offset = _mm_sub_ps(_mm_blend_ps(_mm_load_ps(&node->origin.x), _mm_setzero_ps(), 8),
                                     _mm_setr_ps(ray->origin.x, ray->origin.y, ray->origin.z, 0));
    const __m128i grid = _mm_unpacklo_epi16(_mm_setzero_si128(), _mm_loadl_epi64((const void *)node->step));
    const __m256 starts = _mm256_castps128_ps256(_mm_mul_ps(offset, inverse));
    const __m256 steps = _mm256_castps128_ps256(_mm_mul_ps(_mm_castsi128_ps(grid), inverse));
    __m256 t_in = _mm256_set1_ps(t_min);
    __m256 t_out = _mm256_set1_ps(t_max);
#pragma GCC unroll 3
    for (uint32_t axis = 0; axis < 3; axis++) {
        const __m256 start = _mm256_permutevar8x32_ps(starts, _mm256_set1_epi32((int)axis));
        const __m256 step = _mm256_permutevar8x32_ps(steps, _mm256_set1_epi32((int)axis));
        const uint32_t down = ray->octant >> axis & 1;
        t_in = _mm256_max_ps(avx2_crossings(node, axis, down, start, step), t_in);
        t_out = _mm256_min_ps(avx2_crossings(node, axis, down ^ 1, start, step), t_out);
    }
    const __m256 met =
        _mm256_cmp_ps(t_in, _mm256_mul_ps(t_out, _mm256_set1_ps(1.0f + BVH_SLACK)), _CMP_LE_OQ);
    const __m256i slot_bits = _mm256_setr_epi32(0x01000007, 0x02000038, 0x040001c0, 0x08000e00, 0x10007000,
                                                0x20038000, 0x401c0000, (int)0x80e00000);
    const __m256i bits = _mm256_and_si256(_mm256_castps_si256(met), slot_bits);
    __m128i all = _mm_or_si128(_mm256_castsi256_si128(bits), _mm256_extracti128_si256(bits, 1));
    all = _mm_or_si128(all, _mm_unpackhi_epi64(all, all));
    const uint64_t pair = (uint64_t)_mm_cvtsi128_si64(all);
    return (uint32_t)(pair | pair >> 32) & node->contents;
}

#define RS_BVH_TEST_CHILDREN avx2_test_children
#endif

#endif
