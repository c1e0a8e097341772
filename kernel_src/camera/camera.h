/* From a place in the image to a ray. */
#ifndef KERNEL_CAMERA_CAMERA_H
#define KERNEL_CAMERA_CAMERA_H

#include "kernel_src/base/warp.h"
#include "kernel_src/camera/distortion.h"
#include "kernel_src/geometry/ray.h"

RS_DEVICE float sample_filter(const RS_GLOBAL rs_view_data *view, float random) {
    const float position = random * RS_FILTER_STEPS;
    const int32_t step = (int32_t)position;
    return mix_f(view->filter[step], view->filter[step + 1], position - (float)step);
}

/* `screen` is where the ray crosses the plane at a distance of 1. */
RS_DEVICE rs_ray thin_lens_ray(const RS_PRIVATE rs_camera_data *camera, rs_vec2 screen, rs_vec2 lens_random) {
    rs_ray ray = {camera->position, 0.0f, camera->forward, RS_FAR};
    if (camera->aperture_radius > 0.0f) {
        const rs_vec2 disc = sample_disc(lens_random);
        const rs_vec2 lens = vec2(disc.x * camera->aperture_radius, disc.y * camera->aperture_radius);
        ray.origin = add3(ray.origin, add_scaled3(scale3(camera->right, lens.x), camera->up, lens.y));
        screen = vec2(screen.x - lens.x / camera->focus_distance, screen.y - lens.y / camera->focus_distance);
    }
    ray.direction =
        normalize3(add_scaled3(add_scaled3(camera->forward, camera->right, screen.x), camera->up, screen.y));
    return ray;
}

/* `share` is of the image's width and height, which span a whole and a half turn. */
RS_DEVICE rs_ray latlong_ray(const RS_PRIVATE rs_camera_data *camera, rs_vec2 share) {
    const rs_vec2 around = unit_circle(share.x - floorf(share.x) - 0.5f);
    const rs_vec2 down = unit_circle(0.5f * clamp_f(share.y, 0.0f, 1.0f));
    const rs_frame frame = {camera->right, camera->up, camera->forward};
    const rs_ray ray = {camera->position, 0.0f,
                        normalize3(frame_to_world(frame, vec3(down.y * around.y, down.x, down.y * around.x))),
                        RS_FAR};
    return ray;
}

/* Outside the image that a lens forms, a ray has no length, and brings no light. */
RS_DEVICE bool camera_ray_is_void(rs_ray ray) {
    return ray.t_max == 0.0f;
}

RS_DEVICE rs_ray distorted_ray(const RS_PRIVATE rs_camera_data *camera, rs_vec2 screen, rs_vec2 lens_random) {
    const bool fisheye = camera->kind == RS_CAMERA_FISHEYE;
    const rs_vec3 seen = undistorted_direction(camera->lens, fisheye, vec2(screen.x, -screen.y));
    const rs_frame frame = {camera->right, negate3(camera->up), camera->forward};
    const rs_ray straight = {camera->position, 0.0f,
                             direction_or(frame_to_world(frame, seen), camera->forward),
                             dot3(seen, seen) > 0.0f ? RS_FAR : 0.0f};
    return fisheye || camera_ray_is_void(straight)
               ? straight
               : thin_lens_ray(camera, vec2(seen.x, -seen.y), lens_random);
}

RS_DEVICE rs_ray unclipped_ray(const RS_PRIVATE rs_camera_data *camera, rs_vec2 at, rs_vec2 size,
                               rs_vec2 lens_random) {
    if (camera->kind == RS_CAMERA_LATLONG)
        return latlong_ray(camera, vec2(at.x / size.x, at.y / size.y));
    const rs_vec2 screen =
        vec2(((2.0f * at.x - size.x) / size.y + 2.0f * camera->shift.x) * camera->half_height *
                 camera->pixel_aspect,
             ((size.y - 2.0f * at.y) / size.y + 2.0f * camera->shift.y) * camera->half_height);
    if (camera->lens.reach > 0.0f)
        return distorted_ray(camera, screen, lens_random);
    if (camera->kind == RS_CAMERA_PERSPECTIVE)
        return thin_lens_ray(camera, screen, lens_random);
    const rs_ray parallel = {
        add3(camera->position, add_scaled3(scale3(camera->right, screen.x), camera->up, screen.y)), 0.0f,
        camera->forward, RS_FAR};
    return parallel;
}

/* How far a ray travels for each unit of depth. */
RS_DEVICE float camera_slant(const RS_PRIVATE rs_camera_data *camera, rs_vec3 direction) {
    return camera->kind == RS_CAMERA_PERSPECTIVE ? 1.0f / max_f(dot3(direction, camera->forward), 1e-7f)
                                                 : 1.0f;
}

/* The length of a camera ray, from the near plane to the far one. */
RS_DEVICE float camera_ray_length(const RS_PRIVATE rs_camera_data *camera, rs_vec3 direction) {
    const float length = (camera->far_depth - camera->near_depth) * camera_slant(camera, direction);
    return camera->far_depth < RS_FAR ? length : RS_FAR;
}

/* `at` is in pixels from the top left corner of an image of `size`. The ray starts on the near plane. */
RS_DEVICE rs_ray camera_ray(const RS_PRIVATE rs_camera_data *camera, rs_vec2 at, rs_vec2 size,
                            rs_vec2 lens_random) {
    rs_ray ray = unclipped_ray(camera, at, size, lens_random);
    ray.origin =
        add_scaled3(ray.origin, ray.direction, camera->near_depth * camera_slant(camera, ray.direction));
    ray.t_max = min_f(ray.t_max, camera_ray_length(camera, ray.direction));
    return ray;
}

/* A pixel in the image's centre spans x, plus y times the distance from the camera. */
RS_DEVICE rs_vec2 camera_pixel_size(const RS_PRIVATE rs_camera_data *camera, rs_vec2 image_size) {
    const float span = 2.0f * camera->half_height / image_size.y;
    return camera->kind == RS_CAMERA_ORTHOGRAPHIC ? vec2(span, 0.0f) : vec2(0.0f, span);
}

RS_DEVICE bool camera_looks_around(const RS_PRIVATE rs_camera_data *camera) {
    return camera->kind == RS_CAMERA_LATLONG || camera->kind == RS_CAMERA_FISHEYE;
}

/* Along the view axis; for a camera that can look behind itself, the distance. It is in the host's units. */
RS_DEVICE float camera_depth(const RS_PRIVATE rs_camera_data *camera, rs_vec3 point) {
    const rs_vec3 away = sub3(point, camera->position);
    return camera->depth_unit * (camera_looks_around(camera) ? length3(away) : dot3(away, camera->forward));
}

#endif
