/* Film to sRGB bytes for a display, with the exposure and the view transform. Alpha stays linear. */
#ifndef KERNEL_STAGES_CONVERT_TO_BYTE_H
#define KERNEL_STAGES_CONVERT_TO_BYTE_H

#include "kernel_src/film/pixel.h"
#include "kernel_src/film/srgb.h"
#include "kernel_src/film/view_transform.h"

RS_DEVICE uint8_t nearest_byte(float value) {
    return (uint8_t)(clamp_f(value, 0.0f, 1.0f) * 255.0f + 0.5f);
}

RS_DEVICE void kernel_convert_to_byte(const rs_call *call, uint32_t item) {
    float components[4];
    if (!film_components(call, item, components))
        return;
    const rs_vec3 exposed =
        scale3(vec3(components[0], components[1], components[2]), call->values.convert.gain);
    const rs_vec3 shown = view_transform(exposed, call->values.convert.view_transform);
    RS_GLOBAL uint8_t *pixel = (RS_GLOBAL uint8_t *)call->buffers[1] + (uint64_t)item * 4;
    pixel[0] = nearest_byte(srgb_encode(shown.x));
    pixel[1] = nearest_byte(srgb_encode(shown.y));
    pixel[2] = nearest_byte(srgb_encode(shown.z));
    pixel[3] = nearest_byte(components[3]);
}

#endif
