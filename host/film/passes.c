#include "host/film/passes.h"

#include <math.h>

/* Sums wrap on the device, and so they do here, whatever a file holds. */
static int64_t add(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

/* The part of a sum that the shadow catcher lets through. Where no light could reach it, that is all. */
static int64_t unshadowed_part(const int64_t *catcher, int64_t sum) {
    if (catcher[CATCHER_UNSHADOWED] <= 0 || catcher[CATCHER_LIT] >= catcher[CATCHER_UNSHADOWED])
        return sum;
    return llround((double)sum * ((double)catcher[CATCHER_LIT] / (double)catcher[CATCHER_UNSHADOWED]));
}

static void resolve_mean(const film_pass *pass, const film_layout *layout, const int64_t *sums,
                         int64_t *layer) {
    for (uint32_t i = 0; i < 3 && *pass->exr_channels[i]; i++)
        layer[LAYER_FIRST + i] = sums[layout->first[pass->group] + i];
}

/* For a channel whose sum is its value. */
static void resolve_sum(const film_pass *pass, const film_layout *layout, const int64_t *sums,
                        int64_t *layer) {
    resolve_mean(pass, layout, sums, layer);
    layer[LAYER_SAMPLES] = 1;
}

/* What shows through a shadow catcher counts as direct light, so that the light passes add up to the picture.
 */
static void resolve_light(const film_pass *pass, const film_layout *layout, const int64_t *sums,
                          int64_t *layer) {
    resolve_mean(pass, layout, sums, layer);
    if (!layout_has(layout, GROUP_catcher))
        return;
    const int64_t *catcher = sums + layout->first[GROUP_catcher];
    for (uint32_t i = 0; i < 3; i++)
        layer[LAYER_FIRST + i] =
            add(layer[LAYER_FIRST + i], unshadowed_part(catcher, catcher[CATCHER_BEHIND + i]));
}

static void resolve_indirect(const film_pass *pass, const film_layout *layout, const int64_t *sums,
                             int64_t *layer) {
    for (uint32_t i = 0; i < 3; i++)
        layer[LAYER_FIRST + i] =
            (int64_t)((uint64_t)sums[CHANNEL_RED + i] - (uint64_t)sums[layout->first[pass->group] + i]);
}

static void resolve_picture(const film_pass *pass, const film_layout *layout, const int64_t *sums,
                            int64_t *layer) {
    resolve_light(pass, layout, sums, layer);
    if (!layout_has(layout, GROUP_transparency))
        return;
    uint64_t transparency = (uint64_t)sums[layout->first[GROUP_transparency]];
    if (layout_has(layout, GROUP_catcher) && layout->shape.clear_background) {
        const int64_t *catcher = sums + layout->first[GROUP_catcher];
        transparency -= (uint64_t)catcher[CATCHER_COVERAGE] -
                        (uint64_t)unshadowed_part(catcher, catcher[CATCHER_COVERAGE]);
    }
    layer[LAYER_TRANSPARENCY] = (int64_t)transparency;
}

const film_pass picture_pass = {"color", {"R", "G", "B"}, GROUP_color, resolve_picture};

#define PASS_ROW(name, field, rule, first, second, third) \
    {#name, {first, second, third}, GROUP_##field, resolve_##rule},
const film_pass film_passes[PASS_COUNT] = {RS_FILM_PASSES(PASS_ROW)};

bool pass_needs_floats(const film_pass *pass) {
    return pass->resolve == resolve_sum;
}
