/* Writes the JSON of --stats: the host's phases, and the device's stages and counters. */
#ifndef HOST_SESSION_STATISTICS_H
#define HOST_SESSION_STATISTICS_H

#include "host/session/device_group.h"

typedef enum host_phase {
    PHASE_LOAD,         /* Reading the scene and its files. */
    PHASE_DEVICE_SETUP, /* Loading the plugin, opening the device and giving it the scene. */
    PHASE_TRACE,
    PHASE_CHECKPOINT, /* Reading and saving. */
    PHASE_DENOISE,
    PHASE_WRITE,
    PHASE_COUNT
} host_phase;

typedef struct phase_timer {
    double seconds[PHASE_COUNT];
    double mark; /* On rs_seconds(). */
} phase_timer;

/* Adds the time since the last mark to a phase. */
void phase_ended(phase_timer *timer, host_phase phase);
double phase_total(const phase_timer *timer);

typedef struct run_totals {
    phase_timer timer;
    uint32_t images, skipped, passes, checkpoints;
    bool interrupted;
    double image_start_seconds; /* The timer's total when the present image was begun. */
    film_shape shape;           /* These three are of the last image. */
    uint32_t samples;
    double mean_samples;
} run_totals;

bool statistics_write(const char *path, const device_group *group, const run_totals *totals, rs_error *error);

#endif
