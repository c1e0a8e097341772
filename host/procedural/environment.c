#include "host/procedural/environment.h"

#include "host/base/array.h"
#include "host/base/system.h"

/* A smaller map is metered at this many rows, since its texels span too wide an angle to have one direction.
 */
#define LEAST_METERED_ROWS 32.0

typedef struct bake_job {
    image *picture;
    vector (*radiance)(const void *context, vector direction);
    const void *context;
} bake_job;

static void bake_row(void *context, size_t row) {
    const bake_job *job = context;
    const uint32_t width = job->picture->width;
    const double polar = M_PI * ((double)row + 0.5) / job->picture->height;
    float *texel = (float *)job->picture->pixels + 3 * row * width;
    for (uint32_t x = 0; x < width; x++, texel += 3) {
        const double longitude = 2 * M_PI * ((x + 0.5) / width - 0.5);
        const vector direction = {sin(polar) * cos(longitude), cos(polar), sin(polar) * sin(longitude)};
        vector_store_floats(job->radiance(job->context, direction), texel);
    }
}

bool environment_bake(uint32_t height, vector (*radiance)(const void *context, vector direction),
                      const void *context, uint32_t threads, image *out, rs_error *error) {
    *out = (image){.width = 2 * height,
                   .height = height,
                   .format = RS_FORMAT_FLOAT,
                   .channels = 3,
                   .pixels = allocate_array((size_t)2 * height * height, sizeof(float[3]))};
    if (!out->pixels)
        return FAIL_MEMORY(error, "the world's image");
    parallel_for(threads, height, bake_row, &(bake_job){out, radiance, context});
    return true;
}

/* The mean radiance of a row, and that of radiance times the direction in the row's own plane. */
static double meter_row(const image *map, size_t row, vector *moment) {
    const size_t steps = (size_t)(map->width * ceil(2 * LEAST_METERED_ROWS / map->width));
    const size_t repeats = steps / map->width;
    const double step_cosine = cos(2 * M_PI / (double)steps), step_sine = sin(2 * M_PI / (double)steps);
    vector direction = {1, 0, 0};
    double mean = 0;
    *moment = (vector){0};
    for (size_t i = 0; i < steps; i++) {
        float rgba[4];
        image_pixel(map, row * map->width + i / repeats, rgba);
        const double share = vector_largest((vector){rgba[0], rgba[1], rgba[2]}) / (double)steps;
        mean += share;
        *moment = vector_step(*moment, direction, share);
        direction = (vector){direction.x * step_cosine - direction.z * step_sine, 0,
                             direction.x * step_sine + direction.z * step_cosine};
    }
    return mean;
}

/* From the first two bands of spherical harmonics (Ramamoorthi and Hanrahan 2001). That is exact for a
 * uniform surround or sky, and three quarters of the truth for a lone sun. */
double environment_white_level(const image *map) {
    const size_t repeats = (size_t)ceil(LEAST_METERED_ROWS / map->height), steps = repeats * map->height;
    double mean = 0;
    vector moment = {0};
    for (size_t i = 0; i < steps; i++) {
        const double step = M_PI / (double)steps, polar = step * ((double)i + 0.5);
        const double share = sin(polar) * sin(step / 2); /* Of the sphere. */
        vector level;
        const double row_mean = meter_row(map, i / repeats, &level);
        mean += share * row_mean;
        moment = vector_step(
            moment, (vector){sin(polar) * level.x, cos(polar) * row_mean, sin(polar) * level.z}, share);
    }
    return mean + 2 * vector_length(moment);
}
