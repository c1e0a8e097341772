/* The plain values and the buffers of a launch of the parallel building blocks. */
#ifndef KERNEL_PARALLEL_VALUES_H
#define KERNEL_PARALLEL_VALUES_H

#include "kernel_src/base/compat.h"

enum {
    RS_BLOCK_INPUT,
    RS_BLOCK_OUTPUT,
    RS_BLOCK_SCRATCH,
    RS_BLOCK_COUNT, /* Holds the number of elements, if that is on the device. */
    RS_BLOCK_ORDER  /* The order that a sort's last pass left. */
};

/* A pass of the radix sort takes this many bits of the keys. */
#define RS_DIGIT_BITS 4u
#define RS_DIGITS (1u << RS_DIGIT_BITS)

/* What a scan adds up, and writes. */
enum {
    RS_SCAN_VALUES, /* The values; for each, the sum of those before it. */
    RS_SCAN_FLAGS,  /* 1 for each value that is not 0; the indices of those. */
    RS_SCAN_TILES /* The tiles' sums in the scratch, in place, by one group; their total comes after them. */
};

/* Places in buffers are in words. */
typedef struct rs_block_values {
    uint32_t count;        /* The number of elements, or a bound if it is on the device. */
    uint32_t count_offset; /* The word of RS_BLOCK_COUNT that holds it, or RS_NO_INDEX. */
    uint32_t first;        /* Where a reduction's input starts, or a sort's RS_BLOCK_ORDER. */
    uint32_t output_first;
    uint32_t key_limit;
    uint32_t shift;     /* The lowest bit of a sort's digit. */
    uint32_t operation; /* RS_SCAN_..., or RS_REDUCE_... of raysplit/device.h */
    uint32_t run;       /* The elements that each item takes; in a reduction, each tile. */
    uint32_t tiles;
} rs_block_values;

#endif
