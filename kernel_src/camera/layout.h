/* The camera, the pixel filter and the integrator's settings: all that can change without the scene. */
#ifndef KERNEL_CAMERA_LAYOUT_H
#define KERNEL_CAMERA_LAYOUT_H

#include "kernel_src/base/keys.h"
#include "kernel_src/base/vector.h"

#define RS_CAMERA_PERSPECTIVE 0u
#define RS_CAMERA_ORTHOGRAPHIC 1u
#define RS_CAMERA_LATLONG 2u
#define RS_CAMERA_FISHEYE 3u

/* With OpenCV's names. */
typedef struct rs_lens {
    float k1, k2, k3, k4, k5, k6, p1, p2;
    /* How far from the axis rays go before the model folds back: an angle for a fisheye, and otherwise a
     * tangent. It is 0 for a pinhole. */
    float reach;
} rs_lens;

typedef struct rs_camera_data {
    uint32_t kind; /* RS_CAMERA_... */
    rs_vec3 position, right, up, forward;
    float half_height; /* Of the view; in perspective at a distance of 1, and for a fisheye an angle. */
    float pixel_aspect;
    rs_vec2 shift;
    float aperture_radius;
    float focus_distance;
    float near_depth, far_depth; /* Of the clipping planes; RS_FAR if there is no far one. */
    float depth_unit;            /* The host's length for each of the kernels'. */
    rs_lens lens;
} rs_camera_data;

/* What can change of that while the shutter is open. */
typedef struct rs_camera_key {
    rs_vec3 position, up, forward;
    float half_height, pixel_aspect;
    rs_vec2 shift;
    float aperture_radius, focus_distance;
} rs_camera_key;

/* The pixel filter's inverse distribution, in pixels from the centre, at this many equal steps. */
#define RS_FILTER_STEPS 1024

enum {
    RS_LEARN_NEVER,
    RS_LEARN_ALWAYS,
    RS_LEARN_WHERE_IT_PAYS
};

typedef struct rs_view_data {
    rs_camera_data camera;
    uint32_t seed;
    uint32_t max_bounces;
    float clamp; /* RS_FAR if off. */
    float blur_glossy;
    float occlusion_distance;
    uint32_t transparent, transparent_glass;
    uint32_t learn; /* RS_LEARN_... */
    float filter[RS_FILTER_STEPS + 1];
    rs_vec3 origin;             /* In the user's coordinates. */
    rs_camera_data next_camera; /* That of the next frame. */
    uint32_t has_aperture;      /* At any time. */
    uint32_t camera_steps;      /* 0 if it stays still. */
    rs_camera_key camera_keys[RS_MOST_KEYS];
} rs_view_data;

#endif
