/* Kernels that each use one ability of a device and nothing else, so that a wrong answer has one cause.
 * plugins/sdk/diagnostics launches them and knows the right answers. */
#ifndef KERNEL_SELF_TEST_KERNELS_H
#define KERNEL_SELF_TEST_KERNELS_H

#include "kernel_src/parallel/group.h"
#include "kernel_src/self_test/values.h"

RS_DEVICE void test_arithmetic(rs_test_operands in, RS_GLOBAL rs_test_results *out) {
    const rs_test_aligned zeroed = RS_ZEROED;
    out->floats[RS_TEST_SQRT] = sqrtf(in.a);
    out->floats[RS_TEST_ABS] = fabsf(in.c);
    out->floats[RS_TEST_FLOOR] = floorf(in.c);
    out->floats[RS_TEST_POW] = powf(in.a, in.b);
    out->floats[RS_TEST_EXP] = expf(in.b);
    out->floats[RS_TEST_LOG] = logf(in.a);
    out->floats[RS_TEST_DIVIDE] = rs_exact_divide(in.a, in.b);
    out->floats[RS_TEST_MIN] = rs_native_min(in.a, in.c);
    out->floats[RS_TEST_MAX] = rs_native_max(in.a, in.c);
    out->floats[RS_TEST_MULTIPLY_ADD] = rs_multiply_add(in.a, in.a, in.b * in.b);
    out->unfused = in.a * in.b + in.c;
    out->set_bits = rs_count_bits(in.bits);
    out->leading_zeros = rs_leading_zeros(in.bits);
    out->aligned_size = (uint32_t)sizeof zeroed + zeroed.word;
}

RS_DEVICE void kernel_self_test(const RS_PRIVATE rs_call *call, uint32_t item) {
    const uint32_t word = call->values.words[RS_TEST_WORD];
    RS_GLOBAL uint32_t *output = RS_BLOCK_WORDS(call, RS_TEST_OUTPUT);
    RS_GLOBAL void *shared = call->buffers[RS_TEST_SHARED];
    if (item >= call->values.words[RS_TEST_COUNT])
        return;
    switch (call->values.words[RS_TEST_OPERATION]) {
    case RS_TEST_STEP:
        output[item] = test_step(output[item], item, word);
        break;
    case RS_TEST_VALUES:
        output[item] = call->values.words[item];
        break;
    case RS_TEST_BUFFERS:
        *RS_BLOCK_WORDS(call, item) = word + item;
        break;
    case RS_TEST_ARITHMETIC:
        test_arithmetic(((RS_GLOBAL rs_test_operands *)shared)[item],
                        (RS_GLOBAL rs_test_results *)call->buffers[RS_TEST_OUTPUT] + item);
        break;
    case RS_TEST_ADD_32:
        output[item] = rs_atomic_add_32((RS_GLOBAL uint32_t *)shared + test_counter(item), word);
        break;
    default:
        rs_atomic_add_64((RS_GLOBAL uint64_t *)shared + test_counter(item), test_addend(item));
    }
}

#ifdef RS_LOCAL

/* Lanes pass words to each other through both ends of the local memory. Each gives its place, what came from
 * the lane opposite it, and what came from the next lane after the memory was used again. */
RS_DEVICE void kernel_self_test_group(const RS_PRIVATE rs_call *call, rs_group group) {
    const uint32_t first = group.tile * group.size, opposite = group.size - 1 - group.lane;
    RS_LOCAL uint32_t *start = group.memory->lanes;
    RS_LOCAL uint32_t *end = group.memory->digit_counts + (RS_DIGITS - 1) * RS_GROUP_MOST;
    RS_GLOBAL rs_test_lane *out =
        (RS_GLOBAL rs_test_lane *)call->buffers[RS_TEST_OUTPUT] + first + group.lane;
    start[group.lane] = hash_u32(first + group.lane);
    rs_barrier();
    out->from_opposite = start[opposite];
    rs_barrier();
    start[group.lane] = 0;
    end[group.lane] = hash_u32(~(first + group.lane));
    rs_barrier();
    out->from_next = end[(group.lane + 1) % group.size] + start[opposite];
    out->group_size = group.size;
}

#endif
#endif
