/* How passes grow and end, and when adaptive sampling looks at a tile. */
#include "host/session/pacing.h"

#include <criterion/criterion.h>
#include <math.h>

/* A thousand tiles, of which a sample takes a tenth of a second. */
static const pace steady = {.tiles = 1000,
                            .samples_left = 9999,
                            .last_samples = 8,
                            .tile_samples_per_second = 1e4,
                            .seconds_left = INFINITY,
                            .longest_seconds = INFINITY,
                            .threads = 2};

#define WITH(field, value) (changed = steady, changed.field = (value), next_pass_samples(&changed))

Test(pacing, passes_are_long_but_bounded_by_samples_time_and_the_wait_for_a_stop) {
    pace changed;
    cr_assert(next_pass_samples(&steady) == 200 && WITH(last_samples, 0) == 1 && WITH(last_samples, 1) == 64);
    cr_assert(WITH(samples_left, 290) == 290 && WITH(longest_seconds, 2) == 20 && WITH(threads, 1000) == 15);
    cr_assert(WITH(seconds_left, 0.45) == 4 && WITH(seconds_left, 0.05) == 0 && WITH(seconds_left, -1) == 0);
    cr_assert(WITH(tile_samples_per_second, 1) == 1 && WITH(streams, true) == 256);
}

Test(pacing, checks_come_at_fixed_even_counts) {
    static const uint32_t counts[] = {0, 32, 48, 64, 96, 128, 192};
    for (size_t i = 1; i < sizeof counts / sizeof *counts; i++)
        for (uint32_t samples = counts[i - 1]; samples < counts[i]; samples++)
            cr_assert(next_noise_check(samples) == counts[i]);
}
