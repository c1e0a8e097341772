/* Where a pixel's sums lie in the film, and what they stand for. raysplit/device.h gives the format. */
#ifndef KERNEL_FILM_PIXEL_H
#define KERNEL_FILM_PIXEL_H

#include "kernel_src/base/call.h"

enum {
    RS_CHANNEL_SAMPLES,
    RS_CHANNEL_RED,
    RS_CHANNEL_GREEN,
    RS_CHANNEL_BLUE,
    RS_FIXED_CHANNELS
};

/* Whether it has a channel for the ray through a pixel's centre, beside depth and the object's id. */
RS_DEVICE bool film_has_labels(rs_film_view film) {
    return (film.position | film.surface_normal | film.uv | film.flow | film.part_id | film.material_id |
            film.class_id) != 0;
}

RS_DEVICE uint64_t film_index(rs_film_view film, uint32_t x, uint32_t y) {
    return ((uint64_t)(y - film.y) * film.width + (x - film.x)) * film.channels;
}

/* Of a pixel with samples. Subtracting first keeps an empty pixel at exactly 0 where division is inexact. */
RS_DEVICE float film_alpha(rs_film_view film, const RS_GLOBAL int64_t *sums) {
    const float whole = (float)sums[RS_CHANNEL_SAMPLES] * film.unit_scale;
    const float missing = film.transparency != 0 ? (float)sums[film.transparency] : 0.0f;
    return missing <= 0.0f ? 1.0f : missing < whole ? rs_exact_divide(whole - missing, whole) : 0.0f;
}

/* Gives the four components of a conversion's pixel number `item`, or false past its last pixel. */
RS_DEVICE bool film_components(const RS_PRIVATE rs_call *call, uint32_t item, RS_PRIVATE float *components) {
    const rs_convert_values convert = call->values.convert;
    if (item >= convert.width * convert.height)
        return false;
    const RS_GLOBAL int64_t *sums =
        (const RS_GLOBAL int64_t *)call->buffers[0] +
        film_index(convert.film, convert.x + item % convert.width, convert.y + item / convert.width);
    const float samples = (float)sums[RS_CHANNEL_SAMPLES];
    for (uint32_t i = 0; i < 4; i++) {
        if (convert.channels[i] == RS_NO_INDEX)
            components[i] = 1.0f;
        else if (samples <= 0.0f)
            components[i] = 0.0f;
        else if (convert.film.transparency != 0 && convert.channels[i] == convert.film.transparency)
            components[i] = film_alpha(convert.film, sums);
        else
            components[i] = rs_exact_divide((float)sums[convert.channels[i]], samples) * convert.units[i];
    }
    return true;
}

#endif
