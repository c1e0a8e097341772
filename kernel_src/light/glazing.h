/* Decides whether the glass between a point and a light is mere glazing, which a straight shadow ray can
 * stand for, or a lens or a prism, whose light only refracted paths can find.
 *
 * Shadow rays and paths both add up, to first order, how far the faces on their way turn a ray and how much
 * they focus it. A window's two faces cancel, and so does a bulb around its lamp. From the sums follows a
 * straightness between 0 and 1: that share of the light is weighed between the two kinds of ray as if there
 * were no glass, and paths alone bring the rest. So nothing is counted twice. */
#ifndef KERNEL_LIGHT_GLAZING_H
#define KERNEL_LIGHT_GLAZING_H

#include "kernel_src/base/vector.h"

/* Straightness falls from 1 to 0 as the turn, in radians, or the gain in brightness rises from half of these
 * to all. They bound the error of a straight ray: the first that of its direction, and the second leaves
 * about 1% in brightness once the first order is made up for. */
#define RS_GLAZING_TURN 0.06f
#define RS_GLAZING_GAIN 0.3f

/* All zeros stands for no glass. */
typedef struct rs_glazing {
    rs_vec3 turn;
    /* Sums over the faces, at distances t from the point: of refractive power times t and times t squared,
     * and of the distance by which flat faces bring the light nearer. */
    float focus, focus_squared, shortening;
    float first_index, last_index;
} rs_glazing;

/* `normal` faces the ray, and `curvature` is the sum of its two principal ones, positive if it bulges. */
RS_DEVICE void glazing_add_face(RS_PRIVATE rs_glazing *glazing, rs_vec3 direction, float t, rs_vec3 normal,
                                float curvature, float near_index, float far_index) {
    const float cosine = dot3(direction, normal);
    const float sine_squared = 1.0f - cosine * cosine;
    /* By Snell's law, the step in the ray's momentum along the normal. */
    const float step =
        safe_sqrt(square(far_index) - sine_squared) - safe_sqrt(square(near_index) - sine_squared);
    glazing->turn = add_scaled3(glazing->turn, add_scaled3(normal, direction, -cosine), step);
    glazing->focus += step * (curvature * t);
    glazing->focus_squared += step * (curvature * t) * t;
    glazing->shortening += 2.0f * t * (1.0f / far_index - 1.0f / near_index);
    glazing->first_index = glazing->first_index > 0.0f ? glazing->first_index : near_index;
    glazing->last_index = far_index;
}

/* By how much of itself the glass raises the light from that distance. */
RS_DEVICE float glazing_gain(const RS_PRIVATE rs_glazing *glazing, float distance) {
    return glazing->focus - (glazing->focus_squared - glazing->last_index * glazing->shortening) / distance;
}

/* A ray that was `refracted` sees the angles of a straight one, scaled by the indices at its two ends. */
RS_DEVICE float glazing_straightness(const RS_PRIVATE rs_glazing *glazing, float distance, bool refracted) {
    if (glazing->first_index == 0.0f)
        return 1.0f;
    const float turn =
        length3(glazing->turn) * (refracted ? glazing->first_index / glazing->last_index : 1.0f);
    const float error =
        max_f(turn / RS_GLAZING_TURN, fabsf(glazing_gain(glazing, distance)) / RS_GLAZING_GAIN);
    return clamp_f(2.0f - 2.0f * error, 0.0f, 1.0f);
}

/* What multiplies the light of a shadow ray that has arrived. If no path `shares` that light, the straight
 * ray stands for the bent ones too: they keep their power, but make no caustic. */
RS_DEVICE float glazing_share(const RS_PRIVATE rs_glazing *glazing, float distance, bool shares) {
    const float straightness = glazing_straightness(glazing, distance, false);
    /* A lamp within glass is so near to it that its parts gain unlike amounts, and are seen at other angles.
     * For the whole lamp, the two cancel. */
    const float most = shares && glazing->last_index > glazing->first_index ? 0.0f : RS_GLAZING_GAIN;
    const float gain = clamp_f(glazing_gain(glazing, distance), -most, most);
    return straightness / square(1.0f - 0.5f * gain) + (shares ? 0.0f : 1.0f - straightness);
}

#endif
