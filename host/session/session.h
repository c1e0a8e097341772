/* One film on its way to its sample count, in passes. A pass brings every tile that is not settled to one
 * count, and may take several rounds. */
#ifndef HOST_SESSION_SESSION_H
#define HOST_SESSION_SESSION_H

#include "host/session/device_group.h"
#include "host/session/pacing.h"

typedef struct trace_control {
    double time_limit_seconds;   /* 0 for none */
    double longest_pass_seconds; /* 0 for no wish */
    bool streams;                /* The scene has an octree that is read as it is needed. */
    bool is_silent;              /* It reports no progress, and cannot be cancelled. */
} trace_control;

typedef struct session {
    device_group *group;
    film *sums;
    trace_control control;
    uint32_t passes;
    bool cancelled;

    uint32_t *tiles; /* Those of the present round. */
    uint32_t pass_end;
    pace speed;
    double start_seconds, pause_seconds; /* On rs_seconds(). */
    double work_at_start, work_left;     /* Samples of tiles, before the first round and the present one. */
} session;

/* The devices hold the scene. session_end() is due even after a failure. */
bool session_begin(session *job, device_group *group, film *sums, trace_control control, rs_error *error);
void session_end(session *job);

static inline bool session_is_over(const session *job) {
    return job->sums->finished || job->cancelled;
}

/* Traces until the pass ends, or until soon after rs_seconds() reaches `pause_seconds`. */
bool session_advance(session *job, double pause_seconds, rs_error *error);

#endif
