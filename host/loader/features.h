/* Derives the features that a render needs, by the rules of rs_device_info, and refuses it if one is absent.
 */
#ifndef HOST_LOADER_FEATURES_H
#define HOST_LOADER_FEATURES_H

#include "host/loader/device.h"

typedef struct device_needs {
    const rs_scene *description; /* NULL if nothing is traced. */
    rs_array channels;           /* Of rs_film_channel. */
    const char *view_transform;  /* NULL if no display image is wanted. */
    bool measures;
} device_needs;

bool features_hold(rs_array offered, const char *feature);

/* The error names every missing feature. */
bool features_check(const device *target, const device_needs *needs, rs_error *error);

#endif
