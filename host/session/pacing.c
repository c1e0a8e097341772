#include "host/session/pacing.h"

#include <math.h>

/* With fewer samples, a pixel that light reaches rarely looks clean. */
#define FIRST_CHECK 32

/* Each pass drains the devices, so they are few; but an interrupted render should be evenly sampled. */
#define PASS_SECONDS 20.0

/* A stop waits for the tiles that have been started. */
#define STOP_SECONDS 1.5

/* The first pass finds the speed. It is about this many samples of a tile in all, which even a slow scene
 * soon has done, and no later one is more than PASS_GROWTH times the one before. */
#define FIRST_TILE_SAMPLES 256.0
#define PASS_GROWTH 64.0

/* Enough that the pages which a tile needs are read for many paths. */
#define STREAMING_SAMPLES 256.0

uint32_t next_noise_check(uint32_t samples) {
    uint32_t power = FIRST_CHECK;
    while (2 * power <= samples)
        power *= 2;
    return samples < power ? power : samples < power + power / 2 ? power + power / 2 : 2 * power;
}

/* The fourth moment of a normal error is 3 sigma^4. Unlike the second, it lets a few noisy pixels hold up a
 * tile; unlike the maximum, it does not let one. */
double tile_noise(double measure, uint32_t pixels) {
    return sqrt(sqrt(measure / pixels / 3));
}

/* Samples cannot show the noise of light that none of them has found. If a caustic of relative brightness s
 * comes in contributions of c, then n paths all miss it with the chance exp(-n s / c). The expected loss, s
 * times that, is at most c / (e n) for any s, and this keeps it below the threshold. */
double least_tile_paths(double glint_contrast, double noise_threshold) {
    return glint_contrast / (M_E * noise_threshold);
}

uint32_t next_pass_samples(const pace *now) {
    const bool is_timed = isfinite(now->seconds_left) || isfinite(now->longest_seconds);
    const double tiles = (double)now->tiles;
    const double per_second = now->tile_samples_per_second / tiles;
    double samples = is_timed ? 1 : FIRST_TILE_SAMPLES / tiles;
    if (now->last_samples) {
        const double seconds =
            fmin(fmin(PASS_SECONDS, now->longest_seconds), STOP_SECONDS * fmax(1, tiles / now->threads));
        samples = fmin(seconds * per_second, PASS_GROWTH * now->last_samples);
    }
    samples = fmax(samples, now->streams && !is_timed ? STREAMING_SAMPLES : 1);
    if (now->samples_left < 1.5 * samples) /* A small remainder is not worth a pass of its own. */
        samples = now->samples_left;
    if (now->last_samples && isfinite(now->seconds_left)) {
        /* A long pass takes only part of the time left, in case the speed falls. */
        const double fitting = fmax(0, now->seconds_left * per_second);
        samples = fmin(samples, fitting > 8 ? 0.8 * fitting : fitting);
    }
    return (uint32_t)samples;
}
