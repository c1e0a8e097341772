/* One image on one open device: its film, and the passes that fill it. */
#ifndef HOST_SESSION_SESSION_H
#define HOST_SESSION_SESSION_H

#include "host/loader/device.h"
#include "host/scene/scene.h"

enum {
    CHANNEL_SAMPLES,
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_COUNT
};

typedef struct session {
    device *target;
    uint32_t width, height;
    rs_film_channel channels[CHANNEL_COUNT];
    uint32_t samples_wanted;
    uint32_t samples_done; /* By every pixel; after a cancelled pass, some tiles have more. */
    uint32_t passes;
    bool has_image; /* Whether any tile has a sample. */
    bool cancelled;
} session;

/* Plans the film for a scene; the device need not be open yet. */
session session_plan(device *target, const settings *all, const scene *built);

/* Borrows the session's channels. */
rs_film session_film(const session *job);

/* Gives the device the scene, which can then be freed, and an empty film. */
bool session_load(session *job, const scene *built, rs_error *error);

typedef struct trace_control {
    double time_limit_seconds; /* 0 for none */
    /* Told what share of the render is done after how long; returns false to cancel. Any thread. */
    bool (*progress)(void *context, double share, double seconds);
    void *context;
} trace_control;

/* Adds passes until the samples are done, the time is up or the render is cancelled. */
bool session_trace(session *job, const trace_control *control, rs_error *error);

/* How many samples the next pass should take, given that the last took `last_samples` in `last_seconds`.
 * 0 means that not one more fits in `seconds_left`. */
uint32_t next_pass_samples(uint32_t samples_left, double seconds_left, uint32_t last_samples,
                           double last_seconds);

#endif
