/* The clear sky from the ground: sunlight scattered by air and haze and absorbed by ozone, integrated along
 * each ray. The coefficients, and the isotropic series that stands for all later scattering, are those of
 * Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique" (2020). Lengths are
 * kilometres from the planet's centre. */
#include "host/procedural/environment.h"

#include <stdlib.h>

#define GROUND_RADIUS 6360.0
#define TOP_RADIUS 6460.0
#define EYE_ALTITUDE 0.05
#define HAZE_ANISOTROPY 0.8

enum {
    SKY_HEIGHT = 192,
    ALTITUDES = 32,
    SUN_COSINES = 128,
    RAY_STEPS = 32,
    SPHERE_DIRECTIONS = 64
};

typedef struct atmosphere {
    sky_request request;
    vector sunlight[ALTITUDES][SUN_COSINES]; /* The share that arrives. */
    vector later_orders[ALTITUDES];          /* Radiance scattered again, for each unit of scattering. */
    vector ground_radiance;
} atmosphere;

typedef struct medium {
    vector air;  /* Scattering. */
    double haze; /* Scattering. */
    vector extinction;
} medium;

static vector grey(double value) {
    return (vector){value, value, value};
}

static vector transmittance(vector depth) {
    return (vector){exp(-depth.x), exp(-depth.y), exp(-depth.z)};
}

static medium medium_at(const atmosphere *sky, double altitude) {
    const vector air = vector_scale((vector){5.802e-3, 13.558e-3, 33.1e-3}, exp(-altitude / 8));
    const double haze = sky->request.haze * exp(-altitude / 1.2);
    const double ozone = fmax(0, 1 - fabs(altitude - 25) / 15);
    return (medium){
        air, 3.996e-3 * haze,
        vector_step(vector_add(air, grey(4.44e-3 * haze)), (vector){0.650e-3, 1.881e-3, 0.085e-3}, ozone)};
}

/* How far a ray goes in the atmosphere, from a radius and at a cosine to the vertical. */
static double ray_length(double radius, double cosine, bool *meets_ground) {
    const double nearest_squared = radius * radius * (1 - cosine * cosine);
    *meets_ground = cosine < 0 && nearest_squared < GROUND_RADIUS * GROUND_RADIUS;
    return -radius * cosine + (*meets_ground ? -sqrt(GROUND_RADIUS * GROUND_RADIUS - nearest_squared)
                                             : sqrt(fmax(TOP_RADIUS * TOP_RADIUS - nearest_squared, 0)));
}

/* Steps along a ray, and the tables' rows, grow by squares: the air is densest where they start. */
static double squared_share(double index, double count) {
    return index * index / (count * count);
}

static double row_altitude(int row) {
    return EYE_ALTITUDE + (TOP_RADIUS - GROUND_RADIUS - EYE_ALTITUDE) * squared_share(row, ALTITUDES - 1);
}

static double row_of(double altitude) {
    const double share = (altitude - EYE_ALTITUDE) / (TOP_RADIUS - GROUND_RADIUS - EYE_ALTITUDE);
    return sqrt(fmin(fmax(share, 0), 1)) * (ALTITUDES - 1);
}

static vector trace_sunlight(const atmosphere *sky, double altitude, double cosine) {
    const double radius = GROUND_RADIUS + altitude;
    bool is_shadowed;
    const double length = ray_length(radius, cosine, &is_shadowed);
    vector depth = {0};
    for (int i = 0; i < RAY_STEPS && !is_shadowed; i++) {
        const double t = length * squared_share(i + 0.5, RAY_STEPS);
        const double height = sqrt(radius * radius + 2 * radius * cosine * t + t * t) - GROUND_RADIUS;
        depth = vector_step(depth, medium_at(sky, height).extinction,
                            length * (squared_share(i + 1, RAY_STEPS) - squared_share(i, RAY_STEPS)));
    }
    return is_shadowed ? (vector){0} : transmittance(depth);
}

static vector interpolate(const vector *values, int count, double index) {
    const int first = (int)fmin(index, count - 2);
    return vector_step(values[first], vector_subtract(values[first + 1], values[first]), index - first);
}

/* Columns crowd around the horizon, where the light changes fastest. */
static double column_cosine(int column) {
    const double root = 2.0 * column / (SUN_COSINES - 1) - 1;
    return root * fabs(root);
}

static vector sunlight_at(const atmosphere *sky, double altitude, double cosine) {
    const double column = (1 + copysign(sqrt(fmin(fabs(cosine), 1)), cosine)) / 2 * (SUN_COSINES - 1);
    const double row = row_of(altitude);
    const int below = (int)fmin(row, ALTITUDES - 2);
    const vector rows[2] = {interpolate(sky->sunlight[below], SUN_COSINES, column),
                            interpolate(sky->sunlight[below + 1], SUN_COSINES, column)};
    return interpolate(rows, 2, row - below);
}

typedef struct ray_light {
    vector radiance;  /* For a solar irradiance of 1. */
    vector scattered; /* What the ray would gather in a uniform radiance of 1. */
} ray_light;

static ray_light march(const atmosphere *sky, double altitude, vector direction, bool is_isotropic) {
    const vector start = {0, GROUND_RADIUS + altitude, 0};
    const double cosine = vector_dot(direction, sky->request.to_sun);
    const double g = is_isotropic ? 0 : HAZE_ANISOTROPY;
    const double air_phase = (is_isotropic ? 1 : 0.75 * (1 + cosine * cosine)) / (4 * M_PI);
    const double haze_phase = (1 - g * g) / pow(1 + g * g - 2 * g * cosine, 1.5) / (4 * M_PI);
    bool meets_ground;
    const double length = ray_length(start.y, direction.y, &meets_ground);
    ray_light sum = {0};
    vector through = grey(1);
    for (int i = 0; i < RAY_STEPS; i++) {
        const vector point = vector_step(start, direction, length * squared_share(i + 0.5, RAY_STEPS));
        const double radius = vector_length(point);
        const medium here = medium_at(sky, radius - GROUND_RADIUS);
        const double step = length * (squared_share(i + 1, RAY_STEPS) - squared_share(i, RAY_STEPS));
        const vector kept = transmittance(vector_scale(here.extinction, step));
        const vector weight = vector_multiply(through, (vector){(1 - kept.x) / here.extinction.x,
                                                                (1 - kept.y) / here.extinction.y,
                                                                (1 - kept.z) / here.extinction.z});
        const vector scattered = vector_multiply(weight, vector_add(here.air, grey(here.haze)));
        const vector sun =
            sunlight_at(sky, radius - GROUND_RADIUS, vector_dot(point, sky->request.to_sun) / radius);
        const vector turned = vector_step(grey(here.haze * haze_phase), here.air, air_phase);
        sum.radiance = vector_add(sum.radiance, vector_multiply(vector_multiply(weight, turned), sun));
        if (!is_isotropic)
            sum.radiance = vector_add(
                sum.radiance, vector_multiply(scattered, interpolate(sky->later_orders, ALTITUDES,
                                                                     row_of(radius - GROUND_RADIUS))));
        sum.scattered = vector_add(sum.scattered, scattered);
        through = vector_multiply(through, kept);
    }
    if (meets_ground)
        sum.radiance = vector_add(sum.radiance, vector_multiply(through, sky->ground_radiance));
    return sum;
}

/* A Fibonacci spiral, which covers the sphere evenly. */
static vector sphere_direction(int index) {
    const double y = 1 - (2.0 * index + 1) / SPHERE_DIRECTIONS;
    const double angle = index * M_PI * (3 - sqrt(5));
    return (vector){sqrt(1 - y * y) * cos(angle), y, sqrt(1 - y * y) * sin(angle)};
}

/* Each order of scattering is the same share of the one before, so they sum as a geometric series. */
static vector sum_later_orders(const atmosphere *sky, double altitude) {
    vector second = {0};
    vector share = {0};
    for (int i = 0; i < SPHERE_DIRECTIONS; i++) {
        const ray_light light = march(sky, altitude, sphere_direction(i), true);
        second = vector_step(second, light.radiance, 1.0 / SPHERE_DIRECTIONS);
        share = vector_step(share, light.scattered, 1.0 / SPHERE_DIRECTIONS);
    }
    return (vector){second.x / (1 - share.x), second.y / (1 - share.y), second.z / (1 - share.z)};
}

static void light_ground(atmosphere *sky, vector irradiance) {
    sky->ground_radiance = vector_add(
        sky->ground_radiance, vector_scale(vector_multiply(sky->request.ground_color, irradiance), 1 / M_PI));
}

static vector sky_radiance(const void *context, vector direction) {
    return vector_scale(march(context, EYE_ALTITUDE, direction, false).radiance, SOLAR_IRRADIANCE);
}

bool sky_bake(const sky_request *request, uint32_t threads, image *out, vector *sun_irradiance,
              rs_error *error) {
    atmosphere *sky = calloc(1, sizeof *sky);
    if (!sky)
        return FAIL_MEMORY(error, "the sky");
    sky->request = *request;
    for (int row = 0; row < ALTITUDES; row++)
        for (int column = 0; column < SUN_COSINES; column++)
            sky->sunlight[row][column] = trace_sunlight(sky, row_altitude(row), column_cosine(column));
    const vector sun = trace_sunlight(sky, EYE_ALTITUDE, request->to_sun.y);
    *sun_irradiance = vector_scale(sun, SOLAR_IRRADIANCE);
    light_ground(sky, vector_scale(sun, fmax(request->to_sun.y, 0)));
    for (int row = 0; row < ALTITUDES; row++)
        sky->later_orders[row] = sum_later_orders(sky, row_altitude(row));
    for (int i = 0; i < SPHERE_DIRECTIONS / 2; i++) {
        const vector direction = sphere_direction(i);
        light_ground(sky, vector_scale(march(sky, EYE_ALTITUDE, direction, false).radiance,
                                       direction.y * 4 * M_PI / SPHERE_DIRECTIONS));
    }
    const bool baked = environment_bake(SKY_HEIGHT, sky_radiance, sky, threads, out, error);
    free(sky);
    return baked;
}
