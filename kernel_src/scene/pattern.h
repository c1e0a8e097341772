/* Textures that need no file: a chequerboard and noise, each a share from 0 to 1 at a point in space. */
#ifndef KERNEL_SCENE_PATTERN_H
#define KERNEL_SCENE_PATTERN_H

#include "kernel_src/base/sampler.h"
#include "kernel_src/scene/material.h"

/* Brings any coordinate, NaN too, into the first period. */
RS_DEVICE float within_period(float coordinate) {
    const float period = (float)RS_PATTERN_PERIOD;
    return clamp_f(coordinate - period * floorf(coordinate / period), 0.0f, period);
}

RS_DEVICE float checker_share(rs_vec3 point) {
    /* Floors and walls tend to lie at whole numbers, where rounding alone would pick the square. */
    const float nudge = 1.0f / 2048;
    return (float)(((int32_t)within_period(point.x + nudge) ^ (int32_t)within_period(point.y + nudge) ^
                    (int32_t)within_period(point.z + nudge)) &
                   1);
}

/* Perlin's quintic (2002). */
RS_DEVICE float noise_fade(float t) {
    return t * t * t * (10.0f + t * (6.0f * t - 15.0f));
}

/* Ten bits as a slope from -1 to 1. */
RS_DEVICE float noise_slope(uint32_t bits) {
    return (float)(int32_t)(bits & 1023) * (2.0f / 1023) - 1.0f;
}

/* Gradient noise (Perlin 1985) around 0, with a standard deviation near 0.2. */
RS_DEVICE float gradient_noise(rs_vec3 point, uint32_t seed) {
    const rs_vec3 at = vec3(within_period(point.x), within_period(point.y), within_period(point.z));
    const uint32_t cell_x = (uint32_t)(int32_t)at.x;
    const uint32_t cell_y = (uint32_t)(int32_t)at.y;
    const uint32_t cell_z = (uint32_t)(int32_t)at.z;
    float terms[8];
    RS_VECTOR_LOOP
    for (uint32_t corner = 0; corner < 8; corner++) {
        const uint32_t x = cell_x + (corner & 1);
        const uint32_t y = cell_y + (corner >> 1 & 1);
        const uint32_t z = cell_z + (corner >> 2);
        const uint32_t bits = hash_u32(
            seed ^ (x % RS_PATTERN_PERIOD +
                    RS_PATTERN_PERIOD * (y % RS_PATTERN_PERIOD + z % RS_PATTERN_PERIOD * RS_PATTERN_PERIOD)));
        const float dx = at.x - (float)(int32_t)x;
        const float dy = at.y - (float)(int32_t)y;
        const float dz = at.z - (float)(int32_t)z;
        terms[corner] =
            (dx * noise_slope(bits) + dy * noise_slope(bits >> 10) + dz * noise_slope(bits >> 20)) *
            noise_fade(1.0f - fabsf(dx)) * noise_fade(1.0f - fabsf(dy)) * noise_fade(1.0f - fabsf(dz));
    }
    float sum = 0.0f;
    for (uint32_t corner = 0; corner < 8; corner++)
        sum += terms[corner];
    return sum;
}

/* Each octave is twice as fine and half as strong as the one before. */
RS_DEVICE_COLD float noise_share(rs_vec3 point, uint32_t octaves) {
    /* The noise is 0 on its lattice, so each octave gets a lattice of its own. */
    const rs_vec3 offset = vec3(0.31f, 0.57f, 0.83f);
    float sum = 0.0f;
    float strength = 1.0f;
    for (uint32_t octave = 0; octave < octaves; octave++) {
        point = add3(point, offset);
        sum += strength * gradient_noise(point, hash_u32(octave + 1));
        strength *= 0.5f;
        point = scale3(point, 2.0f);
    }
    return clamp_f(0.5f + sum, 0.0f, 1.0f);
}

#endif
