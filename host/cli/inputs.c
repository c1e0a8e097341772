#include "host/cli/inputs.h"

#include "host/cli/console.h"

const option_schema scene_options[] = {
    {"--samples", "N", OPTION_KEY, .help = "Samples for each pixel", .key = "render.samples"},
    {"--size", "WxH", OPTION_SIZE, .help = "The image's size in pixels"},
    {"--seed", "N", OPTION_KEY, .help = "Choose another pattern of noise", .key = "render.seed"},
    {"--set", "SECTION.KEY=VALUE", OPTION_KEY, .help = "Override a key of the scene; may be repeated"},
    {"--view", "VIEW", OPTION_KEY, .key = "camera.view",
     .help = "Frame the scene from the front, back, left, right, top, bottom or two angles"},
    {"--camera", "NAME", OPTION_KEY, .help = "Look through one of a model's own cameras",
     .key = "camera.from_file"},
    {"--variant", "NAME", OPTION_TEXT,
     .help = "Use one of a model's variants of its materials; 'all' renders each"},
    {"--up", "AXIS", OPTION_TEXT, .help = "The axis that points up: y, z, x, -y, -z or -x",
     .words = up_axis_names},
    {"--environment", "FILE", OPTION_TEXT,
     .help = "Light the scene with an environment map, or 'sky' or 'studio'"},
    {"--studio", NULL, OPTION_KEY, .key = "scene.studio",
     .help = "Give each model the studio's camera and light, whatever its file brings"},
    {"--no-ground", NULL, OPTION_SWITCH, .help = "Put no ground under a model"},
    {"--turntable", "N", OPTION_KEY, .help = "Circle the scene in N frames", .key = "animation.turntable"},
    {"--animate", NULL, OPTION_SWITCH, .help = "Play the models' own animation"},
    {"--clip", "NAME", OPTION_KEY, .help = "Play one clip of a model's animation", .key = "animation.clip"},
    {"--grid", "NAME", OPTION_KEY, .help = "Choose a grid of an OpenVDB file",
     .key = "object model.grid_name"},
    {"--write-scene", "FILE.ini", OPTION_TEXT,
     .help = "Also write the scene, with a model's set-up, as a scene file"},
    ALLOW_PATH_OPTION,
    {0},
};

rs_scene_request inputs_scene_request(const options *given) {
    return (rs_scene_request){.size = sizeof(rs_scene_request),
                              .files = given->files,
                              .up = option_text(given, "--up"),
                              .environment = option_text(given, "--environment"),
                              .animate = option_given(given, "--animate"),
                              .no_ground = option_given(given, "--no-ground"),
                              .overrides = given->overrides,
                              .variant = option_text(given, "--variant")};
}

bool inputs_open_renderer(const options *given, rs_renderer **renderer, rs_error *error) {
    const rs_renderer_request request = {.size = sizeof request,
                                         .threads = option_threads(given),
                                         .devices = option_text(given, "--device"),
                                         .plugin_folders = option_list(given, "--plugin-path"),
                                         .allowed_folders = option_list(given, "--allow-path"),
                                         .callbacks = console_callbacks(option_given(given, "--quiet")),
                                         .strict = option_given(given, "--strict")};
    return rs_renderer_open(&request, renderer, error);
}
