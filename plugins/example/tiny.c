/* A plugin made from raysplit/device.h alone. It can draw an even sky and nothing else, and says so in its
 * features, so the host refuses it any other scene by name. Its film gives floats only, and it leaves out the
 * building blocks: it renders, but does not conform. */
#include <raysplit/device.h>

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHANNELS 4 /* It declares none beyond samples, red, green and blue, so it is sent no others. */

/* Arrays have strides, since a later host's structs may be longer. */
#define ELEMENT(type, array, index) ((const type *)((const char *)(array).data + (index) * (array).stride))

struct rs_device {
    double radiance[3];
    rs_rect window;
    uint32_t tiles_across;
    int32_t exponent;
    int64_t *sums;
};

static bool fail(rs_error *error, uint32_t kind, const char *message) {
    error->kind = kind;
    (void)snprintf(error->message, sizeof error->message, "%s", message);
    return false;
}

/* Fills in as much of the host's struct as the host has room for, and leaves its size. */
static void write_sized(void *theirs, const void *ours, uint32_t our_size) {
    const uint32_t size = *(uint32_t *)theirs;
    memcpy((char *)theirs + sizeof size, (const char *)ours + sizeof size,
           (size < our_size ? size : our_size) - sizeof size);
}

static bool count_devices(uint32_t *count, rs_error *error) {
    (void)error;
    *count = 1;
    return true;
}

static bool describe_device(uint32_t index, rs_device_info *info, rs_error *error) {
    (void)index, (void)error;
    /* An even sky looks the same from anywhere, through any filter and with any seed. */
    static const char *const features[] = {"integrator.path",
                                           "integrator.path.seed",
                                           "filter.blackman_harris",
                                           "camera.perspective",
                                           "camera.perspective.position",
                                           "camera.perspective.forward",
                                           "camera.perspective.up",
                                           "world.constant",
                                           "world.constant.radiance",
                                           "film.samples",
                                           "film.red",
                                           "film.green",
                                           "film.blue"};
    const rs_device_info ours = {
        .kind = RS_DEVICE_OTHER,
        .name = "An even sky",
        .features = {features, sizeof features / sizeof *features, sizeof *features}};
    write_sized(info, &ours, sizeof ours);
    return true;
}

static bool open_device(const rs_open_request *request, rs_device **device, rs_error *error) {
    if (request->options.count > 0)
        return fail(error, RS_ERROR_INPUT, "this device has no options");
    *device = calloc(1, sizeof **device);
    return *device || fail(error, RS_ERROR_MEMORY, "out of memory for a device");
}

static void close_device(rs_device *device) {
    free(device->sums);
    free(device);
}

static bool load_scene(rs_device *device, const rs_scene *scene, uint32_t changed, rs_error *error) {
    (void)changed, (void)error;
    /* Radiance is the world's only declared parameter, and is left out if it is 0. */
    const rs_array parameters = scene->world->parameters;
    for (int i = 0; i < 3; i++)
        device->radiance[i] = parameters.count > 0 ? ELEMENT(rs_parameter, parameters, 0)->value[i] : 0;
    return true;
}

static bool clear_film(rs_device *device, const rs_film *film, rs_error *error) {
    free(device->sums);
    device->window = film->window;
    device->tiles_across = (film->width - 1) / RS_TILE_SIZE + 1;
    device->exponent = ELEMENT(rs_film_channel, film->channels, 1)->exponent;
    device->sums = calloc((size_t)film->window.width * film->window.height, CHANNELS * sizeof *device->sums);
    return device->sums || fail(error, RS_ERROR_MEMORY, "out of memory for the film");
}

static int64_t *sums_at(const rs_device *device, uint32_t x, uint32_t y) {
    return device->sums +
           ((size_t)(y - device->window.y) * device->window.width + x - device->window.x) * CHANNELS;
}

static bool read_film(rs_device *device, rs_rect rect, int64_t *sums, uint64_t row_stride, rs_error *error) {
    (void)error;
    for (uint32_t y = 0; y < rect.height; y++)
        memcpy((char *)sums + y * row_stride, sums_at(device, rect.x, rect.y + y),
               sizeof *sums * CHANNELS * rect.width);
    return true;
}

static bool restore_film(rs_device *device, rs_rect rect, const int64_t *sums, uint64_t row_stride,
                         rs_error *error) {
    (void)error;
    for (uint32_t y = 0; y < rect.height; y++)
        memcpy(sums_at(device, rect.x, rect.y + y), (const char *)sums + y * row_stride,
               sizeof *sums * CHANNELS * rect.width);
    return true;
}

static float mean(const rs_device *device, const int64_t *sums, uint32_t channel) {
    if (channel == RS_NONE)
        return 1;
    return sums[0] == 0
               ? 0
               : (float)ldexp((double)sums[channel] / (double)sums[0], channel ? -device->exponent : 0);
}

static bool convert_film(rs_device *device, const rs_conversion *conversion, rs_error *error) {
    if (conversion->format != RS_FORMAT_FLOAT)
        return fail(error, RS_ERROR_UNSUPPORTED, "it gives only floats; set film.precision=float");
    const rs_rect rect = conversion->rect;
    for (uint32_t y = 0; y < rect.height; y++) {
        float *row = (float *)((char *)conversion->pixels + y * conversion->row_stride);
        for (uint32_t i = 0; i < 4 * rect.width; i++)
            row[i] = mean(device, sums_at(device, rect.x + i / 4, rect.y + y), conversion->channels[i % 4]);
    }
    return true;
}

static void trace_tile(rs_device *device, uint32_t tile, const int64_t added[CHANNELS]) {
    const rs_rect window = device->window;
    const uint32_t left = tile % device->tiles_across * RS_TILE_SIZE;
    const uint32_t top = tile / device->tiles_across * RS_TILE_SIZE;
    for (uint32_t y = top; y < top + RS_TILE_SIZE && y < window.y + window.height; y++)
        for (uint32_t x = left; x < left + RS_TILE_SIZE && x < window.x + window.width; x++)
            for (int i = 0; i < CHANNELS; i++)
                sums_at(device, x, y)[i] += added[i];
}

static bool trace(rs_device *device, const rs_job *job, uint64_t *tiles_done, rs_error *error) {
    (void)error;
    /* Each sample is rounded by itself, so that jobs of any size add up to the same bits. */
    int64_t added[CHANNELS] = {job->sample_count};
    for (int i = 0; i < 3; i++)
        added[1 + i] = job->sample_count * llround(fmin(ldexp(device->radiance[i], device->exponent),
                                                        (double)RS_FILM_CONTRIBUTION_LIMIT));
    for (*tiles_done = 0; *tiles_done < job->tiles.count; ++*tiles_done) {
        if (job->progress &&
            !job->progress(job->progress_context, (double)*tiles_done / (double)job->tiles.count))
            break;
        trace_tile(device, *ELEMENT(uint32_t, job->tiles, *tiles_done), added);
    }
    return true;
}

static void read_statistics(rs_device *device, rs_statistics *statistics) {
    (void)device;
    write_sized(statistics, &(rs_statistics){0}, sizeof *statistics);
}

const rs_plugin *rs_plugin_entry(void) {
    static const rs_plugin table = {.size = sizeof table,
                                    .abi_major = RS_ABI_MAJOR,
                                    .abi_minor = RS_ABI_MINOR,
                                    .name = "tiny",
                                    .description = "The least that a plugin can be",
                                    .count_devices = count_devices,
                                    .describe_device = describe_device,
                                    .open = open_device,
                                    .close = close_device,
                                    .load_scene = load_scene,
                                    .clear_film = clear_film,
                                    .read_film = read_film,
                                    .restore_film = restore_film,
                                    .convert_film = convert_film,
                                    .trace = trace,
                                    .read_statistics = read_statistics};
    return &table;
}
