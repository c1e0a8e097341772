/* Turns the values that a file stores into those that they stand for, as the image's tags ask. */
#include "host/base/array.h"
#include "host/image/decoders.h"

#include <float.h>
#include <math.h>
#include <string.h>

static size_t value_count(const image *picture) {
    return (size_t)picture->width * picture->height * picture->channels;
}

/* What lies outside the stored pixels is black, or transparent if there is alpha. */
static bool fill_display_window(image *picture, rs_error *error) {
    const image_tags *tags = &picture->tags;
    image framed = *picture;
    if (!image_set_size(&framed, tags->display_size[0], tags->display_size[1], error))
        return false;
    framed.pixels = calloc(framed.height, image_row_bytes(&framed));
    if (!framed.pixels)
        return image_fail_memory(&framed, error);
    const int64_t pixel_bytes = (int64_t)(format_bytes(picture->format) * picture->channels);
    const int64_t shift = tags->data_offset[0];
    const int64_t left = MAX(shift, 0);
    const int64_t right = MIN(shift + picture->width, framed.width);
    for (int64_t y = 0; y < picture->height && left < right; y++) {
        const int64_t row = y + tags->data_offset[1];
        if (row >= 0 && row < framed.height)
            memcpy((char *)framed.pixels + (row * framed.width + left) * pixel_bytes,
                   (const char *)picture->pixels + (y * picture->width + left - shift) * pixel_bytes,
                   (size_t)((right - left) * pixel_bytes));
    }
    free(picture->pixels);
    picture->pixels = framed.pixels;
    picture->width = framed.width;
    picture->height = framed.height;
    return true;
}

/* Infinity is usually a sun that overflowed a half, so it stays bright. */
static void replace_non_finite(image *picture) {
    float *values = picture->pixels, largest = 0;
    const size_t count = value_count(picture);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            picture->tags.non_finite_count++;
        else if (values[i] > largest)
            largest = values[i];
    }
    for (size_t i = 0; picture->tags.non_finite_count && i < count; i++)
        if (!isfinite(values[i]))
            values[i] = values[i] > 0 ? largest : 0;
}

static float saturated(double value) {
    return value > FLT_MAX ? FLT_MAX : value < 0 ? 0 : (float)value;
}

static void convert_primaries(image *picture) {
    float *values = picture->pixels;
    for (size_t i = 0; i < value_count(picture); i += picture->channels) {
        const double stored[3] = {values[i], values[i + 1], values[i + 2]};
        for (size_t c = 0; c < 3; c++) {
            const float *row = picture->tags.to_rec709[c];
            values[i + c] = saturated(row[0] * stored[0] + row[1] * stored[1] + row[2] * stored[2]);
        }
    }
}

bool image_prepare(image *picture, rs_error *error) {
    if (picture->tags.display_size[0] && !fill_display_window(picture, error))
        return false;
    if (picture->format != RS_FORMAT_FLOAT)
        return true;
    replace_non_finite(picture);
    if (picture->tags.has_primaries && picture->channels >= 3)
        convert_primaries(picture);
    /* Lossy compression and wide gamuts leave a few negative values in sound files. */
    float *values = picture->pixels;
    for (size_t i = 0, count = value_count(picture); i < count; i++)
        values[i] = values[i] < 0 ? 0 : values[i];
    return true;
}

static unsigned divided(unsigned value, unsigned alpha, unsigned full) {
    return !alpha ? value : value >= alpha ? full : (value * full + alpha / 2) / alpha;
}

/* A pixel that covers nothing keeps its colour, which OpenEXR takes as a glow. */
void image_unpremultiply(image *picture) {
    const size_t colors = picture->channels - 1;
    if (!picture->tags.is_premultiplied || picture->channels % 2)
        return;
    for (size_t i = 0, count = value_count(picture); i < count; i += picture->channels) {
        for (size_t c = 0; c < colors; c++) {
            if (picture->format == RS_FORMAT_U8) {
                uint8_t *pixel = (uint8_t *)picture->pixels + i;
                pixel[c] = (uint8_t)divided(pixel[c], pixel[colors], UINT8_MAX);
            } else if (picture->format == RS_FORMAT_U16) {
                uint16_t *pixel = (uint16_t *)picture->pixels + i;
                pixel[c] = (uint16_t)divided(pixel[c], pixel[colors], UINT16_MAX);
            } else {
                float *pixel = (float *)picture->pixels + i;
                if (pixel[colors] > 0 && pixel[colors] < 1)
                    pixel[c] = saturated((double)pixel[c] / pixel[colors]);
            }
        }
    }
    picture->tags.is_premultiplied = false;
}

void image_warn_of_values(const image *picture, const char *path, const warnings *sink) {
    if (picture->tags.non_finite_count)
        warn_input(
            sink,
            "%s: %zu values are not finite; infinity is replaced by the image's largest value, and NaN by 0",
            path, picture->tags.non_finite_count);
}
