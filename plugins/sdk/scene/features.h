/* The features that the SDK declares, derived from the tables by which it reads a scene. */
#ifndef SDK_SCENE_FEATURES_H
#define SDK_SCENE_FEATURES_H

#include <raysplit/device.h>

/* Of const char *, as rs_device_info.features. */
rs_array rs_features(void);

#endif
