/* The checks of `render conformance`. They reach a plugin through raysplit/device.h alone. */
#ifndef HOST_CONFORMANCE_CHECK_H
#define HOST_CONFORMANCE_CHECK_H

#include "host/loader/device.h"

/* One check on one device. */
typedef struct trial {
    const char *name;
    device target, reference; /* Neither is open. */
    uint32_t threads;
    const char *image_folder; /* Made when an image is first saved. */
    bool skipped;             /* Set by a check that fails because it does not apply. */
    rs_error error;           /* Why it failed, or was skipped. */
} trial;

/* A table of these ends with {0}. */
typedef struct check {
    const char *name;
    bool (*run)(trial *test, const struct check *self);
    const char *recipe; /* See recipe.h. */
    const char *options;
    double values[4];
} check;

extern const check table_checks[], block_checks[], film_checks[], closed_form_checks[], feature_checks[],
    streaming_checks[], bit_checks[];

#define FAIL_CHECK(test, ...) FAIL_RUNTIME(&(test)->error, __VA_ARGS__)
#define SKIP_CHECK(test, ...) ((test)->skipped = true, FAIL_CHECK(test, __VA_ARGS__))

/* Fixed noise for inputs: Knuth's 64-bit linear congruence, of which the high half is sound. */
static inline uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

#endif
