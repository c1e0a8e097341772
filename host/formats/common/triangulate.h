/* Splits a polygon of n corners into n - 2 triangles that cover it, convex or not, and keep its winding. */
#ifndef HOST_FORMATS_COMMON_TRIANGULATE_H
#define HOST_FORMATS_COMMON_TRIANGULATE_H

#include "host/base/space.h"

#include <stdbool.h>
#include <stdint.h>

/* The work grows with the square of a concave polygon's corners, so they are limited. */
#define CONCAVE_MAX_CORNERS 16384

/* Working space for one corner. */
typedef struct polygon_corner {
    vector position; /* The only field that the caller sets. */
    double x, y;
    uint32_t previous, next;
} polygon_corner;

/* Twice the area, along the normal. */
vector polygon_area_vector(const polygon_corner *corners, uint32_t count);

/* Writes 3 * (count - 2) indices of corners; `count` is at least 3. False only past CONCAVE_MAX_CORNERS. */
bool triangulate(polygon_corner *corners, uint32_t count, uint32_t *triangles);

#endif
