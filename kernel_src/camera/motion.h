/* The camera while the shutter is open. */
#ifndef KERNEL_CAMERA_MOTION_H
#define KERNEL_CAMERA_MOTION_H

#include "kernel_src/camera/layout.h"

RS_DEVICE_COLD rs_camera_data moving_camera(const RS_GLOBAL rs_view_data *view, float time) {
    const rs_key_place place = key_place(view->camera_steps, time);
    const rs_camera_key a = view->camera_keys[place.key];
    const rs_camera_key b = view->camera_keys[place.key + 1];
    rs_camera_data camera = view->camera;
    camera.position = mix3(a.position, b.position, place.share);
    camera.forward = direction_or(mix3(a.forward, b.forward, place.share), a.forward);
    camera.right = direction_or(cross3(camera.forward, mix3(a.up, b.up, place.share)), camera.right);
    camera.up = cross3(camera.right, camera.forward);
    camera.half_height = mix_f(a.half_height, b.half_height, place.share);
    camera.pixel_aspect = mix_f(a.pixel_aspect, b.pixel_aspect, place.share);
    camera.shift = vec2(mix_f(a.shift.x, b.shift.x, place.share), mix_f(a.shift.y, b.shift.y, place.share));
    camera.aperture_radius = mix_f(a.aperture_radius, b.aperture_radius, place.share);
    camera.focus_distance = mix_f(a.focus_distance, b.focus_distance, place.share);
    return camera;
}

RS_DEVICE rs_camera_data camera_at(const RS_GLOBAL rs_view_data *view, float time) {
    if (time != 0.0f && view->camera_steps > 0)
        return moving_camera(view, time);
    return view->camera;
}

#endif
