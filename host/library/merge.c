/* Writes a film that is no longer being rendered, with the settings that it stores: that of a frame in
 * memory, or the one that rs_merge_parts() joins from parts. */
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
    const span name = span_trim(span_before(span_of(assignment), '='));
    span rest = name;
    const span kind = span_take_before(&rest, '.');
    char known[200] = "";
    for (const char *const *key = look_keys; *key; key++) {
        if (span_is(kind, "device") || (span_is(kind, "film") && span_is(rest, *key)))
            return true;
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", *known ? ", " : "", *key);
    }
    return FAIL_INPUT(error, "%s: '%.*s' cannot change after rendering; of [film], these can: %s", place,
                      SPAN_FORMAT(name), known);
}

static bool check_channels(const film *whole, const film_options *options, rs_error *error) {
    const film_layout *layout = &whole->layout;
    for (size_t i = 0; i < PASS_COUNT; i++)
        if (options->passes >> i & 1 && !layout_has(layout, film_passes[i].group))
            return FAIL_INPUT(error, "the parts were rendered without the pass '%s'", film_passes[i].name);
    return options->denoise != DENOISE_ALWAYS || layout_has_guides(layout) ||
           FAIL_INPUT(error, "denoising needs parts that were rendered with film.denoise, or with the passes "
                             "albedo and normal");
}

static bool read_options(const finished_film *source, rs_array overrides, scene *all, scene_job *job,
                         rs_error *error) {
    const text_array *stored = &source->sums->look_settings;
    for (size_t i = 0; i < stored->count; i++)
        if (!check_override(source->origin, stored->data[i], error) ||
            !ini_read_assignment(all, source->origin, stored->data[i], error))
            return false;
    for (uint64_t i = 0; i < overrides.count; i++) {
        const rs_override *change = &ABI_ELEMENT(rs_override, overrides, i);
        if (!check_override(change->origin ? change->origin : "an override", change->assignment, error))
            return false;
    }
    if (!inputs_override(all, overrides, error) || !options_read(all, job, error))
        return false;
    job->options.crop = source->sums->layout.shape.crop;
    return check_channels(source->sums, &job->options, error);
}

bool save_film(render_run *run, const finished_film *source, rs_array overrides, rs_text_list outputs,
               rs_error *error) {
    scene all = {0};
    scene_job job = {0};
    film shown = *source->sums; /* Borrows all but the settings. */
    shown.look_settings = (text_array){0};
    shown.memory = (arena){0};
    bool saved =
        read_options(source, overrides, &all, &job, error) && film_keep_look(&shown, &job.options, error);
    for (size_t i = 0; saved && i < outputs.count; i++)
        saved = film_output_check(outputs.items[i], job.options.crop, error);
    /* A device that is open keeps its options, and so its scene. */
    saved = saved && run_check_needs(run, NULL, &shown, &job.options, outputs, error) &&
            (device_group_leader(run->group)->target.handle ||
             device_group_open(run->group, job.device_options, error)) &&
            run_deliver(run, &shown, &job.options, overrides.count ? NULL : source->denoised, outputs, false,
                        error);
    ARRAY_FREE(&shown.look_settings);
    arena_free(&shown.memory);
    arena_free(&job.memory);
    scene_free(&all);
    return saved;
}

bool rs_merge_parts(rs_renderer *renderer, const rs_merge_request *request, rs_error *error) {
    const rs_merge_request given = ABI_READ(rs_merge_request, request);
    if (!given.parts.count || !given.outputs.count)
        return FAIL_INPUT(error, "give the parts and an output: render merge *.part -o image.png");
    /* So that `render merge -o *.part`, with the output forgotten, cannot replace a part. */
    for (size_t i = 0; i < given.outputs.count; i++)
        if (film_output_kind(given.outputs.items[i]) == OUTPUT_PART)
            return FAIL_INPUT(error, "%s: 'render merge' writes images, not parts", given.outputs.items[i]);
    library_call call;
    call_begin(&call, renderer);
    call.run.replaces_finished = given.partial;
    const warnings faults = {log_fault, &call.scope.callbacks};
    film whole = {0};
    const finished_film source = {&whole, NULL, given.parts.items[0]};
    const bool merged = film_assemble(given.parts.items, given.parts.count, given.partial, &faults,
                                      &call.scope.sink, &whole, error) &&
                        save_film(&call.run, &source, given.overrides, given.outputs, error);
    film_free(&whole);
    call_end(&call);
    return merged;
}
