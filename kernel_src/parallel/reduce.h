/* One pass of a reduction: each group turns its tile into one value, always in the same order. */
#ifndef KERNEL_PARALLEL_REDUCE_H
#define KERNEL_PARALLEL_REDUCE_H

#include "kernel_src/parallel/group.h"

#ifdef RS_LOCAL

RS_DEVICE float reduce_identity(uint32_t operation) {
    return bits_to_float(operation == 1 ? 0 : operation == 2 ? 0x7f800000u : 0xff800000u);
}

RS_DEVICE uint32_t reduce_local(uint32_t operation, const RS_LOCAL uint32_t *bits, uint32_t count) {
    float result = bits_to_float(bits[0]);
    for (uint32_t i = 1; i < count; i++)
        result = reduce_pair(operation, result, bits_to_float(bits[i]));
    return float_to_bits(result);
}

RS_DEVICE void kernel_reduce_tiles(const RS_PRIVATE rs_call *call, rs_group group) {
    const rs_block_values block = call->values.block;
    const rs_run tile = block_run(call, group.tile, block.run);
    const RS_GLOBAL float *values = RS_BLOCK_FLOATS(call, RS_BLOCK_INPUT) + block.first + tile.begin;
    /* Order is free here, so neighbouring lanes read neighbouring values. */
    float own = reduce_identity(block.operation);
    for (uint32_t i = group.lane; i < tile.end - tile.begin; i += group.size)
        own = reduce_pair(block.operation, own, values[i]);
    group.memory->lanes[group.lane] = float_to_bits(own);
    rs_barrier();
    const uint32_t rows = group.size / RS_ROW_LANES;
    if (group.lane < rows)
        group.memory->rows[group.lane] =
            reduce_local(block.operation, group.memory->lanes + group.lane * RS_ROW_LANES, RS_ROW_LANES);
    rs_barrier();
    if (group.lane == 0)
        RS_BLOCK_FLOATS(call, RS_BLOCK_OUTPUT)
    [block.output_first + group.tile] =
        bits_to_float(reduce_local(block.operation, group.memory->rows, rows));
}

#endif
#endif
