/* One pass of a stable radix sort, lowest digit first: count each tile's digits, scan the counts digit by
 * digit, and place the indices. Lanes count into words of their own, so that a rank takes no atomics and
 * cannot depend on timing. The keys stay where they are, and are read through the order so far. */
#ifndef KERNEL_PARALLEL_SORT_H
#define KERNEL_PARALLEL_SORT_H

#include "kernel_src/parallel/group.h"

#ifdef RS_LOCAL

RS_DEVICE uint32_t sort_index(const RS_PRIVATE rs_call *call, uint32_t place) {
    const rs_block_values block = call->values.block;
    return block.shift == 0 ? place : RS_BLOCK_WORDS(call, RS_BLOCK_ORDER)[(uint64_t)block.first + place];
}

RS_DEVICE uint32_t sort_digit(const RS_PRIVATE rs_call *call, uint32_t index) {
    return RS_BLOCK_WORDS(call, RS_BLOCK_INPUT)[index] >> call->values.block.shift & (RS_DIGITS - 1);
}

/* Leaves in digit_counts how many of the tile's keys go before each lane's first of each digit. */
RS_DEVICE void sort_rank(const RS_PRIVATE rs_call *call, rs_group group, rs_run run) {
    RS_LOCAL uint32_t *counts = group.memory->digit_counts;
    for (uint32_t digit = 0; digit < RS_DIGITS; digit++)
        counts[digit * group.size + group.lane] = 0;
    for (uint32_t i = run.begin; i < run.end; i++)
        counts[sort_digit(call, sort_index(call, i)) * group.size + group.lane]++;
    rs_barrier();
    RS_LOCAL uint32_t *share = counts + group.lane * RS_DIGITS;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < RS_DIGITS; i++)
        sum += share[i];
    sum = group_scan(group, sum);
    for (uint32_t i = 0; i < RS_DIGITS; i++) {
        const uint32_t own = share[i];
        share[i] = sum;
        sum += own;
    }
    rs_barrier();
}

/* The scratch has a word for each tile and digit, with each digit's words together. */
RS_DEVICE RS_GLOBAL uint32_t *sort_table_entry(const RS_PRIVATE rs_call *call, rs_group group,
                                               uint32_t digit) {
    return RS_BLOCK_WORDS(call, RS_BLOCK_SCRATCH) + digit * call->values.block.tiles + group.tile;
}

RS_DEVICE void kernel_sort_count(const RS_PRIVATE rs_call *call, rs_group group) {
    sort_rank(call, group, lane_run(call, group));
    const uint32_t digit = group.lane;
    if (digit < RS_DIGITS) {
        const rs_run tile = block_run(call, group.tile, group.size * call->values.block.run);
        const RS_LOCAL uint32_t *ranks = group.memory->digit_counts;
        const uint32_t end = digit + 1 < RS_DIGITS ? ranks[(digit + 1) * group.size] : tile.end - tile.begin;
        *sort_table_entry(call, group, digit) = end - ranks[digit * group.size];
    }
}

RS_DEVICE void kernel_sort_place(const RS_PRIVATE rs_call *call, rs_group group) {
    const rs_run run = lane_run(call, group);
    sort_rank(call, group, run);
    RS_LOCAL uint32_t *ranks = group.memory->digit_counts;
    RS_LOCAL uint32_t *starts = group.memory->digit_starts;
    if (group.lane < RS_DIGITS)
        starts[group.lane] = *sort_table_entry(call, group, group.lane) - ranks[group.lane * group.size];
    rs_barrier();
    RS_GLOBAL uint32_t *order = RS_BLOCK_WORDS(call, RS_BLOCK_OUTPUT) + call->values.block.output_first;
    for (uint32_t i = run.begin; i < run.end; i++) {
        const uint32_t index = sort_index(call, i);
        const uint32_t digit = sort_digit(call, index);
        order[starts[digit] + ranks[digit * group.size + group.lane]++] = index;
    }
}

#endif
#endif
