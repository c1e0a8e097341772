/* What the kernels of the self-tests are told, and what they give back. */
#ifndef KERNEL_SELF_TEST_VALUES_H
#define KERNEL_SELF_TEST_VALUES_H

#include "kernel_src/base/sampler.h"

/* The first words of the values. */
enum {
    RS_TEST_OPERATION,
    RS_TEST_COUNT,
    RS_TEST_WORD
};

enum {
    RS_TEST_OUTPUT, /* The buffer with an element for each item. */
    RS_TEST_SHARED  /* The buffer of operands, or of counters. */
};

/* What each item does. */
enum {
    RS_TEST_STEP,    /* Takes its word one test_step() further. */
    RS_TEST_VALUES,  /* Gives its word of the values. */
    RS_TEST_BUFFERS, /* Marks its buffer. */
    RS_TEST_ARITHMETIC,
    RS_TEST_ADD_32, /* Adds the word to its counter, and gives what was there before. */
    RS_TEST_ADD_64  /* Adds its test_addend() to its counter. */
};

/* The result shows whether a step was left out, taken twice, or taken out of turn. */
RS_DEVICE uint32_t test_step(uint32_t before, uint32_t item, uint32_t word) {
    return hash_u32(before + word) + item;
}

#define RS_TEST_COUNTERS 3u

/* Neighbouring items mostly share a counter, but not always: some devices merge their neighbours' adds. */
RS_DEVICE uint32_t test_counter(uint32_t item) {
    return item % 7 < RS_TEST_COUNTERS ? item % 7 : 0;
}

/* Half of these carry into the high word, and half are negative. */
RS_DEVICE uint64_t test_addend(uint32_t item) {
    return (uint64_t)hash_u32(~item) << 32 | hash_u32(item);
}

typedef struct rs_test_operands {
    float a, b, c;
    uint32_t bits;
} rs_test_operands;

enum {
    RS_TEST_SQRT,
    RS_TEST_ABS,
    RS_TEST_FLOOR,
    RS_TEST_POW,
    RS_TEST_EXP,
    RS_TEST_LOG,
    RS_TEST_DIVIDE,
    RS_TEST_MIN,
    RS_TEST_MAX,
    RS_TEST_MULTIPLY_ADD,
    RS_TEST_FUNCTIONS
};

typedef struct RS_ALIGNED(16) rs_test_aligned {
    uint32_t word;
} rs_test_aligned;

typedef struct rs_test_results {
    float floats[RS_TEST_FUNCTIONS];
    float unfused; /* a * b + c */
    uint32_t set_bits, leading_zeros, aligned_size;
} rs_test_results;

typedef struct rs_test_lane {
    uint32_t from_opposite, from_next, group_size;
} rs_test_lane;

#endif
