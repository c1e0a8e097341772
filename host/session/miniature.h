/* Quick, small renders of the scene that the devices hold, which serve to prepare for the real one. */
#ifndef HOST_SESSION_MINIATURE_H
#define HOST_SESSION_MINIATURE_H

#include "host/session/crew.h"

/* Has each device trace one sample of the whole view, so that one which compiles its kernels when they are
 * first launched has done so. A failure is left for the real render to meet. */
void miniature_warm_up(crew *team, const film *real);

/* Gives the stops that automatic exposure would add to the real film, or NaN if nothing in it is lit. They
 * depend on the scene and the crop alone, not on the film's samples or its shard. */
bool miniature_meter(crew *team, const film *real, double *stops, rs_error *error);

#endif
