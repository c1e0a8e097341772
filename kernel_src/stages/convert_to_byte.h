/* Film to 8 or 16 bits of sRGB for a display, with the exposure and the view transform. Alpha stays linear.
 */
#ifndef KERNEL_STAGES_CONVERT_TO_BYTE_H
#define KERNEL_STAGES_CONVERT_TO_BYTE_H

#include "kernel_src/film/pixel.h"
#include "kernel_src/film/srgb.h"
#include "kernel_src/film/view_transform.h"

/* Roberts' R2 sequence over the image: thresholds that are even in any small patch, and make no visible
 * pattern. They stay clear of 0 and 1, so that a value which is on a level, but for rounding, keeps it. */
RS_DEVICE float dither_threshold(uint32_t x, uint32_t y) {
    return ((float)((x * 3242174889u + y * 2447445414u) >> 26) + 0.5f) / 64.0f;
}

RS_DEVICE uint32_t quantize(float value, float top_level, float threshold) {
    return (uint32_t)min_f(max_f(value, 0.0f) * top_level + threshold, top_level);
}

/* Gives the four levels of pixel number `item`, or false past the last pixel. */
RS_DEVICE bool display_levels(const RS_PRIVATE rs_call *call, uint32_t item, float top_level,
                              RS_PRIVATE uint32_t *levels) {
    const rs_convert_values convert = call->values.convert;
    float components[4];
    if (!film_components(call, item, components))
        return false;
    const float gain = components[3] > 0.0f ? convert.gain / components[3] : convert.gain;
    const rs_vec3 shown = view_transform(scale3(vec3(components[0], components[1], components[2]), gain),
                                         convert.view_transform);
    const float threshold = convert.dither != 0 ? dither_threshold(convert.x + item % convert.width,
                                                                   convert.y + item / convert.width)
                                                : 0.5f;
    levels[0] = quantize(srgb_encode(shown.x), top_level, threshold);
    levels[1] = quantize(srgb_encode(shown.y), top_level, threshold);
    levels[2] = quantize(srgb_encode(shown.z), top_level, threshold);
    levels[3] = quantize(components[3], top_level, 0.5f);
    return true;
}

RS_DEVICE void kernel_convert_to_byte(const RS_PRIVATE rs_call *call, uint32_t item) {
    uint32_t levels[4];
    if (display_levels(call, item, 255.0f, levels))
        for (uint32_t i = 0; i < 4; i++)
            ((RS_GLOBAL uint8_t *)call->buffers[1])[(uint64_t)item * 4 + i] = (uint8_t)levels[i];
}

RS_DEVICE void kernel_convert_to_short(const RS_PRIVATE rs_call *call, uint32_t item) {
    uint32_t levels[4];
    if (display_levels(call, item, 65535.0f, levels))
        for (uint32_t i = 0; i < 4; i++)
            ((RS_GLOBAL uint16_t *)call->buffers[1])[(uint64_t)item * 4 + i] = (uint16_t)levels[i];
}

#endif
