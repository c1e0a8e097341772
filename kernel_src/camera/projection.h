/* From a point in the world to its place in the image: the inverse of camera.h, through the lens's centre. */
#ifndef KERNEL_CAMERA_PROJECTION_H
#define KERNEL_CAMERA_PROJECTION_H

#include "kernel_src/camera/distortion.h"

/* Whether the camera gives the point a place at all, be that outside the image. */
RS_DEVICE bool camera_projects(const RS_PRIVATE rs_camera_data *camera, rs_vec3 point) {
    return camera->kind != RS_CAMERA_PERSPECTIVE ||
           dot3(sub3(point, camera->position), camera->forward) > 0.0f;
}

/* In pixels from the centre of an image of `size`, with +Y down. */
RS_DEVICE rs_vec2 camera_projection(const RS_PRIVATE rs_camera_data *camera, rs_vec3 point, rs_vec2 size) {
    const rs_vec3 away = sub3(point, camera->position);
    const float depth = dot3(away, camera->forward);
    rs_vec2 at = vec2(dot3(away, camera->right), -dot3(away, camera->up));
    if (camera->kind == RS_CAMERA_LATLONG)
        return vec2(angle_of(depth, at.x) * (0.5f * RS_INV_PI) * size.x,
                    angle_of(sqrtf(square(depth) + square(at.x)), at.y) * RS_INV_PI * size.y);
    if (camera->kind == RS_CAMERA_PERSPECTIVE)
        at = distorted_point(&camera->lens, vec2(at.x / depth, at.y / depth));
    if (camera->kind == RS_CAMERA_FISHEYE) {
        const float across = max_f(sqrtf(square(at.x) + square(at.y)), 1e-30f);
        const float radius = distorted_radius(&camera->lens, true, angle_of(depth, across));
        at = vec2(at.x / across * radius, at.y / across * radius);
    }
    return vec2((0.5f * at.x / (camera->half_height * camera->pixel_aspect) - camera->shift.x) * size.y,
                (0.5f * at.y / camera->half_height + camera->shift.y) * size.y);
}

#endif
