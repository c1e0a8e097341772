/* Packs the integrator's settings, the pixel filter and the camera. */
#include "plugins/sdk/scene/tracks.h"

#include "kernel_src/camera/distortion.h"

#define RS_NODE rs_view_data
const rs_node_kind rs_integrator_nodes = {"integrator", RS_WORDS("path"),
                                          RS_PARAMETERS(RS_INTEGRATOR_PARAMETERS)};
#undef RS_NODE

#define RS_NODE rs_camera_data
/* The types are in the order of RS_CAMERA_... */
const rs_node_kind rs_camera_nodes = {"camera", RS_WORDS("perspective", "orthographic", "latlong", "fisheye"),
                                      RS_PARAMETERS(RS_CAMERA_PARAMETERS)};

const rs_node_kind rs_filter_nodes = {"filter", RS_WORDS("box", "gaussian", "blackman_harris"),
                                      RS_PARAMETERS()};

/* Each filter's integral from 0 to x, up to a factor, where x is 1 at its radius. */
static double box_integral(double x) {
    return x;
}

/* Cut off at four standard deviations. */
static double gaussian_integral(double x) {
    return erf(4 * x / sqrt(2));
}

/* The four-term window of Harris 1978. */
static double blackman_harris_integral(double x) {
    return 0.35875 * x +
           (0.48829 * sin(M_PI * x) + 0.14128 / 2 * sin(2 * M_PI * x) + 0.01168 / 3 * sin(3 * M_PI * x)) /
               M_PI;
}

/* In the order of rs_filter_nodes. */
static const struct {
    double (*integral)(double x);
    double radius_pixels;
} filters[] = {{box_integral, 0.5}, {gaussian_integral, 2.0}, {blackman_harris_integral, 1.5}};

static void invert_filter(uint32_t filter, float *table) {
    const double whole = filters[filter].integral(1);
    const int middle = RS_FILTER_STEPS / 2;
    for (int step = 0; step <= middle; step++) {
        /* The last step stops short of a thin tail's end, which it would otherwise spread samples evenly to.
         */
        const double share = step == middle && filter != 0 ? 1 - 0.2 / middle : (double)step / middle;
        double x = 0;
        for (int bit = 0; bit <= 24; bit++)
            if (x + ldexp(1, -bit) <= 1 && filters[filter].integral(x + ldexp(1, -bit)) <= share * whole)
                x += ldexp(1, -bit);
        table[middle - step] = (float)(-x * filters[filter].radius_pixels);
        table[middle + step] = (float)(x * filters[filter].radius_pixels);
    }
}

/* A model is fitted within its image, and farther out may turn back or meet a pole. */
static float lens_reach(const rs_lens *lens, bool fisheye) {
    const bool is_pinhole = !fisheye && lens->k1 == 0 && lens->k2 == 0 && lens->k3 == 0 && lens->k4 == 0 &&
                            lens->k5 == 0 && lens->k6 == 0 && lens->p1 == 0 && lens->p2 == 0;
    const int steps = 2048;
    const double widest_perspective = 89 * M_PI / 180;
    float reach = 0;
    for (int step = 1; !is_pinhole && step <= steps; step++) {
        const float next = (float)(fisheye ? M_PI * step / steps : tan(widest_perspective * step / steps));
        if (step > 1 && !(distorted_radius(lens, fisheye, next) > distorted_radius(lens, fisheye, reach)))
            break;
        reach = next;
    }
    return reach;
}

static bool pack_camera(const rs_node *node, float scale, rs_camera_data *camera, rs_error *error) {
    *camera = (rs_camera_data){.pixel_aspect = 1, .depth_unit = 1 / scale};
    if (!rs_node_read(&rs_camera_nodes, node, 0, camera, &camera->kind, error))
        return false;
    const double whole = camera->half_height; /* It was read as an angle or a height. */
    camera->half_height = (float)(camera->kind == RS_CAMERA_PERSPECTIVE    ? tan(whole * M_PI / 360)
                                  : camera->kind == RS_CAMERA_ORTHOGRAPHIC ? whole / 2 * scale
                                  : camera->kind == RS_CAMERA_FISHEYE      ? whole * M_PI / 360
                                                                           : M_PI / 2);
    camera->lens.reach = lens_reach(&camera->lens, camera->kind == RS_CAMERA_FISHEYE);
    camera->position = scale3(camera->position, scale);
    camera->aperture_radius *= scale;
    camera->focus_distance *= scale;
    camera->near_depth *= scale;
    camera->far_depth =
        camera->far_depth > 0 ? clamp_f(camera->far_depth * scale, camera->near_depth, RS_FAR) : RS_FAR;
    camera->right = cross3(camera->forward, camera->up);
    return fabsf(length3(camera->right) - 1) < 1e-3f ||
           rs_fail(error, RS_ERROR_INPUT, "the camera's forward and up must be unit vectors at right angles");
}

static bool pack_camera_keys(rs_array keys, float scale, rs_view_data *view, rs_error *error) {
    view->camera_steps = keys.count > 0 ? (uint32_t)keys.count - 1 : 0;
    view->has_aperture = view->camera.aperture_radius > 0;
    for (uint64_t i = 0; i < keys.count; i++) {
        rs_camera_data key;
        if (!pack_camera(RS_ELEMENT(rs_node, keys, i), scale, &key, error))
            return false;
        if (key.kind != view->camera.kind)
            return rs_fail(error, RS_ERROR_INPUT, "the camera changes its type while the shutter is open");
        view->has_aperture |= key.aperture_radius > 0;
        view->camera_keys[i] =
            (rs_camera_key){key.position,     key.up,    key.forward,         key.half_height,
                            key.pixel_aspect, key.shift, key.aperture_radius, key.focus_distance};
    }
    return true;
}

bool rs_pack_view(const rs_scene *scene, float scale, rs_view_data *view, rs_error *error) {
    uint32_t filter;
    if (!rs_node_read(&rs_integrator_nodes, scene->integrator, 0, view, NULL, error) ||
        !rs_node_read(&rs_filter_nodes, scene->filter, 0, view, &filter, error))
        return false;
    if (view->clamp == 0)
        view->clamp = RS_FAR;
    view->occlusion_distance = min_f(view->occlusion_distance * scale, RS_FAR);
    invert_filter(filter, view->filter);
    view->origin = vec3((float)scene->origin[0], (float)scene->origin[1], (float)scene->origin[2]);
    const rs_array next = rs_track_keys(scene->next_frame, RS_TRACK_CAMERA, 0);
    return rs_check_tracks(scene, error) && pack_camera(scene->camera, scale, &view->camera, error) &&
           pack_camera(next.count > 0 ? next.data : scene->camera, scale, &view->next_camera, error) &&
           pack_camera_keys(rs_track_keys(scene->motion, RS_TRACK_CAMERA, 0), scale, view, error);
}

uint32_t rs_view_uses(const rs_view_data *view) {
    return (view->blur_glossy > 0 ? RS_USES_BLURRING : 0) | (view->transparent_glass ? RS_USES_MATTES : 0);
}
