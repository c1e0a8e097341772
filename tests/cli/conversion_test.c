/* A plugin's film, through its function table: conversion and measures of known sums against closed forms, in
 * a window and on rectangles that are offset and strided. */
#include "host/base/abi_array.h"
#include "host/film/layout.h"
#include "host/loader/device.h"
#include "tests/cli/long_render.h"

#include <math.h>
#include <string.h>

enum {
    SAMPLES = 4,
    LIGHT_EXPONENT = 20,
    WINDOW_WIDTH = 68, /* From x = 32 to the image's edge. */
    WINDOW_HEIGHT = 38,
    TRANSPARENCY = 4,
    EVEN = 5,
    CHANNELS = 6,
    STRIDE_BYTES = 1000,
    UNTOUCHED = 0xa5
};

static const rs_rect window = {32, 32, WINDOW_WIDTH, WINDOW_HEIGHT}, rect = {37, 41, 59, 27};
static device target;
static rs_error error;
static _Alignas(16) uint8_t pixels[WINDOW_HEIGHT][STRIDE_BYTES];

static void tear_down(void) {
    device_close(&target);
    workspace_leave();
}

TestSuite(conversion, .init = workspace_enter, .fini = tear_down);

typedef struct known_pixel {
    double color[3], alpha, even;
} known_pixel;

/* From far below a display's range to far above a half's, with every hue; the film holds each exactly. */
static known_pixel pixel_at(uint32_t x, uint32_t y) {
    const double level = ldexp(1, (int)(x - window.x) / 2 - 14);
    const known_pixel known = {
        {level * (1 + y % 7) / 8, level * (y % 3) / 2, level * (y % 5) / 4}, 1 - y % 4 / 4.0, level / 8};
    return known;
}

static bool has_samples(uint32_t x, uint32_t y) {
    return (x + y) % 11 != 0;
}

/* A small largest allocation cuts the window into two buffers. */
static void open_with_film(const char *name) {
    static int64_t sums[WINDOW_HEIGHT][WINDOW_WIDTH][CHANNELS];
    for (uint32_t y = window.y; y < window.y + window.height; y++)
        for (uint32_t x = window.x; x < window.x + window.width; x++) {
            const known_pixel known = pixel_at(x, y);
            int64_t *sum = sums[y - window.y][x - window.x];
            sum[CHANNEL_SAMPLES] = has_samples(x, y) ? SAMPLES : 0;
            for (int i = 0; i < 3; i++)
                sum[CHANNEL_RED + i] = (int64_t)ldexp(SAMPLES * known.color[i], LIGHT_EXPONENT);
            sum[TRANSPARENCY] = (int64_t)ldexp(SAMPLES * (1 - known.alpha), UNIT_EXPONENT);
            sum[EVEN] = (int64_t)ldexp(SAMPLES * known.even, LIGHT_EXPONENT);
        }
    const film_layout layout = layout_of((film_shape){.width = 100,
                                                      .height = 70,
                                                      .crop = {0, 0, 100, 70},
                                                      .groups = 1U << GROUP_samples | 1U << GROUP_color |
                                                                1U << GROUP_transparency | 1U << GROUP_even,
                                                      .light_exponent = LIGHT_EXPONENT});
    const rs_film film = layout_film(&layout, (rs_rect){1, 1, 3, 2});
    const char *folder = PLUGIN_FOLDER;
    plugin_catalog catalog;
    const rs_option limit = {sizeof limit, "max_allocation", "112640"};
    error = NO_ERROR;
    cr_assert(
        plugin_catalog_read(&catalog, &folder, 1, &error) && device_choose(&catalog, name, &target, &error) &&
            device_open(&target,
                        &(rs_open_request){
                            sizeof(rs_open_request), target.index, 1, {&limit, 1, sizeof limit}, NULL, NULL},
                        &error) &&
            target.plugin.clear_film(target.handle, &film, &error) &&
            target.plugin.restore_film(target.handle, window, &sums[0][0][0], sizeof sums[0], &error),
        "%s", error.message);

    plugin_catalog_free(&catalog);
}

static void convert(uint32_t format, const char *view_transform, uint32_t dither) {
    const rs_conversion request = {sizeof request, format, {1, 2, 3, TRANSPARENCY}, rect,  pixels,
                                   STRIDE_BYTES,   0.5F,   view_transform,          dither};
    memset(pixels, UNTOUCHED, sizeof pixels);
    cr_assert(target.plugin.convert_film(target.handle, &request, &error), "%s", error.message);
    for (size_t y = 0; y < WINDOW_HEIGHT; y++)
        for (size_t i = y < rect.height ? 4 * format_bytes(format) * rect.width : 0; i < STRIDE_BYTES; i++)
            if (pixels[y][i] != UNTOUCHED)
                cr_assert_fail("byte %zu of row %zu was written", i, y);
}

static double half_value(uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    return exponent ? ldexp(1024 + (bits & 1023), exponent - 25) : ldexp(bits & 1023, -24);
}

static double component(uint32_t format, uint32_t x, uint32_t y, uint32_t index) {
    const void *at = &pixels[y - rect.y][(4 * (x - rect.x) + index) * format_bytes(format)];
    return format == RS_FORMAT_U8     ? *(const uint8_t *)at
           : format == RS_FORMAT_U16  ? *(const uint16_t *)at
           : format == RS_FORMAT_HALF ? half_value(*(const uint16_t *)at)
                                      : *(const float *)at;
}

/* The Khronos specification's equations. */
static void neutral(double c[3]) {
    const double least = fmin(c[0], fmin(c[1], c[2])),
                 offset = least < 0.08 ? least - 6.25 * least * least : 0.04;
    const double peak = fmax(c[0], fmax(c[1], c[2])) - offset, new_peak = 1 - 0.0576 / (peak - 0.52);
    const double kept = 1 / (0.15 * (peak - new_peak) + 1);
    for (int i = 0; i < 3; i++)
        c[i] =
            peak <= 0.76 ? c[i] - offset : (c[i] - offset) * new_peak / peak * kept + new_peak * (1 - kept);
}

/* As docs/film.md gives it. */
static void filmic(double c[3]) {
    const double mean = (c[0] + c[1] + c[2]) / 3;
    for (int i = 0; i < 3; i++)
        c[i] = 1 / (1 + 0.82 / 0.18 * pow((0.85 * c[i] + 0.15 * mean) / 0.18, -1.5));
    const double new_mean = (c[0] + c[1] + c[2]) / 3;
    for (int i = 0; i < 3; i++)
        c[i] = fmax(0, (c[i] - 0.15 * new_mean) / 0.85);
}

static void expected_display(uint32_t x, uint32_t y, void (*view)(double[3]), double shown[4]) {
    const known_pixel known = has_samples(x, y) ? pixel_at(x, y) : (known_pixel){0};
    for (int i = 0; i < 3; i++)
        shown[i] = known.alpha > 0 ? 0.5 * known.color[i] / known.alpha : 0;
    if (view)
        view(shown);
    for (int i = 0; i < 3; i++)
        shown[i] = shown[i] <= 0.0031308 ? 12.92 * shown[i] : fmin(1, 1.055 * pow(shown[i], 1 / 2.4) - 0.055);
    shown[3] = known.alpha;
}

static void expect_display(uint32_t format, const char *name, void (*view)(double[3]), uint32_t dither) {
    const double top = format == RS_FORMAT_U8 ? 255 : 65535;
    convert(format, name, dither);
    double worst = 0;
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++)
        for (uint32_t x = rect.x; x < rect.x + rect.width; x++) {
            double shown[4];
            expected_display(x, y, view, shown);
            for (uint32_t i = 0; i < 4; i++)
                worst = fmax(worst, fabs(component(format, x, y, i) - top * shown[i]));
        }
    cr_assert(worst <= (dither ? 1 : 0.5) + 1e-6 * top && (!dither || worst > 0.6), "%s is off by %g of %g",
              name, worst, top);
}

TEST_ON_DEVICES(conversion, displays_follow_their_formulas) {
    open_with_film(device);
    for (uint32_t format = RS_FORMAT_U8; format <= RS_FORMAT_U16; format++) {
        expect_display(format, "standard", NULL, 0);
        expect_display(format, "neutral", neutral, 0);
        expect_display(format, "filmic", filmic, 0);
        expect_display(format, "standard", NULL, 1);
    }
}

TEST_ON_DEVICES(conversion, linear_values_are_exact_and_halves_saturate) {
    open_with_film(device);
    for (uint32_t format = RS_FORMAT_HALF; format <= RS_FORMAT_FLOAT; format++) {
        convert(format, NULL, 0);
        for (uint32_t i = 0; i < 4 * rect.width * rect.height; i++) {
            const uint32_t x = rect.x + i / 4 % rect.width, y = rect.y + i / 4 / rect.width;
            const known_pixel known = has_samples(x, y) ? pixel_at(x, y) : (known_pixel){0};
            const double value = i % 4 < 3 ? known.color[i % 4] : known.alpha;
            if (component(format, x, y, i % 4) != (format == RS_FORMAT_HALF ? fmin(value, 65504) : value))
                cr_assert_fail("%g at %u, %u became %g", value, x, y, component(format, x, y, i % 4));
        }
    }
    const rs_conversion outside = {sizeof outside,
                                   RS_FORMAT_FLOAT,
                                   {1, 2, 3, RS_NONE},
                                   {31, 32, 2, 2},
                                   pixels,
                                   STRIDE_BYTES,
                                   1,
                                   NULL,
                                   0};
    cr_assert(!target.plugin.convert_film(target.handle, &outside, &error) && error.kind == RS_ERROR_INPUT);
}

static double expected_measure(uint32_t quantity, rs_rect tile, double least) {
    double sum = 0;
    for (uint32_t i = 0; i < tile.width * tile.height; i++) {
        const uint32_t x = tile.x + i % tile.width, y = tile.y + i / tile.width;
        const known_pixel known = pixel_at(x, y);
        const double *c = known.color, mean = (c[0] + c[1] + c[2]) / 3;
        const double luminance = (0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2]) / known.alpha;
        if (has_samples(x, y) && quantity == RS_MEASURE_NOISE)
            sum += pow((2 * known.even - mean) / (mean + least), 4);
        else if (has_samples(x, y) && luminance > least)
            sum += known.alpha * (quantity == RS_MEASURE_LIT_AREA ? 1 : log2(luminance / least));
    }
    return sum;
}

TEST_ON_DEVICES(conversion, measures_sum_each_tile) {
    static const uint32_t tiles[] = {11, 5, 6};
    static const rs_rect rects[] = {{96, 64, 4, 6}, {32, 32, 32, 32}, {64, 32, 32, 32}};
    open_with_film(device);
    for (uint32_t quantity = RS_MEASURE_NOISE; quantity <= RS_MEASURE_LOG_LUMINANCE; quantity++) {
        double results[3];
        const rs_measurement request = {sizeof request, quantity, 0.01F, ABI_ARRAY(tiles, 3), results};
        cr_assert(target.plugin.measure_film(target.handle, &request, &error), "%s", error.message);
        for (size_t i = 0; i < 3; i++)
            cr_assert_float_eq(results[i] / expected_measure(quantity, rects[i], 0.01), 1, 1e-4,
                               "measure %u of tile %u", quantity, tiles[i]);
    }
}
