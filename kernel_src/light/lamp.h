/* Point lights. One with a radius is a sphere of even radiance that shines outward and casts no shadow. */
#ifndef KERNEL_LIGHT_LAMP_H
#define KERNEL_LIGHT_LAMP_H

#include "kernel_src/light/sample.h"

RS_DEVICE rs_vec3 lamp_radiance(const rs_emitter *lamp) {
    return scale3(lamp->radiance, RS_INV_PI / square(lamp->size));
}

/* 1 - cos of the half angle that the sphere fills, without cancellation. */
RS_DEVICE float lamp_cone_height(const rs_emitter *lamp, float distance_squared) {
    const float sine_squared = square(lamp->size) / distance_squared;
    return sine_squared / (1.0f + safe_sqrt(1.0f - sine_squared));
}

/* The density of lamp_sample() for a ray from `point` that hits the sphere. */
RS_DEVICE float lamp_pdf(const rs_emitter *lamp, rs_vec3 point) {
    const rs_vec3 to_centre = sub3(lamp->corner, point);
    return 0.5f * RS_INV_PI / lamp_cone_height(lamp, dot3(to_centre, to_centre));
}

/* The squared half chord that a line cuts from a sphere; negative if it passes by. */
RS_DEVICE float half_chord_squared(rs_vec3 to_centre, float radius, rs_vec3 direction) {
    const rs_vec3 across = add_scaled3(to_centre, direction, -dot3(to_centre, direction));
    return square(radius) - dot3(across, across);
}

/* Where a ray enters the sphere; negative if it does not. */
RS_DEVICE float lamp_entry(const rs_emitter *lamp, rs_vec3 origin, rs_vec3 direction) {
    const rs_vec3 to_centre = sub3(lamp->corner, origin);
    const float chord = half_chord_squared(to_centre, lamp->size, direction);
    return chord > 0.0f ? dot3(to_centre, direction) - sqrtf(chord) : -1.0f;
}

RS_DEVICE rs_light_sample lamp_sample(const rs_emitter *lamp, rs_vec3 point, rs_vec2 random) {
    rs_light_sample sample = RS_ZEROED;
    const rs_vec3 to_centre = sub3(lamp->corner, point);
    const float distance_squared = dot3(to_centre, to_centre);
    if (distance_squared <= square(lamp->size))
        return sample;
    sample.distance = sqrtf(distance_squared);
    sample.direction = scale3(to_centre, 1.0f / sample.distance);
    if (lamp->size == 0.0f) {
        sample.distance *= 1.0f - 1e-5f; /* So that a lamp may lie on a wall. */
        sample.weight = scale3(lamp->radiance, 1.0f / distance_squared);
        return sample;
    }
    const rs_vec3 in_cone = sample_cone(random, lamp_cone_height(lamp, distance_squared));
    sample.direction = frame_to_world(frame_around(sample.direction), in_cone);
    sample.distance =
        sample.distance * in_cone.z - safe_sqrt(half_chord_squared(to_centre, lamp->size, sample.direction));
    sample.pdf = lamp_pdf(lamp, point);
    sample.weight = scale3(lamp_radiance(lamp), 1.0f / sample.pdf);
    return sample;
}

#endif
