/* OpenCV's two models of a lens: Brown and Conrady's, with a rational radial factor, and Kannala and Brandt's
 * fisheye. Points lie on the plane at a distance of 1, with +Y down as in OpenCV. */
#ifndef KERNEL_CAMERA_DISTORTION_H
#define KERNEL_CAMERA_DISTORTION_H

#include "kernel_src/camera/layout.h"

/* Each halving gains a bit of the radius. */
#define RS_LENS_HALVINGS 30
/* Tangential terms are small, so Newton's method starts close to its goal. */
#define RS_LENS_NEWTON_STEPS 5

RS_DEVICE float radial_factor(const RS_PRIVATE rs_lens *lens, float radius_squared) {
    const float s = radius_squared;
    return (1.0f + s * (lens->k1 + s * (lens->k2 + s * lens->k3))) /
           (1.0f + s * (lens->k4 + s * (lens->k5 + s * lens->k6)));
}

/* How far from the image's centre a ray lands. `from_axis` is a fisheye's angle, or else its tangent. */
RS_DEVICE float distorted_radius(const RS_PRIVATE rs_lens *lens, bool fisheye, float from_axis) {
    const float s = square(from_axis);
    return from_axis * (fisheye ? 1.0f + s * (lens->k1 + s * (lens->k2 + s * (lens->k3 + s * lens->k4)))
                                : radial_factor(lens, s));
}

RS_DEVICE rs_vec2 distorted_point(const RS_PRIVATE rs_lens *lens, rs_vec2 p) {
    const float s = square(p.x) + square(p.y);
    const float factor = radial_factor(lens, s);
    return vec2(p.x * factor + 2.0f * lens->p1 * p.x * p.y + lens->p2 * (s + 2.0f * square(p.x)),
                p.y * factor + 2.0f * lens->p2 * p.x * p.y + lens->p1 * (s + 2.0f * square(p.y)));
}

/* The inverse of distorted_radius(), or the lens's reach if that gives less. */
RS_DEVICE float undistorted_radius(const RS_PRIVATE rs_lens *lens, bool fisheye, float radius) {
    float low = 0.0f;
    float step = lens->reach;
    for (uint32_t i = 0; i < RS_LENS_HALVINGS; i++) {
        step *= 0.5f;
        low += distorted_radius(lens, fisheye, low + step) <= radius ? step : 0.0f;
    }
    return low;
}

/* One step toward the point that distorts to `goal`. The derivatives are differences. */
RS_DEVICE rs_vec2 newton_step(const RS_PRIVATE rs_lens *lens, rs_vec2 p, rs_vec2 goal) {
    const float h = 1e-3f;
    const rs_vec2 at = distorted_point(lens, p);
    const rs_vec2 right = distorted_point(lens, vec2(p.x + h, p.y));
    const rs_vec2 down = distorted_point(lens, vec2(p.x, p.y + h));
    const rs_vec2 dx = vec2(right.x - at.x, right.y - at.y);
    const rs_vec2 dy = vec2(down.x - at.x, down.y - at.y);
    const rs_vec2 miss = vec2(goal.x - at.x, goal.y - at.y);
    const float scale = h / (dx.x * dy.y - dx.y * dy.x);
    return vec2(p.x + scale * (miss.x * dy.y - miss.y * dy.x), p.y + scale * (dx.x * miss.y - dx.y * miss.x));
}

/* The direction that lands at a point, with +Z along the view axis; zero if none does. It has unit length for
 * a fisheye, and otherwise a z of 1. */
RS_DEVICE_COLD rs_vec3 undistorted_direction(rs_lens lens, bool fisheye, rs_vec2 at) {
    const float radius = sqrtf(square(at.x) + square(at.y));
    const float from_axis = undistorted_radius(&lens, fisheye, radius);
    const rs_vec2 outward = radius > 0.0f ? vec2(at.x / radius, at.y / radius) : vec2(0.0f, 0.0f);
    if (fisheye) {
        const rs_vec2 turn = unit_circle(from_axis * (0.5f * RS_INV_PI));
        return radius <= distorted_radius(&lens, true, lens.reach)
                   ? vec3(outward.x * turn.y, outward.y * turn.y, turn.x)
                   : splat3(0.0f);
    }
    rs_vec2 p = vec2(outward.x * from_axis, outward.y * from_axis);
    for (uint32_t i = 0; i < RS_LENS_NEWTON_STEPS && (lens.p1 != 0.0f || lens.p2 != 0.0f); i++)
        p = newton_step(&lens, p, at);
    const rs_vec2 landed = distorted_point(&lens, p);
    const bool lands = fabsf(landed.x - at.x) + fabsf(landed.y - at.y) <= 2e-5f * (1.0f + radius) &&
                       square(p.x) + square(p.y) <= square(1.0001f * lens.reach);
    return lands ? vec3(p.x, p.y, 1.0f) : splat3(0.0f);
}

#endif
