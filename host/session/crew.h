/* The devices of a run, which stay open from one image to the next. While one of them works, the failure of
 * another is a warning. */
#ifndef HOST_SESSION_CREW_H
#define HOST_SESSION_CREW_H

#include "host/loader/features.h"
#include "host/session/worker.h"

typedef struct crew {
    ARRAY(worker) workers;
    uint32_t threads;
    /* As in rs_open_request; also told of failures. */
    void (*log)(void *context, uint32_t level, const char *message);
} crew;

/* `request` is what device_choose() takes, or several of those separated by commas. Set `threads` and `log`
 * first; crew_close() is due even after a failure. */
bool crew_choose(crew *team, const plugin_catalog *catalog, const char *request, rs_error *error);

/* Fails unless each device has all that is needed. */
bool crew_check(const crew *team, const device_needs *needs, rs_error *error);

/* Whether each device of the crew that `team` points to has the feature. */
bool crew_offers(const void *team, const char *feature);

/* Opens those that are not open. `keys` is the [device] section. */
bool crew_open(crew *team, const scene_node *keys, rs_error *error);

bool crew_load(crew *team, const rs_scene *description, uint32_t changed, rs_error *error);

/* Takes a device off the work, because of `error`. Is false if it was the last, which is then closed so that
 * the next image can open it afresh; or if the fault is the request's. */
bool crew_drop(crew *team, worker *hand, const rs_error *error);

size_t crew_working(const crew *team);

/* The first that has not failed. */
worker *crew_leader(const crew *team);

/* The labels of those that work, separated by commas. */
typedef struct crew_names {
    char text[200];
} crew_names;

crew_names crew_describe(const crew *team);

void crew_close(crew *team);

#endif
