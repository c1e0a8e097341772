/* The CUDA plugin's host side, against the stand-in driver. */
#include "host/base/abi_array.h"
#include "host/conformance/fixture.h"
#include "host/conformance/runner.h"
#include "tests/devices/cuda_stand_in/stand_in.h"
#include "tests/support/program.h"

#include <math.h>
#include <string.h>

#define SCENE STUDIO "material pbr; place cube;"

static plugin_catalog catalog;
static trial test = {.name = "cuda", .threads = 2, .image_folder = ".", .error = {.size = sizeof(rs_error)}};

static void set_up(void) {
    workspace_enter();
    cr_assert(plugin_catalog_read(&catalog, (const char *[]){PLUGIN_FOLDER}, 1, &test.error));
}

static void tear_down(void) {
    plugin_catalog_free(&catalog);
    workspace_leave();
}

TestSuite(cuda, .init = set_up, .fini = tear_down);

static bool choose(const char *request) {
    return device_choose(&catalog, request, &test.target, &test.error);
}

static void expect_nothing_left(const char *after) {
    cr_assert(stand_in.live_objects == 0 && stand_in.pushed_contexts == 0,
              "%ld objects and %ld pushed contexts are left after %s", stand_in.live_objects,
              stand_in.pushed_contexts, after);
}

static void expect_refusal(const char *words) {
    cr_assert(!choose("cuda"));
    cr_expect(strstr(test.error.message, words), "%s", test.error.message);
}

Test(cuda, conforms_where_the_host_side_matters) {
    static const char *const prefixes[] = {"backend.copies",
                                           "backend.launches",
                                           "table.",
                                           "blocks.short.reduce",
                                           "film.",
                                           "feature.plain",
                                           "feature.volume.grid",
                                           "streaming.lost_page",
                                           "streaming.smallest_cache",
                                           "bits.max_allocation"};
    const check_plan plan = {&catalog, "cuda", "cpu", 2, ".", 0, true, {0}};
    for (size_t i = 0; check_at(i); i++)
        for (size_t j = 0; j < COUNT_OF(prefixes); j++)
            if (strncmp(check_at(i)->name, prefixes[j], strlen(prefixes[j])) == 0) {
                const finding found = check_run(&plan, check_at(i));
                cr_expect(found.verdict == VERDICT_PASSED, "%s: %s", check_at(i)->name, found.reason.message);
                expect_nothing_left(check_at(i)->name);
            }
}

Test(cuda, lists_its_gpus_and_auto_takes_one) {
    stand_in.device_count = 2;
    cr_assert(choose("cuda:1"));
    cr_expect_str_eq(test.target.info.name, "Stand-in 1");
    cr_expect(test.target.info.memory_bytes == stand_in.memory_bytes &&
              test.target.info.kind == RS_DEVICE_GPU);
    cr_expect(strstr(test.target.info.detail, "compute capability 9.0, 132 multiprocessors"));
    cr_assert(choose("auto"));
    cr_expect_str_eq(test.target.label, "cuda:0");
    expect_nothing_left("listing");
}

Test(cuda, says_why_a_gpu_cannot_be_used) {
    stand_in.major = 6;
    expect_refusal("compute capability is below 7.5");
    stand_in.major = 99;
    cr_expect(choose("cuda") && strstr(test.target.info.detail, "kernels as PTX"));
    stand_in.compute_mode = CU_COMPUTEMODE_PROHIBITED;
    expect_refusal("prohibited");
    stand_in.device_count = 0;
    expect_refusal("finds no GPU");
}

Test(cuda, says_that_the_driver_is_too_old) {
    stand_in.driver_version = 11070;
    expect_refusal("update the driver");
}

static void plant_failure(const char *function, long call, CUresult failure) {
    stand_in.failing_function = function;
    stand_in.failing_call = call;
    stand_in.failure = failure;
    stand_in.has_failed = false;
}

Test(cuda, says_that_the_driver_does_not_start) {
    plant_failure("cuInit", 1, CUDA_ERROR_UNKNOWN);
    expect_refusal("cuInit failed with error 999: the driver has no text");
}

Test(cuda, tells_the_stub_from_a_driver) {
    plant_failure("cuDriverGetVersion", 1, CUDA_ERROR_STUB_LIBRARY);
    expect_refusal("stub");
}

/* Gives the pool's size, or 0 after a failure. */
static double render(const char *text, const char *options, int64_t *total) {
    fixture set = {0};
    rs_statistics statistics = {.size = sizeof statistics};
    double pool = 0;
    if (choose("cuda") && fixture_open(&set, &test, &test.target, text, options) &&
        fixture_render(&set, RS_CHANGED_ALL, 1))
        set.on.plugin.read_statistics(set.on.handle, &statistics);
    for (uint64_t i = 0; i < statistics.counters.count; i++)
        if (strcmp(ABI_ELEMENT(rs_counter, statistics.counters, i).name, "pool") == 0)
            pool = ABI_ELEMENT(rs_counter, statistics.counters, i).value;
    for (uint64_t i = 0; i < statistics.stages.count; i++) {
        const rs_stage_statistics *stage = &ABI_ELEMENT(rs_stage_statistics, statistics.stages, i);
        if (strcmp(stage->name, "shade") == 0)
            cr_expect(fabs(stage->seconds - 1e-3 * (double)stage->launches) < 1e-6,
                      "each launch is timed once");
    }
    *total = 0;
    for (size_t i = 0; i < set.sum_count; i++)
        *total += set.sums[i];
    fixture_close(&set);
    return pool;
}

Test(cuda, renders_under_the_oldest_driver) {
    int64_t total;
    stand_in.driver_version = 11080;
    cr_expect(render(SCENE "film sums size=4,4;", "sort=false", &total) && total > 0, "%s",
              test.error.message);
}

/* Whether the failure of a function loses nothing, and so is passed over. */
static bool only_frees(const char *function) {
    return strstr(function, "Destroy") || strstr(function, "Free") || strstr(function, "Release") ||
           strstr(function, "Unload") || strstr(function, "Pop");
}

/* Fails each of a function's first calls in a small render, and then ever sparser ones. */
Test(cuda, reports_the_failure_of_each_call_and_leaks_nothing) {
    static const char text[] = SCENE "integrator path max_bounces=0; film sums size=4,4;";
    int64_t expected;
    cr_assert(render(text, "sort=false", &expected), "%s", test.error.message);
    size_t functions = 0;
    for (const char *function; (function = stand_in_called(functions)); functions++)
        for (long call = 1; call == 1 || stand_in.has_failed; call += 1 + call / 24) {
            plant_failure(function, call, CUDA_ERROR_ILLEGAL_ADDRESS);
            int64_t total;
            if (render(text, "sort=false", &total))
                cr_assert(total == expected && (!stand_in.has_failed || only_frees(function) ||
                                                strstr(function, "Push") || strstr(function, "Synchronize")),
                          "call %ld of %s failed unnoticed", call, function);
            else
                cr_assert(strstr(test.error.message, "failed with error 700: a planted failure"), "%s: %s",
                          function, test.error.message);
            expect_nothing_left(function);
        }
    cr_expect(functions == 28, "%zu functions were called", functions);
}

Test(cuda, shrinks_the_pool_before_it_says_what_memory_it_lacks) {
    static const char text[] = SCENE "film sums size=128,128;";
    int64_t expected;
    int64_t total;
    cr_assert(render(text, NULL, &expected) == 128 * 128);
    stand_in.hidden_bytes = stand_in.memory_bytes - (2 << 20);
    const double pool = render(text, NULL, &total);
    cr_expect(pool > 0 && pool < 128 * 128 && total == expected, "%g: %s", pool, test.error.message);
    stand_in.hidden_bytes = 0;
    stand_in.memory_bytes = 1 << 20;
    cr_assert(!render(text, NULL, &total));
    cr_expect(test.error.kind == RS_ERROR_MEMORY &&
                  strstr(test.error.message, "0.5 MB are needed for the film"),
              "%s", test.error.message);
    expect_nothing_left("running out of memory");
}
