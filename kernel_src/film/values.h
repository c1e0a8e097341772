/* The plain values that tell a launch about the film. */
#ifndef KERNEL_FILM_VALUES_H
#define KERNEL_FILM_VALUES_H

#include "kernel_src/base/compat.h"

/* The rows of the film that one buffer holds. */
typedef struct rs_film_view {
    uint32_t x, y, width; /* Where the buffer's first pixel lies in the image, and the pixels in a row. */
    uint32_t channels;
    float radiance_scale; /* 2^exponent of the colour channels. */
} rs_film_view;

/* For film conversion. Buffer 0 is the film, and buffer 1 receives packed pixels. */
typedef struct rs_convert_values {
    rs_film_view film;
    uint32_t x, y, width, height;
    uint32_t channels[4];
    float units[4]; /* 2^-exponent of each channel. */
    float gain;
    uint32_t view_transform;
} rs_convert_values;

#endif
