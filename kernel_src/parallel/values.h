/* The plain values of a launch of the parallel building blocks. */
#ifndef KERNEL_PARALLEL_VALUES_H
#define KERNEL_PARALLEL_VALUES_H

#include "kernel_src/base/compat.h"

/* For the parallel building blocks, each of which says what its buffers are. */
typedef struct rs_block_values {
    uint32_t count;        /* The number of elements, or a bound if it is on the device. */
    uint32_t count_offset; /* The word of the count's buffer that holds it, or RS_NO_INDEX. */
    uint32_t first;
    uint32_t key_limit;
    uint32_t operation;
} rs_block_values;

#endif
