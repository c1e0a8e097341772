#include "host/film/compare.h"

#include <math.h>

/* Keeps dark pixels from ruling a relative error, as is usual for relMSE (Rousselle, Knaus and Zwicker 2011).
 */
#define DARK_SQUARE 0.01

typedef struct pixel_pair {
    float value[4], reference[4];
    bool is_finite, differs;
} pixel_pair;

static pixel_pair pair_at(const image *picture, const image *reference, size_t index) {
    pixel_pair pair = {.is_finite = true};
    image_pixel(picture, index, pair.value);
    image_pixel(reference, index, pair.reference);
    for (size_t i = 0; i < 4; i++) {
        pair.is_finite &= isfinite(pair.value[i]) && isfinite(pair.reference[i]);
        pair.differs |=
            pair.value[i] != pair.reference[i] && !(isnan(pair.value[i]) && isnan(pair.reference[i]));
    }
    return pair;
}

static double error_of(const pixel_pair *pair, size_t component) {
    return fabs((double)pair->value[component] - pair->reference[component]);
}

static double relative_square(const pixel_pair *pair, size_t component) {
    const double error = error_of(pair, component), reference = pair->reference[component];
    return error * error / (reference * reference + DARK_SQUARE);
}

image_errors compare_images(const image *picture, const image *reference) {
    const size_t pixels = (size_t)picture->width * picture->height;
    image_errors found = {0};
    double squares = 0, sum = 0, reference_sum = 0;
    for (size_t index = 0; index < pixels; index++) {
        const pixel_pair pair = pair_at(picture, reference, index);
        found.differing_pixels += pair.differs;
        found.non_finite_pixels += !pair.is_finite;
        for (size_t i = 0; pair.is_finite && i < 4; i++)
            found.max_error = fmax(found.max_error, error_of(&pair, i));
        for (size_t i = 0; pair.is_finite && i < 3; i++) {
            found.mean_error += error_of(&pair, i);
            squares += error_of(&pair, i) * error_of(&pair, i);
            found.relative_mse += relative_square(&pair, i);
            sum += pair.value[i];
            reference_sum += pair.reference[i];
        }
    }
    const double values = fmax(3 * (double)(pixels - found.non_finite_pixels), 1);
    found.mean_error /= values;
    found.relative_mse /= values;
    found.rmse = sqrt(squares / values);
    found.psnr = -20 * log10(found.rmse);
    found.mean_ratio = sum == reference_sum ? 1 : sum / reference_sum;
    return found;
}

void draw_error_map(const image *picture, const image *reference, uint8_t *pixels) {
    /* One for each power of ten, with rising lightness. Any difference at all shows as the first. */
    static const uint8_t ramp[][3] = {{30, 30, 130}, {200, 40, 70}, {255, 200, 30}, {255, 255, 255}};
    for (size_t index = 0; index < (size_t)picture->width * picture->height; index++, pixels += 4) {
        const pixel_pair pair = pair_at(picture, reference, index);
        const double square =
            fmax((relative_square(&pair, 0) + relative_square(&pair, 1) + relative_square(&pair, 2)) / 3,
                 error_of(&pair, 3) * error_of(&pair, 3));
        const double place = pair.is_finite ? fmax(0, fmin(3 + log10(square) / 2, 3)) : 3;
        const size_t below = place < 2 ? (size_t)place : 2;
        for (size_t i = 0; i < 3; i++)
            pixels[i] = pair.differs
                            ? (uint8_t)lround(ramp[below][i] +
                                              (place - (double)below) * (ramp[below + 1][i] - ramp[below][i]))
                            : 0;
        pixels[3] = 255;
    }
}
