/* Maps uniform numbers to those of a learned distribution. The map is monotonic, so strata stay whole. */
#ifndef KERNEL_LEARN_WARP_H
#define KERNEL_LEARN_WARP_H

#include "kernel_src/learn/layout.h"

typedef struct rs_warped {
    rs_vec2 numbers; /* Y has chosen the row. */
    float thinning;  /* 1 over their density. */
    uint32_t bin;
} rs_warped;

/* Returns the bin. `thinning` is multiplied by 1 over its density. */
RS_DEVICE uint32_t warp_number(const RS_GLOBAL int16_t *ends, RS_PRIVATE float *number,
                               RS_PRIVATE float *thinning) {
    const float scaled = *number * (float)RS_WARP_END;
    const int16_t whole = (int16_t)min_f(scaled, RS_WARP_END - 1.0f);
    int16_t bin = 0;
    RS_VECTOR_LOOP
    for (uint32_t i = 0; i < RS_WARP_SIDE; i++)
        bin = (int16_t)(bin + (ends[i] <= whole));
    const int32_t start = ends[(bin + RS_WARP_SIDE - 1) & (RS_WARP_SIDE - 1)] % RS_WARP_END;
    const float narrowness = 1.0f / (float)(ends[bin] - start);
    *number =
        min_f(((float)bin + (scaled - (float)start) * narrowness) * (1.0f / RS_WARP_SIDE), RS_BELOW_ONE);
    *thinning *= narrowness * ((float)RS_WARP_END / RS_WARP_SIDE);
    return (uint32_t)bin;
}

/* The two halves of a warp. Between them, a CPU starts the look-ups of other paths. */
RS_DEVICE rs_warped warp_row(const RS_GLOBAL rs_warp *warp, rs_warped warped) {
    warped.bin = RS_WARP_SIDE * warp_number(warp->rows, &warped.numbers.y, &warped.thinning);
    RS_PREFETCH(warp->columns[warped.bin / RS_WARP_SIDE]);
    return warped;
}

RS_DEVICE rs_warped warp_column(const RS_GLOBAL rs_warp *warp, rs_warped warped) {
    warped.bin += warp_number(warp->columns[warped.bin / RS_WARP_SIDE], &warped.numbers.x, &warped.thinning);
    return warped;
}

#endif
