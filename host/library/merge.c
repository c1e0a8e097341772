/* rs_merge_parts(): joins parts, and develops them with the film settings stored in them. */
#include "host/base/abi_array.h"
#include "host/film/assembly.h"
#include "host/film/outputs.h"
#include "host/formats/ini/ini.h"
#include "host/library/library.h"

#include <stdio.h>
#include <string.h>

static void log_fault(void *callbacks, const char *message) {
    callbacks_log(callbacks, RS_LOG_ERROR, "%s", message);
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

static bool check_channels(const film *whole, const film_options *options, rs_error *error) {
    const film_layout *layout = &whole->layout;
    for (size_t i = 0; i < PASS_COUNT; i++)
        if (options->passes >> i & 1 && !layout_has(layout, film_passes[i].group))
            return FAIL_INPUT(error, "the parts were rendered without the pass '%s'", film_passes[i].name);
    return !options->denoise || (layout_has(layout, GROUP_albedo) && layout_has(layout, GROUP_normal)) ||
           FAIL_INPUT(error, "denoising needs parts that were rendered with film.denoise, or with the passes "
                             "albedo and normal");
}

static bool read_options(const rs_merge_request *given, film *whole, scene *all, scene_job *job,
                         rs_error *error) {
    for (size_t i = 0; i < whole->look_settings.count; i++)
        if (!apply(all, given->parts.items[0], whole->look_settings.data[i], error))
            return false;
    for (uint64_t i = 0; i < given->overrides.count; i++) {
        const rs_override *change = &ABI_ELEMENT(rs_override, given->overrides, i);
        if (!apply(all, change->origin, change->assignment, error))
            return false;
    }
    if (!options_read(all, job, error))
        return false;
    job->options.crop = whole->layout.shape.crop;
    return check_channels(whole, &job->options, error) && film_keep_look(whole, &job->options, error);
}

/* So that `render merge -o *.part`, with the output forgotten, cannot replace a part. */
static bool check_outputs(rs_text_list outputs, rs_rect crop, rs_error *error) {
    for (size_t i = 0; i < outputs.count; i++) {
        if (film_output_kind(outputs.items[i]) == OUTPUT_PART)
            return FAIL_INPUT(error, "%s: 'render merge' writes images, not parts", outputs.items[i]);
        if (!film_output_check(outputs.items[i], crop, error))
            return false;
    }
    return true;
}

bool rs_merge_parts(rs_renderer *renderer, const rs_merge_request *request, rs_error *error) {
    const rs_merge_request given = ABI_READ(rs_merge_request, request);
    if (!given.parts.count || !given.outputs.count)
        return FAIL_INPUT(error, "give the parts and an output: render merge *.part -o image.png");
    library_call call;
    call_begin(&call, renderer);
    call.run.replaces_finished = given.partial;
    const warnings faults = {log_fault, &call.scope.callbacks};
    film whole = {0};
    scene all = {0};
    scene_job job = {0};
    const bool merged = film_assemble(given.parts.items, given.parts.count, given.partial, &faults,
                                      &call.scope.sink, &whole, error) &&
                        read_options(&given, &whole, &all, &job, error) &&
                        check_outputs(given.outputs, job.options.crop, error) &&
                        run_check_needs(&call.run, NULL, &whole, &job.options, given.outputs, error) &&
                        device_group_open(call.run.group, job.device_options, error) &&
                        run_deliver(&call.run, &whole, &job.options, given.outputs, false, error);
    arena_free(&job.memory);
    film_free(&whole);
    scene_free(&all);
    call_end(&call);
    return merged;
}
