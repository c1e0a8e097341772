/* View transforms: from scene-linear light to what a display can show, still linear and from 0 to 1. */
#ifndef KERNEL_FILM_VIEW_TRANSFORM_H
#define KERNEL_FILM_VIEW_TRANSFORM_H

#include "kernel_src/base/vector.h"

/* X(constant, name in the ABI) */
#define RS_VIEW_TRANSFORMS(X) X(RS_VIEW_STANDARD, "standard") X(RS_VIEW_NEUTRAL, "neutral")

#define RS_VIEW_CONSTANT(constant, name) constant,
enum {
    RS_VIEW_TRANSFORMS(RS_VIEW_CONSTANT) RS_VIEW_COUNT
};

/* Khronos PBR Neutral (2024): takes off the 4% that a dielectric reflects, keeps colours as they are up to
 * 0.76, and from there compresses them and fades them to white. */
RS_DEVICE rs_vec3 view_neutral(rs_vec3 color) {
    const float reflected = 0.04f;
    const float knee = 0.8f - reflected;
    const float fading = 0.15f;
    const float least = smallest3(color);
    color = sub3(color,
                 splat3(least < 2.0f * reflected ? least - square(least) / (4.0f * reflected) : reflected));
    const float peak = largest3(color);
    if (peak <= knee)
        return color;
    const float new_peak = 1.0f - square(1.0f - knee) / (peak + 1.0f - 2.0f * knee);
    return mix3(splat3(new_peak), scale3(color, new_peak / peak), 1.0f / (fading * (peak - new_peak) + 1.0f));
}

RS_DEVICE rs_vec3 view_transform(rs_vec3 color, uint32_t transform) {
    color = min3(max3(color, splat3(0.0f)), splat3(1e30f));
    if (transform == RS_VIEW_NEUTRAL)
        color = view_neutral(color);
    return min3(color, splat3(1.0f));
}

#endif
