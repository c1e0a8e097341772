/* `render merge`, which hands its options to the library. */
#include "host/cli/commands.h"
#include "host/cli/inputs.h"

static bool run_merge(const options *given, rs_error *error) {
    const rs_merge_request request = {sizeof request, given->files, option_list(given, "--output"),
                                      given->overrides, option_given(given, "--partial")};
    rs_renderer *renderer;
    const bool merged =
        inputs_open_renderer(given, &renderer, error) && rs_merge_parts(renderer, &request, error);
    rs_renderer_close(renderer);
    return merged;
}

static const option_schema merge_options[] = {
    OUTPUT_OPTION("FILE", "Write a .png, .jpg or .exr; may be repeated"),
    {"--set", "film.KEY=VALUE", OPTION_KEY,
     .help = "Change how the image is shown or stored; may be repeated"},
    {"--partial", NULL, OPTION_SWITCH, .help = "Allow parts to be missing or unfinished"},
    DEVICE_OPTION,
    THREADS_OPTION,
    PLUGIN_PATH_OPTION,
    QUIET_OPTION,
    {0},
};

const command merge_command = {"merge",
                               "PART... -o OUTPUT [options]",
                               "Joins shards' parts into an image.",
                               {{merge_options}},
                               run_merge};
