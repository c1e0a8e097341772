/* Packs the integrator's settings, the pixel filter and the camera. */
#include "plugins/sdk/scene/pack.h"

static const rs_parameter_spec path_parameters[] = {
    {"max_bounces", RS_PARAMETER_UINT, offsetof(rs_view_data, max_bounces), {12}, 0, 1e6, 0},
    {"clamp", RS_PARAMETER_FLOAT, offsetof(rs_view_data, clamp), {0}, RS_NOT_NEGATIVE, 0},
    {"seed", RS_PARAMETER_UINT, offsetof(rs_view_data, seed), {0}, RS_INDEX, 0},
    {0}};
const rs_node_kind rs_integrator_nodes = {"integrator",
                                          (const rs_node_type[]){{"path", path_parameters}, {0}}};

static const rs_parameter_spec perspective_parameters[] = {
    {"position", RS_PARAMETER_VEC3, offsetof(rs_camera_data, position), {0, 0, 0}, RS_ANY, 0},
    {"forward", RS_PARAMETER_VEC3, offsetof(rs_camera_data, forward), {0, 0, -1}, RS_ANY, 0},
    {"up", RS_PARAMETER_VEC3, offsetof(rs_camera_data, up), {0, 1, 0}, RS_ANY, 0},
    {"fov", RS_PARAMETER_FLOAT, offsetof(rs_camera_data, tan_half_fov), {40}, 0, 180, 0},
    {"aperture_radius",
     RS_PARAMETER_FLOAT,
     offsetof(rs_camera_data, aperture_radius),
     {0},
     RS_NOT_NEGATIVE,
     0},
    {"focus_distance", RS_PARAMETER_FLOAT, offsetof(rs_camera_data, focus_distance), {1}, 1e-30, 1e30, 0},
    {0}};
const rs_node_kind rs_camera_nodes = {"camera",
                                      (const rs_node_type[]){{"perspective", perspective_parameters}, {0}}};

const rs_node_kind rs_filter_nodes = {
    "filter", (const rs_node_type[]){{"box", NULL}, {"gaussian", NULL}, {"blackman_harris", NULL}, {0}}};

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

bool rs_pack_view(const rs_scene *scene, rs_view_data *view, rs_error *error) {
    rs_camera_data *camera = &view->camera;
    uint32_t filter;
    if (!rs_node_read(&rs_integrator_nodes, scene->integrator, 0, view, NULL, error) ||
        !rs_node_read(&rs_filter_nodes, scene->filter, 0, view, &filter, error) ||
        !rs_node_read(&rs_camera_nodes, scene->camera, 0, camera, NULL, error))
        return false;
    if (view->clamp == 0)
        view->clamp = RS_FAR;
    invert_filter(filter, view->filter);
    camera->tan_half_fov = (float)tan(camera->tan_half_fov * M_PI / 360); /* It was read in degrees. */
    camera->right = cross3(camera->forward, camera->up);
    return fabsf(length3(camera->right) - 1) < 1e-3f ||
           rs_fail(error, RS_ERROR_INPUT, "the camera's forward and up must be unit vectors at right angles");
}
