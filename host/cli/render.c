/* The main command: checks all that can be checked cheaply, then loads, traces and writes. */
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/base/system.h"
#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/cli/inputs.h"
#include "host/cli/interrupt.h"
#include "host/cli/progress.h"
#include "host/loader/features.h"
#include "host/session/image_output.h"
#include "host/session/statistics.h"

#include <string.h>

typedef struct render_run {
    const options *given;
    uint32_t threads;
    text_list outputs;
    const char *default_output;
    settings all;
    device target;
    scene built;
    session job;
    phase_timer timer;
    progress_display display;
} render_run;

static bool name_default_output(render_run *run, rs_error *error) {
    char *stem = path_stem(inputs_subject(run->given));
    run->default_output = stem ? arena_format(&run->all.memory, "%s.png", stem) : NULL;
    free(stem);
    run->outputs = (text_list){&run->default_output, 1};
    return run->default_output || FAIL_MEMORY(error, "a file's name");
}

static bool check_outputs(render_run *run, rs_error *error) {
    run->outputs = option_list(run->given, "--output");
    if (!run->outputs.count && !name_default_output(run, error))
        return false;
    for (size_t i = 0; i < run->outputs.count; i++)
        if (!image_output_check(run->outputs.items[i], error))
            return false;
    const char *stats_path = option_text(run->given, "--stats");
    /* So that `--stats scene.ini`, with the name forgotten, cannot replace the scene. */
    if (stats_path && *path_extension(stats_path) && !path_has_extension(stats_path, "json"))
        return FAIL_INPUT(error, "%s: --stats writes JSON; end the name with .json", stats_path);
    return !stats_path || output_check(stats_path, error);
}

static bool choose_device(render_run *run, rs_error *error) {
    const options *given = run->given;
    plugin_catalog catalog;
    const bool chosen = plugin_catalog_read(&catalog, option_list(given, "--plugin-path").items,
                                            option_list(given, "--plugin-path").count, error) &&
                        device_choose(&catalog, option_text(given, "--device"), &run->target, error);
    plugin_catalog_free(&catalog);
    if (chosen && strcmp(option_text(given, "--device"), "auto") == 0 && !option_given(given, "--quiet"))
        console_line(stderr, "Using %s, %s", run->target.label, run->target.info.name);
    phase_ended(&run->timer, PHASE_DEVICE_SETUP);
    return chosen;
}

static bool load_scene(render_run *run, rs_error *error) {
    atomic_size_t warning_count = 0;
    const warnings sink = console_warnings(&warning_count);
    const bool loaded = scene_build(&run->all, run->threads, &sink, &run->built, error) &&
                        console_check_strict(option_given(run->given, "--strict"), warning_count, error);
    phase_ended(&run->timer, PHASE_LOAD);
    return loaded;
}

static void print_device_log(void *context, uint32_t level, const char *message) {
    (void)context;
    console_line(stderr, "%s%s", level == RS_LOG_WARNING ? "warning: " : "", message);
}

static void print_device_warnings(void *context, uint32_t level, const char *message) {
    if (level == RS_LOG_WARNING)
        print_device_log(context, level, message);
}

static bool set_up_device(render_run *run, rs_error *error) {
    run->job = session_plan(&run->target, &run->all, &run->built);
    const rs_film film = session_film(&run->job);
    const char *view_transform = NULL;
    for (size_t i = 0; i < run->outputs.count; i++)
        if (image_output_is_for_display(run->outputs.items[i]))
            view_transform = section_text(settings_section(&run->all, SECTION_FILM), "view_transform");
    const bool ready =
        features_check(&run->target, &run->built.description, &film, view_transform, error) &&
        device_open(&run->target, settings_section(&run->all, SECTION_DEVICE), run->threads,
                    option_given(run->given, "--quiet") ? print_device_warnings : print_device_log, error) &&
        session_load(&run->job, &run->built, error);
    scene_free(&run->built);
    phase_ended(&run->timer, PHASE_DEVICE_SETUP);
    return ready;
}

static bool follow_progress(void *context, double share, double seconds) {
    render_run *run = context;
    if (!option_given(run->given, "--quiet"))
        progress_show(&run->display, share, seconds);
    return !interrupt_signal();
}

static bool trace(render_run *run, rs_error *error) {
    const trace_control control = {option_number(run->given, "--time-limit"), follow_progress, run};
    run->display = progress_start();
    interrupt_catch();
    const bool traced = session_trace(&run->job, &control, error);
    progress_erase();
    phase_ended(&run->timer, PHASE_TRACE);
    return traced;
}

static void report_early_stop(const render_run *run) {
    const session *job = &run->job;
    if (!job->has_image)
        console_line(stderr, "Interrupted before the first sample; no image is written");
    else if (job->cancelled)
        console_line(stderr, "Interrupted after %u of %u samples; writing the image so far",
                     job->samples_done, job->samples_wanted);
    else if (job->samples_done < job->samples_wanted && !option_given(run->given, "--quiet"))
        console_line(stderr, "The time limit allowed %u of %u samples", job->samples_done,
                     job->samples_wanted);
}

/* One file's failure does not cost the others. The last error is returned, and earlier ones are printed. */
static bool write_images(render_run *run, rs_error *error) {
    const session *job = &run->job;
    bool all_written = true;
    for (size_t i = 0; i < run->outputs.count && job->has_image; i++) {
        rs_error cause = NO_ERROR;
        const char *path = run->outputs.items[i];
        const bool written =
            image_output_write(job, settings_section(&run->all, SECTION_FILM), path, run->threads, &cause);
        phase_ended(&run->timer, PHASE_WRITE);
        if (written && !option_given(run->given, "--quiet"))
            console_line(stderr, "Wrote %s: %ux%u, %u sample%s, %.1f s on %s", path, job->width, job->height,
                         job->samples_done, job->samples_done == 1 ? "" : "s", phase_total(&run->timer),
                         run->target.label);
        if (written)
            continue;
        if (!all_written)
            console_line(stderr, "%s", error->message);
        *error = cause;
        all_written = false;
    }
    return all_written;
}

static bool render(render_run *run, rs_error *error) {
    if (!inputs_read(run->given, &run->all, error) || !check_outputs(run, error))
        return false;
    phase_ended(&run->timer, PHASE_LOAD);
    if (!choose_device(run, error) || !load_scene(run, error) || !set_up_device(run, error) ||
        !trace(run, error))
        return false;
    report_early_stop(run);
    const char *stats_path = option_text(run->given, "--stats");
    return write_images(run, error) &&
           (!stats_path || statistics_write(stats_path, &run->job, &run->timer, run->threads, error));
}

static bool run_render(const options *given, rs_error *error) {
    render_run run = {.given = given, .threads = option_threads(given), .timer = {.mark = clock_seconds()}};
    const bool rendered = render(&run, error);
    device_close(&run.target);
    scene_free(&run.built);
    settings_free(&run.all);
    return rendered;
}

static const option_schema render_options[] = {
    OUTPUT_OPTION("FILE", "Write a .png or .exr; may be repeated (default: NAME.png)"),
    {"--time-limit", "SECONDS", OPTION_NUMBER,
     .help = "Stop tracing after about this long, with fewer samples", .range = {0.001, 1e9}},
    {"--stats", "FILE.json", OPTION_TEXT, .help = "Write times and counts for each stage"},
    DEVICE_OPTION,
    THREADS_OPTION,
    PLUGIN_PATH_OPTION,
    STRICT_OPTION,
    QUIET_OPTION,
    {0},
};

const command render_command = {
    NULL,
    "FILE... [-o OUTPUT]... [options]",
    "Path traces scene files, layered in order with later keys winning, or a model.",
    {{scene_options, render_options}},
    run_render};
