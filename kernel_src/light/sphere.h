/* Point and spot lights. One with a radius is a sphere of even radiance that shines outward and casts no
 * shadow. A spot dims each ray by its angle from the axis. */
#ifndef KERNEL_LIGHT_SPHERE_H
#define KERNEL_LIGHT_SPHERE_H

#include "kernel_src/light/sample.h"

RS_DEVICE rs_vec3 sphere_radiance(const RS_PRIVATE rs_emitter *lamp) {
    return scale3(lamp->radiance, RS_INV_PI / square(lamp->size));
}

/* For a ray toward the lamp, as in KHR_lights_punctual. */
RS_DEVICE float spot_share(const RS_PRIVATE rs_emitter *spot, rs_vec3 direction) {
    return square(clamp_f((-dot3(direction, spot->normal) - spot->edge_u.x) * spot->edge_u.y, 0.0f, 1.0f));
}

/* What is left of a lamp's light at a distance, by the curve that KHR_lights_punctual recommends. */
RS_DEVICE float range_share(const RS_PRIVATE rs_emitter *lamp, float distance_squared) {
    return max_f(1.0f - square(distance_squared / square(lamp->range)), 0.0f);
}

/* 1 - cos of the half angle that the sphere fills, without cancellation. */
RS_DEVICE float sphere_cone_height(const RS_PRIVATE rs_emitter *lamp, float distance_squared) {
    const float sine_squared = square(lamp->size) / distance_squared;
    return sine_squared / (1.0f + safe_sqrt(1.0f - sine_squared));
}

/* The density of sphere_sample() for a ray from `point` that hits the sphere. */
RS_DEVICE float sphere_pdf(const RS_PRIVATE rs_emitter *lamp, rs_vec3 point) {
    const rs_vec3 to_centre = sub3(lamp->corner, point);
    return 0.5f * RS_INV_PI / sphere_cone_height(lamp, dot3(to_centre, to_centre));
}

/* The squared half chord that a line cuts from a sphere; negative if it passes by. */
RS_DEVICE float half_chord_squared(rs_vec3 to_centre, float radius, rs_vec3 direction) {
    const rs_vec3 across = add_scaled3(to_centre, direction, -dot3(to_centre, direction));
    return square(radius) - dot3(across, across);
}

/* Where a ray enters the sphere; negative if it does not. */
RS_DEVICE float sphere_entry(const RS_PRIVATE rs_emitter *lamp, rs_vec3 origin, rs_vec3 direction) {
    const rs_vec3 to_centre = sub3(lamp->corner, origin);
    const float chord = half_chord_squared(to_centre, lamp->size, direction);
    return chord > 0.0f ? dot3(to_centre, direction) - sqrtf(chord) : -1.0f;
}

RS_DEVICE rs_light_sample sphere_sample(const RS_PRIVATE rs_emitter *lamp, rs_vec3 point, rs_vec2 random) {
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
    } else {
        const rs_vec3 in_cone = sample_cone(random, sphere_cone_height(lamp, distance_squared));
        sample.direction = frame_to_world(frame_around(sample.direction), in_cone);
        sample.distance = sample.distance * in_cone.z -
                          safe_sqrt(half_chord_squared(to_centre, lamp->size, sample.direction));
        sample.pdf = sphere_pdf(lamp, point);
        sample.weight = scale3(sphere_radiance(lamp), 1.0f / sample.pdf);
    }
    if (lamp->kind & RS_EMITTER_RANGED)
        sample.weight = scale3(sample.weight, range_share(lamp, distance_squared));
    if (lamp->kind & RS_EMITTER_SPOT)
        sample.weight = scale3(sample.weight, spot_share(lamp, sample.direction));
    return sample;
}

#endif
