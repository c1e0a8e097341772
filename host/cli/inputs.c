#include "host/cli/inputs.h"

#include "host/base/path.h"
#include "host/import/model.h"

const option_schema scene_options[] = {
    {"--samples", "N", OPTION_KEY, .help = "Samples for each pixel", .key = "render.samples"},
    {"--size", "WxH", OPTION_SIZE, .help = "The image's size in pixels"},
    {"--seed", "N", OPTION_KEY, .help = "Choose another pattern of noise", .key = "render.seed"},
    {"--set", "SECTION.KEY=VALUE", OPTION_KEY, .help = "Override a key of the scene; may be repeated"},
    {0},
};

bool inputs_is_model(const char *path) {
    return model_is_known(path);
}

const char *inputs_subject(const options *given) {
    for (size_t i = 0; i < given->files.count; i++)
        if (inputs_is_model(given->files.items[i]))
            return given->files.items[i];
    return given->files.items[0];
}

/* A sky, and a soft warm sun from over the framing camera's left shoulder. */
static bool light_if_dark(settings *all, rs_error *error) {
    static const char *const daylight[] = {
        "world.color = 0.36 0.4 0.46",         "light sun.type = sun", "light sun.direction = 0.5 -1 -0.7",
        "light sun.irradiance = 2.3 2.15 1.9", "light sun.angle = 15",
    };
    const section *world = settings_section(all, SECTION_WORLD);
    if (all->sections[SECTION_LIGHT].count || section_given(world, "color") || section_given(world, "image"))
        return true;
    for (size_t i = 0; i < COUNT_OF(daylight); i++)
        if (!settings_override(all, "", daylight[i], error))
            return false;
    return true;
}

static bool read_scene_file(settings *all, const char *path, const char *subject, rs_error *error) {
    if (inputs_is_model(path))
        return FAIL_INPUT(error, "%s: a second model, after %s; name each in an [object] of a scene file",
                          path, subject);
    /* A name with no extension may be a pipe, such as /dev/stdin. */
    if (!path_has_extension(path, "ini") && *path_extension(path) && !path_has_extension(path, "txt"))
        return FAIL_INPUT(error, "%s: not a scene file (.ini), or a model in a known format", path);
    return settings_read_file(all, path, error);
}

bool inputs_read(const options *given, settings *all, rs_error *error) {
    if (!settings_init(all, error))
        return false;
    if (!given->files.count)
        return FAIL_INPUT(error, "no input file; try 'render scenes/box.ini' or 'render --help'");
    const char *subject = inputs_subject(given);
    const bool is_model = inputs_is_model(subject);
    if (is_model && !settings_add_model(all, subject, error))
        return false;
    for (size_t i = 0; i < given->files.count; i++)
        if (!(is_model && given->files.items[i] == subject) &&
            !read_scene_file(all, given->files.items[i], subject, error))
            return false;
    for (const key_override *change = given->overrides; change; change = change->next)
        if (!settings_override(all, change->option, change->assignment, error))
            return false;
    return (!is_model || light_if_dark(all, error)) && settings_check(all, error);
}
