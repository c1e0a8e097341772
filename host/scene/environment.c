#include "host/scene/environment.h"

#include "host/base/array.h"
#include "host/base/system.h"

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
    *out = (image){2 * height, height, RS_FORMAT_FLOAT, 3,
                   allocate_array((size_t)2 * height * height, sizeof(float[3]))};
    if (!out->pixels)
        return FAIL_MEMORY(error, "the world's image");
    parallel_for(threads, height, bake_row, &(bake_job){out, radiance, context});
    return true;
}
