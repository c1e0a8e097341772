/* The denoiser's error does not shrink as fast as noise does, and it smooths away what is as small as a
 * pixel. So a pixel moves toward its denoised value only as far as the noise around it explains the
 * difference between the two, as in the estimator of James and Stein (1961). With more samples it moves ever
 * less. */
#include "host/film/denoise.h"

#include "host/base/system.h"
#include "host/film/denoiser.h"
#include "host/film/passes.h"

/* A pixel's measure of its own variance has one degree of freedom, so noise and differences are averaged
 * over a tent that reaches this many pixels each way. */
#define REACH 3

/* Even that average is often too low, which would leave specks. */
#define NOISE_MARGIN 2.0

/* At an edge, even and odd samples differ far more than their stratified mean errs, and the guides have the
 * same error, so the denoiser cannot remove it. This share of the squared contrast therefore counts as a
 * difference. Any share from 0.1 to 0.3 does about as well on the scenes of docs/film.md. */
#define EDGE_DOUBT 0.2

/* Light counts by its relative error, down to this share of the picture's mean. */
#define DARK_SHARE 0.1

/* No pixel counts for more than this relative, squared difference that its noise does not explain. Otherwise
 * two fireflies that cancel in the measure would pass for detail, and a lamp would keep the noise around it.
 */
#define LARGEST_SURPRISE 0.1

/* For a pixel that cannot tell its noise. */
#define UNKNOWN_VARIANCE 1e12

typedef enum picture_part {
    COLOR,
    TRANSPARENCY
} picture_part;

typedef struct pixel_state {
    float albedo[3], normal[3];
    float filtered[3];       /* The part at hand, on its way through the denoiser. Transparency is a grey. */
    float noise, difference; /* Of that part, squared. */
    float variances[2];      /* For each part; that of the colour is of the mean of its components. */
    bool is_certain[2];      /* Nothing is added to an empty pixel, and no hole is made in a solid one. */
} pixel_state;

typedef struct denoise_job {
    const film *sums;
    rs_rect crop;
    double shadow_fade;
    float (*pixels)[4]; /* They start plain. */
    pixel_state *states;
    picture_part part;
    double dark_level;
} denoise_job;

static double square(double value) {
    return value * value;
}

static double mean_of(const float *color) {
    return ((double)color[0] + color[1] + color[2]) / 3;
}

/* From the difference between the even and the odd samples, in the film's units. */
static double light_variance(const film_layout *layout, const int64_t *sums) {
    const double samples = (double)sums[CHANNEL_SAMPLES], odd_count = floor(samples / 2);
    const double even_count = samples - odd_count, even = (double)sums[layout->first[GROUP_even]];
    const int64_t *color = sums + CHANNEL_RED;
    const double odd = ((double)color[0] + (double)color[1] + (double)color[2]) / 3 - even;
    return square(even / even_count - odd / odd_count) * even_count * odd_count / square(samples);
}

/* A sample of a shadow or of alpha is all or nothing, so its mean tells its variance. */
static double binary_variance(double mean, double samples) {
    return fmax(mean * (1 - mean), 0) / samples;
}

static void measure_noise(const film_layout *layout, const int64_t *sums, pixel_state *state) {
    const double samples = (double)sums[CHANNEL_SAMPLES], unit = ldexp(samples, UNIT_EXPONENT);
    double light = layout_has(layout, GROUP_even) && samples > 1
                       ? ldexp(light_variance(layout, sums), -2 * TYPICAL_SUM_BITS)
                       : UNKNOWN_VARIANCE;
    double alpha = 0;
    if (layout_has(layout, GROUP_transparency))
        alpha = binary_variance((double)sums[layout->first[GROUP_transparency]] / unit, samples);
    if (layout_has(layout, GROUP_catcher)) {
        const int64_t *catcher = sums + layout->first[GROUP_catcher], *behind = catcher + CATCHER_BEHIND;
        const double shadow = samples > 1 ? binary_variance(catcher_lit_share(catcher), samples) : 1;
        const double behind_sum = ((double)behind[0] + (double)behind[1] + (double)behind[2]) / 3;
        light += shadow * square(behind_sum / ldexp(samples, TYPICAL_SUM_BITS));
        alpha +=
            layout->shape.clear_background ? shadow * square((double)catcher[CATCHER_COVERAGE] / unit) : 0;
    }
    state->variances[COLOR] = (float)light;
    state->variances[TRANSPARENCY] = (float)alpha;
}

static void read_pixel(const denoise_job *job, uint32_t x, uint32_t y, const int64_t *sums) {
    const film_layout *layout = &job->sums->layout;
    const size_t at = (size_t)(y - job->crop.y) * job->crop.width + x - job->crop.x;
    float *pixel = job->pixels[at];
    pixel_state *state = &job->states[at];
    const double samples = (double)sums[CHANNEL_SAMPLES], unit = ldexp(samples, UNIT_EXPONENT);
    int64_t layer[LAYER_CHANNELS] = {0};
    picture_pass.resolve(&picture_pass, layout, sums, layer);
    for (size_t i = 0; i < 3; i++) {
        pixel[i] = (float)((double)layer[LAYER_FIRST + i] / ldexp(samples, TYPICAL_SUM_BITS));
        state->albedo[i] = (float)((double)sums[layout->first[GROUP_albedo] + i] / unit);
        state->normal[i] = (float)((double)sums[layout->first[GROUP_normal] + i] / unit);
    }
    pixel[3] = (float)((double)layer[LAYER_TRANSPARENCY] / unit);
    measure_noise(layout, sums, state);
    if (!layout_has(layout, GROUP_transparency))
        return;
    const double passed = (double)sums[layout->first[GROUP_transparency]];
    const bool is_on_border = !x || !y || x + 1 == layout->shape.width || y + 1 == layout->shape.height;
    state->is_certain[COLOR] = passed >= unit && mean_of(pixel) == 0;
    state->is_certain[TRANSPARENCY] = passed == 0 || (is_on_border && pixel[3] == 1);
}

static void read_tile(void *context, size_t index) {
    const denoise_job *job = context;
    const film_layout *layout = &job->sums->layout;
    const uint32_t tile = layout_window_tile(layout, layout->tiles, index);
    const rs_rect rect = layout_tile_rect(layout, tile);
    int64_t loaded[RS_TILE_SIZE * RS_TILE_SIZE * MAX_CHANNELS], *sums = loaded;
    film_load_tile(job->sums, tile, loaded, (size_t)rect.width * layout->channel_count);
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++)
        for (uint32_t x = rect.x; x < rect.x + rect.width; x++, sums += layout->channel_count) {
            if (!rect_contains(job->crop, x, y) || sums[CHANNEL_SAMPLES] <= 0)
                continue;
            catcher_fade_shadow(layout, job->shadow_fade, x, y, sums);
            read_pixel(job, x, y, sums);
        }
}

/* The pixels of the crop that are within `reach` of one, counted from the crop's corner. */
static rs_rect around(const denoise_job *job, uint32_t x, uint32_t y, uint32_t reach) {
    const uint32_t left = x < reach ? 0 : x - reach, top = y < reach ? 0 : y - reach;
    return rect_overlap((rs_rect){left, top, x + reach + 1 - left, y + reach + 1 - top},
                        (rs_rect){0, 0, job->crop.width, job->crop.height});
}

static pixel_state *state_at(const denoise_job *job, uint32_t x, uint32_t y) {
    return &job->states[(size_t)y * job->crop.width + x];
}

/* Between a denoised pixel and its eight neighbours. */
static double squared_contrast(const denoise_job *job, uint32_t x, uint32_t y) {
    const rs_rect near = around(job, x, y, 1);
    const double own = mean_of(state_at(job, x, y)->filtered);
    double sum = 0;
    for (uint32_t row = near.y; row < near.y + near.height; row++)
        for (uint32_t column = near.x; column < near.x + near.width; column++)
            sum += square(mean_of(state_at(job, column, row)->filtered) - own);
    return sum / 8;
}

static void compare_row(void *context, size_t y) {
    const denoise_job *job = context;
    for (uint32_t x = 0; x < job->crop.width; x++) {
        const float *pixel = job->pixels[y * job->crop.width + x];
        pixel_state *state = state_at(job, x, (uint32_t)y);
        const double plain = job->part == COLOR ? mean_of(pixel) : pixel[3],
                     filtered = mean_of(state->filtered);
        const double doubt = job->part == COLOR ? EDGE_DOUBT * squared_contrast(job, x, (uint32_t)y) : 0;
        const double noise = NOISE_MARGIN * state->variances[job->part];
        const double difference = square(plain - filtered) + doubt;
        const double scale = job->part == COLOR ? square(filtered) + square(job->dark_level) +
                                                      fmax(difference - noise, 0) / LARGEST_SURPRISE
                                                : 1;
        state->noise = (float)(noise / scale);
        state->difference = (float)(difference / scale);
    }
}

/* The share of the way from the plain value to the denoised one. */
static double denoised_share(const denoise_job *job, uint32_t x, uint32_t y) {
    const rs_rect near = around(job, x, y, REACH);
    double noise = 0, difference = 0;
    for (uint32_t row = near.y; row < near.y + near.height; row++)
        for (uint32_t column = near.x; column < near.x + near.width; column++) {
            const double tent =
                (REACH + 1 - abs((int)row - (int)y)) * (REACH + 1 - abs((int)column - (int)x));
            noise += tent * state_at(job, column, row)->noise;
            difference += tent * state_at(job, column, row)->difference;
        }
    return noise < difference ? noise / difference : noise > 0;
}

static void blend_row(void *context, size_t y) {
    const denoise_job *job = context;
    for (uint32_t x = 0; x < job->crop.width; x++) {
        float *pixel = job->pixels[y * job->crop.width + x];
        const pixel_state *state = state_at(job, x, (uint32_t)y);
        const double share = state->is_certain[job->part] ? 0 : denoised_share(job, x, (uint32_t)y);
        for (size_t i = 0; job->part == COLOR && i < 3; i++)
            pixel[i] += (float)share * (state->filtered[i] - pixel[i]);
        if (job->part == TRANSPARENCY)
            pixel[3] += (float)(share * (mean_of(state->filtered) - pixel[3]));
    }
}

static bool filter(const denoise_job *job, denoiser_input input, uint32_t threads, rs_error *error) {
    pixel_state *first = job->states;
    const denoiser_request request = {.width = job->crop.width,
                                      .height = job->crop.height,
                                      .threads = threads,
                                      .input = input,
                                      .values = input == DENOISER_ALBEDO ? first->albedo : first->filtered,
                                      .albedo = first->albedo,
                                      .normal = first->normal,
                                      .pixel_bytes = sizeof *first};
    return denoiser_run(&request, error);
}

static bool denoise_part(denoise_job *job, picture_part part, uint32_t threads, rs_error *error) {
    const size_t count = (size_t)job->crop.width * job->crop.height;
    for (size_t at = 0; at < count; at++)
        for (size_t i = 0; i < 3; i++)
            job->states[at].filtered[i] = job->pixels[at][part == COLOR ? i : 3];
    if (!filter(job, part == COLOR ? DENOISER_LIGHT : DENOISER_FRACTIONS, threads, error))
        return false;
    double sum = 0;
    for (size_t at = 0; at < count; at++)
        sum += mean_of(job->states[at].filtered);
    job->part = part;
    job->dark_level = fmax(DARK_SHARE * sum / (double)count, ldexp(1, -TYPICAL_SUM_BITS));
    parallel_for(threads, job->crop.height, compare_row, job);
    parallel_for(threads, job->crop.height, blend_row, job);
    return true;
}

double denoise_bytes(const film *sums) {
    const rs_rect crop = sums->layout.shape.crop;
    return (double)crop.width * crop.height * (sizeof(pixel_state) + sizeof(float[4]));
}

bool denoise(const film *sums, double shadow_fade, uint32_t threads, float **pixels, rs_error *error) {
    const film_layout *layout = &sums->layout;
    denoise_job job = {.sums = sums, .crop = layout->shape.crop, .shadow_fade = shadow_fade};
    job.pixels = calloc((size_t)job.crop.width * job.crop.height, sizeof *job.pixels);
    job.states = calloc((size_t)job.crop.width * job.crop.height, sizeof *job.states);
    bool done = (job.pixels && job.states) || FAIL_MEMORY(error, "denoising");
    if (done)
        parallel_for(threads, (size_t)layout->tiles.width * layout->tiles.height, read_tile, &job);
    /* Half-transparent surfaces leave noise in the albedo, which the denoiser would take for a texture. */
    done = done && filter(&job, DENOISER_ALBEDO, threads, error) &&
           denoise_part(&job, COLOR, threads, error) &&
           (!layout_has(layout, GROUP_transparency) || denoise_part(&job, TRANSPARENCY, threads, error));
    free(job.states);
    if (!done)
        free(job.pixels);
    *pixels = done ? *job.pixels : NULL;
    return done;
}
