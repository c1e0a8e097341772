/* Film to scene-linear halves or floats. Halves round to the nearest even, and saturate short of infinity. */
#ifndef KERNEL_STAGES_CONVERT_TO_HALF_FLOAT_H
#define KERNEL_STAGES_CONVERT_TO_HALF_FLOAT_H

#include "kernel_src/base/vector.h"
#include "kernel_src/film/pixel.h"

RS_DEVICE uint16_t nearest_half(float value) {
    const uint32_t sign = (float_to_bits(value) >> 16) & 0x8000u;
    const float size = min_f(fabsf(value), 65504.0f);
    /* Floats next to 0.5 are spaced as subnormal halves are, so the addition rounds. */
    if (size < 1.0f / 16384.0f)
        return (uint16_t)(sign | (float_to_bits(size + 0.5f) - float_to_bits(0.5f)));
    const uint32_t rebiased = float_to_bits(size) - ((127u - 15u) << 23);
    return (uint16_t)(sign | ((rebiased + 0xfffu + ((rebiased >> 13) & 1u)) >> 13));
}

RS_DEVICE void kernel_convert_to_half_float(const RS_PRIVATE rs_call *call, uint32_t item) {
    float components[4];
    if (film_components(call, item, components))
        for (uint32_t i = 0; i < 4; i++)
            ((RS_GLOBAL uint16_t *)call->buffers[1])[(uint64_t)item * 4 + i] = nearest_half(components[i]);
}

RS_DEVICE void kernel_convert_to_float(const RS_PRIVATE rs_call *call, uint32_t item) {
    float components[4];
    if (film_components(call, item, components))
        for (uint32_t i = 0; i < 4; i++)
            ((RS_GLOBAL float *)call->buffers[1])[(uint64_t)item * 4 + i] = components[i];
}

#endif
