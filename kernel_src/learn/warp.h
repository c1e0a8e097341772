/* Maps uniform numbers to those of a learned distribution. The map is monotonic, so strata stay whole. */
#ifndef KERNEL_LEARN_WARP_H
#define KERNEL_LEARN_WARP_H

#include "kernel_src/base/call.h"
#include "kernel_src/learn/layout.h"

typedef struct rs_warped {
    rs_vec2 numbers; /* Y has chosen the row. */
    float thinning;  /* 1 over their density. */
    uint32_t bin;
} rs_warped;

/* The ends of one row of bins, two in each word. */
typedef struct rs_warp_row {
    uint32_t pairs[RS_WARP_SIDE / 2];
} rs_warp_row;

RS_DEVICE const RS_GLOBAL rs_warp_row *warp_row_at(const RS_GLOBAL int16_t *ends) {
    return RS_AT(const rs_warp_row, ends, 0);
}

/* Returns the bin. `thinning` is multiplied by 1 over its density. The search halves the row by selections,
 * and so needs no address of its own in each lane. */
RS_DEVICE uint32_t warp_number(const RS_PRIVATE rs_warp_row *row, RS_PRIVATE float *number,
                               RS_PRIVATE float *thinning) {
    const float scaled = *number * (float)RS_WARP_END;
    const int32_t whole = (int32_t)min_f(scaled, RS_WARP_END - 1.0f);
    uint32_t pairs[RS_WARP_SIDE / 2];
    RS_UNROLLED
    for (uint32_t i = 0; i < RS_WARP_SIDE / 2; i++)
        pairs[i] = row->pairs[i];
    int32_t bin = 0, start = 0, stop = RS_WARP_END;
    RS_UNROLLED
    for (uint32_t level = 1; level <= RS_WARP_LEVELS; level++) {
        const uint32_t bins = RS_WARP_SIDE >> level;
        const int32_t end = (int32_t)(bins > 1 ? pairs[bins / 2 - 1] >> 16 : pairs[0] & 0xffffu);
        const uint32_t above = (uint32_t)((end - whole - 1) >> 31);
        bin += (int32_t)(bins & above);
        start += (end - start) & (int32_t)above;
        stop = end + ((stop - end) & (int32_t)above);
        RS_UNROLLED
        for (uint32_t i = 0; i < RS_WARP_SIDE / 4; i++)
            pairs[i] = (pairs[i + bins / 2] & above) | (pairs[i] & ~above);
    }
    const float narrowness = 1.0f / (float)(stop - start);
    *number =
        min_f(((float)bin + (scaled - (float)start) * narrowness) * (1.0f / RS_WARP_SIDE), RS_BELOW_ONE);
    *thinning *= narrowness * ((float)RS_WARP_END / RS_WARP_SIDE);
    return (uint32_t)bin;
}

#endif
