/* The checks of `render conformance`. They reach a plugin through raysplit/device.h alone. */
#ifndef HOST_CONFORMANCE_CHECK_H
#define HOST_CONFORMANCE_CHECK_H

#include "host/loader/device.h"

/* One check on one device. */
typedef struct trial {
    const char *name;
    device target, reference; /* Neither is open. */
    rs_array settings;        /* Of rs_option, for the target. A check's own options win over them. */
    uint32_t threads;
    const char *image_folder; /* Made when an image is first saved. */
    bool skipped;             /* Set by a check that fails because it does not apply. */
    rs_error error;           /* Why it failed, or was skipped. */
} trial;

/* The parts of a device that all else rests on, from the bottom up. Once a check of one has failed, only
 * those of the same layer still run, since any others would put the blame in the wrong place. */
typedef enum check_layer {
    LAYER_NONE,
    LAYER_LOAD,
    LAYER_LIMITS,
    LAYER_COPIES,
    LAYER_LAUNCHES,
    LAYER_LANGUAGE,
    LAYER_HITS,
    LAYER_INTERSECTOR
} check_layer;

struct fixture;
struct block_case;
struct ray_trial;

/* A table of these ends with {0}. */
typedef struct check {
    const char *name;
    bool (*run)(trial *test, const struct check *self);
    const char *recipe; /* See recipe.h. */
    const char *options;
    double values[4];
    check_layer layer;
    union { /* The part that varies among the checks with one `run`. */
        bool (*render)(struct fixture *set);
        bool (*agree)(struct fixture *found, struct fixture *expected);
        bool (*blocks_hold)(struct block_case *inputs);
        bool (*rays_hold)(struct ray_trial *rays);
    };
    const char *change; /* For messages: how `render` departs from a plain one. */
} check;

extern const check backend_checks[], intersector_checks[], table_checks[], block_checks[], film_checks[],
    closed_form_checks[], feature_checks[], streaming_checks[], bit_checks[];

#define FAIL_CHECK(test, ...) FAIL_RUNTIME(&(test)->error, __VA_ARGS__)
#define SKIP_CHECK(test, ...) ((test)->skipped = true, FAIL_CHECK(test, __VA_ARGS__))

/* Fixed noise for inputs: Knuth's 64-bit linear congruence, of which the high half is sound. */
static inline uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

#endif
