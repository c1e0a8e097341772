/* The plain values that tell a launch about the film. */
#ifndef KERNEL_FILM_VALUES_H
#define KERNEL_FILM_VALUES_H

#include "common/channels.h"
#include "kernel_src/base/compat.h"

#define RS_FILM_GROUP_FIELD(field, bit, scale, first, second, third) uint8_t field;

/* The rows of the film that one buffer holds. */
typedef struct rs_film_view {
    uint32_t x, y, width; /* Where the buffer's first pixel lies in the image, and the pixels in a row. */
    uint32_t channels;
    float radiance_scale, unit_scale, depth_scale; /* 2^exponent of LIGHT, UNIT and DEPTH. */
    RS_FILM_GROUPS(RS_FILM_GROUP_FIELD) /* Each group's first channel, or 0 if the film lacks it. */
} rs_film_view;

/* For film conversion. Buffer 0 is the film, and buffer 1 receives packed pixels. */
typedef struct rs_convert_values {
    rs_film_view film;
    uint32_t x, y, width, height;
    uint32_t channels[4];
    float units[4]; /* 2^-exponent of each channel. */
    float gain;
    uint32_t view_transform;
    uint32_t dither;
} rs_convert_values;

/* For measuring tiles. Buffer 0 is the film, buffer 1 receives a float for each pixel of each tile, and
 * buffer 2 holds the tiles' corners as x + 65536 y. */
typedef struct rs_measure_values {
    rs_film_view film;
    uint32_t image_width, image_height;
    uint32_t first_tile, tile_count;
    uint32_t quantity;
    float floor;
} rs_measure_values;

#endif
