/* Distances along a ray through an even medium, with their densities. */
#ifndef KERNEL_VOLUME_DISTANCE_H
#define KERNEL_VOLUME_DISTANCE_H

#include "kernel_src/base/trigonometry.h"

RS_DEVICE rs_vec3 beer_lambert(rs_vec3 extinction, float distance) {
    return vec3(expf(-extinction.x * distance), expf(-extinction.y * distance),
                expf(-extinction.z * distance));
}

/* The integral of the transmittance over `length`, without cancellation in a thin medium. */
RS_DEVICE float visible_length(float extinction, float length) {
    const float depth = extinction * length;
    return depth < 0.02f ? length * (1.0f - depth * (0.5f - depth / 6.0f))
                         : (1.0f - expf(-depth)) / extinction;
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

RS_DEVICE float fan_sample(const rs_fan *fan, float random) {
    const rs_vec2 turn = unit_circle((fan->first_angle + random * fan->angle) * (0.5f * RS_INV_PI));
    return fan->foot + fan->height * turn.y / turn.x;
}

RS_DEVICE float fan_density(const rs_fan *fan, float distance) {
    const float along = distance - fan->foot;
    return along > 1e4f * fan->height ? 0.0f
                                      : fan->height / (fan->angle * (square(fan->height) + square(along)));
}

#endif
