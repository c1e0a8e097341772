/* The function table of raysplit/device.h, over the library's one back end. */
#include "plugins/sdk/base/sized.h"
#include "plugins/sdk/device/contract.h"
#include "plugins/sdk/diagnostics/diagnostics.h"
#include "plugins/sdk/film/film.h"
#include "plugins/sdk/parallel/entries.h"
#include "plugins/sdk/scene/features.h"
#include "plugins/sdk/scene/scene.h"
#include "plugins/sdk/schedule/tracer.h"

#include "kernel_src/base/sampler.h"

#include <pthread.h>

static rs_backend own;

static const void *find_extension(const char *name) {
    return strcmp(name, RS_DIAGNOSTICS_NAME) == 0 ? &rs_sdk_diagnostics : NULL;
}

static bool describe_device(uint32_t index, rs_device_info *info, rs_error *error) {
    uint32_t count;
    if (!rs_check_backend(&own, error) || !own.count_devices(&count, error))
        return false;
    if (index >= count)
        return rs_fail(error, RS_ERROR_INPUT, "there is no device %s:%u", own.name, index);
    rs_device_info whole = {.size = sizeof whole};
    if (!own.describe_device(index, &whole, error))
        return false;
    whole.sampler = RS_SAMPLER_VERSION;
    whole.features = rs_features();
    rs_write_sized(info, &whole, sizeof whole);
    return true;
}

static bool open_device(const rs_open_request *request, rs_device **device, rs_error *error) {
    return rs_device_open(&own, request, device, error);
}

static rs_plugin table = {
    .size = sizeof table,
    .abi_major = RS_ABI_MAJOR,
    .abi_minor = RS_ABI_MINOR,
    .extension = find_extension,
    .describe_device = describe_device,
    .open = open_device,
    .close = rs_device_close,
    .load_scene = rs_scene_load,
    .clear_film = rs_film_clear,
    .read_film = rs_film_read,
    .restore_film = rs_film_restore,
    .convert_film = rs_film_convert,
    .measure_film = rs_film_measure,
    .trace = rs_trace,
    .read_statistics = rs_read_statistics,
    .sort = rs_entry_sort,
    .scan = rs_entry_scan,
    .compact = rs_entry_compact,
    .reduce = rs_entry_reduce,
};

const rs_plugin *rs_sdk_plugin(const rs_backend *backend) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!table.name) {
        own = RS_READ(rs_backend, backend);
        table.name = own.name;
        table.description = own.description;
        table.count_devices = own.count_devices;
    }
    pthread_mutex_unlock(&lock);
    return &table;
}
