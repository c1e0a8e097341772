/* Denoising by Open Image Denoise, which is loaded when it is first needed. */
#ifndef HOST_FILM_DENOISE_H
#define HOST_FILM_DENOISE_H

#include "host/base/error.h"

enum {
    DENOISE_INPUTS = 3
};

typedef struct denoise_request {
    uint32_t width, height, threads;
    float *inputs[DENOISE_INPUTS]; /* Colour, albedo and normal, with four floats a pixel. */
} denoise_request;

/* Denoises the inputs in place. With no pixels it only checks that the library works. If there is none, the
 * error says how to get it. */
bool denoise(const denoise_request *request, rs_error *error);

#endif
