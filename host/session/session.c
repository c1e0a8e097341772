#include "host/session/session.h"

#include "common/threads.h"
#include "host/session/round.h"

typedef struct survey {
    size_t active;    /* The film's own tiles that are not settled. */
    uint32_t fewest;  /* Samples, among those; or else those wanted. */
    uint32_t most;    /* Among all. */
    double work_left; /* Samples of tiles, if no more of them settle. */
    double work_done;
} survey;

static survey survey_tiles(const film *sums) {
    survey found = {.fewest = sums->samples_wanted};
    for (uint32_t i = 0; i < layout_tile_limit(&sums->layout); i++) {
        const film_tile *tile = &sums->tiles[i];
        found.most = MAX(tile->samples, found.most);
        found.work_done += tile->samples;
        if (tile->settled || !film_owns(sums, i))
            continue;
        found.active++;
        found.fewest = MIN(tile->samples, found.fewest);
        found.work_left += sums->samples_wanted - tile->samples;
    }
    return found;
}

static double seconds_left(const session *job) {
    const double limit = job->control.time_limit_seconds;
    return limit > 0 ? job->start_seconds + limit - rs_seconds() : INFINITY;
}

/* Called when no pass is under way. The film is finished if no further one is wanted, or fits. */
static void plan_pass(session *job, const survey *found) {
    film *sums = job->sums;
    sums->samples_done = found->fewest;
    job->speed.tiles = found->active;
    job->speed.samples_left = sums->samples_wanted - found->fewest;
    job->speed.seconds_left = seconds_left(job);
    const uint32_t samples = job->speed.samples_left ? next_pass_samples(&job->speed) : 0;
    job->pass_end = found->fewest + samples;
    if (sums->noise_threshold > 0 && job->pass_end > next_noise_check(found->fewest))
        job->pass_end = next_noise_check(found->fewest);
    /* A checkpoint's pass is taken up where it was left, unless that might take longer than there is. */
    if (job->pass_end < found->most && !isfinite(job->speed.seconds_left))
        job->pass_end = found->most;
    job->speed.last_samples = job->pass_end - found->fewest;
    sums->finished = samples == 0;
}

static void report_progress(session *job, double share, double seconds) {
    const rs_callbacks *callbacks = &job->group->callbacks;
    if (job->control.is_silent)
        return;
    if (callbacks->progress)
        callbacks->progress(callbacks->context, share, seconds);
    job->cancelled |= callbacks_cancel(callbacks);
}

bool session_begin(session *job, device_group *group, film *sums, trace_control control, rs_error *error) {
    const survey found = survey_tiles(sums);
    *job = (session){.group = group,
                     .sums = sums,
                     .control = control,
                     .tiles = allocate_array(found.active, sizeof *job->tiles),
                     .speed = {.longest_seconds =
                                   control.longest_pass_seconds > 0 ? control.longest_pass_seconds : INFINITY,
                               .threads = group->threads,
                               .streams = control.streams},
                     .start_seconds = rs_seconds(),
                     .work_at_start = found.work_left};
    for (size_t i = 0; i < group->workers.count; i++)
        worker_begin(&group->workers.data[i], &sums->layout);
    plan_pass(job, &found);
    report_progress(job, 0, 0);
    return job->tiles || FAIL_MEMORY(error, "the list of tiles");
}

void session_end(session *job) {
    free(job->tiles);
    job->tiles = NULL;
}

/* A pause waits for a tile's worth of work, so that every round gets somewhere. */
static bool follow_round(void *context, double tile_samples) {
    session *job = context;
    const trace_control *control = &job->control;
    const double now = rs_seconds(), seconds = now - job->start_seconds;
    double share = 1 - (job->work_left - tile_samples) / job->work_at_start;
    if (control->time_limit_seconds > 0)
        share = fmax(share, seconds / control->time_limit_seconds);
    report_progress(job, fmin(share, 1), seconds);
    return !job->cancelled && (now < job->pause_seconds || tile_samples < job->speed.last_samples);
}

bool session_advance(session *job, double pause_seconds, rs_error *error) {
    film *sums = job->sums;
    const survey before = survey_tiles(sums);
    round_plan plan = {.tiles = job->tiles,
                       .end_sample = job->pass_end,
                       .checks_noise =
                           sums->noise_threshold > 0 && next_noise_check(job->pass_end - 1) == job->pass_end,
                       .progress = follow_round,
                       .context = job};
    for (uint32_t i = 0; i < layout_tile_limit(&sums->layout); i++)
        if (sums->tiles[i].samples < job->pass_end && !sums->tiles[i].settled && film_owns(sums, i))
            job->tiles[plan.count++] = i;
    job->pause_seconds = pause_seconds;
    job->work_left = before.work_left;
    const double start = rs_seconds();
    if (!round_run(job->group, sums, &plan, error))
        return false;
    const survey after = survey_tiles(sums);
    if (after.work_done > before.work_done)
        job->speed.tile_samples_per_second =
            (after.work_done - before.work_done) / fmax(rs_seconds() - start, 1e-9);
    if (after.fewest >= job->pass_end) {
        job->passes++;
        plan_pass(job, &after);
    }
    return true;
}
