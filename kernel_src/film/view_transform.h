/* View transforms: from scene-linear light to what a display can show, still linear and from 0 to 1. */
#ifndef KERNEL_FILM_VIEW_TRANSFORM_H
#define KERNEL_FILM_VIEW_TRANSFORM_H

#include "kernel_src/base/vector.h"

/* X(constant, name in the ABI) */
#define RS_VIEW_TRANSFORMS(X) \
    X(RS_VIEW_STANDARD, "standard") X(RS_VIEW_NEUTRAL, "neutral") X(RS_VIEW_FILMIC, "filmic")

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

/* The Naka-Rushton response with exponent 3/2, placed so that 18% grey stays as it is. */
RS_DEVICE float filmic_curve(float light) {
    const float grey = 0.18f;
    const float relative = min_f(light / grey, 1e12f);
    const float response = relative * sqrtf(relative);
    return response / (response + (1.0f - grey) / grey);
}

/* Like the layers of a film, each channel also sees some of the others, so that even a pure colour burns out
 * to white. Undoing that after the curve gives the middle tones their saturation back. */
RS_DEVICE rs_vec3 view_filmic(rs_vec3 color) {
    const float crosstalk = 0.15f;
    const rs_vec3 seen = mix3(color, splat3(mean3(color)), crosstalk);
    const rs_vec3 shown = vec3(filmic_curve(seen.x), filmic_curve(seen.y), filmic_curve(seen.z));
    return max3(mix3(shown, splat3(mean3(shown)), -crosstalk / (1.0f - crosstalk)), splat3(0.0f));
}

RS_DEVICE rs_vec3 view_transform(rs_vec3 color, uint32_t transform) {
    color = min3(max3(color, splat3(0.0f)), splat3(1e30f));
    if (transform == RS_VIEW_NEUTRAL)
        color = view_neutral(color);
    if (transform == RS_VIEW_FILMIC)
        color = view_filmic(color);
    return min3(color, splat3(1.0f));
}

#endif
