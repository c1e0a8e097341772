/* A product photographer's three lights. Their edges give metals something to reflect, and their size keeps
 * shadows soft. A white surface that faces the key light has a radiance a little under 1. */
#include "host/procedural/environment.h"

#include "host/base/array.h"

enum {
    STUDIO_HEIGHT = 96
};

static const struct soft_box {
    double azimuth, elevation;
    double half_width, half_height; /* On a plane at distance 1. */
    vector radiance;
} soft_boxes[] = {
    {-42, 48, 0.40, 0.32, {4.9, 4.75, 4.5}}, /* Key */
    {62, 16, 0.30, 0.42, {0.7, 0.75, 0.85}}, /* Fill */
    {150, 52, 0.50, 0.14, {2.6, 2.7, 2.9}},  /* Rim */
};

static double smooth_step(double from, double to, double value) {
    const double t = fmin(fmax((value - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

static double coverage(const struct soft_box *light, vector direction) {
    const vector axis = vector_from_angles(light->azimuth, light->elevation);
    const double depth = vector_dot(direction, axis);
    if (depth <= 0)
        return 0;
    const vector across = vector_unit(vector_cross(axis, (vector){0, 1, 0}));
    const double x = fabs(vector_dot(direction, across)) / depth;
    const double y = fabs(vector_dot(direction, vector_cross(across, axis))) / depth;
    const double blur = 0.06;
    return smooth_step(-blur, blur, light->half_width - x) * smooth_step(-blur, blur, light->half_height - y);
}

static vector studio_radiance(const void *context, vector direction) {
    (void)context;
    const double room = 0.2 + 0.13 * smooth_step(-0.3, 0.8, direction.y);
    vector sum = {room, room, room};
    for (size_t i = 0; i < COUNT_OF(soft_boxes); i++)
        sum = vector_step(sum, soft_boxes[i].radiance, coverage(&soft_boxes[i], direction));
    return sum;
}

bool studio_bake(uint32_t threads, image *out, rs_error *error) {
    return environment_bake(STUDIO_HEIGHT, studio_radiance, NULL, threads, out, error);
}
