/* Checks what a run's outputs need of its devices, and writes a film's files. */
#include "host/base/abi_array.h"
#include "host/base/path.h"
#include "host/film/denoise.h"
#include "host/film/denoiser.h"
#include "host/film/outputs.h"
#include "host/film/stamp.h"
#include "host/session/run.h"

#include <stdio.h>
#include <unistd.h>

static bool has_kind(rs_text_list outputs, output_kind kind) {
    for (size_t i = 0; i < outputs.count; i++)
        if (film_output_kind(outputs.items[i]) == kind)
            return true;
    return false;
}

/* A render into memory has no outputs yet, and may become any. */
static bool has_images(rs_text_list outputs) {
    return !outputs.count || has_kind(outputs, OUTPUT_DISPLAY) || has_kind(outputs, OUTPUT_LINEAR);
}

bool run_check_needs(render_run *run, const rs_scene *description, const film *sums,
                     const film_options *options, rs_text_list outputs, rs_error *error) {
    const bool displays = has_kind(outputs, OUTPUT_DISPLAY);
    const device_needs needs = {description, ABI_ARRAY(sums->layout.channels, sums->layout.channel_count),
                                displays ? options->view_transform : NULL,
                                (displays && options->auto_exposure) ||
                                    (description && sums->noise_threshold > 0)};
    if (!device_group_check(run->group, &needs, error))
        return false;
    if (options->denoise != DENOISE_ALWAYS || !has_images(outputs) || run->denoiser_works)
        return true;
    run->denoiser_works = denoiser_run(&(denoiser_request){.threads = 1}, error);
    run->is_hopeless = !run->denoiser_works;
    phase_ended(&run->totals.timer, PHASE_DENOISE);
    return run->denoiser_works;
}

static void announce(const render_run *run, const film *sums, const char *path) {
    const rs_rect crop = sums->layout.shape.crop;
    char share[48] = "";
    if (sums->share.count > 1)
        snprintf(share, sizeof share, "shard %u/%u of ", sums->share.number, sums->share.count);
    RUN_LOG(run, RS_LOG_NOTE, "Wrote %s: %s%ux%u, %s%u sample%s, %.1f s on %s", path, share, crop.width,
            crop.height, sums->noise_threshold > 0 ? "up to " : "", sums->samples_done,
            sums->samples_done == 1 ? "" : "s",
            phase_total(&run->totals.timer) - run->totals.image_start_seconds,
            device_group_describe(run->group).text);
}

/* Gives the developer the first device that works. `subject` names the work in a message. */
static bool take_device(render_run *run, developer *state, const char *subject, rs_error *error) {
    worker *member = device_group_leader(run->group);
    worker_forget_film(member);
    state->target = &member->target;
    state->device_failed = false;
    return member->target.handle || FAIL_RUNTIME(error, "%s: no device is left to convert the film", subject);
}

/* Whether the failure was the device's, and another one is left to take over. */
static bool can_retry(render_run *run, const developer *state, const rs_error *error) {
    return state->device_failed && device_group_drop(run->group, device_group_leader(run->group), error);
}

/* What keeps `denoise = auto` from the picture, or NULL. */
static const char *obstacle_to_denoising(const film *sums) {
    const double memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (!denoiser_version())
        return "this build has no Open Image Denoise";
    if (!layout_has_guides(&sums->layout))
        return "its device, checkpoint or parts give no albedo and normals";
    return denoise_bytes(sums) > memory_bytes / 2 ? "that would take over half of the memory" : NULL;
}

bool run_denoise(render_run *run, developer *state, bool for_display, rs_error *error) {
    const film_options *options = state->options;
    const bool is_auto = options->denoise == DENOISE_AUTO;
    if (state->denoised || (is_auto ? !for_display : options->denoise == DENOISE_NEVER))
        return true;
    rs_error cause = NO_ERROR;
    const char *obstacle = is_auto ? obstacle_to_denoising(state->sums) : NULL;
    const bool done = !obstacle && denoise(state->sums, options->shadow_fade, state->threads,
                                           &state->denoised, is_auto ? &cause : error);
    phase_ended(&run->totals.timer, PHASE_DENOISE);
    if (is_auto && !done && (!obstacle || obstacle != run->noted_obstacle))
        RUN_LOG(run, RS_LOG_NOTE, "The picture is not denoised: %s", obstacle ? obstacle : cause.message);
    run->noted_obstacle = obstacle;
    return done || is_auto;
}

bool run_develop(render_run *run, developer *state, const film_pass *pass, void **pixels, rs_error *error) {
    do {
        free(*pixels);
        *pixels = NULL;
        if (take_device(run, state, pass->name, error) &&
            develop_layer(state, pass, RS_FORMAT_FLOAT, pixels, error))
            return true;
    } while (can_retry(run, state, error));
    return false;
}

static bool write_output(render_run *run, developer *state, const char *output, const char *path,
                         rs_error *error) {
    const bool needs_device = film_output_kind(output) != OUTPUT_PART;
    bool done;
    do
        done = (!needs_device || take_device(run, state, path, error)) &&
               film_output_write(state, output, path, error);
    while (!done && can_retry(run, state, error));
    phase_ended(&run->totals.timer, PHASE_WRITE);
    return done;
}

/* Whether an unfinished image would replace something better. `render merge --partial` asks for just that. */
static bool holds_better(const render_run *run, const char *output) {
    return path_is_file(output) && !path_is_device_or_pipe(output) && !stamp_is_unfinished(output) &&
           !run->replaces_finished;
}

static bool deliver(render_run *run, developer *state, const char *output, bool is_preview, rs_error *error) {
    arena memory = {0};
    const bool is_finished = state->sums->finished, steps_aside = !is_finished && holds_better(run, output);
    const char *stand_in = files_stand_in(run, output, &memory), *path = steps_aside ? stand_in : output;
    if (steps_aside && path && (!is_preview || !path_exists(path)))
        RUN_LOG(run, RS_LOG_NOTE, "%s is kept until a render finishes; the image so far goes to %s", output,
                path);
    const bool written = path ? write_output(run, state, output, path, error)
                              : FAIL_RUNTIME(error, "%s: no name is free for the image so far", output);
    if (written && !is_preview)
        announce(run, state->sums, path);
    if (written && is_finished && stand_in) /* An earlier run, or a preview, may have left one. */
        remove(stand_in);
    arena_free(&memory);
    return written;
}

/* The last error is returned, and earlier ones are logged. An image that cannot be denoised is still
 * written. */
bool run_deliver(render_run *run, const film *sums, const film_options *options, float *denoised,
                 rs_text_list outputs, bool is_preview, rs_error *error) {
    developer state = {sums, options, .threads = run->group->threads, .denoised = denoised};
    bool all_done = is_preview || !has_images(outputs) ||
                    run_denoise(run, &state, has_kind(outputs, OUTPUT_DISPLAY), error);
    film noisy = *sums; /* Borrows the tiles, to keep a later run from taking the image for done. */
    noisy.finished = false;
    state.sums = all_done ? sums : &noisy;
    for (size_t i = 0; i < outputs.count; i++) {
        rs_error cause = NO_ERROR;
        if (deliver(run, &state, outputs.items[i], is_preview, &cause))
            continue;
        if (!all_done)
            RUN_LOG(run, RS_LOG_ERROR, "%s", error->message);
        *error = cause;
        all_done = false;
    }
    if (state.denoised != denoised)
        free(state.denoised);
    return all_done;
}
