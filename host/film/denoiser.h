/* The calls into Open Image Denoise, which a build may lack. */
#ifndef HOST_FILM_DENOISER_H
#define HOST_FILM_DENOISER_H

#include "host/base/error.h"

#include <stddef.h>

typedef enum denoiser_input {
    DENOISER_LIGHT,
    DENOISER_FRACTIONS, /* From 0 to 1. */
    DENOISER_ALBEDO     /* It takes no guides. */
} denoiser_input;

typedef struct denoiser_request {
    uint32_t width, height, threads;
    denoiser_input input;
    float *values, *albedo, *normal; /* Each has three floats for a pixel... */
    size_t pixel_bytes;              /* ...and the next pixel's lie this far on. */
} denoiser_request;

/* NULL if the build has no denoiser. */
const char *denoiser_version(void);

/* Filters the values in place. With no pixels it only checks that the denoiser works. */
bool denoiser_run(const denoiser_request *request, rs_error *error);

#endif
