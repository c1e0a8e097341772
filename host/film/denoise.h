/* Denoising by Open Image Denoise, in a process of its own. The library brings its own C++ runtime and TBB,
 * and fails beside the older ones that a device's driver may have loaded. The two processes share one file in
 * memory, which is the second's standard input. */
#ifndef HOST_FILM_DENOISE_H
#define HOST_FILM_DENOISE_H

#include "host/base/error.h"

#include <stddef.h>

/* The command that makes the render program that second process. */
#define DENOISE_COMMAND "denoise-worker"

enum {
    DENOISE_INPUTS = 3 /* Colour, albedo and normal. */
};

/* Starts the shared file. The inputs follow, with four floats a pixel; the result replaces the colour. */
typedef struct denoise_request {
    _Alignas(64) uint32_t width;
    uint32_t height, threads; /* With no pixels, the library is only tried. */
    bool done;
    rs_error error;
} denoise_request;

typedef struct denoiser {
    int file;
    size_t bytes;
    denoise_request *request;
    float *inputs[DENOISE_INPUTS];
} denoiser;

/* Fails, and says how to get the library, unless it works. */
bool denoiser_check(rs_error *error);

/* Makes room for the inputs. denoiser_close() is due even after a failure. */
bool denoiser_open(denoiser *job, uint32_t width, uint32_t height, rs_error *error);

/* `result` gets three floats a pixel, to be freed. */
bool denoiser_run(denoiser *job, uint32_t threads, float **result, rs_error *error);
void denoiser_close(denoiser *job);

/* All that the second process does. What the library says goes into the request, and is no failure here. */
bool denoiser_serve(rs_error *error);

/* Loads the library into this process, and denoises. */
bool oidn_denoise(const denoise_request *request, float *const inputs[DENOISE_INPUTS], rs_error *error);

#endif
