/* Distances along a ray through a homogeneous medium, with their densities. */
#ifndef KERNEL_VOLUME_DISTANCE_H
#define KERNEL_VOLUME_DISTANCE_H

#include "kernel_src/base/trigonometry.h"

/* exp(-depth) for a depth that is not negative, to a few parts in a million, and 0 from 88 on. Unlike a
 * library's, it runs in vectors. */
RS_DEVICE float attenuated(float depth) {
    const float halvings =
        bits_to_float(min_u(float_to_bits(fabsf(depth) * 1.44269504f), float_to_bits(127.0f)));
    const int32_t whole = (int32_t)(halvings + 0.5f);
    const float x = ((float)whole - halvings) * 0.693147181f;
    const float series =
        1.0f +
        x * (1.0f + x * (1.0f / 2 + x * (1.0f / 6 + x * (1.0f / 24 + x * (1.0f / 120 + x * (1.0f / 720))))));
    return series * bits_to_float((uint32_t)(127 - whole) << 23);
}

RS_DEVICE rs_vec3 beer_lambert(rs_vec3 extinction, float distance) {
    return vec3(attenuated(extinction.x * distance), attenuated(extinction.y * distance),
                attenuated(extinction.z * distance));
}

/* The integral of the transmittance over `length`, without cancellation in a thin medium. */
RS_DEVICE float visible_length(float extinction, float length) {
    const float depth = extinction * length;
    const float thick = (1.0f - attenuated(depth)) / max_f(extinction, 1e-37f);
    return depth < 0.02f ? length * (1.0f - depth * (0.5f - depth * (1.0f / 6))) : thick;
}

RS_DEVICE rs_vec3 visible_lengths(rs_vec3 extinction, float length) {
    return vec3(visible_length(extinction.x, length), visible_length(extinction.y, length),
                visible_length(extinction.z, length));
}

RS_DEVICE float sample_free_flight(float extinction, float random) {
    return extinction > 0.0f ? min_f(-logf(1.0f - random) / extinction, RS_FAR) : RS_FAR;
}

/* In proportion to the transmittance, within a length that has the given visible_length(). */
RS_DEVICE float sample_visible_distance(float extinction, float visible, float random) {
    const float lost = random * visible * extinction;
    return lost < 0.02f ? random * visible * (1.0f + lost * (0.5f + lost / 3.0f))
                        : sample_free_flight(extinction, min_f(lost, RS_BELOW_ONE));
}

/* Chances for red, green and blue that add up to 1. Dividing by the density of all three together keeps a
 * coloured medium's weights bounded (Wilkie et al. 2014). */
RS_DEVICE rs_vec3 channel_chances(rs_vec3 importance) {
    const float total = importance.x + importance.y + importance.z;
    return total > 1e-30f ? scale3(importance, 1.0f / total) : splat3(1.0f / 3.0f);
}

RS_DEVICE uint32_t pick_channel(rs_vec3 chances, float random) {
    return random < chances.x || chances.y + chances.z == 0.0f   ? 0
           : random < chances.x + chances.y || chances.z == 0.0f ? 1
                                                                 : 2;
}

/* A length of ray as a point sees it. Distances by equal angles cancel a lamp's inverse square (Kulla and
 * Fajardo 2012). */
typedef struct rs_fan {
    float foot, height; /* How far along the ray it comes nearest to the point, and how near. */
    float first_angle, angle;
} rs_fan;

RS_DEVICE rs_fan fan_from(rs_vec3 to_point, float least_height, rs_vec3 direction, float length) {
    rs_fan fan;
    fan.foot = dot3(to_point, direction);
    fan.height = max_f(length3(add_scaled3(to_point, direction, -fan.foot)),
                       max_f(least_height, 1e-4f * fabsf(fan.foot)));
    fan.first_angle = angle_of(fan.height, -fan.foot);
    fan.angle = angle_of(fan.height, min_f(length - fan.foot, 1e4f * fan.height)) - fan.first_angle;
    return fan;
}

RS_DEVICE float fan_sample(const RS_PRIVATE rs_fan *fan, float random) {
    const rs_vec2 turn = unit_circle((fan->first_angle + random * fan->angle) * (0.5f * RS_INV_PI));
    return fan->foot + fan->height * turn.y / turn.x;
}

RS_DEVICE float fan_density(const RS_PRIVATE rs_fan *fan, float distance) {
    const float along = distance - fan->foot;
    return along > 1e4f * fan->height ? 0.0f
                                      : fan->height / (fan->angle * (square(fan->height) + square(along)));
}

#endif
