#include "host/session/session.h"

#include "host/base/system.h"
#include "host/scene/abi_array.h"

/* Each pass drains the device, so they are few; but an interrupted render should be evenly sampled. */
#define PASS_SECONDS 2.0

/* A pass is at most this many times the one before, whose time may have been too short to go by. */
#define PASS_GROWTH 32.0

session session_plan(device *target, const settings *all, const scene *built) {
    static const char *const names[CHANNEL_COUNT] = {"samples", "red", "green", "blue"};
    const section *render = settings_section(all, SECTION_RENDER);
    session job = {.target = target,
                   .width = (uint32_t)section_number(render, "width"),
                   .height = (uint32_t)section_number(render, "height"),
                   .samples_wanted = (uint32_t)section_number(render, "samples")};
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        job.channels[i] = (rs_film_channel){sizeof(rs_film_channel),
                                            i == CHANNEL_SAMPLES ? 0 : built->film_exponent, names[i]};
    return job;
}

rs_film session_film(const session *job) {
    return (rs_film){sizeof(rs_film),
                     job->width,
                     job->height,
                     {0, 0, job->width, job->height},
                     ABI_ARRAY(job->channels, CHANNEL_COUNT)};
}

bool session_load(session *job, const scene *built, rs_error *error) {
    const device *target = job->target;
    const rs_film film = session_film(job);
    const bool loaded =
        target->plugin.load_scene(target->handle, &built->description, RS_CHANGED_ALL, error) &&
        target->plugin.clear_film(target->handle, &film, error);
    return device_call(target, loaded, error);
}

uint32_t next_pass_samples(uint32_t samples_left, double seconds_left, uint32_t last_samples,
                           double last_seconds) {
    const double samples_per_second = last_samples / fmax(last_seconds, 1e-9);
    double samples = fmax(1, fmin(PASS_SECONDS * samples_per_second, PASS_GROWTH * last_samples));
    if (samples_left < 1.5 * samples) /* A small remainder is not worth a pass of its own. */
        samples = samples_left;
    return (uint32_t)fmax(0, fmin(samples, seconds_left * samples_per_second));
}

typedef struct pass {
    session *job;
    const trace_control *control;
    double start_seconds; /* Of the first pass. */
    uint32_t samples;
} pass;

static bool report_progress(void *context, double pass_share) {
    const pass *running = context;
    session *job = running->job;
    const trace_control *control = running->control;
    const double seconds = clock_seconds() - running->start_seconds;
    double share = (job->samples_done + pass_share * running->samples) / job->samples_wanted;
    if (control->time_limit_seconds > 0)
        share = fmax(share, seconds / control->time_limit_seconds);
    if (!control->progress(control->context, fmin(share, 1), seconds))
        job->cancelled = true;
    return !job->cancelled;
}

static bool trace_pass(pass *running, rs_array tiles, rs_error *error) {
    session *job = running->job;
    const device *target = job->target;
    const rs_job work = {sizeof work, job->samples_done, running->samples, tiles, report_progress, running};
    uint64_t tiles_done = 0;
    if (!device_call(target, target->plugin.trace(target->handle, &work, &tiles_done, error), error))
        return false;
    if (tiles_done < tiles.count && !job->cancelled)
        return device_call(target, FAIL_RUNTIME(error, "it left tiles out of a pass"), error);
    job->passes++;
    job->has_image |= tiles_done > 0;
    job->samples_done += tiles_done == tiles.count ? running->samples : 0;
    return true;
}

static bool trace_passes(session *job, const trace_control *control, rs_array tiles, rs_error *error) {
    pass running = {job, control, clock_seconds(), 1};
    const double deadline =
        control->time_limit_seconds > 0 ? running.start_seconds + control->time_limit_seconds : INFINITY;
    while (running.samples && report_progress(&running, 0)) {
        const double before = clock_seconds();
        if (!trace_pass(&running, tiles, error))
            return false;
        const double after = clock_seconds();
        running.samples = next_pass_samples(job->samples_wanted - job->samples_done, deadline - after,
                                            running.samples, after - before);
    }
    return true;
}

static uint32_t tiles_across(uint32_t pixels) {
    return (pixels + RS_TILE_SIZE - 1) / RS_TILE_SIZE;
}

bool session_trace(session *job, const trace_control *control, rs_error *error) {
    const uint32_t count = tiles_across(job->width) * tiles_across(job->height);
    uint32_t *tiles = allocate_array(count, sizeof *tiles);
    if (!tiles)
        return FAIL_MEMORY(error, "the list of tiles");
    for (uint32_t i = 0; i < count; i++)
        tiles[i] = i;
    const bool traced = trace_passes(job, control, ABI_ARRAY(tiles, count), error);
    free(tiles);
    return traced;
}
