/* Reads, converts and cleans the values of an image in memory. */
#include "host/base/array.h"
#include "host/image/decoders.h"

#include <math.h>

static size_t pixel_count(const image *picture) {
    return (size_t)picture->width * picture->height;
}

static bool is_alpha(const image *picture, size_t value_index) {
    return picture->channels % 2 == 0 && value_index % picture->channels == picture->channels - 1;
}

static float value_at(const image *picture, size_t index) {
    switch (picture->format) {
    case RS_FORMAT_U8:
        return (float)((const uint8_t *)picture->pixels)[index] / UINT8_MAX;
    case RS_FORMAT_U16:
        return (float)((const uint16_t *)picture->pixels)[index] / UINT16_MAX;
    default:
        return ((const float *)picture->pixels)[index];
    }
}

void image_pixel(const image *picture, size_t index, float rgba[4]) {
    const size_t first = index * picture->channels, last = first + picture->channels - 1;
    for (size_t c = 0; c < 3; c++)
        rgba[c] = value_at(picture, first + (picture->channels < 3 ? 0 : c));
    rgba[3] = picture->channels % 2 == 0 ? value_at(picture, last) : 1;
}

bool image_has_transparency(const image *picture) {
    for (size_t i = 1; picture->channels % 2 == 0 && i <= pixel_count(picture); i++)
        if (value_at(picture, i * picture->channels - 1) < 1)
            return true;
    return false;
}

float srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

bool image_to_linear_float(image *picture, const char *path, rs_error *error) {
    if (picture->format == RS_FORMAT_FLOAT)
        return true;
    const size_t count = pixel_count(picture) * picture->channels;
    float *linear = allocate_array(count, sizeof *linear);
    if (!linear) {
        image wanted = *picture;
        wanted.format = RS_FORMAT_FLOAT;
        image_fail_memory(&wanted, error);
        return error_locate(error, path, 0);
    }
    for (size_t i = 0; i < count; i++)
        linear[i] = is_alpha(picture, i) ? value_at(picture, i) : srgb_to_linear(value_at(picture, i));
    free(picture->pixels);
    picture->pixels = linear;
    picture->format = RS_FORMAT_FLOAT;
    return true;
}

image_summary image_summarize(const image *picture) {
    image_summary summary = {.size = {picture->width, picture->height}};
    const size_t count = pixel_count(picture);
    for (size_t i = 0; i < count; i++) {
        float rgba[4];
        image_pixel(picture, i, rgba);
        for (size_t c = 0; c < 3; c++)
            summary.mean_rgb[c] += isfinite(rgba[c]) ? rgba[c] : 0;
        for (size_t c = 0; c < picture->channels; c++)
            summary.non_finite_values += isfinite(value_at(picture, i * picture->channels + c)) ? 0U : 1U;
    }
    for (size_t c = 0; c < 3; c++)
        summary.mean_rgb[c] /= (double)count;
    return summary;
}
