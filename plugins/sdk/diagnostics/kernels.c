/* The self-tests that launch kernels: of launch() itself, and of each part of the compatibility header. They
 * take it that copies work. */
#include "plugins/sdk/diagnostics/diagnostics.h"

#include "kernel_src/self_test/values.h"
#include "plugins/sdk/base/sized.h"

#include <inttypes.h>

/* Fills a buffer with the first bytes of `sent`. */
static bool fill(rs_test_bench *bench, uint32_t buffer, uint64_t bytes) {
    return rs_memory_fill(bench->device, &bench->buffers[buffer], bench->sent, bytes, "a self-test",
                          bench->error);
}

static bool fill_with_zeros(rs_test_bench *bench, uint32_t buffer, uint64_t bytes) {
    memset(bench->sent, 0, bytes);
    return fill(bench, buffer, bytes);
}

static bool receive(rs_test_bench *bench, uint32_t buffer, uint64_t bytes) {
    return rs_memory_read(bench->device, bench->device->stream, &bench->buffers[buffer], bench->received,
                          bytes, bench->error);
}

static rs_arguments arguments_for(const rs_test_bench *bench, uint32_t operation, uint32_t count,
                                  uint32_t word) {
    rs_arguments arguments = {.stream = bench->device->stream};
    for (uint32_t i = 0; i < RS_CALL_WORDS; i++)
        arguments.values.words[i] = hash_u32(i);
    arguments.values.words[RS_TEST_OPERATION] = operation;
    arguments.values.words[RS_TEST_COUNT] = count;
    arguments.values.words[RS_TEST_WORD] = word;
    for (uint32_t i = 0; i < RS_LAUNCH_BUFFERS; i++)
        arguments.buffers[i] = bench->buffers[i].buffer;
    return arguments;
}

static bool launch(rs_test_bench *bench, uint32_t operation, uint32_t count, uint32_t word) {
    rs_arguments arguments = arguments_for(bench, operation, count, word);
    const bool ok = rs_launch_kernel(bench->device, RS_KERNEL_self_test, count, &arguments, bench->error);
    /* A back end that failed to copy the values will find a count of 0. */
    *(volatile uint32_t *)&arguments.values.words[RS_TEST_COUNT] = 0;
    return ok;
}

/* `wanted`, or as many elements as the bench has room for. */
static uint32_t fitting(const rs_test_bench *bench, uint32_t wanted, size_t element_bytes) {
    return bench->bytes / element_bytes < wanted ? (uint32_t)(bench->bytes / element_bytes) : wanted;
}

/* ---- Launches ---- */

static bool runs_each_item_once(rs_test_bench *bench, uint32_t count, uint32_t launches) {
    const uint32_t *found = bench->received;
    bool ok = fill_with_zeros(bench, RS_TEST_OUTPUT, count * sizeof *found);
    for (uint32_t turn = 1; ok && turn <= launches; turn++)
        ok = launch(bench, RS_TEST_STEP, count, turn);
    ok = ok && receive(bench, RS_TEST_OUTPUT, count * sizeof *found);
    for (uint32_t item = 0; ok && item < count; item++) {
        uint32_t expected = 0;
        for (uint32_t turn = 1; turn <= launches; turn++)
            expected = test_step(expected, item, turn);
        if (found[item] != expected)
            return RS_FAIL_TEST(
                bench,
                "launch() must run each item once, in the stream's order and with its own copy "
                "of the values, but after %u launches of %u items, item %u %s",
                launches, count, item, found[item] == 0 ? "has not run" : "is wrong");
    }
    return ok;
}

static bool passes_all_values(rs_test_bench *bench) {
    const uint32_t *found = bench->received;
    const rs_values expected = arguments_for(bench, RS_TEST_VALUES, RS_CALL_WORDS, 1).values;
    if (!fill_with_zeros(bench, RS_TEST_OUTPUT, sizeof expected) ||
        !launch(bench, RS_TEST_VALUES, RS_CALL_WORDS, 1) || !receive(bench, RS_TEST_OUTPUT, sizeof expected))
        return false;
    for (uint32_t i = 0; i < RS_CALL_WORDS; i++)
        if (found[i] != expected.words[i])
            return RS_FAIL_TEST(bench,
                                "launch() must pass all %d bytes of its values, but not so from byte %u",
                                RS_LAUNCH_VALUE_BYTES, 4 * i);
    return true;
}

static bool passes_all_buffers(rs_test_bench *bench) {
    const uint32_t *found = bench->received;
    bool ok = true;
    for (uint32_t i = 0; ok && i < RS_LAUNCH_BUFFERS; i++)
        ok = fill_with_zeros(bench, i, sizeof *found);
    ok = ok && launch(bench, RS_TEST_BUFFERS, RS_LAUNCH_BUFFERS, 1);
    for (uint32_t i = 0; ok && i < RS_LAUNCH_BUFFERS; i++)
        ok = receive(bench, i, sizeof *found) &&
             (*found == 1 + i ||
              RS_FAIL_TEST(bench, "launch() must pass all %d buffers in their order, but not so buffer %u",
                           RS_LAUNCH_BUFFERS, i));
    return ok;
}

bool rs_test_launches(rs_test_bench *bench) {
    return runs_each_item_once(bench, 1, 1) && runs_each_item_once(bench, 1000, 1) &&
           passes_all_values(bench) && passes_all_buffers(bench) && runs_each_item_once(bench, 129, 300) &&
           runs_each_item_once(bench, fitting(bench, 1100001, sizeof(uint32_t)), 2);
}

/* ---- Arithmetic ---- */

/* Devices may use quick approximations, but not half precision, nor another function. */
#define FUNCTION_TOLERANCE 1e-4

static bool computes_right(rs_test_bench *bench, rs_test_operands in, const rs_test_results *out) {
    const struct {
        const char *name;
        double value;
    } functions[RS_TEST_FUNCTIONS] = {
        [RS_TEST_SQRT] = {"sqrtf(a)", sqrtf(in.a)},
        [RS_TEST_ABS] = {"fabsf(c)", fabsf(in.c)},
        [RS_TEST_FLOOR] = {"floorf(c)", floorf(in.c)},
        [RS_TEST_POW] = {"powf(a, b)", powf(in.a, in.b)},
        [RS_TEST_EXP] = {"expf(b)", expf(in.b)},
        [RS_TEST_LOG] = {"logf(a)", logf(in.a)},
        [RS_TEST_DIVIDE] = {"rs_exact_divide(a, b)", in.a / in.b},
        [RS_TEST_MIN] = {"rs_native_min(a, c)", fminf(in.a, in.c)},
        [RS_TEST_MAX] = {"rs_native_max(a, c)", fmaxf(in.a, in.c)},
        [RS_TEST_MULTIPLY_ADD] = {"rs_multiply_add(a, a, b * b)", in.a * in.a + in.b * in.b}};
    for (size_t i = 0; i < RS_COUNT(functions); i++)
        if (!(fabs(out->floats[i] - functions[i].value) <= FUNCTION_TOLERANCE * fabs(functions[i].value)))
            return RS_FAIL_TEST(bench, "for a = %.9g, b = %.9g and c = %.9g, %s is %.9g in place of %.9g",
                                in.a, in.b, in.c, functions[i].name, out->floats[i], functions[i].value);
    if (out->unfused != 0)
        return RS_FAIL_TEST(bench,
                            "%.9g * %.9g + %.9g is %g in place of 0: the kernels' compiler must not fuse "
                            "multiplies and adds, since that opens cracks between triangles",
                            in.a, in.b, in.c, out->unfused);
    if (out->set_bits != rs_count_bits(in.bits))
        return RS_FAIL_TEST(bench, "rs_count_bits(%#x) is %u", in.bits, out->set_bits);
    if (out->leading_zeros != rs_leading_zeros(in.bits))
        return RS_FAIL_TEST(bench, "rs_leading_zeros(%#x) is %u", in.bits, out->leading_zeros);
    return out->aligned_size == sizeof(rs_test_aligned) ||
           RS_FAIL_TEST(bench, "RS_ALIGNED must pad a struct, and RS_ZEROED must fill it with zeros");
}

bool rs_test_arithmetic(rs_test_bench *bench) {
    enum {
        COUNT = 256
    };
    rs_test_operands *operands = bench->sent;
    const rs_test_results *results = bench->received;
    if (!fill_with_zeros(bench, RS_TEST_OUTPUT, COUNT * sizeof *results))
        return false;
    for (uint32_t i = 0; i < COUNT; i++) {
        const float a = 1.5f + (float)hash_u32(i) * 0x1p-26f;
        const float b = (0.1f + (float)hash_u32(~i) * 0x1p-30f) * (i % 2 ? 1.0f : -1.0f);
        operands[i] = (rs_test_operands){a, b, -(a * b), (hash_u32(i) | 0x80000000u) >> i % 32};
    }
    bool ok = fill(bench, RS_TEST_SHARED, COUNT * sizeof *operands) &&
              launch(bench, RS_TEST_ARITHMETIC, COUNT, 0) &&
              receive(bench, RS_TEST_OUTPUT, COUNT * sizeof *results);
    for (uint32_t i = 0; ok && i < COUNT; i++)
        ok = computes_right(bench, operands[i], &results[i]);
    return ok;
}

/* ---- Atomics ---- */

/* Each add of `step` to a counter must return another multiple of it, from 0 on and with none left out. */
static bool adds_32(rs_test_bench *bench, uint32_t count, uint32_t step) {
    const uint32_t *found = bench->received;
    uint32_t adds[RS_TEST_COUNTERS] = {0};
    for (uint32_t item = 0; item < count; item++)
        adds[test_counter(item)]++;
    if (!fill_with_zeros(bench, RS_TEST_OUTPUT, count * sizeof *found) ||
        !fill_with_zeros(bench, RS_TEST_SHARED, sizeof adds) || !launch(bench, RS_TEST_ADD_32, count, step) ||
        !receive(bench, RS_TEST_SHARED, sizeof adds))
        return false;
    for (uint32_t i = 0; i < RS_TEST_COUNTERS; i++)
        if (found[i] != adds[i] * step)
            return RS_FAIL_TEST(bench, "rs_atomic_add_32() must lose no add, but %u adds of %u make %u",
                                adds[i], step, found[i]);
    if (!receive(bench, RS_TEST_OUTPUT, count * sizeof *found))
        return false;
    bool(*taken)[RS_TEST_COUNTERS] = bench->sent; /* All false. */
    for (uint32_t item = 0; item < count; item++) {
        const uint32_t counter = test_counter(item);
        const uint32_t turn = found[item] / step;
        if (found[item] % step != 0 || turn >= adds[counter] || taken[turn][counter])
            return RS_FAIL_TEST(bench,
                                "rs_atomic_add_32() must return the value before its own add, but among %u "
                                "adds of %u to 0 it returns %u once too often",
                                adds[counter], step, found[item]);
        taken[turn][counter] = true;
    }
    return true;
}

static bool adds_64(rs_test_bench *bench, uint32_t count) {
    const uint64_t *found = bench->received;
    uint64_t sums[RS_TEST_COUNTERS] = {0};
    for (uint32_t item = 0; item < count; item++)
        sums[test_counter(item)] += test_addend(item);
    if (!fill_with_zeros(bench, RS_TEST_SHARED, sizeof sums) || !launch(bench, RS_TEST_ADD_64, count, 0) ||
        !receive(bench, RS_TEST_SHARED, sizeof sums))
        return false;
    for (uint32_t i = 0; i < RS_TEST_COUNTERS; i++)
        if (found[i] != sums[i])
            return RS_FAIL_TEST(
                bench,
                "rs_atomic_add_64() must lose no add and no carry, but with %u items a sum is "
                "%#" PRIx64 " in place of %#" PRIx64,
                count, found[i], sums[i]);
    return true;
}

bool rs_test_atomics(rs_test_bench *bench) {
    const uint32_t many = fitting(bench, 500000, sizeof(uint32_t));
    return adds_32(bench, 100, 1) && adds_32(bench, many, 1) && adds_32(bench, 1000, 1000003) &&
           adds_64(bench, 100) && adds_64(bench, many);
}

/* ---- Barriers ---- */

static bool meets_in_groups(rs_test_bench *bench, uint32_t size) {
    const rs_test_lane *found = bench->received;
    const uint32_t count = fitting(bench, 16384, sizeof *found) / size * size;
    if (!fill_with_zeros(bench, RS_TEST_OUTPUT, count * sizeof *found))
        return false;
    const rs_arguments arguments = arguments_for(bench, 0, count, 0);
    if (!rs_launch_groups(bench->device, RS_KERNEL_self_test_group, count / size, size, &arguments,
                          bench->error) ||
        !receive(bench, RS_TEST_OUTPUT, count * sizeof *found))
        return false;
    for (uint32_t item = 0; item < count; item++) {
        const uint32_t lane = item % size;
        const uint32_t first = item - lane;
        if (found[item].group_size != size)
            return RS_FAIL_TEST(bench,
                                "launch() must run each lane of each group, and give group_of() its numbers, "
                                "but not so lane %u of group %u, in groups of %u",
                                lane, item / size, size);
        if (found[item].from_opposite != hash_u32(first + size - 1 - lane) ||
            found[item].from_next != hash_u32(~(first + (lane + 1) % size)))
            return RS_FAIL_TEST(
                bench,
                "rs_barrier() must wait for the whole group, whose RS_LOCAL memory is its own, "
                "but lane %u of group %u, in groups of %u, misses another lane's store",
                lane, item / size, size);
    }
    return true;
}

bool rs_test_barriers(rs_test_bench *bench) {
    if (bench->device->limits.max_group_size == 1)
        return rs_fail(bench->error, RS_ERROR_UNSUPPORTED, "the device has no work groups");
    uint32_t most = 0;
    bool ok = rs_fit_group(bench->device, RS_KERNEL_self_test_group,
                           RS_GROUP_RANGE(RS_GROUP_LEAST, RS_GROUP_MOST), &most, bench->error);
    if (!ok)
        bench->error->kind = RS_ERROR_RUNTIME; /* A device that claims work groups must run these. */
    for (uint32_t size = RS_GROUP_LEAST; ok && size <= most; size *= 2)
        ok = meets_in_groups(bench, size);
    return ok;
}
