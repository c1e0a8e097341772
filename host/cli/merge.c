/* `render merge`: joins parts, and develops them with the film settings stored in them. */
#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/cli/run.h"
#include "host/film/assembly.h"
#include "host/film/outputs.h"

#include <string.h>

static void print_fault(void *context, const char *message) {
    (void)context;
    console_line(stderr, "%s", message);
}

static bool check_override(const char *place, const char *assignment, rs_error *error) {
    const span name = span_trim(span_before(span_of(assignment), '=')), kind = span_before(name, '.');
    char known[200] = "";
    for (const char *const *key = look_keys; *key; key++) {
        if (span_is(kind, "device") ||
            (span_is(kind, "film") && kind.end < name.end && span_is((span){kind.end + 1, name.end}, *key)))
            return true;
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", *known ? ", " : "", *key);
    }
    return FAIL_INPUT(error, "%s: '%.*s' cannot change after rendering; of [film], these can: %s", place,
                      SPAN_FORMAT(name), known);
}

static bool apply(scene *all, const char *place, const char *assignment, rs_error *error) {
    return check_override(place, assignment, error) && ini_read_assignment(all, place, assignment, error);
}

static bool check_channels(const film *whole, const film_look *look, rs_error *error) {
    const film_layout *layout = &whole->layout;
    for (size_t i = 0; i < PASS_COUNT; i++)
        if (look->passes >> i & 1 && !layout_has(layout, film_passes[i].group))
            return FAIL_INPUT(error, "the parts were rendered without the pass '%s'", film_passes[i].name);
    return !look->denoise || (layout_has(layout, GROUP_albedo) && layout_has(layout, GROUP_normal)) ||
           FAIL_INPUT(error, "denoising needs parts that were rendered with film.denoise, or with the passes "
                             "albedo and normal");
}

static bool read_look(const options *given, film *whole, scene *all, film_look *look, rs_error *error) {
    for (size_t i = 0; i < whole->look_settings.count; i++)
        if (!apply(all, given->files.items[0], whole->look_settings.data[i], error))
            return false;
    for (const key_override *change = given->overrides; change; change = change->next)
        if (!apply(all, change->option, change->assignment, error))
            return false;
    if (!look_read(all, look, error))
        return false;
    look->crop = whole->layout.shape.crop;
    return check_channels(whole, look, error) && film_keep_look(whole, all, error);
}

/* So that `render merge -o *.part`, with the output forgotten, cannot replace a part. */
static bool check_outputs(const options *given, rs_rect crop, rs_error *error) {
    const text_list outputs = option_list(given, "--output");
    for (size_t i = 0; i < outputs.count; i++) {
        if (film_output_kind(outputs.items[i]) == OUTPUT_PART)
            return FAIL_INPUT(error, "%s: 'render merge' writes images, not parts", outputs.items[i]);
        if (!film_output_check(outputs.items[i], crop, error))
            return false;
    }
    return true;
}

static bool merge(render_run *run, film *whole, scene *all, rs_error *error) {
    const options *given = run->given;
    const text_list outputs = option_list(given, "--output");
    atomic_size_t note_count = 0;
    const warnings faults = {print_fault, NULL}, notes = console_warnings(&note_count);
    film_look look;
    if (!given->files.count || !outputs.count)
        return FAIL_INPUT(error, "give the parts and an output: render merge *.part -o image.png");
    return film_assemble(given->files.items, given->files.count, option_given(given, "--partial"), &faults,
                         &notes, whole, error) &&
           read_look(given, whole, all, &look, error) && check_outputs(given, look.crop, error) &&
           run_choose_devices(run, error) && run_check_needs(run, NULL, whole, &look, outputs, error) &&
           device_group_open(&run->group, scene_single(all, NODE_DEVICE), error) &&
           run_deliver(run, whole, &look, outputs, false, error);
}

static bool run_merge(const options *given, rs_error *error) {
    render_run run = run_start(given);
    film whole = {0};
    scene all;
    const bool merged = scene_init(&all, error) && merge(&run, &whole, &all, error);
    device_group_close(&run.group);
    film_free(&whole);
    scene_free(&all);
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
