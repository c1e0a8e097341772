/* Traces one image to its end, saving its checkpoint and refreshing its files on the way. */
#include "common/threads.h"
#include "host/session/checkpoint.h"
#include "host/session/prepass.h"
#include "host/session/run.h"
#include "host/session/session.h"

typedef struct image_run {
    render_run *run;
    const film_options *options;
    const image_files *files;
    session job;
    checkpoint saver;
    bool has_unsaved_work;
    double next_refresh_seconds;
} image_run;

static bool save(image_run *current, rs_error *error) {
    if (!current->saver.path || !current->has_unsaved_work || !film_has_samples(current->job.sums))
        return true;
    current->has_unsaved_work = !checkpoint_save(&current->saver, current->job.sums, error);
    phase_ended(&current->run->totals.timer, PHASE_CHECKPOINT);
    return !current->has_unsaved_work;
}

/* What fails here is tried again later, and is no reason to stop tracing. */
static void do_chores(image_run *current) {
    const film *sums = current->job.sums;
    const double refresh_seconds = current->run->request.refresh_seconds;
    rs_error cause = NO_ERROR;
    if (rs_seconds() >= current->saver.due_seconds && !save(current, &cause))
        RUN_LOG(current->run, RS_LOG_WARNING, "%s; the render goes on, and the last checkpoint stands",
                cause.message);
    if (refresh_seconds == 0 || rs_seconds() < current->next_refresh_seconds || !sums->samples_done)
        return;
    if (!run_deliver(current->run, sums, current->options, NULL, current->files->outputs, true, &cause))
        RUN_LOG(current->run, RS_LOG_WARNING, "%s; the render goes on", cause.message);
    /* Passes are paced to the interval, so one that ends a little early counts too. */
    current->next_refresh_seconds = rs_seconds() + 0.6 * refresh_seconds;
}

static bool trace(image_run *current, rs_error *error) {
    session *job = &current->job;
    bool sound = true;
    while (sound && !session_is_over(job)) {
        sound = device_group_leader(job->group)->target.handle
                    ? session_advance(job, current->saver.due_seconds, error)
                    : FAIL_RUNTIME(error, "no device is left to go on with");
        current->has_unsaved_work = true;
        phase_ended(&current->run->totals.timer, PHASE_TRACE);
        if (sound && !session_is_over(job))
            do_chores(current);
    }
    return sound;
}

static void report_early_stop(const image_run *current) {
    const film *sums = current->job.sums;
    if (sums->finished && sums->samples_done < sums->samples_wanted)
        RUN_LOG(current->run, RS_LOG_NOTE, "The time limit allowed %u of %u samples", sums->samples_done,
                sums->samples_wanted);
    else if (!sums->finished && !film_has_samples(sums))
        RUN_LOG(current->run, RS_LOG_ERROR, "Interrupted before the first sample; no image is written");
    else if (!sums->finished)
        RUN_LOG(current->run, RS_LOG_ERROR, "Interrupted after %u of %u samples; writing the image so far%s",
                sums->samples_done, sums->samples_wanted,
                current->saver.path && !current->has_unsaved_work ? ". The same command goes on from here"
                                                                  : "");
}

static void add_totals(const image_run *current) {
    run_totals *totals = &current->run->totals;
    const film *sums = current->job.sums;
    double paths = 0, pixels = 0;
    for (uint32_t i = 0; i < layout_tile_limit(&sums->layout); i++) {
        const rs_rect rect = layout_tile_rect(&sums->layout, i);
        pixels += film_owns(sums, i) ? rect.width * rect.height : 0;
        paths += (double)sums->tiles[i].samples * rect.width * rect.height;
    }
    totals->images++;
    totals->passes += current->job.passes;
    totals->checkpoints += current->saver.saves;
    totals->shape = sums->layout.shape;
    totals->samples = sums->samples_done;
    totals->mean_samples = paths / fmax(pixels, 1);
}

/* The checkpoint comes first, in case a kill follows the signal. Its failure does not cost the images. */
static bool finish(image_run *current, bool traced, rs_error *error) {
    const film *sums = current->job.sums;
    rs_error cause = NO_ERROR;
    const bool saved = save(current, &cause);
    add_totals(current);
    const bool has_outputs = current->files->outputs.count > 0;
    if (traced && has_outputs)
        report_early_stop(current);
    const bool delivered = traced && (!has_outputs || !(sums->finished || film_has_samples(sums)) ||
                                      run_deliver(current->run, sums, current->options, NULL,
                                                  current->files->outputs, false, error));
    if (!saved && delivered)
        *error = cause;
    else if (!saved)
        RUN_LOG(current->run, RS_LOG_ERROR, "%s", cause.message);
    return saved && delivered;
}

bool render_image(render_run *run, film *sums, const film_options *options, const image_files *files,
                  bool streams, rs_error *error) {
    image_run current = {.run = run,
                         .options = options,
                         .files = files,
                         .saver =
                             checkpoint_start(files->checkpoint, run->request.checkpoint_interval_seconds)};
    const trace_control control = {run->request.time_limit_seconds, run->request.refresh_seconds, streams,
                                   false};
    if (control.time_limit_seconds > 0 && sums->samples_done < sums->samples_wanted) {
        prepass_warm_up(run->group, sums);
        phase_ended(&run->totals.timer, PHASE_DEVICE_SETUP);
    }
    const bool done = session_begin(&current.job, run->group, sums, control, error) &&
                      finish(&current, trace(&current, error), error);
    session_end(&current.job);
    return done;
}
