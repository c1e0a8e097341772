/* The main command, which hands its options to the library. */
#include "host/cli/commands.h"
#include "host/cli/inputs.h"

static bool run_render(const options *given, rs_error *error) {
    const rs_scene_request scene = inputs_scene_request(given);
    const rs_files_request request = {.size = sizeof request,
                                      .scene = &scene,
                                      .lists = option_list(given, "--list"),
                                      .outputs = option_list(given, "--output"),
                                      .checkpoint = option_text(given, "--checkpoint"),
                                      .cameras = option_text(given, "--cameras"),
                                      .statistics = option_text(given, "--stats"),
                                      .written_scene = option_text(given, "--write-scene"),
                                      .shard = option_text(given, "--shard"),
                                      .frames = option_text(given, "--frames"),
                                      .time_limit_seconds = option_number(given, "--time-limit"),
                                      .refresh_seconds = option_number(given, "--refresh"),
                                      .checkpoint_interval_seconds =
                                          option_number(given, "--checkpoint-interval"),
                                      .skip_existing = option_given(given, "--skip-existing")};
    rs_renderer *renderer;
    const bool rendered =
        inputs_open_renderer(given, &renderer, error) && rs_render_files(renderer, &request, error);
    rs_renderer_close(renderer);
    return rendered;
}

/* clang-format off */
#define SECONDS "SECONDS", OPTION_NUMBER, .range = {0.001, 1e9}

static const option_schema render_options[] = {
    OUTPUT_OPTION("FILE", "Write a .png, .jpg, .exr or .part; may be repeated (default: {name}.png)"),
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
