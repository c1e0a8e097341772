/* Gives an animation one automatic exposure. Metering each frame by itself would flicker, and would undo
 * every change of light. The result follows from the scene alone, so runs that render different frames agree
 * on it without talking to each other. */
#include "host/base/abi_array.h"
#include "host/film/outputs.h"
#include "host/session/prepass.h"
#include "host/session/run.h"

/* They are spread evenly, and the median counts, so that a fade from black or a flash does not. */
#define METERED_FRAMES 5

/* So that unlike devices, whose noise differs, nearly always agree. */
#define STEPS_PER_STOP 20

/* A part may become a PNG later. A device that cannot meter is refused elsewhere, if that matters. */
static bool needs_metering(const render_run *run, const compiled_scene *built, const film *sums) {
    const device_needs needs = {&built->description,
                                ABI_ARRAY(sums->layout.channels, sums->layout.channel_count), NULL, true};
    bool may_be_shown = !run->patterns.count;
    for (size_t i = 0; i < run->patterns.count; i++)
        may_be_shown = may_be_shown || film_output_kind(run->patterns.items[i]) != OUTPUT_LINEAR;
    return may_be_shown && device_group_check(run->group, &needs, &NO_ERROR);
}

static bool meter(render_run *run, compiled_scene *built, const film *sums, double *median, rs_error *error) {
    const uint32_t count = MIN(built->frame_count, METERED_FRAMES);
    double stops[METERED_FRAMES];
    size_t lit = 0;
    for (uint32_t i = 0, changed; i < count && !run_is_cancelled(run); i++) {
        if (!scene_set_frame(built, i * (built->frame_count - 1) / (count - 1), &changed, error) ||
            !device_group_load(run->group, &built->description, i == 0 ? RS_CHANGED_ALL : changed, error) ||
            !prepass_meter(run->group, sums, &stops[lit], error))
            return false;
        lit += isnan(stops[lit]) ? 0U : 1U;
    }
    sort_numbers(stops, lit);
    *median = lit ? stops[(lit - 1) / 2] : 0;
    return true;
}

static bool meter_and_keep(render_run *run, scene_job *job, const film *sums, rs_error *error) {
    double stops;
    job->changed = RS_CHANGED_ALL;
    run->is_hopeless = !device_group_open(run->group, job->device_options, error);
    if (run->is_hopeless || !meter(run, &job->built, sums, &stops, error))
        return false;
    if (run_is_cancelled(run))
        return true;
    const char **setting = &job->options.look_settings[LOOK_KEY_COUNT - 1];
    job->options.metered_stops = round(stops * STEPS_PER_STOP) / STEPS_PER_STOP;
    *setting = arena_format(&job->memory, "film." METERED_KEY "=%.2f", job->options.metered_stops);
    return *setting || FAIL_MEMORY(error, "the film");
}

bool render_meter_frames(render_run *run, scene_job *job, rs_error *error) {
    if (job->built.frame_count == 1 || !job->options.auto_exposure || !isnan(job->options.metered_stops))
        return true;
    film sums;
    const bool sound = film_plan(&job->options, &job->built, WHOLE_SHARD, &sums, error) &&
                       (!needs_metering(run, &job->built, &sums) || meter_and_keep(run, job, &sums, error));
    film_free(&sums);
    phase_ended(&run->totals.timer, PHASE_TRACE);
    return sound;
}
