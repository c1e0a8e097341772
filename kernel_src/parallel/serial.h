/* Sort, scan, compaction and reduction as plain loops, for devices that have no work groups. */
#ifndef KERNEL_PARALLEL_SERIAL_H
#define KERNEL_PARALLEL_SERIAL_H

#include "kernel_src/parallel/block.h"

RS_DEVICE void scan_words(const RS_GLOBAL uint32_t *values, uint32_t count, RS_GLOBAL uint32_t *sums) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t value = values[i];
        sums[i] = sum;
        sum += value;
    }
}

RS_DEVICE void kernel_scan_serial(const RS_PRIVATE rs_call *call, uint32_t item) {
    if (item == 0)
        scan_words(RS_BLOCK_WORDS(call, RS_BLOCK_INPUT), block_count(call),
                   RS_BLOCK_WORDS(call, RS_BLOCK_OUTPUT));
}

/* A stable counting sort; the scratch holds a word for each key. */
RS_DEVICE void kernel_sort_serial(const RS_PRIVATE rs_call *call, uint32_t item) {
    if (item != 0)
        return;
    const RS_GLOBAL uint32_t *keys = RS_BLOCK_WORDS(call, RS_BLOCK_INPUT);
    RS_GLOBAL uint32_t *order = RS_BLOCK_WORDS(call, RS_BLOCK_OUTPUT);
    RS_GLOBAL uint32_t *starts = RS_BLOCK_WORDS(call, RS_BLOCK_SCRATCH);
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
RS_DEVICE void kernel_compact_serial(const RS_PRIVATE rs_call *call, uint32_t item) {
    if (item != 0)
        return;
    const uint32_t count = block_count(call);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (RS_BLOCK_WORDS(call, RS_BLOCK_INPUT)[i] != 0)
            RS_BLOCK_WORDS(call, RS_BLOCK_OUTPUT)[kept++] = i;
    *RS_BLOCK_WORDS(call, RS_BLOCK_SCRATCH) = kept;
}

/* Each item reduces a run to one value. */
RS_DEVICE void kernel_reduce_serial(const RS_PRIVATE rs_call *call, uint32_t item) {
    const rs_block_values block = call->values.block;
    const rs_run run = block_run(call, item, block.run);
    if (run.begin == run.end)
        return;
    const RS_GLOBAL float *values = RS_BLOCK_FLOATS(call, RS_BLOCK_INPUT) + block.first;
    float result = values[run.begin];
    for (uint32_t i = run.begin + 1; i < run.end; i++)
        result = reduce_pair(block.operation, result, values[i]);
    RS_BLOCK_FLOATS(call, RS_BLOCK_OUTPUT)[block.output_first + item] = result;
}

#endif
