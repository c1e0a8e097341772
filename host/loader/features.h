/* Derives the features that a render needs, by the rules of rs_device_info, and refuses it if one is absent.
 */
#ifndef HOST_LOADER_FEATURES_H
#define HOST_LOADER_FEATURES_H

#include "host/loader/device.h"

/* `view_transform` is NULL if no display image is wanted. The error names every missing feature. */
bool features_check(const device *target, const rs_scene *description, const rs_film *film,
                    const char *view_transform, rs_error *error);

#endif
