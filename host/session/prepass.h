/* Quick, small renders of the scene that the devices hold, which serve to prepare for the real one. */
#ifndef HOST_SESSION_PREPASS_H
#define HOST_SESSION_PREPASS_H

#include "host/session/device_group.h"

/* Has each device trace one sample of the whole view, so that one which compiles its kernels when they are
 * first launched has done so. A failure is left for the real render to meet. */
void prepass_warm_up(device_group *group, const film *real);

/* Gives the stops that automatic exposure would add to the real film, or NaN if nothing in it is lit. They
 * depend on the scene and the crop alone, not on the film's samples or its shard. */
bool prepass_meter(device_group *group, const film *real, double *stops, rs_error *error);

#endif
