/* Scan and compaction in three launches: sum each tile, scan those sums, and scan each tile from its own. */
#ifndef KERNEL_PARALLEL_SCAN_H
#define KERNEL_PARALLEL_SCAN_H

#include "kernel_src/parallel/group.h"

#ifdef RS_LOCAL

RS_DEVICE uint32_t scan_addend(const RS_PRIVATE rs_call *call, uint32_t index) {
    const uint32_t value = RS_BLOCK_WORDS(call, RS_BLOCK_INPUT)[index];
    return call->values.block.operation == RS_SCAN_FLAGS ? min_u(value, 1) : value;
}

RS_DEVICE uint32_t run_sum(const RS_PRIVATE rs_call *call, rs_run run) {
    uint32_t sum = 0;
    for (uint32_t i = run.begin; i < run.end; i++)
        sum += scan_addend(call, i);
    return sum;
}

RS_DEVICE void kernel_tile_sums(const RS_PRIVATE rs_call *call, rs_group group) {
    const uint32_t own = run_sum(call, lane_run(call, group));
    const uint32_t before = group_scan(group, own);
    if (group.lane == group.size - 1)
        RS_BLOCK_WORDS(call, RS_BLOCK_SCRATCH)[group.tile] = before + own;
}

RS_DEVICE void kernel_scan_tiles(const RS_PRIVATE rs_call *call, rs_group group) {
    const uint32_t operation = call->values.block.operation;
    const rs_run run = lane_run(call, group);
    uint32_t sum = group_scan(group, run_sum(call, run));
    if (operation != RS_SCAN_TILES)
        sum += RS_BLOCK_WORDS(call, RS_BLOCK_SCRATCH)[group.tile];
    RS_GLOBAL uint32_t *output = RS_BLOCK_WORDS(call, RS_BLOCK_OUTPUT);
    for (uint32_t i = run.begin; i < run.end; i++) {
        const uint32_t addend = scan_addend(call, i);
        if (operation != RS_SCAN_FLAGS)
            output[i] = sum;
        else if (addend != 0)
            output[sum] = i;
        sum += addend;
    }
    if (operation == RS_SCAN_TILES && group.lane == group.size - 1)
        output[call->values.block.count] = sum;
}

#endif
#endif
