/* How many samples each pass takes, and when a tile has had enough. Only the latter shapes the image, and so
 * it depends on no clock. */
#ifndef HOST_SESSION_PACING_H
#define HOST_SESSION_PACING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Noise counts relative to a pixel's value plus a floor, this many stops below the scene's typical level. */
#define NOISE_FLOOR_STOPS 6

/* The first sample count above `samples` at which adaptive sampling looks at a tile: 32, 48, 64, 96 and so
 * on. */
uint32_t next_noise_check(uint32_t samples);

/* A tile's relative error, from its RS_MEASURE_NOISE. */
double tile_noise(double measure, uint32_t pixels);

/* How many paths a tile needs before it may stop, so that it has not missed a caustic by chance. */
double least_tile_paths(double glint_contrast, double noise_threshold);

typedef struct pace {
    size_t tiles; /* That still take samples. */
    uint32_t samples_left;
    uint32_t last_samples;          /* Of the pass before; 0 if there was none. */
    double tile_samples_per_second; /* In that pass. */
    double seconds_left;            /* Infinite without a time limit. */
    double longest_seconds;         /* That a pass should take; may be infinite. */
    uint32_t threads;
    bool streams; /* Each pass reads an octree's pages anew. */
} pace;

/* 0 means that not one more sample fits in the time. */
uint32_t next_pass_samples(const pace *now);

#endif
