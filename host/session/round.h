/* One round of a pass: each device takes tiles, in jobs sized by its speed, until all have reached the pass's
 * sample count or the round is stopped. Between rounds no device is at work, and the film is at rest. */
#ifndef HOST_SESSION_ROUND_H
#define HOST_SESSION_ROUND_H

#include "host/session/device_group.h"

typedef struct round_plan {
    const uint32_t *tiles; /* Rising; those below `end_sample`. */
    size_t count;
    uint32_t end_sample;
    bool checks_noise;
    /* Told how many samples of tiles the round has traced; returns false to stop it. One call at a time. */
    bool (*progress)(void *context, double tile_samples);
    void *context;
} round_plan;

/* Fails if the last device does. What was stored before that is sound. */
bool round_run(device_group *group, film *sums, const round_plan *plan, rs_error *error);

#endif
