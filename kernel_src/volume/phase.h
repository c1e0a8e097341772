/* The phase function of Henyey and Greenstein (1941). The cosine is between the directions of travel. */
#ifndef KERNEL_VOLUME_PHASE_H
#define KERNEL_VOLUME_PHASE_H

#include "kernel_src/base/warp.h"

RS_DEVICE float phase_value(float anisotropy, float cosine) {
    const float spread = max_f(1.0f + anisotropy * (anisotropy - 2.0f * cosine), 1e-12f);
    return 0.25f * RS_INV_PI * (1.0f - anisotropy * anisotropy) / (spread * sqrtf(spread));
}

/* In proportion to its value. The inverse is multiplied out, so that it holds at an anisotropy of 0 too. */
RS_DEVICE rs_vec3 phase_sample(float anisotropy, rs_vec3 direction, rs_vec2 random) {
    const float even = 2.0f * random.x - 1.0f;
    const float bent = 1.0f + anisotropy * even;
    const float cosine = (even + anisotropy) / bent + 0.5f * anisotropy * (1.0f - anisotropy * anisotropy) *
                                                          (1.0f - even * even) / (bent * bent);
    const float sine = safe_sqrt(1.0f - cosine * cosine);
    const rs_vec2 turn = unit_circle(random.y);
    return frame_to_world(frame_around(direction), vec3(sine * turn.x, sine * turn.y, cosine));
}

#endif
