#include "host/loader/device.h"

#include "host/base/number.h"
#include "host/base/suggest.h"
#include "host/base/text.h"

#include <raysplit/raysplit.h>
#include <stdio.h>
#include <string.h>

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

bool device_call(const device *target, bool succeeded, rs_error *error) {
    if (!succeeded) {
        TERMINATE(error->message);
        for (char *at = error->message; (at = strchr(at, '\n'));) /* It may hold a compiler's log. */
            *at = *RS_MESSAGE_BREAK;
        error_prefix(error, "device '%s': ", target->label);
    }
    return succeeded;
}

static void describe(device *target) {
    rs_error cause = NO_ERROR;
    rs_device_info *info = &target->info;
    *info = (rs_device_info){.size = sizeof *info};
    if (!target->plugin.describe_device(target->index, info, &cause)) {
        *info = (rs_device_info){.size = sizeof *info};
        snprintf(info->unusable, sizeof info->unusable, "it cannot be described: %.200s", cause.message);
    }
    TERMINATE(info->name);
    TERMINATE(info->detail);
    TERMINATE(info->unusable);
}

bool device_list_add(device_list *devices, const plugin_file *file, rs_error *error) {
    device found = {0};
    uint32_t count = 0;
    if (!plugin_load(file, &found.plugin, error))
        return false;
    if (!found.plugin.count_devices(&count, error)) {
        TERMINATE(error->message);
        error->kind = RS_ERROR_UNSUPPORTED;
        error_prefix(error, "%s: no device: ", file->path);
        return false;
    }
    for (; found.index < count; found.index++) {
        snprintf(found.label, sizeof found.label, "%.80s:%u", file->name, found.index);
        describe(&found);
        if (!ARRAY_PUSH(devices, found))
            return FAIL_MEMORY(error, "the list of devices");
    }
    return count || FAIL_INPUT(error, "%s: no device", file->path);
}

static bool choose_fastest(const plugin_catalog *catalog, device_list *devices, device *chosen,
                           rs_error *error) {
    plugin_catalog_try(catalog);
    /* A plugin that fails has nothing to offer; 'render devices' says why. */
    for (size_t i = 0; i < catalog->files.count; i++)
        device_list_add(devices, &catalog->files.data[i], &NO_ERROR);
    const device *best = NULL;
    for (size_t i = 0; i < devices->count; i++)
        if (!devices->data[i].info.unusable[0] && (!best || devices->data[i].info.speed > best->info.speed))
            best = &devices->data[i];
    if (!best)
        return FAIL_INPUT(error, "no device is usable; 'render devices' says why");
    *chosen = *best;
    return true;
}

static bool refuse_name(const plugin_catalog *catalog, const char *name, rs_error *error) {
    suggestion guess = {.typed = name};
    for (size_t i = 0; i < catalog->files.count; i++)
        suggestion_offer(&guess, catalog->files.data[i].name);
    suggestion_offer(&guess, "auto");
    char folders[1200] = "";
    for (size_t i = 0; i < catalog->folders.count; i++)
        snprintf(folders + strlen(folders), sizeof folders - strlen(folders), "%s%s", i ? ", " : "",
                 catalog->folders.data[i]);
    return FAIL_INPUT(error, "unknown device '%s' (no raysplit_%s.so in %s)%s", name, name, folders,
                      suggestion_hint(&guess));
}

static bool choose_named(const plugin_catalog *catalog, const char *request, device_list *devices,
                         device *chosen, rs_error *error) {
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(request, ":"), request);
    const char *colon = strchr(request, ':');
    int64_t index = 0;
    if (strchr(request, ',') || (colon && (!parse_integer(span_of(colon + 1), &index) || index < 0)))
        return FAIL_INPUT(error, "device '%.80s' is not one NAME or NAME:INDEX; 'render devices' lists them",
                          request);
    const plugin_file *file = plugin_catalog_find(catalog, name);
    if (!file)
        return refuse_name(catalog, name, error);
    if (!device_list_add(devices, file, error))
        return false;
    if ((uint64_t)index >= devices->count)
        return FAIL_INPUT(error, "unknown device '%.80s': the plugin has %zu, numbered from 0", request,
                          devices->count);
    *chosen = devices->data[index];
    for (size_t i = devices->count; !colon && i-- > 0;)
        if (!devices->data[i].info.unusable[0])
            *chosen = devices->data[i];
    return !chosen->info.unusable[0] ||
           FAIL_INPUT(error, "device '%s' is unusable: %s", chosen->label, chosen->info.unusable);
}

bool device_choose(const plugin_catalog *catalog, const char *request, device *chosen, rs_error *error) {
    device_list devices = {0};
    const bool found = strcmp(request, "auto") == 0 ? choose_fastest(catalog, &devices, chosen, error)
                                                    : choose_named(catalog, request, &devices, chosen, error);
    ARRAY_FREE(&devices);
    return found;
}

bool device_open(device *target, const rs_open_request *request, rs_error *error) {
    rs_device *handle = NULL;
    const bool opened = device_call(target, target->plugin.open(request, &handle, error), error);
    target->handle = opened ? handle : NULL;
    return opened;
}

void device_close(device *target) {
    if (target->handle)
        target->plugin.close(target->handle);
    target->handle = NULL;
}
