/* Gives an animation one automatic exposure. Metering each frame by itself would flicker, and would undo
 * every change of light. The result follows from the scene alone, so runs that render different frames agree
 * on it without talking to each other. */
#include "host/base/abi_array.h"
#include "host/cli/interrupt.h"
#include "host/cli/run.h"
#include "host/film/outputs.h"
#include "host/session/prepass.h"

#include <stdio.h>

/* They are spread evenly, and the median counts, so that a fade from black or a flash does not. */
#define METERED_FRAMES 5

/* So that unlike devices, whose noise differs, nearly always agree. */
#define STEPS_PER_STOP 20

/* A part may become a PNG later. A device that cannot meter is refused elsewhere, if that matters. */
static bool needs_metering(const render_run *run, const compiled_scene *built, const film *sums) {
    const device_needs needs = {&built->description,
                                ABI_ARRAY(sums->layout.channels, sums->layout.channel_count), NULL, true};
    bool may_be_shown = false;
    for (size_t i = 0; i < run->patterns.count; i++)
        may_be_shown = may_be_shown || film_output_kind(run->patterns.items[i]) != OUTPUT_LINEAR;
    return may_be_shown && device_group_check(&run->group, &needs, &NO_ERROR);
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool meter(render_run *run, compiled_scene *built, const film *sums, double *median, rs_error *error) {
    const uint32_t count = built->frame_count < METERED_FRAMES ? built->frame_count : METERED_FRAMES;
    double stops[METERED_FRAMES];
    size_t lit = 0;
    for (uint32_t i = 0, changed; i < count && !interrupt_signal(); i++) {
        if (!scene_set_frame(built, i * (built->frame_count - 1) / (count - 1), &changed, error) ||
            !device_group_load(&run->group, &built->description, i == 0 ? RS_CHANGED_ALL : changed, error) ||
            !prepass_meter(&run->group, sums, &stops[lit], error))
            return false;
        lit += isnan(stops[lit]) ? 0U : 1U;
    }
    qsort(stops, lit, sizeof *stops, by_value);
    *median = lit ? stops[(lit - 1) / 2] : 0;
    return true;
}

static bool meter_and_keep(render_run *run, scene *all, film_look *look, compiled_scene *built,
                           const film *sums, rs_error *error) {
    double stops;
    run->is_hopeless = !device_group_open(&run->group, scene_single(all, NODE_DEVICE), error);
    if (run->is_hopeless || !meter(run, built, sums, &stops, error))
        return false;
    char text[32];
    snprintf(text, sizeof text, "%.2f", round(stops * STEPS_PER_STOP) / STEPS_PER_STOP);
    return scene_set(all, "film", METERED_KEY, text, error) && look_read(all, look, error);
}

bool render_meter_frames(render_run *run, scene *all, film_look *look, compiled_scene *built,
                         rs_error *error) {
    if (built->frame_count == 1 || !look->auto_exposure || !isnan(look->metered_stops))
        return true;
    film sums;
    const bool sound =
        film_plan(all, look, built, WHOLE_SHARD, &sums, error) &&
        (!needs_metering(run, built, &sums) || meter_and_keep(run, all, look, built, &sums, error));
    film_free(&sums);
    phase_ended(&run->totals.timer, PHASE_TRACE);
    return sound;
}
