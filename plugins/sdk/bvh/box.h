/* Axis-aligned boxes for the builder, four lanes wide so that growing one takes two instructions. */
#ifndef SDK_BVH_BOX_H
#define SDK_BVH_BOX_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef float bvh_lanes __attribute__((vector_size(16)));

/* The fourth lanes are no part of the box. */
typedef struct bvh_box {
    bvh_lanes low, high;
} bvh_box;

static inline bvh_lanes lanes_min(bvh_lanes a, bvh_lanes b) {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    for (int i = 0; i < 4; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
#endif
}

static inline bvh_lanes lanes_max(bvh_lanes a, bvh_lanes b) {
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return -lanes_min(-a, -b);
#endif
}

static inline bvh_lanes lanes_of(const float xyz[3]) {
    return (bvh_lanes){xyz[0], xyz[1], xyz[2], 0};
}

static inline bvh_lanes lanes_abs(bvh_lanes a) {
    return lanes_max(a, -a);
}

static inline float lanes_largest(bvh_lanes a) {
    const float of_two = a[0] > a[1] ? a[0] : a[1];
    return of_two > a[2] ? of_two : a[2];
}

static inline bvh_box box_empty(void) {
    return (bvh_box){{FLT_MAX, FLT_MAX, FLT_MAX, 0}, {-FLT_MAX, -FLT_MAX, -FLT_MAX, 0}};
}

static inline bool box_is_empty(bvh_box box) {
    return lanes_largest(box.low - box.high) > 0;
}

static inline bvh_box box_join(bvh_box a, bvh_box b) {
    return (bvh_box){lanes_min(a.low, b.low), lanes_max(a.high, b.high)};
}

static inline bvh_box box_with_point(bvh_box box, bvh_lanes point) {
    return box_join(box, (bvh_box){point, point});
}

static inline bvh_lanes box_centre(bvh_box box) {
    return (box.low + box.high) * 0.5f;
}

static inline float box_half_area(bvh_box box) {
    const bvh_lanes size = box.high - box.low;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}

static inline bool box_contains(bvh_box outer, bvh_box inner) {
    return lanes_largest(lanes_max(outer.low - inner.low, inner.high - outer.high)) <= 0;
}

/* Puts a number into the fourth lanes, as two ordinary floats: its raw bits would be a slow denormal. */
static inline bvh_box box_numbered(bvh_box box, uint32_t number) {
    box.low[3] = (float)(number & 0xffff);
    box.high[3] = (float)(number >> 16);
    return box;
}

static inline uint32_t box_number(bvh_box box) {
    return (uint32_t)box.low[3] | (uint32_t)box.high[3] << 16;
}

#endif
