/* `render conformance`: runs the checks of host/conformance on a device, and reports them. */
#include "host/base/abi_array.h"
#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/conformance/runner.h"
#include "host/formats/ini/ini.h"
#include "host/library/library.h"

#include <string.h>

typedef struct report {
    cJSON *json, *checks; /* NULL for plain text. */
    bool quiet;
    size_t counts[VERDICT_NO_DEVICE];
    const char *first_failure;
} report;

static const char *const verdict_names[] = {"passed", "failed", "skipped"};

/* A pattern is a check's name, or its first parts. */
static bool matches(const char *name, const char *pattern) {
    const size_t length = strlen(pattern);
    return strncmp(name, pattern, length) == 0 && (name[length] == '\0' || name[length] == '.');
}

static bool is_chosen(const check *candidate, rs_text_list patterns) {
    for (size_t i = 0; i < patterns.count; i++)
        if (matches(candidate->name, patterns.items[i]))
            return true;
    return patterns.count == 0;
}

static bool patterns_are_known(rs_text_list patterns, rs_error *error) {
    for (size_t i = 0; i < patterns.count; i++) {
        size_t index = 0;
        while (check_at(index) && !matches(check_at(index)->name, patterns.items[i]))
            index++;
        if (!check_at(index))
            return FAIL_INPUT(error, "there is no check '%s'; --list names them", patterns.items[i]);
    }
    return true;
}

static void report_finding(report *out, const char *name, finding *found) {
    out->counts[found->verdict]++;
    if (found->verdict == VERDICT_FAILED && !out->first_failure)
        out->first_failure = name;
    if (out->json) {
        cJSON *json = json_append_object(out->checks);
        json_add_text(json, "name", name);
        json_add_text(json, "verdict", verdict_names[found->verdict]);
        cJSON_AddNumberToObject(json, "seconds", found->seconds);
        json_add_text(json, "reason", found->verdict == VERDICT_PASSED ? NULL : found->reason.message);
    } else if (!out->quiet || found->verdict == VERDICT_FAILED) {
        console_line(stdout, "%-8s %-38s %5.1f s",
                     found->verdict == VERDICT_FAILED ? "FAILED" : verdict_names[found->verdict], name,
                     found->seconds);
        for (char *rest = found->reason.message, *line; (line = strtok_r(rest, "\n", &rest));)
            console_line(stdout, "         %s", line);
    }
    fflush(stdout);
}

static void begin_json(report *out, const check_plan *plan) {
    out->json = cJSON_CreateObject();
    json_add_text(out->json, "device", plan->target);
    json_add_text(out->json, "reference", plan->reference);
    out->checks = cJSON_AddArrayToObject(out->json, "checks");
}

static bool end_report(const report *out, rs_error *error) {
    for (size_t i = 0; out->json && i < COUNT_OF(verdict_names); i++)
        cJSON_AddNumberToObject(out->json, verdict_names[i], (double)out->counts[i]);
    if (out->json)
        return console_json(out->json, error);
    console_line(stdout, "%zu passed, %zu failed, %zu skipped", out->counts[VERDICT_PASSED],
                 out->counts[VERDICT_FAILED], out->counts[VERDICT_SKIPPED]);
    return true;
}

static bool run_checks(const check_plan *plan, const options *given, rs_error *error) {
    report out = {.quiet = option_given(given, "--quiet")};
    finding found = check_run(plan, check_at(0));
    if (found.verdict == VERDICT_NO_DEVICE)
        return FAIL_INPUT(error, "nothing to check: %s", found.reason.message);
    if (found.verdict == VERDICT_SKIPPED)
        return FAIL_INPUT(error, "%s", found.reason.message);
    if (option_given(given, "--json"))
        begin_json(&out, plan);
    report_finding(&out, check_at(0)->name, &found);
    check_layer broken = found.verdict == VERDICT_PASSED ? LAYER_NONE : LAYER_LOAD;
    for (size_t i = 1; check_at(i) && (broken == LAYER_NONE || check_at(i)->layer == broken); i++) {
        if (!is_chosen(check_at(i), option_list(given, "--only")))
            continue;
        found = check_run(plan, check_at(i));
        if (found.verdict == VERDICT_NO_DEVICE)
            found.verdict = VERDICT_FAILED;
        if (found.verdict == VERDICT_FAILED)
            broken = check_at(i)->layer;
        report_finding(&out, check_at(i)->name, &found);
    }
    if (!end_report(&out, error))
        return false;
    return !out.first_failure ||
           FAIL_RUNTIME(error, "device '%s' does not conform%s; to debug a check, add --only %s --in-process",
                        plan->target,
                        broken == LAYER_NONE ? ""
                                             : ", and the checks that rest on the failed part were not run",
                        out.first_failure);
}

/* The settings borrow from `all` and from `memory`. */
static bool read_settings(const options *given, scene *all, arena *memory, rs_array *settings,
                          rs_error *error) {
    for (uint64_t i = 0; i < given->overrides.count; i++) {
        const rs_override *change = &ABI_ELEMENT(rs_override, given->overrides, i);
        if (!span_is(span_trim(span_before(span_of(change->assignment), '.')), "device"))
            return FAIL_INPUT(error, "%s: the checks bring their own scenes, so only device.KEY can be set",
                              change->origin);
        if (!ini_read_assignment(all, change->origin, change->assignment, error))
            return false;
    }
    return options_read_device(scene_single(all, NODE_DEVICE), memory, settings, error);
}

static bool run_conformance(const options *given, rs_error *error) {
    const rs_text_list patterns = option_list(given, "--only");
    if (given->files.count)
        return FAIL_INPUT(error, "'render conformance' takes no file, but was given '%s'",
                          given->files.items[0]);
    if (!patterns_are_known(patterns, error))
        return false;
    if (option_given(given, "--list")) {
        for (size_t i = 0; check_at(i); i++)
            if (is_chosen(check_at(i), patterns))
                puts(check_at(i)->name);
        return true;
    }
    plugin_catalog catalog = {0};
    scene all = {0};
    arena memory = {0};
    check_plan plan = {.catalog = &catalog,
                       .target = option_text(given, "--device"),
                       .reference = option_text(given, "--reference"),
                       .threads = option_threads(given),
                       .image_folder = option_text(given, "--output"),
                       .timeout_seconds = option_number(given, "--timeout"),
                       .in_process = option_given(given, "--in-process")};
    const rs_text_list folders = option_list(given, "--plugin-path");
    const bool conforms = read_settings(given, &all, &memory, &plan.settings, error) &&
                          plugin_catalog_read(&catalog, folders.items, folders.count, error) &&
                          run_checks(&plan, given, error);
    plugin_catalog_free(&catalog);
    arena_free(&memory);
    scene_free(&all);
    return conforms;
}

static const option_schema conformance_options[] = {
    DEVICE_OPTION,
    {"--reference", "NAME[:INDEX]", OPTION_TEXT, .help = "The device to compare it with", .fallback = "cpu"},
    {"--only", "CHECK", OPTION_TEXT,
     .help = "Run this check, or those whose names start so; may be repeated"},
    {"--set", "device.KEY=VALUE", OPTION_KEY, .help = "Open the device with this option; may be repeated"},
    {"--list", NULL, OPTION_SWITCH, .help = "Name the checks, and run none"},
    {"--in-process", NULL, OPTION_SWITCH, .help = "Start no process for a check, so that a debugger sees it"},
    {"--timeout", "SECONDS", OPTION_NUMBER, .help = "The time that one check may take", .fallback = "300",
     .range = {0.001, 1e6}},
    {"--output", "DIR", OPTION_TEXT, .help = "Where the images of failed checks go", .short_name = "-o",
     .fallback = "conformance"},
    THREADS_OPTION,
    PLUGIN_PATH_OPTION,
    JSON_OPTION,
    QUIET_OPTION,
    {0}};

const command conformance_command = {"conformance",
                                     "--device NAME [options]",
                                     "Tests a device plugin against the interface's rules and the CPU.",
                                     {{conformance_options}},
                                     run_conformance};
