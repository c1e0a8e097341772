/* Turns a film into pixels. The host resolves a layer's sums, a window at a time; the device measures and
 * converts them, and is left with some other film than it had. */
#ifndef HOST_FILM_DEVELOP_H
#define HOST_FILM_DEVELOP_H

#include "host/film/film.h"
#include "host/film/passes.h"
#include "host/loader/device.h"

/* Set the first four, and leave the rest 0. */
typedef struct developer {
    const film *sums;
    const film_options *options;
    const device *target;
    uint32_t threads;

    float *denoised;        /* What denoise() gave, for the outputs that the options choose; or NULL. */
    double gain;            /* Of displays; 0 until it is first needed. */
    bool device_failed;     /* The last error was the device's, so another might succeed. */
    bool halves_lose_light; /* The last layer, if it became halves, was too bright or too dim for them. */
} developer;

/* The crop of a layer, with four components of `format` a pixel. Formats for displays get the look's exposure
 * and view transform. `pixels` is to be freed. */
bool develop_layer(developer *state, const film_pass *pass, uint32_t format, void **pixels, rs_error *error);

/* The stops that bring the picture's logarithmic mean to middle grey; NaN if nothing is lit. It needs no
 * look. */
bool develop_meter(developer *state, double *stops, rs_error *error);

#endif
