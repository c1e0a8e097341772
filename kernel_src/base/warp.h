/* Maps from the unit square to discs and directions, and the frames that orient them. */
#ifndef KERNEL_BASE_WARP_H
#define KERNEL_BASE_WARP_H

#include "kernel_src/base/trigonometry.h"

typedef struct rs_frame {
    rs_vec3 x, y, z;
} rs_frame;

/* An orthonormal frame around a unit vector (Duff et al. 2017). */
RS_DEVICE rs_frame frame_around(rs_vec3 z) {
    const float sign = times_sign(1.0f, z.z);
    const float a = -1.0f / (sign + z.z);
    const float b = z.x * z.y * a;
    const rs_frame frame = {vec3(1.0f + sign * z.x * z.x * a, sign * b, -sign * z.x),
                            vec3(b, sign + z.y * z.y * a, -z.y), z};
    return frame;
}

RS_DEVICE rs_vec3 frame_to_world(rs_frame frame, rs_vec3 v) {
    return add_scaled3(add_scaled3(scale3(frame.x, v.x), frame.y, v.y), frame.z, v.z);
}

RS_DEVICE rs_vec3 frame_to_local(rs_frame frame, rs_vec3 v) {
    return vec3(dot3(v, frame.x), dot3(v, frame.y), dot3(v, frame.z));
}

/* Uniform on the unit disc, keeping strata compact (Shirley and Chiu 1997). */
RS_DEVICE rs_vec2 sample_disc(rs_vec2 random) {
    const float a = 2.0f * random.x - 1.0f;
    const float b = 2.0f * random.y - 1.0f;
    const float larger = max_f(fabsf(a), fabsf(b));
    const float smaller = min_f(fabsf(a), fabsf(b));
    const rs_vec2 turn = unit_circle_near_zero(0.25f * RS_PI * smaller / max_f(larger, 1e-20f));
    /* The two are swapped by masks, because a branch here would be mispredicted every other time. */
    const uint32_t swap =
        (float_to_bits(turn.x) ^ float_to_bits(turn.y)) & (0u - (uint32_t)(fabsf(a) < fabsf(b)));
    return vec2(times_sign(larger * bits_to_float(float_to_bits(turn.x) ^ swap), a),
                times_sign(larger * bits_to_float(float_to_bits(turn.y) ^ swap), b));
}

/* Around +Z, with density z / pi. */
RS_DEVICE rs_vec3 sample_cosine(rs_vec2 random) {
    const rs_vec2 disc = sample_disc(random);
    return vec3(disc.x, disc.y, safe_sqrt(1.0f - disc.x * disc.x - disc.y * disc.y));
}

/* Uniform on the unit sphere. The first number gives the height along Y. */
RS_DEVICE rs_vec3 sample_sphere(rs_vec2 random) {
    const float y = 1.0f - 2.0f * random.x;
    const float radius = safe_sqrt(1.0f - y * y);
    const rs_vec2 turn = unit_circle(random.y);
    return vec3(radius * turn.x, y, radius * turn.y);
}

/* By the cosine around any unit vector, as the sum of it and a point on the unit sphere. That takes no frame,
 * and a number means much the same direction on every surface, so strata hold across curves and later
 * bounces. */
RS_DEVICE rs_vec3 sample_cosine_around(rs_vec3 normal, rs_vec2 random) {
    const rs_vec3 sum = add_scaled3(sample_sphere(random), normal, 1.000001f);
    return scale3(sum, 1.0f / sqrtf(max_f(dot3(sum, sum), 1e-30f)));
}

/* Uniform in the cone around +Z whose half angle has 1 - cos = `height`; its solid angle is 2 pi height. */
RS_DEVICE rs_vec3 sample_cone(rs_vec2 random, float height) {
    const rs_vec2 disc = sample_disc(random);
    const float drop = height * (disc.x * disc.x + disc.y * disc.y);
    const float stretch = safe_sqrt(height * (2.0f - drop));
    return vec3(disc.x * stretch, disc.y * stretch, 1.0f - drop);
}

/* The weight of a sample of density `own` beside one of density `other` (Veach's power heuristic). */
RS_DEVICE float mis_weight(float own, float other) {
    return 1.0f / (1.0f + square(other / own));
}

#endif
