/* What the serial and the parallel forms of the building blocks share. */
#ifndef KERNEL_PARALLEL_BLOCK_H
#define KERNEL_PARALLEL_BLOCK_H

#include "kernel_src/base/call.h"
#include "kernel_src/base/vector.h"

#define RS_BLOCK_WORDS(call, buffer) ((RS_GLOBAL uint32_t *)(call)->buffers[buffer])
#define RS_BLOCK_FLOATS(call, buffer) ((RS_GLOBAL float *)(call)->buffers[buffer])

RS_DEVICE uint32_t block_count(const RS_PRIVATE rs_call *call) {
    const rs_block_values block = call->values.block;
    return block.count_offset == RS_NO_INDEX ? block.count
                                             : RS_BLOCK_WORDS(call, RS_BLOCK_COUNT)[block.count_offset];
}

/* The elements from `begin` up to `end`. */
typedef struct rs_run {
    uint32_t begin, end;
} rs_run;

/* Run `number` of those of one length that the elements are cut into; empty past the last. */
RS_DEVICE rs_run block_run(const RS_PRIVATE rs_call *call, uint32_t number, uint32_t length) {
    const uint32_t count = block_count(call);
    const uint64_t begin = (uint64_t)number * length;
    rs_run run = {count, count};
    if (begin < count) {
        run.begin = (uint32_t)begin;
        run.end = run.begin + min_u(length, count - run.begin);
    }
    return run;
}

/* The operations are RS_REDUCE_... of raysplit/device.h: 1 is the sum, 2 the minimum and 3 the maximum. */
RS_DEVICE float reduce_pair(uint32_t operation, float a, float b) {
    return operation == 1 ? a + b : operation == 2 ? min_f(a, b) : max_f(a, b);
}

#endif
