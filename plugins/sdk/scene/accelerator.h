/* Keeps the portable BVH, or the back end's own accelerator, up to date with the packed scene. */
#ifndef SDK_SCENE_ACCELERATOR_H
#define SDK_SCENE_ACCELERATOR_H

#include "plugins/sdk/scene/scene.h"

/* Needs the geometry on the device. Unless it `keeps` what speeds up the next load, it may free the host's
 * copy of that. */
bool rs_accelerator_update(rs_device *device, bool keeps, rs_error *error);

/* The back end's own, which must not outlive the geometry's buffer. */
void rs_accelerator_release_own(rs_device *device);
void rs_accelerator_release(rs_device *device);

#endif
