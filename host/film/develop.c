#include "host/film/develop.h"

#include "host/base/abi_array.h"
#include "host/base/system.h"
#include "host/film/labels.h"

#include <string.h>

enum {
    WINDOW_TILES = 256, /* 10 MB of sums, which stay in a processor's cache from resolving to converting. */
    METERED_STOPS = 16  /* What is darker than this, below the scene's typical level, is not metered. */
};

/* Automatic exposure brings the logarithmic mean to this (Reinhard, Stark, Shirley and Ferwerda 2002). */
#define MIDDLE_GREY 0.18

#define LARGEST_HALF 65504.0

/* Below this a half has under 7 of its 11 bits left, and at 2^-25 none. A few such pixels, at the edge of a
 * lit area, are no reason to double a file's size. */
#define DIMMEST_GOOD_HALF 0x1p-17
#define MOST_DIM_SHARE 0.01

/* Of a layer's pixels that are not black. */
typedef struct range_counts {
    size_t lit, too_dim, too_bright;
} range_counts;

/* One layer on its way through the device. */
typedef struct layer_job {
    developer *state;
    const film_pass *pass;
    const float *denoised; /* Takes the place of the sums, or is NULL. */
    film_layout layout;    /* Of the layer: samples, three components and perhaps transparency. */
    uint32_t most_tiles;
    rs_rect window; /* In tiles. */
    int64_t *staged;
    /* Called when the device holds a window. */
    bool (*use_window)(struct layer_job *layer, rs_error *error);
    rs_conversion conversion; /* Of the whole crop. */
    double lit_area, log_luminance;
    range_counts range;
} layer_job;

static void resolve_pixel(const layer_job *layer, uint32_t x, uint32_t y, int64_t *sums, int64_t *out) {
    const developer *state = layer->state;
    const rs_rect crop = layer->layout.shape.crop;
    int64_t values[LAYER_CHANNELS] = {0};
    if (rect_contains(crop, x, y)) {
        values[LAYER_SAMPLES] = sums[CHANNEL_SAMPLES];
        catcher_fade_shadow(&state->sums->layout, state->options ? state->options->shadow_fade : 0, x, y,
                            sums);
        layer->pass->resolve(layer->pass, &state->sums->layout, sums, values);
    }
    if (values[LAYER_SAMPLES] && layer->denoised) {
        const float *pixel = layer->denoised + 4 * ((size_t)(y - crop.y) * crop.width + x - crop.x);
        for (size_t i = 0; i < 4; i++) {
            const double scale =
                ldexp((double)values[LAYER_SAMPLES], i < 3 ? TYPICAL_SUM_BITS : UNIT_EXPONENT);
            values[LAYER_FIRST + i] = llround(fmin(fmax(pixel[i], 0) * scale, 0x1p62));
        }
    }
    for (uint32_t i = 0; i < layer->layout.channel_count; i++)
        out[i] = values[i];
}

static void resolve_tile(void *context, size_t index) {
    const layer_job *layer = context;
    const film *sums = layer->state->sums;
    const size_t channels = sums->layout.channel_count, layer_channels = layer->layout.channel_count;
    const uint32_t tile = layout_window_tile(&layer->layout, layer->window, index);
    const rs_rect rect = layout_tile_rect(&sums->layout, tile),
                  all = layout_pixels(&sums->layout, layer->window);
    int64_t loaded[RS_TILE_SIZE * RS_TILE_SIZE * MAX_CHANNELS];
    film_load_tile(sums, tile, loaded, rect.width * channels);
    int64_t *pixel = loaded;
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++)
        for (uint32_t x = rect.x; x < rect.x + rect.width; x++, pixel += channels)
            resolve_pixel(layer, x, y, pixel,
                          layer->staged + ((size_t)(y - all.y) * all.width + x - all.x) * layer_channels);
}

static bool develop_window(layer_job *layer, rs_error *error) {
    const device *target = layer->state->target;
    const rs_film window = layout_film(&layer->layout, layer->window);
    if (!target->plugin.clear_film(target->handle, &window, error))
        return false;
    parallel_for(layer->state->threads, (size_t)layer->window.width * layer->window.height, resolve_tile,
                 layer);
    return target->plugin.restore_film(target->handle, window.window, layer->staged,
                                       sizeof(int64_t) * window.window.width * layer->layout.channel_count,
                                       error) &&
           layer->use_window(layer, error);
}

static bool develop_windows(layer_job *layer, rs_error *error) {
    const rs_rect all = layer->layout.tiles;
    layer->lit_area = layer->log_luminance = 0;
    layer->range = (range_counts){0};
    for (uint32_t y = all.y; y < all.y + all.height; y += layer->window.height)
        for (uint32_t x = all.x; x < all.x + all.width; x += layer->window.width) {
            layer->window = layout_window(&layer->layout, layer->most_tiles, y * layer->layout.across + x);
            if (!develop_window(layer, error))
                return false;
        }
    return true;
}

/* Starts again with smaller windows if the device has no room. */
static bool run_layer(layer_job *layer, rs_error *error) {
    developer *state = layer->state;
    const film_layout *source = &state->sums->layout;
    film_shape shape = source->shape;
    shape.groups &= 1U << GROUP_samples | 1U << GROUP_color |
                    (layer->pass == &picture_pass ? 1U << GROUP_transparency : 0);
    shape.light_exponent = source->channels[source->first[layer->pass->group]].exponent;
    layer->layout = layout_of(shape);
    layer->staged =
        allocate_array((size_t)WINDOW_TILES * RS_TILE_SIZE * RS_TILE_SIZE * LAYER_CHANNELS, sizeof(int64_t));
    if (!layer->staged)
        return FAIL_MEMORY(error, "the image");
    layer->most_tiles = WINDOW_TILES;
    bool done;
    while (!(done = develop_windows(layer, error)) && error->kind == RS_ERROR_MEMORY && layer->most_tiles > 1)
        layer->most_tiles /= 2;
    free(layer->staged);
    state->device_failed = !done;
    return device_call(state->target, done, error);
}

/* Holds each pixel's largest component against the range of halves. */
static void count_range(layer_job *layer) {
    const rs_rect all = layout_pixels(&layer->layout, layer->window);
    const double one = ldexp(1, layer->layout.shape.light_exponent);
    const int64_t *pixel = layer->staged;
    for (size_t i = 0; i < (size_t)all.width * all.height; i++, pixel += layer->layout.channel_count) {
        double largest = 0;
        for (size_t c = LAYER_FIRST; c < LAYER_FIRST + 3; c++)
            largest = MAX(fabs((double)pixel[c]), largest);
        const double unit = one * (double)pixel[LAYER_SAMPLES];
        layer->range.lit += largest > 0;
        layer->range.too_dim += largest > 0 && largest < DIMMEST_GOOD_HALF * unit;
        layer->range.too_bright += largest > LARGEST_HALF * unit;
    }
}

static bool convert_window(layer_job *layer, rs_error *error) {
    const device *target = layer->state->target;
    const rs_rect crop = layer->conversion.rect;
    rs_conversion part = layer->conversion;
    if (part.format == RS_FORMAT_HALF)
        count_range(layer);
    part.channels[3] = layer->layout.first[GROUP_transparency];
    part.rect = rect_overlap(crop, layout_pixels(&layer->layout, layer->window));
    part.pixels = (char *)part.pixels + (part.rect.y - crop.y) * part.row_stride +
                  4 * format_bytes(part.format) * (part.rect.x - crop.x);
    return target->plugin.convert_film(target->handle, &part, error);
}

/* Tiles are added in the order of their numbers, whatever the windows. */
static bool add_measure(const layer_job *layer, uint32_t quantity, double *total, rs_error *error) {
    const device *target = layer->state->target;
    const size_t count = (size_t)layer->window.width * layer->window.height;
    uint32_t tiles[WINDOW_TILES];
    double results[WINDOW_TILES];
    for (size_t i = 0; i < count; i++)
        tiles[i] = layout_window_tile(&layer->layout, layer->window, i);
    const rs_measurement request = {sizeof request, quantity,
                                    layout_dark_level(&layer->layout, METERED_STOPS), ABI_ARRAY(tiles, count),
                                    results};
    if (!target->plugin.measure_film(target->handle, &request, error))
        return false;
    for (size_t i = 0; i < count; i++)
        *total += results[i];
    return true;
}

static bool meter_window(layer_job *layer, rs_error *error) {
    return add_measure(layer, RS_MEASURE_LIT_AREA, &layer->lit_area, error) &&
           add_measure(layer, RS_MEASURE_LOG_LUMINANCE, &layer->log_luminance, error);
}

bool develop_meter(developer *state, double *stops, rs_error *error) {
    layer_job layer = {
        .state = state, .pass = &picture_pass, .denoised = state->denoised, .use_window = meter_window};
    if (!run_layer(&layer, error))
        return false;
    *stops = layer.lit_area > 0 ? log2(MIDDLE_GREY / layout_dark_level(&layer.layout, METERED_STOPS)) -
                                      layer.log_luminance / layer.lit_area
                                : NAN;
    return true;
}

static bool choose_gain(developer *state, rs_error *error) {
    const film_options *options = state->options;
    double metered = options->auto_exposure ? options->metered_stops : 0;
    if (isnan(metered) && !develop_meter(state, &metered, error))
        return false;
    state->gain = exp2(options->exposure_stops + (isnan(metered) ? 0 : metered));
    return true;
}

static bool is_for_display(uint32_t format) {
    return format == RS_FORMAT_U8 || format == RS_FORMAT_U16;
}

static bool convert_layer(developer *state, const film_pass *pass, uint32_t format, void *pixels,
                          rs_error *error) {
    const rs_rect crop = state->sums->layout.shape.crop;
    const bool is_denoised =
        pass == &picture_pass && (is_for_display(format) || state->options->denoise == DENOISE_ALWAYS);
    layer_job layer = {.state = state,
                       .pass = pass,
                       .denoised = is_denoised ? state->denoised : NULL,
                       .use_window = convert_window,
                       .conversion = {.size = sizeof(rs_conversion),
                                      .format = format,
                                      .channels = {LAYER_FIRST, LAYER_FIRST + 1, LAYER_FIRST + 2},
                                      .rect = crop,
                                      .pixels = pixels,
                                      .row_stride = 4 * format_bytes(format) * crop.width,
                                      .gain = (float)fmin(state->gain, 1e38),
                                      .view_transform = state->options->view_transform,
                                      .dither = state->options->dither}};
    const bool done = run_layer(&layer, error);
    state->halves_lose_light =
        layer.range.too_bright > 0 || (double)layer.range.too_dim > MOST_DIM_SHARE * (double)layer.range.lit;
    return done;
}

bool develop_layer(developer *state, const film_pass *pass, uint32_t format, void **pixels, rs_error *error) {
    const rs_rect crop = state->sums->layout.shape.crop;
    state->device_failed = false;
    *pixels = allocate_array((size_t)crop.width * crop.height, pass_stride(pass) * format_bytes(format));
    if (!*pixels)
        return FAIL_MEMORY(error, "the image");
    if (!pass->resolve) {
        develop_labels(state->sums, pass, state->threads, *pixels);
        return true;
    }
    return (!is_for_display(format) || state->gain > 0 || choose_gain(state, error)) &&
           convert_layer(state, pass, format, *pixels, error);
}
