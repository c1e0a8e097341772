/* The devices of a run, which stay open from one image to the next. While one of them works, the failure of
 * another is a warning. */
#ifndef HOST_SESSION_DEVICE_GROUP_H
#define HOST_SESSION_DEVICE_GROUP_H

#include "host/base/scope.h"
#include "host/loader/features.h"
#include "host/session/worker.h"

typedef struct device_group {
    ARRAY(worker) workers;
    uint32_t threads;
    rs_callbacks callbacks;
    uint64_t options_hash; /* Of those with which the devices were opened. */
} device_group;

/* `request` is what device_choose() takes, or several of those separated by commas. Set `threads` and
 * `callbacks` first; device_group_close() is due even after a failure. */
bool device_group_choose(device_group *group, const plugin_catalog *catalog, const char *request,
                         rs_error *error);

/* Fails unless each device has all that is needed. */
bool device_group_check(const device_group *group, const device_needs *needs, rs_error *error);

/* Whether each device of the group that `group` points to has the feature. */
bool device_group_offers(const void *group, const char *feature);

/* Opens those that are not open, or were opened with other options, which are of rs_option. */
bool device_group_open(device_group *group, rs_array options, rs_error *error);

/* A device that holds no scene gets all of it, whatever `changed` says. */
bool device_group_load(device_group *group, const rs_scene *description, uint32_t changed, rs_error *error);

/* Takes a device off the work, because of `error`. Is false if it was the last, which is then closed so that
 * the next image can open it afresh; or if the fault is the request's. */
bool device_group_drop(device_group *group, worker *member, const rs_error *error);

/* The first that has not failed. */
worker *device_group_leader(const device_group *group);

/* The labels of those that work, separated by commas. */
typedef struct device_group_names {
    char text[200];
} device_group_names;

device_group_names device_group_describe(const device_group *group);

void device_group_close(device_group *group);

#endif
