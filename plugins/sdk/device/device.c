#include "plugins/sdk/device/device.h"

#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/base/sized.h"
#include "plugins/sdk/device/contract.h"
#include "plugins/sdk/device/options.h"
#include "plugins/sdk/film/film.h"
#include "plugins/sdk/scene/scene.h"
#include "plugins/sdk/schedule/tracer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void log_nothing(void *context, uint32_t level, const char *message) {
    (void)context;
    (void)level;
    (void)message;
}

void rs_device_log(const rs_device *device, uint32_t level, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    device->log(device->log_context, level, message);
}

/* Opens the back end with the options that are not the SDK's. */
static bool open_backend(rs_device *device, rs_open_request request, rs_error *error) {
    rs_option *others = rs_allocate(request.options.count, sizeof *others, "options", error);
    rs_options options;
    bool ok = others && rs_options_parse(request.options, &options, others, &request.options.count, error);
    request.size = sizeof request;
    request.options.data = others;
    request.options.stride = sizeof *others;
    device->log = request.log = request.log ? request.log : log_nothing;
    device->log_context = request.log_context;
    device->limits.size = sizeof device->limits;
    ok = ok && device->backend->open(&request, &device->context, &device->limits, error);
    free(others);
    if (!ok)
        device->context = NULL;
    if (!ok || !rs_check_limits(&device->limits, error))
        return false;
    device->settings = rs_options_apply(&options, &device->limits);
    return true;
}

bool rs_device_open(const rs_backend *backend, const rs_open_request *request, rs_device **opened,
                    rs_error *error) {
    const rs_open_request whole = RS_READ(rs_open_request, request);
    uint32_t count;
    if (!rs_check_backend(backend, error) || !backend->count_devices(&count, error))
        return false;
    if (whole.index >= count)
        return rs_fail(error, RS_ERROR_INPUT, "there is no device %s:%u; the last is %s:%u", backend->name,
                       whole.index, backend->name, count - 1);
    if (whole.threads == 0)
        return rs_fail(error, RS_ERROR_INPUT, "a device needs at least one thread");
    rs_device *device = rs_allocate(1, sizeof *device, "a device", error);
    if (!device)
        return false;
    device->backend = backend;
    device->threads = whole.threads;
    pthread_mutex_init(&device->loading, NULL);
    if (!open_backend(device, whole, error) ||
        !backend->create_stream(device->context, &device->stream, error) ||
        !rs_tracer_create(device, error)) {
        rs_device_close(device);
        return false;
    }
    *opened = device;
    return true;
}

void rs_device_close(rs_device *device) {
    if (device->stream)
        device->backend->destroy_stream(device->stream);
    rs_tracer_destroy(device);
    rs_film_release(device);
    rs_scene_release(device);
    if (device->context)
        device->backend->close(device->context);
    pthread_mutex_destroy(&device->loading);
    free(device);
}
