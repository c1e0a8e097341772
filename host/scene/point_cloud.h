/* The points of a scan, as the readers give them to the voxelizer. */
#ifndef HOST_SCENE_POINT_CLOUD_H
#define HOST_SCENE_POINT_CLOUD_H

#include "host/base/array.h"
#include "host/base/space.h"

#include <stdint.h>

/* What a file does not have is 0. */
typedef struct scan_point {
    double position[3];
    float color[3]; /* As stored: points_color_full() gives the scale. */
    float normal[3];
    float intensity;
    uint8_t classification;
    bool withheld;
} scan_point;

typedef struct point_format {
    const char *name;
    bool has_color;
    bool color_may_be_fraction; /* Whether 1 can be the full scale. */
    bool z_up;                  /* By the format's custom. */
    bool has_asprs_classes;     /* Only then do some classes mean noise. */
    box claimed_bounds;         /* What a header says, which may be wrong; else empty. */
} point_format;

/* Points that the reader of a model has put in memory. */
typedef struct point_cloud {
    point_format format;
    ARRAY(scan_point) points;
} point_cloud;

/* Of one from malloc(), or NULL; leaves NULL. */
void point_cloud_free(point_cloud **cloud);

#endif
