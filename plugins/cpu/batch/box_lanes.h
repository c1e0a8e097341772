/* The test of a BVH node's eight boxes, with another ray and another node in each lane. */
#ifndef CPU_BATCH_BOX_LANES_H
#define CPU_BATCH_BOX_LANES_H

#include "kernel_src/geometry/bvh_layout.h"
#include "plugins/cpu/batch/columns.h"

#define NODE_WORD(field) (offsetof(bvh_node, field) / sizeof(float))
#define NODE_WORDS (sizeof(bvh_node) / sizeof(float))

/* A byte in the middle of this float's mantissa adds just its value, which saves a conversion. */
#define PLANE_BIAS 32768.0f
/* Taking the bias off again costs a few roundings of a 512th of a step each. Boxes grow by this many steps.
 */
#define BIAS_MARGIN (1.0f / 64)
/* With a larger inverse of a direction, the bias could overflow in the largest scene. */
#define LARGEST_INVERSE 1e18f

typedef struct box_rays {
    wide_float origin[3], t_max;
    wide_float inverse[3], t_min;
} box_rays;

/* One axis of the nodes: a ray crosses plane k at t = start + (PLANE_BIAS + k) * step. */
typedef struct wide_slabs {
    wide_int near[2], far[2];
    wide_float near_start, far_start, step;
} wide_slabs;

WIDE wide_slabs slabs_of_axis(const wide_float *node, const box_rays *rays, size_t axis) {
    const wide_int steps = (wide_int)node[NODE_WORD(step) + axis / 2];
    const wide_float step = (wide_float)(axis % 2 ? steps & -0x10000 : steps << 16) * rays->inverse[axis];
    const wide_float start = (node[axis] - rays->origin[axis]) * rays->inverse[axis];
    const wide_float margin =
        WIDE_X86(fmadd_ps)(wide_abs(start), wide_splat(BVH_SLACK), wide_abs(step) * BIAS_MARGIN);
    const wide_float unbiased = WIDE_X86(fmadd_ps)(step, wide_splat(-PLANE_BIAS), start);
    const lane_mask down = COMPARE(rays->inverse[axis], LT, wide_splat(0));
    const wide_float *low = node + NODE_WORD(planes) + 4 * axis, *high = low + 2;
    return (wide_slabs){{(wide_int)blend(down, high[0], low[0]), (wide_int)blend(down, high[1], low[1])},
                        {(wide_int)blend(down, low[0], high[0]), (wide_int)blend(down, low[1], high[1])},
                        unbiased - margin,
                        unbiased + margin,
                        step};
}

WIDE wide_float plane_crossing(const wide_int planes[2], int slot, wide_float start, wide_float step) {
    const wide_int bias = (wide_int)wide_splat(PLANE_BIAS);
    const wide_int source = ((lane_numbers() % 4 * 4 + slot % 4) << 8) | (int32_t)0x80800080;
#if WIDE_LANES == 16
    const __m512i biased = _mm512_mask_shuffle_epi8((__m512i)bias, 0x2222222222222222,
                                                    (__m512i)planes[slot / 4], (__m512i)source);
#else
    const wide_int biased = bias | (wide_int)_mm256_shuffle_epi8((__m256i)planes[slot / 4], (__m256i)source);
#endif
    return WIDE_X86(fmadd_ps)((wide_float)biased, step, start);
}

/* The bits of each node's contents in whose boxes its ray is. They include those of bvh_test_children(). */
WIDE wide_int meet_children(const wide_float node[NODE_WORDS], const box_rays *rays) {
    const wide_slabs axes[3] = {slabs_of_axis(node, rays, 0), slabs_of_axis(node, rays, 1),
                                slabs_of_axis(node, rays, 2)};
    wide_int met = {0};
#pragma GCC unroll 8
    for (int slot = 0; slot < BVH_WIDTH; slot++) {
        wide_float t_in = rays->t_min, t_out = rays->t_max;
#pragma GCC unroll 3
        for (const wide_slabs *own = axes; own < axes + 3; own++) {
            t_in = wide_max(plane_crossing(own->near, slot, own->near_start, own->step), t_in);
            t_out = wide_min(plane_crossing(own->far, slot, own->far_start, own->step), t_out);
        }
        met =
            with_bits(COMPARE(t_in, LE, t_out), met, wide_int_splat((int32_t)bvh_slot_bits((uint32_t)slot)));
    }
    return met & (wide_int)node[NODE_WORD(contents)];
}

/* Of some slots, a bit each, the one that bvh_visiting_order() puts first. `reversal` is 0, or all ones to
 * start at the far end. */
WIDE wide_int first_slot(wide_int slots, const box_rays *rays, int32_t reversal) {
    static const int32_t low_sides[3] = {0x55, 0x33, 0x0f};
#pragma GCC unroll 3
    for (int axis = 2; axis >= 0; axis--) {
        const wide_int near = (low_sides[axis] ^ reversal) ^ ((wide_int)rays->inverse[axis] >> 31);
        slots = blend_int(lanes_lack(slots, near), slots, slots & near);
    }
    return slots;
}

/* For values below 256. */
WIDE wide_int count_bits_of_byte(wide_int bits) {
    static const int8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
#if WIDE_LANES == 16
    const __m512i table = _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)counts));
#else
    const __m256i table = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)counts));
#endif
    return (wide_int)WIDE_X86(shuffle_epi8)(table, (__typeof__(table))(bits & 15)) +
           (wide_int)WIDE_X86(shuffle_epi8)(table, (__typeof__(table))(bits >> 4));
}

#endif
