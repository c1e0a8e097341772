/* From a place in the image to a ray. */
#ifndef KERNEL_CAMERA_CAMERA_H
#define KERNEL_CAMERA_CAMERA_H

#include "kernel_src/base/warp.h"
#include "kernel_src/camera/layout.h"
#include "kernel_src/geometry/ray.h"

RS_DEVICE float sample_filter(const RS_GLOBAL rs_view_data *view, float random) {
    const float position = random * RS_FILTER_STEPS;
    const int32_t step = (int32_t)position;
    return mix_f(view->filter[step], view->filter[step + 1], position - (float)step);
}

/* A thin lens. `at` is in pixels from the top left corner of an image of `size`. */
RS_DEVICE rs_ray camera_ray(const rs_camera_data *camera, rs_vec2 at, rs_vec2 size, rs_vec2 lens_random) {
    const rs_vec2 screen = vec2((2.0f * at.x - size.x) / size.y, (size.y - 2.0f * at.y) / size.y);
    rs_vec2 slope = vec2(screen.x * camera->tan_half_fov, screen.y * camera->tan_half_fov);
    rs_ray ray = {camera->position, 0.0f, camera->forward, RS_FAR};
    if (camera->aperture_radius > 0.0f) {
        const rs_vec2 disc = sample_disc(lens_random);
        const rs_vec2 lens = vec2(disc.x * camera->aperture_radius, disc.y * camera->aperture_radius);
        ray.origin = add3(ray.origin, add_scaled3(scale3(camera->right, lens.x), camera->up, lens.y));
        slope = vec2(slope.x - lens.x / camera->focus_distance, slope.y - lens.y / camera->focus_distance);
    }
    ray.direction =
        normalize3(add_scaled3(add_scaled3(camera->forward, camera->right, slope.x), camera->up, slope.y));
    return ray;
}

#endif
