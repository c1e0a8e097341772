/* Sort, scan, compaction and reduction as plain loops, each run by a single item.
 * Buffer 0 is the input, 1 the output, 2 scratch, and 3 holds the count if that is on the device. */
#ifndef KERNEL_PARALLEL_SERIAL_H
#define KERNEL_PARALLEL_SERIAL_H

#include "kernel_src/base/call.h"
#include "kernel_src/base/vector.h"

RS_DEVICE uint32_t block_count(const rs_call *call) {
    const rs_block_values block = call->values.block;
    return block.count_offset == RS_NO_INDEX
               ? block.count
               : ((const RS_GLOBAL uint32_t *)call->buffers[3])[block.count_offset];
}

RS_DEVICE void scan_words(const RS_GLOBAL uint32_t *values, uint32_t count, RS_GLOBAL uint32_t *sums) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t value = values[i];
        sums[i] = sum;
        sum += value;
    }
}

RS_DEVICE void kernel_scan_serial(const rs_call *call, uint32_t item) {
    if (item == 0)
        scan_words((const RS_GLOBAL uint32_t *)call->buffers[0], block_count(call),
                   (RS_GLOBAL uint32_t *)call->buffers[1]);
}

/* A stable counting sort; the scratch holds a word for each key. */
RS_DEVICE void kernel_sort_serial(const rs_call *call, uint32_t item) {
    if (item != 0)
        return;
    const RS_GLOBAL uint32_t *keys = (const RS_GLOBAL uint32_t *)call->buffers[0];
    RS_GLOBAL uint32_t *order = (RS_GLOBAL uint32_t *)call->buffers[1];
    RS_GLOBAL uint32_t *starts = (RS_GLOBAL uint32_t *)call->buffers[2];
    const uint32_t count = block_count(call);
    for (uint32_t key = 0; key < call->values.block.key_limit; key++)
        starts[key] = 0;
    for (uint32_t i = 0; i < count; i++)
        starts[keys[i]]++;
    scan_words(starts, call->values.block.key_limit, starts);
    for (uint32_t i = 0; i < count; i++)
        order[starts[keys[i]]++] = i;
}

/* The scratch's first word receives how many were kept. */
RS_DEVICE void kernel_compact_serial(const rs_call *call, uint32_t item) {
    if (item != 0)
        return;
    const RS_GLOBAL uint32_t *flags = (const RS_GLOBAL uint32_t *)call->buffers[0];
    const uint32_t count = block_count(call);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (flags[i] != 0)
            ((RS_GLOBAL uint32_t *)call->buffers[1])[kept++] = i;
    *(RS_GLOBAL uint32_t *)call->buffers[2] = kept;
}

/* Each item reduces this many values to one, few enough for a float's precision. */
#define RS_REDUCE_RUN 256u

/* The operations are RS_REDUCE_... of raysplit/device.h: 1 is the sum, 2 the minimum and 3 the maximum. */
RS_DEVICE void kernel_reduce_serial(const rs_call *call, uint32_t item) {
    const rs_block_values block = call->values.block;
    if ((uint64_t)item * RS_REDUCE_RUN >= block.count)
        return;
    const RS_GLOBAL float *values =
        (const RS_GLOBAL float *)call->buffers[0] + block.first + (uint64_t)item * RS_REDUCE_RUN;
    const uint32_t count = min_u(block.count - item * RS_REDUCE_RUN, RS_REDUCE_RUN);
    float result = values[0];
    for (uint32_t i = 1; i < count; i++)
        result = block.operation == 1   ? result + values[i]
                 : block.operation == 2 ? min_f(result, values[i])
                                        : max_f(result, values[i]);
    ((RS_GLOBAL float *)call->buffers[1])[item] = result;
}

#endif
