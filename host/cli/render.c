/* The main command: renders a scene, or each model of a batch in turn, on devices that are opened once. */
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/cli/inputs.h"
#include "host/cli/interrupt.h"
#include "host/cli/name_list.h"
#include "host/cli/run.h"

#include <string.h>

typedef struct batch {
    text_array models;
    text_array layers; /* The scene files, and then room for one model. */
    text_array failures;
    uint32_t worst_kind;
    arena memory;
} batch;

/* Beside a model, whatever is not named as a scene file is taken for another, so that a stray file among
 * thousands fails alone. */
static bool sort_inputs(const options *given, batch *work, rs_error *error) {
    const text_list lists = option_list(given, "--list");
    bool has_model = lists.count > 0;
    for (size_t i = 0; i < given->files.count && !has_model; i++)
        has_model = inputs_is_model(given->files.items[i]);
    for (size_t i = 0; i < given->files.count; i++) {
        const char *path = given->files.items[i];
        const bool is_layer =
            !has_model ||
            (!inputs_is_model(path) &&
             (path_has_extension(path, "ini") || path_has_extension(path, "txt") || !*path_extension(path)));
        if (!ARRAY_PUSH(is_layer ? &work->layers : &work->models, path))
            return FAIL_MEMORY(error, "the list of files");
    }
    for (size_t i = 0; i < lists.count; i++)
        if (!name_list_read(lists.items[i], "", &work->memory, &work->models, error))
            return false;
    return !lists.count || work->models.count ||
           FAIL_INPUT(error, "%s: the list names no model", lists.items[0]);
}

static bool render_model(render_run *run, batch *work, const char *path, rs_error *error) {
    options given = *run->given;
    work->layers.data[work->layers.count] = path;
    given.files = (text_list){work->layers.data, work->layers.count + 1};
    if (!inputs_is_model(path))
        return FAIL_INPUT(error, "%s: not a model in a known format, such as " MODEL_USUAL_FORMATS, path);
    return render_scene(run, &given, error);
}

static bool note_failure(batch *work, const char *path, rs_error *cause, rs_error *error) {
    if (!strstr(cause->message, path))
        error_prefix(cause, "%s: ", path);
    console_line(stderr, "%s", cause->message);
    if (cause->kind != RS_ERROR_INPUT && cause->kind != RS_ERROR_UNSUPPORTED)
        work->worst_kind = RS_ERROR_RUNTIME;
    const char *line = arena_text(&work->memory, cause->message);
    return (line && ARRAY_PUSH(&work->failures, line)) || FAIL_MEMORY(error, "the list of failures");
}

static bool render_batch(render_run *run, batch *work, rs_error *error) {
    const shard share = run->shares_tiles ? WHOLE_SHARD : run->share;
    if (!ARRAY_RESERVE(&work->layers, work->layers.count + 1))
        return FAIL_MEMORY(error, "the list of files");
    for (size_t i = share.number - 1; i < work->models.count && !interrupt_signal(); i += share.count) {
        rs_error cause = NO_ERROR;
        const uint32_t images = run->totals.images;
        /* A model whose loading was cut short by a signal has not failed. */
        if (render_model(run, work, work->models.data[i], &cause) ||
            (interrupt_signal() && run->totals.images == images))
            continue;
        if (run->is_hopeless) {
            *error = cause;
            return false;
        }
        if (!note_failure(work, work->models.data[i], &cause, error))
            return false;
    }
    return true;
}

static bool report_failures(const batch *work, rs_error *error) {
    if (!work->failures.count)
        return true;
    console_line(stderr, "Failed:");
    for (size_t i = 0; i < work->failures.count; i++)
        console_line(stderr, "  %s", work->failures.data[i]);
    error_set(error, work->worst_kind, "%zu of %zu models failed", work->failures.count, work->models.count);
    return false;
}

static bool plan_statistics(render_run *run, batch *work, rs_error *error) {
    const char *pattern = option_text(run->given, "--stats"), **path = &run->statistics_path;
    const name_fields fields = {.subject = work->models.count ? work->models.data[0] : work->layers.data[0],
                                .frame = 1,
                                .shard = run->share.number};
    return !pattern || (name_expand(pattern, &fields, &work->memory, path, error) &&
                        output_check_spares_inputs(*path, error) &&
                        claims_add(&run->claims, *path, (file_use){"the statistics", "", 0}, error));
}

/* Only now are all of the inputs known. */
static bool write_statistics(const render_run *run, rs_error *error) {
    const char *path = run->statistics_path;
    return !path ||
           (output_spares_inputs(path, error) && statistics_write(path, &run->group, &run->totals, error));
}

static bool render_all(render_run *run, batch *work, rs_error *error) {
    if (!sort_inputs(run->given, work, error))
        return false;
    if (!work->models.count && !work->layers.count)
        return FAIL_INPUT(error, "no input file; try 'render scenes/box.ini' or 'render --help'");
    run->in_batch = work->models.count > 1 || option_given(run->given, "--list");
    if (!files_plan(run, (text_list){work->models.data, work->models.count}, error) ||
        !plan_statistics(run, work, error) || !run_choose_devices(run, error) ||
        !(run->in_batch ? render_batch(run, work, error) : render_scene(run, run->given, error)))
        return false;
    run->totals.interrupted = interrupt_signal() != 0;
    if (run->totals.skipped)
        run_note(run, "Skipped %u finished image%s", run->totals.skipped,
                 run->totals.skipped == 1 ? "" : "s");
    return write_statistics(run, error) && report_failures(work, error);
}

static bool run_render(const options *given, rs_error *error) {
    render_run run = run_start(given);
    batch work = {.worst_kind = RS_ERROR_INPUT};
    const bool rendered = render_all(&run, &work, error);
    device_group_close(&run.group);
    claims_free(&run.claims);
    ARRAY_FREE(&work.models);
    ARRAY_FREE(&work.layers);
    ARRAY_FREE(&work.failures);
    arena_free(&work.memory);
    return rendered;
}

/* clang-format off */
#define SECONDS "SECONDS", OPTION_NUMBER, .range = {0.001, 1e9}

static const option_schema render_options[] = {
    OUTPUT_OPTION("FILE", "Write a .png, .jpg, .exr or .part; may be repeated (default: " DEFAULT_OUTPUT ")"),
    {"--device", "NAME[:INDEX][,...]", OPTION_TEXT, .help = "Devices to share the work, or 'auto' for the fastest",
     .fallback = DEFAULT_DEVICE},
    THREADS_OPTION,
    {"--time-limit", SECONDS, .help = "Stop tracing an image after about this long, with fewer samples"},
    {"--refresh", SECONDS, .help = "Write the image so far about this often"},
    {"--checkpoint", "FILE", OPTION_TEXT, .help = "Save progress there, and go on from it if it exists"},
    {"--checkpoint-interval", SECONDS, .help = "How often to save it (default: every minute)"},
    {"--shard", "K/N", OPTION_TEXT, .help = "Render share K of N; 'auto' asks Slurm or mpirun"},
    {"--frames", "FIRST-LAST", OPTION_TEXT, .help = "Render only these frames, counted from 1"},
    {"--cameras", "FILE.json", OPTION_TEXT, .help = "Write each image's camera matrices"},
    {"--list", "FILE", OPTION_TEXT, .help = "Read the names of models from this file, or - for standard input; may be repeated"},
    {"--skip-existing", NULL, OPTION_SWITCH, .help = "Pass over models and frames whose images are finished"},
    {"--stats", "FILE.json", OPTION_TEXT, .help = "Write times and counts for each stage"},
    PLUGIN_PATH_OPTION,
    STRICT_OPTION,
    QUIET_OPTION,
    {0},
};
/* clang-format on */

const command render_command = {
    NULL,
    "FILE... [-o OUTPUT]... [options]",
    "Path traces scene files, layered in order with later keys winning, or each of some models.",
    {{render_options, scene_options}},
    run_render};
