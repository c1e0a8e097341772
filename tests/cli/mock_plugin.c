/* A plugin that draws white and offers almost nothing, built once for each fault of tests/cli/CMakeLists.txt.
 * It logs its options, and x_fail makes it fail when it traces. */
#include <raysplit/device.h>

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct rs_device {
    bool fails;
};

static bool is(const char *name) {
    return strcmp(MOCK_NAME, name) == 0;
}

static bool fail(rs_error *error, const char *message) {
    error->kind = RS_ERROR_RUNTIME;
    snprintf(error->message, sizeof error->message, "%s", message);
    return false;
}

static bool count_devices(uint32_t *count, rs_error *error) {
    *count = 3;
    return !is("absent") || fail(error, "the driver is not installed");
}

static bool describe_device(uint32_t index, rs_device_info *info, rs_error *error) {
    static const char *const features[] = {"integrator.path",
                                           "filter.blackman_harris",
                                           "camera.perspective",
                                           "camera.perspective.position",
                                           "camera.perspective.forward",
                                           "camera.perspective.up",
                                           "world.constant",
                                           "film.samples",
                                           "film.red",
                                           "film.green",
                                           "film.blue",
                                           "view_transform.neutral"};
    (void)error;
    snprintf(info->name, sizeof info->name, "Mock %u", index);
    snprintf(info->unusable, sizeof info->unusable, "%s", index == 0 ? "it is unplugged" : "");
    info->speed = is("mock") ? (const float[]){3e6F, 1e6F, 2e6F}[index] : 0;
    info->features = (rs_array){features, sizeof features / sizeof *features, sizeof *features};
    return true;
}

static bool open_device(const rs_open_request *request, rs_device **device, rs_error *error) {
    static rs_device only;
    (void)error;
    for (uint64_t i = 0; i < request->options.count; i++) {
        const rs_option *option =
            (const void *)((const char *)request->options.data + i * request->options.stride);
        char line[128];
        snprintf(line, sizeof line, "option %s=%s;", option->key, option->value);
        request->log(request->log_context, RS_LOG_NOTE, line);
        only.fails |= strcmp(option->key, "fail") == 0;
    }
    *device = &only;
    return true;
}

static void close_device(rs_device *device) {
    (void)device;
}

static bool load_scene(rs_device *device, const rs_scene *scene, uint32_t changed, rs_error *error) {
    (void)device, (void)scene, (void)changed, (void)error;
    return true;
}

static bool clear_film(rs_device *device, const rs_film *film, rs_error *error) {
    (void)device, (void)film, (void)error;
    return true;
}

static bool read_film(rs_device *device, rs_rect rect, int64_t *sums, uint64_t row_stride, rs_error *error) {
    (void)device, (void)error;
    memset(sums, 0, row_stride * rect.height);
    return true;
}

static bool restore_film(rs_device *device, rs_rect rect, const int64_t *sums, uint64_t row_stride,
                         rs_error *error) {
    (void)device, (void)rect, (void)sums, (void)row_stride, (void)error;
    return true;
}

static bool convert_film(rs_device *device, const rs_conversion *conversion, rs_error *error) {
    (void)device, (void)error;
    memset(conversion->pixels, 0xff, conversion->row_stride * conversion->rect.height);
    return true;
}

static bool trace(rs_device *device, const rs_job *job, uint64_t *tiles_done, rs_error *error) {
    *tiles_done = job->tiles.count;
    return !device->fails || fail(error, "it fell off the bus");
}

static void read_statistics(rs_device *device, rs_statistics *statistics) {
    static const rs_counter counters[] = {{sizeof(rs_counter), "cache", "hits", 3},
                                          {sizeof(rs_counter), "cache", "misses", 4},
                                          {sizeof(rs_counter), "bus", "bytes", 5}};
    (void)device;
    statistics->counters = (rs_array){counters, 3, sizeof *counters};
}

const rs_plugin *rs_plugin_entry(void) {
    static struct {
        rs_plugin table;
        char later_entries[64];
    } whole = {.table = {.abi_minor = RS_ABI_MINOR,
                         .name = MOCK_NAME,
                         .description = "A stand-in",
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
                         .read_statistics = read_statistics}};
    if (is("wrecked"))
        abort();
    whole.table.abi_major = is("newer") ? RS_ABI_MAJOR + 1 : RS_ABI_MAJOR;
    whole.table.size = is("short")  ? offsetof(rs_plugin, trace)
                       : is("long") ? sizeof whole
                                    : sizeof(rs_plugin);
    return &whole.table;
}
