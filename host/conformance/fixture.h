/* An open device with a recipe's scene and film on it, and a copy of the film's sums. Every function reports
 * to the fixture's trial. */
#ifndef HOST_CONFORMANCE_FIXTURE_H
#define HOST_CONFORMANCE_FIXTURE_H

#include "host/conformance/check.h"
#include "host/conformance/recipe.h"

/* All zeros can be closed. It must not move. */
typedef struct fixture {
    trial *test;
    device on;
    recipe scene;
    uint32_t *tiles; /* All of the image's. */
    uint32_t tile_count;
    int64_t *sums; /* Of the whole image, packed. */
    size_t sum_count;
} fixture;

/* Calls an entry whose first parameter is the device, and whose last is the error. */
#define FIXTURE_CALL(set, entry, ...)                                                                   \
    device_call(&(set)->on, (set)->on.plugin.entry((set)->on.handle, __VA_ARGS__, &(set)->test->error), \
                &(set)->test->error)

/* Opens the device and makes the recipe, but loads nothing. Skips the check if the device does not declare
 * the recipe's features, or refuses the `options`, which are KEY=VALUE words; threads=N is the request's own.
 * Both texts may be NULL. fixture_close() is due even after a failure. */
bool fixture_open(fixture *set, trial *test, const device *which, const char *text, const char *options);
void fixture_close(fixture *set);

/* Loads the scene, and clears the film. */
bool fixture_load(fixture *set, uint32_t changed);

/* Traces some of the tiles, and holds the device to having done them. */
bool fixture_trace_tiles(fixture *set, rs_array tiles, uint32_t first_sample, uint32_t sample_count);

/* Reads the film's window into its place among the sums. */
bool fixture_read(fixture *set);

/* Loads, traces the image from sample 0, and reads it. */
bool fixture_render(fixture *set, uint32_t changed, uint32_t samples);

/* Fails unless the two hold the same sums, and saves both. `change` says how `other` was made, as in
 * "with two threads". */
bool fixture_same_bits(const fixture *plain, const fixture *other, const char *change);

/* Renders the check's recipe plainly, with as many samples as its first value says. Then it closes the
 * device, opens it with the check's options, and holds what the check's `render` makes to the same bits. */
bool fixture_same_as_plain(trial *test, const check *self);

#define SAME_AS_PLAIN(check_name, text, samples, how, words)                                       \
    {                                                                                              \
        .name = (check_name), .run = fixture_same_as_plain, .recipe = (text), .values = {samples}, \
        .render = (how), .change = (words)                                                         \
    }

/* Saves each channel's mean as an EXR, and adds its path to the trial's error. `sums` has the fixture's
 * layout.
 */
void fixture_save(const fixture *set, const int64_t *sums, const char *suffix);

/* The target's extension. Without one, it skips the check and gives NULL. */
const rs_diagnostics *trial_diagnostics(trial *test);

/* Adds to the message of the trial's error. */
void trial_add(trial *test, const char *format, ...) PRINTF_LIKE(2);

#endif
