/* Sort, scan and compaction must be exact, and reductions close, at every length: none, one, around the sizes
 * of work groups and their tiles, and millions. */
#include "host/conformance/fixture.h"

#include <math.h>

/* Both end with RS_NONE. */
static const uint32_t short_lengths[] = {0,   1,   2,    127,  128,  129,  255,
                                         256, 257, 2047, 2048, 2049, 4097, RS_NONE};
static const uint32_t long_lengths[] = {31, 32, 33, 63, 64, 65, 1023, 1025, 65537, 1 << 20, 4500007, RS_NONE};

/* Follows an output, and must still be there afterwards. */
#define GUARD 0xdeadbeefU

typedef struct block_case {
    fixture set;
    uint32_t length;
    uint32_t turn; /* Counts the lengths, so that each gets another kind of input. */
    uint32_t *input, *output;
    uint64_t random;
} block_case;

static bool sorts(block_case *c) {
    static const uint32_t limits[] = {3000000, 1, 257, 16, 17, 2, 200};
    const uint32_t limit = c->length > 1 << 21 ? 700 : limits[c->turn % COUNT_OF(limits)];
    for (uint32_t i = 0; i < c->length; i++)
        c->input[i] = i == c->length / 2 ? limit - 1 : next_random(&c->random) % limit;
    if (!FIXTURE_CALL(&c->set, sort, c->input, c->length, limit, c->output))
        return false;
    /* Indices in range whose pairs of key and index rise are all of them, in the one stable order. */
    for (uint32_t i = 0; i < c->length; i++) {
        const uint32_t index = c->output[i];
        if (index >= c->length)
            return FAIL_CHECK(c->set.test, "expected indices of %u keys, but place %u has %u", c->length, i,
                              index);
        const uint32_t before = c->output[i > 0 ? i - 1 : 0];
        if (i > 0 &&
            (c->input[before] == c->input[index] ? before >= index : c->input[before] > c->input[index]))
            return FAIL_CHECK(
                c->set.test,
                "expected a stable order of %u keys below %u, but at place %u key %u (index %u) "
                "follows key %u (index %u)",
                c->length, limit, i, c->input[index], index, c->input[before], before);
    }
    return true;
}

static bool scans(block_case *c) {
    for (uint32_t i = 0; i < c->length; i++)
        c->input[i] = next_random(&c->random);
    if (!FIXTURE_CALL(&c->set, scan, c->input, c->length, c->output))
        return false;
    for (uint32_t i = 0, sum = 0; i < c->length; sum += c->input[i++])
        if (c->output[i] != sum)
            return FAIL_CHECK(c->set.test, "expected sum %u of %u to be %u, but it is %u", i, c->length, sum,
                              c->output[i]);
    return true;
}

static bool compacts(block_case *c) {
    static const uint32_t kept_percent[] = {50, 100, 3, 0, 90};
    for (uint32_t i = 0; i < c->length; i++)
        c->input[i] = next_random(&c->random) % 100 < kept_percent[c->turn % COUNT_OF(kept_percent)]
                          ? 1U << (i % 32)
                          : 0;
    uint32_t kept = RS_NONE;
    if (!FIXTURE_CALL(&c->set, compact, c->input, c->length, c->output, &kept))
        return false;
    uint32_t expected = 0;
    for (uint32_t i = 0; i < c->length; i++)
        if (c->input[i] != 0 && c->output[expected++] != i)
            return FAIL_CHECK(c->set.test, "of %u flags, expected index %u at place %u, but %u is there",
                              c->length, i, expected - 1, c->output[expected - 1]);
    return kept == expected ||
           FAIL_CHECK(c->set.test, "of %u flags, expected %u to be kept, not %u", c->length, expected, kept);
}

static bool reduces_range(block_case *c, const float *values, uint32_t first, uint32_t count) {
    double expected[] = {[RS_REDUCE_SUM] = 0, [RS_REDUCE_MIN] = INFINITY, [RS_REDUCE_MAX] = -INFINITY};
    double magnitude = 0;
    for (uint32_t i = first; i < first + count; i++) {
        expected[RS_REDUCE_SUM] += values[i];
        expected[RS_REDUCE_MIN] = fmin(expected[RS_REDUCE_MIN], values[i]);
        expected[RS_REDUCE_MAX] = fmax(expected[RS_REDUCE_MAX], values[i]);
        magnitude += fabsf(values[i]);
    }
    for (uint32_t operation = RS_REDUCE_SUM; operation <= RS_REDUCE_MAX; operation++) {
        double result = NAN;
        if (!FIXTURE_CALL(&c->set, reduce, operation, values, first, count, &result))
            return false;
        const double allowed = operation == RS_REDUCE_SUM && count > 1 ? 2e-6 * magnitude : 0;
        if (result != expected[operation] && !(fabs(result - expected[operation]) <= allowed))
            return FAIL_CHECK(c->set.test,
                              "expected the %s of %u values from %u on to be %.9g, but it is %.9g",
                              (const char *[]){"sum", "minimum", "maximum"}[operation - RS_REDUCE_SUM], count,
                              first, expected[operation], result);
    }
    return true;
}

/* The first and last value are the extremes, so that a range which is off by one shows. */
static bool reduces(block_case *c) {
    float *values = (float *)(void *)c->input;
    const uint32_t length = c->length;
    const float sign = c->turn % 2 ? -1 : 1;
    for (uint32_t i = 0; i < length; i++)
        values[i] = sign * (i == 0            ? 0.25F
                            : i == length - 1 ? 9e3F
                                              : 1 + (float)(next_random(&c->random) >> 22));
    return reduces_range(c, values, 0, length) && (length < 3 || (reduces_range(c, values, 1, length - 2) &&
                                                                  reduces_range(c, values, length / 2, 1)));
}

/* The check's first value is 1 for the long lengths. */
static bool at_each_length(trial *test, const check *self) {
    const rs_plugin *table = &test->target.plugin;
    if (!table->sort || !table->scan || !table->compact || !table->reduce)
        return SKIP_CHECK(test, "the plugin's table lacks the building blocks");
    const uint32_t *lengths = self->values[0] != 0 ? long_lengths : short_lengths;
    block_case c = {.random = 3};
    bool ok = fixture_open(&c.set, test, &test->target, NULL, self->options);
    for (; ok && lengths[c.turn] != RS_NONE; c.turn++) {
        c.length = lengths[c.turn];
        c.input = allocate_array(c.length, sizeof *c.input);
        c.output = allocate_array(c.length + 1, sizeof *c.output);
        ok = (c.input && c.output) || FAIL_MEMORY(&test->error, "the inputs");
        for (uint32_t i = 0; ok && i <= c.length; i++)
            c.output[i] = GUARD;
        ok = ok && self->blocks_hold(&c) &&
             (c.output[c.length] == GUARD || FAIL_CHECK(test, "it wrote past an output of %u", c.length));
        free(c.input);
        free(c.output);
    }
    fixture_close(&c.set);
    return ok;
}

const check block_checks[] = {
    {.name = "blocks.short.sort", .run = at_each_length, .blocks_hold = sorts},
    {.name = "blocks.short.scan", .run = at_each_length, .blocks_hold = scans},
    {.name = "blocks.short.compact", .run = at_each_length, .blocks_hold = compacts},
    {.name = "blocks.short.reduce", .run = at_each_length, .blocks_hold = reduces},
    {.name = "blocks.long.sort", .run = at_each_length, .blocks_hold = sorts, .values = {1}},
    {.name = "blocks.long.scan", .run = at_each_length, .blocks_hold = scans, .values = {1}},
    {.name = "blocks.long.compact", .run = at_each_length, .blocks_hold = compacts, .values = {1}},
    {.name = "blocks.long.reduce", .run = at_each_length, .blocks_hold = reduces, .values = {1}},
    {.name = "blocks.long.reduce_in_pieces",
     .run = at_each_length,
     .blocks_hold = reduces,
     .options = "max_allocation=1000000",
     .values = {1}},
    {0}};
