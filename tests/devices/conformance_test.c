/* `render conformance` finds each planted fault, for the right reason, and finds none where there is none. */
#include "host/base/abi_array.h"
#include "host/conformance/recipe.h"
#include "host/conformance/runner.h"
#include "host/loader/features.h"
#include "tests/support/program.h"

#include <stdio.h>
#include <string.h>

TestSuite(conformance, .init = workspace_enter, .fini = workspace_leave);

#define WITH_FAULT(fault, ...)           \
    (setenv("RAYSPLIT_FAULT", fault, 1), \
     RUN("conformance", "--device", "faulty", "--plugin-path", FAULTY_FOLDER, __VA_ARGS__))

static void expect_report(const outcome *result, int status, const char *const *words) {
    cr_expect(result->status == status, "status %d:\n%s%s", result->status, result->out, result->err);
    for (; *words; words++)
        cr_expect(strstr(result->out, *words), "no '%s' in:\n%s", *words, result->out);
}

#define EXPECT_REPORT(result, status, ...) \
    expect_report(result, status, (const char *const[]){__VA_ARGS__, NULL})

Test(conformance, finds_a_bias_of_two_percent) {
    EXPECT_REPORT(WITH_FAULT("too_bright", "--only", "feature.plain", "--only", "closed_form.sun"), 1,
                  "FAILED   feature.plain", "over the whole image", "(+2.0%)", "counts agree", "2 failed");
    const double ratio = image_mean("conformance/feature.plain.found.exr", 1) /
                         image_mean("conformance/feature.plain.expected.exr", 1);
    cr_expect(ratio > 1.019 && ratio < 1.021);
}

Test(conformance, tells_bias_from_the_noise_of_another_sampler) {
#define SCENES "--only", "feature.plain", "--only", "feature.light.sun", "--only", "feature.world.image"
    EXPECT_REPORT(WITH_FAULT("other_noise", SCENES), 0, "4 passed");
    EXPECT_REPORT(WITH_FAULT("other_noise too_bright", SCENES), 1, "3 failed");
}

Test(conformance, finds_a_feature_that_is_declared_and_ignored) {
    EXPECT_REPORT(WITH_FAULT("ignores=material.pbr.single_sided", "--only", "feature.material.single_sided",
                             "--only", "feature.plain"),
                  1, "FAILED   feature.material.single_sided",
                  "counts first depart in stage scene_intersect at bounce 0", "passed   feature.plain");
    EXPECT_REPORT(WITH_FAULT("ignores=integrator.path.clamp", "--only", "feature.integrator.clamp"), 1,
                  "1 failed");
}

Test(conformance, finds_a_wrong_sort) {
    EXPECT_REPORT(WITH_FAULT("unstable_sort", "--only", "blocks.short"), 1, "FAILED   blocks.short.sort",
                  "expected a stable order", "at place 256", "1 failed");
}

Test(conformance, finds_a_wrong_count_of_tiles_after_cancelling) {
    EXPECT_REPORT(WITH_FAULT("overstates", "--only", "table.cancel"), 1, "from cancelled jobs",
                  "'samples' of pixel");
}

Test(conformance, survives_a_crash_an_exit_and_a_hang) {
#define TWO_CHECKS "--only", "closed_form.sky", "--only", "blocks.short.scan"
    EXPECT_REPORT(WITH_FAULT("crash", TWO_CHECKS), 1, "it crashed: signal 6", "passed   blocks.short.scan");
    EXPECT_REPORT(WITH_FAULT("exit", TWO_CHECKS), 1, "the plugin exited", "1 failed");
    EXPECT_REPORT(WITH_FAULT("hang", "--only", "closed_form.sky", "--timeout", "3"), 1, "it hangs");
    EXPECT_REPORT(WITH_FAULT("dies_at_load", "--quiet"), 1, "FAILED   load", "it crashed",
                  "0 passed, 1 failed");
    cr_expect(WITH_FAULT("crash", TWO_CHECKS, "--in-process")->status == -6);
}

static const char box_scene[] = SOURCE_FOLDER "/scenes/box.ini";
#define RENDER_FAULTY "--plugin-path", FAULTY_FOLDER, box_scene, "--size", "8x8", "--samples", "1"

Test(conformance, takes_tables_of_other_lengths_as_the_manual_says) {
    EXPECT_REPORT(WITH_FAULT("long_table", "--only", "table.entries", "--only", "closed_form.sky"), 0,
                  "3 passed");
    EXPECT_REPORT(WITH_FAULT("short_table", "--only", "table.entries"), 1, "FAILED   table.entries",
                  "lacks 'sort'");
    RENDER(RENDER_FAULTY, "--device", "faulty", "-o", "short.png");
    EXPECT_REPORT(WITH_FAULT("shorter_table", "--quiet"), 1, "FAILED   load", "lacks 'trace'");
    EXPECT_REPORT(WITH_FAULT("newer_major", "--quiet"), 1, "FAILED   load", "made for version 2");
}

Test(conformance, a_broken_plugin_on_the_path_stops_no_other) {
    setenv("RAYSPLIT_FAULT", "dies_at_load", 1);
    RENDER(RENDER_FAULTY, "-o", "a.png");
    setenv("RAYSPLIT_FAULT", "newer_major", 1);
    RENDER(RENDER_FAULTY, "--device", "auto", "-o", "b.png");
}

Test(conformance, reports_in_json_and_refuses_bad_requests) {
    const cJSON *report = parse_json(WITH_FAULT("unstable_sort", "--only", "blocks.short", "--json")->out);
    cr_expect(json_at(report, "passed") == 4 && json_at(report, "failed") == 1);
    const cJSON *sort = cJSON_GetArrayItem(cJSON_GetObjectItem(report, "checks"), 1);
    cr_expect_str_eq(cJSON_GetStringValue(cJSON_GetObjectItem(sort, "verdict")), "failed");
    EXPECT(RUN("conformance", "--device", "nowhere"), 2, "nothing to check");
    EXPECT(RUN("conformance", "--only", "blocks.shor"), 2, "there is no check");
}

Test(conformance, some_scene_has_each_feature_of_the_cpu) {
    char *needed = NULL;
    size_t size = 0;
    FILE *list = open_memstream(&needed, &size);
    for (const check *each = feature_checks; each->name; each++) {
        recipe made;
        rs_error error = NO_ERROR;
        cr_assert(recipe_make(each->recipe, &made, &error), "%s", error.message);
        recipe_set(&made.integrator, "seed", 1);
        /* A device with no features is told of all that it lacks. */
        features_check(&(device){0},
                       &(device_needs){.description = &made.scene, .channels = made.film.channels}, &error);
        fputs(error.message, list);
        recipe_free(&made);
    }
    fclose(list);
    plugin_catalog catalog;
    device cpu;
    cr_assert(plugin_catalog_read(&catalog, (const char *[]){PLUGIN_FOLDER}, 1, &NO_ERROR) &&
              device_choose(&catalog, "cpu", &cpu, &NO_ERROR));
    for (uint64_t i = 0; i < cpu.info.features.count; i++) {
        char quoted[128];
        snprintf(quoted, sizeof quoted, "'%s'", ABI_ELEMENT(const char *, cpu.info.features, i));
        cr_expect(strstr(quoted, "'view_transform.") || strstr(needed, quoted), "no scene has %s", quoted);
    }
    plugin_catalog_free(&catalog);
    free(needed);
}
