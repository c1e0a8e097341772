#include "host/film/passes.h"

#include <math.h>

/* Sums wrap on the device, and so they do here, whatever a file holds. */
static int64_t add(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

double catcher_lit_share(const int64_t *catcher) {
    if (catcher[CATCHER_UNSHADOWED] <= 0 || catcher[CATCHER_LIT] >= catcher[CATCHER_UNSHADOWED])
        return 1;
    return (double)catcher[CATCHER_LIT] / (double)catcher[CATCHER_UNSHADOWED];
}

/* Rises from 0 at either end of a side, and levels out at 1, `band` pixels from it. */
static double away_from_ends(uint32_t at, uint32_t length, double band) {
    const double t = fmin(fmin(at, length - 1 - at) / band, 1);
    return t * (2 - t);
}

/* A shadow that was only scaled would take the shape of the frame. Under a power its faint parts go first, so
 * it shrinks along its own contours, and stays deep where an object stands. Scaling ends what is left. */
static double faded_shadow(double depth, double inwardness) {
    const double t = fmin(2 * inwardness, 1);
    return t > 0 ? t * t * (3 - 2 * t) * pow(depth, 1 / inwardness) : 0;
}

void catcher_fade_shadow(const film_layout *layout, double share, uint32_t x, uint32_t y, int64_t *sums) {
    if (share == 0 || !layout_has(layout, GROUP_catcher))
        return;
    const film_shape *shape = &layout->shape;
    const double band = share * fmin(shape->width, shape->height);
    const double inwardness = away_from_ends(x, shape->width, band) * away_from_ends(y, shape->height, band);
    if (inwardness == 1)
        return;
    int64_t *catcher = sums + layout->first[GROUP_catcher];
    const double depth = faded_shadow(fmin(1 - catcher_lit_share(catcher), 1), inwardness);
    const double blocked = fmin(depth * (double)catcher[CATCHER_UNSHADOWED], 0x1p62);
    catcher[CATCHER_LIT] = add(catcher[CATCHER_UNSHADOWED], -llround(blocked));
}

/* The part of a sum that the shadow catcher lets through. */
static int64_t unshadowed_part(const int64_t *catcher, int64_t sum) {
    const double share = catcher_lit_share(catcher);
    return share == 1 ? sum : llround((double)sum * share);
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

#define resolve_label NULL
#define PASS_ROW(name, field, rule, first, second, third) \
    {#name, {first, second, third}, GROUP_##field, resolve_##rule},
const film_pass film_passes[PASS_COUNT] = {RS_FILM_PASSES(PASS_ROW)};

bool pass_needs_floats(const film_pass *pass) {
    return pass->resolve == resolve_sum || !pass->resolve;
}
