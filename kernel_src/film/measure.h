/* What each pixel adds to a measure of its tile: RS_MEASURE_... of raysplit/device.h. A reduction sums them.
 */
#ifndef KERNEL_FILM_MEASURE_H
#define KERNEL_FILM_MEASURE_H

#include "kernel_src/base/vector.h"
#include "kernel_src/film/pixel.h"
#include "kernel_src/state/control.h"

enum {
    RS_QUANTITY_NOISE = 1,
    RS_QUANTITY_LIT_AREA = 2,
    RS_QUANTITY_LOG_LUMINANCE = 3
};

/* Works in the film's own units, where nothing overflows and the scale of the lights cannot matter. */
RS_DEVICE float measure_pixel(rs_measure_values measure, const RS_GLOBAL int64_t *sums) {
    if (sums[RS_CHANNEL_SAMPLES] <= 0)
        return 0.0f;
    const float least = measure.floor * measure.film.radiance_scale * (float)sums[RS_CHANNEL_SAMPLES];
    const rs_vec3 color =
        vec3((float)sums[RS_CHANNEL_RED], (float)sums[RS_CHANNEL_GREEN], (float)sums[RS_CHANNEL_BLUE]);
    if (measure.quantity == RS_QUANTITY_NOISE)
        return square(
            square((2.0f * (float)sums[measure.film.even] - mean3(color)) / (mean3(color) + least)));
    const float alpha = film_alpha(measure.film, sums);
    const float luminance = dot3(color, vec3(0.2126f, 0.7152f, 0.0722f));
    if (alpha <= 0.0f || luminance <= least * alpha)
        return 0.0f;
    return measure.quantity == RS_QUANTITY_LIT_AREA ? alpha
                                                    : alpha * logf(luminance / (least * alpha)) * 1.442695f;
}

RS_DEVICE void kernel_measure_pixels(const RS_PRIVATE rs_call *call, uint32_t item) {
    const rs_measure_values measure = call->values.measure;
    const uint32_t tile = item / (RS_TILE_EDGE * RS_TILE_EDGE);
    if (tile >= measure.tile_count)
        return;
    const uint32_t corner = ((const RS_GLOBAL uint32_t *)call->buffers[2])[measure.first_tile + tile];
    const uint32_t x = (corner & 0xffffu) + item % RS_TILE_EDGE;
    const uint32_t y = (corner >> 16) + item / RS_TILE_EDGE % RS_TILE_EDGE;
    ((RS_GLOBAL float *)call->buffers[1])[item] =
        x < measure.image_width && y < measure.image_height
            ? measure_pixel(measure,
                            (const RS_GLOBAL int64_t *)call->buffers[0] + film_index(measure.film, x, y))
            : 0.0f;
}

#endif
