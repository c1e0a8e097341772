/* A work group: items that share local memory and meet at barriers. Each of its lanes takes a run of the
 * elements, and the group's runs are a tile. No barrier stands in a loop or a branch, which is what the
 * compilers of some drivers get wrong, and nothing relies on a warp's size or on the order of groups. */
#ifndef KERNEL_PARALLEL_GROUP_H
#define KERNEL_PARALLEL_GROUP_H

#include "kernel_src/parallel/block.h"
#include "kernel_src/parallel/kernel_list.h"

#ifdef RS_LOCAL

/* Lanes are combined in rows of this many, and then the rows. */
#define RS_ROW_LANES 16u

/* An entry point declares one of these in local memory. */
typedef struct rs_group_memory {
    uint32_t lanes[RS_GROUP_MOST];
    uint32_t rows[RS_GROUP_MOST / RS_ROW_LANES];
    uint32_t digit_starts[RS_DIGITS];
    uint32_t digit_counts[RS_DIGITS * RS_GROUP_MOST]; /* For each digit, a count for each lane. */
} rs_group_memory;

typedef struct rs_group {
    RS_LOCAL rs_group_memory *memory;
    uint32_t tile; /* The group's number in the launch. */
    uint32_t size; /* A multiple of RS_ROW_LANES. */
    uint32_t lane;
} rs_group;

RS_DEVICE rs_group group_of(RS_LOCAL rs_group_memory *memory, uint32_t tile, uint32_t size, uint32_t lane) {
    const rs_group group = {memory, tile, size, lane};
    return group;
}

RS_DEVICE rs_run lane_run(const RS_PRIVATE rs_call *call, rs_group group) {
    return block_run(call, group.tile * group.size + group.lane, call->values.block.run);
}

/* The sum of the values of the lanes before this one. A kernel may call it once. */
RS_DEVICE uint32_t group_scan(rs_group group, uint32_t value) {
    RS_LOCAL uint32_t *lanes = group.memory->lanes;
    lanes[group.lane] = value;
    rs_barrier();
    if (group.lane < group.size / RS_ROW_LANES) {
        uint32_t sum = 0;
        for (uint32_t i = group.lane * RS_ROW_LANES; i < (group.lane + 1) * RS_ROW_LANES; i++) {
            const uint32_t own = lanes[i];
            lanes[i] = sum;
            sum += own;
        }
        group.memory->rows[group.lane] = sum;
    }
    rs_barrier();
    uint32_t before = lanes[group.lane];
    for (uint32_t row = 0; row < group.lane / RS_ROW_LANES; row++)
        before += group.memory->rows[row];
    return before;
}

#endif
#endif
