/* Pearson's chi-square test of a sampler against the density that it claims. */
#ifndef TESTS_UNIT_KERNEL_CHI_SQUARE_H
#define TESTS_UNIT_KERNEL_CHI_SQUARE_H

#include "tests/unit/kernel/fixture.h"

/* In standard deviations: a sound sampler exceeds it about once in 30,000 tests. */
#define CHI_SQUARE_LIMIT 4.0

/* The statistic as a standard normal score (Wilson and Hilferty 1931). Bins that expect little are pooled. */
static inline double chi_square_score(const double *found, const double *expected, size_t bins) {
    const double least = 5;
    double statistic = 0;
    double pool_found = 0;
    double pool_expected = 0;
    double freedom = 0;
    for (size_t bin = 0; bin < bins; bin++)
        if (expected[bin] < least) {
            pool_found += found[bin];
            pool_expected += expected[bin];
        } else {
            statistic += pow(found[bin] - expected[bin], 2) / expected[bin];
            freedom++;
        }
    statistic += pow(pool_found - pool_expected, 2) / fmax(pool_expected, least);
    const double variance = 2 / (9 * freedom);
    return (cbrt(statistic / freedom) - (1 - variance)) / sqrt(variance);
}

typedef struct direction_sampler {
    bool (*draw)(const void *context,
                 rs_vec3 *direction); /* False for a sample that the density leaves out. */
    float (*density)(const void *context, rs_vec3 direction);
    const void *context;
    /* The cone that holds all samples. */
    rs_vec3 axis;
    float half_angle;
} direction_sampler;

enum {
    CHI_RINGS = 20,
    CHI_SECTORS = 20,
    CHI_CELLS = CHI_RINGS * CHI_SECTORS,
    CHI_STEPS = 20, /* Along each side of a cell, to integrate the density. */
    CHI_SAMPLES = 40000
};

/* Bins directions by their two angles about the axis. The test needs samples without any pattern. */
static inline double direction_score(direction_sampler sampler) {
    const rs_frame frame = frame_around(sampler.axis);
    const float ring_angle = sampler.half_angle / CHI_RINGS;
    const float sector_angle = 2 * RS_PI / CHI_SECTORS;
    double found[CHI_CELLS + 1] = {0}; /* The last bin, which expects none, is outside the cone. */
    double expected[CHI_CELLS + 1] = {0};
    for (int i = 0; i < CHI_SAMPLES; i++) {
        rs_vec3 direction;
        if (!sampler.draw(sampler.context, &direction))
            continue;
        const rs_vec3 at = frame_to_local(frame, direction);
        const int ring = (int)(atan2f(hypotf(at.x, at.y), at.z) / ring_angle);
        const int sector = (int)((atan2f(at.y, at.x) + 2 * RS_PI) / sector_angle) % CHI_SECTORS;
        found[ring < CHI_RINGS ? ring * CHI_SECTORS + sector : CHI_CELLS]++;
    }
    rs_vec2 around[CHI_SECTORS * CHI_STEPS];
    for (int x = 0; x < CHI_SECTORS * CHI_STEPS; x++) {
        const float angle = ((float)x + 0.5f) / CHI_STEPS * sector_angle;
        around[x] = vec2(cosf(angle), sinf(angle));
    }
    for (int y = 0; y < CHI_RINGS * CHI_STEPS; y++) {
        const float angle = ((float)y + 0.5f) / CHI_STEPS * ring_angle;
        const rs_vec2 down = vec2(cosf(angle), sinf(angle));
        const double solid_angle = down.y * ring_angle * sector_angle / (CHI_STEPS * CHI_STEPS);
        for (int x = 0; x < CHI_SECTORS * CHI_STEPS; x++)
            expected[y / CHI_STEPS * CHI_SECTORS + x / CHI_STEPS] +=
                CHI_SAMPLES * solid_angle *
                sampler.density(sampler.context, frame_to_world(frame, vec3(down.y * around[x].x,
                                                                            down.y * around[x].y, down.x)));
    }
    return chi_square_score(found, expected, CHI_CELLS + 1);
}

#define EXPECT_FIT(score, format, ...)                                                             \
    do {                                                                                           \
        const double sigmas = (score);                                                             \
        cr_expect_lt(sigmas, CHI_SQUARE_LIMIT, format " is %.1f sigmas off", __VA_ARGS__, sigmas); \
    } while (0)

#endif
