/* `render devices`: every plugin found, its devices, and for an unusable one the reason. */
#include "host/base/abi_array.h"
#include "host/cli/commands.h"
#include "host/cli/console.h"
#include "host/loader/device.h"

#include <string.h>

enum {
    FEATURE_LINE_COLUMNS = 96
};

typedef struct plugin_report {
    const plugin_file *file;
    device_list devices;
    const char *unusable; /* NULL if the plugin loaded and has devices. */
} plugin_report;

static const char *kind_name(uint32_t kind) {
    return kind == RS_DEVICE_CPU ? "cpu" : kind == RS_DEVICE_GPU ? "gpu" : "other";
}

static void write_device(cJSON *json, const device *found) {
    const rs_device_info *info = &found->info;
    json_add_text(json, "id", found->label);
    json_add_text(json, "name", info->name);
    json_add_text(json, "kind", kind_name(info->kind));
    json_add_text(json, "detail", info->detail);
    json_add_text(json, "unusable", info->unusable[0] ? info->unusable : NULL);
    cJSON_AddNumberToObject(json, "memory_bytes", (double)info->memory_bytes);
    cJSON_AddNumberToObject(json, "speed", info->speed);
    cJSON *features = cJSON_AddArrayToObject(json, "features");
    for (uint64_t i = 0; i < info->features.count; i++)
        cJSON_AddItemToArray(features, cJSON_CreateString(ABI_ELEMENT(const char *, info->features, i)));
}

static void write_plugin(cJSON *json, const plugin_report *report) {
    json_add_text(json, "name", report->file->name);
    json_add_text(json, "path", report->file->path);
    json_add_text(json, "description",
                  report->devices.count ? report->devices.data[0].plugin.description : NULL);
    json_add_text(json, "unusable", report->unusable);
    cJSON *devices = cJSON_AddArrayToObject(json, "devices");
    for (size_t i = 0; i < report->devices.count; i++)
        write_device(json_append_object(devices), &report->devices.data[i]);
}

static void print_features(rs_array features) {
    const char *heading = "features";
    for (uint64_t i = 0; i < features.count; heading = "") {
        char line[2 * FEATURE_LINE_COLUMNS] = "";
        do
            snprintf(line + strlen(line), sizeof line - strlen(line), " %s",
                     ABI_ELEMENT(const char *, features, i));
        while (++i < features.count &&
               strlen(line) + strlen(ABI_ELEMENT(const char *, features, i)) < FEATURE_LINE_COLUMNS);
        console_line(stdout, "    %-9s%s", heading, line);
    }
}

static void print_device(const device *found, bool is_verbose) {
    const rs_device_info *info = &found->info;
    console_line(stdout, "  %s  %s", found->label, info->name);
    if (info->unusable[0])
        console_line(stdout, "    unusable  %s", info->unusable);
    if (info->detail[0])
        console_line(stdout, "    detail    %s", info->detail);
    if (info->memory_bytes)
        console_line(stdout, "    memory    %.1f GiB", (double)info->memory_bytes / (1 << 30));
    if (is_verbose)
        print_features(info->features);
}

static void print_plugin(const plugin_report *report, bool is_verbose) {
    if (report->unusable)
        console_line(stdout, "%s  unusable: %s", report->file->name, report->unusable);
    else
        console_line(stdout, "%s  %s", report->file->name, report->file->path);
    for (size_t i = 0; i < report->devices.count; i++)
        print_device(&report->devices.data[i], is_verbose);
}

/* `json` is NULL for plain text. */
static void list_plugins(const plugin_catalog *catalog, cJSON *json, bool is_verbose) {
    plugin_catalog_try(catalog);
    for (size_t i = 0; i < catalog->files.count; i++) {
        rs_error cause = NO_ERROR;
        plugin_report report = {.file = &catalog->files.data[i]};
        if (!device_list_add(&report.devices, report.file, &cause))
            report.unusable = cause.message;
        if (json)
            write_plugin(json_append_object(json), &report);
        else
            print_plugin(&report, is_verbose);
        ARRAY_FREE(&report.devices);
    }
    for (size_t i = 0; !json && !catalog->files.count && i < catalog->folders.count; i++)
        console_line(stdout, "No plugin in %s", catalog->folders.data[i]);
}

static bool run_devices(const options *given, rs_error *error) {
    if (given->files.count)
        return FAIL_INPUT(error, "'render devices' takes no file, but was given '%s'", given->files.items[0]);
    plugin_catalog catalog;
    const rs_text_list folders = option_list(given, "--plugin-path");
    bool found = plugin_catalog_read(&catalog, folders.items, folders.count, error);
    if (found && option_given(given, "--json")) {
        cJSON *json = cJSON_CreateObject();
        list_plugins(&catalog, cJSON_AddArrayToObject(json, "plugins"), true);
        found = console_json(json, error);
    } else if (found) {
        list_plugins(&catalog, NULL, option_given(given, "--verbose"));
    }
    plugin_catalog_free(&catalog);
    return found;
}

static const option_schema devices_options[] = {
    {"--verbose", NULL, OPTION_SWITCH, .help = "Also list each device's features"},
    PLUGIN_PATH_OPTION,
    JSON_OPTION,
    {0}};

const command devices_command = {"devices",
                                 "[options]",
                                 "Lists the plugins and their devices, and why any is unusable.",
                                 {{devices_options}},
                                 run_devices};
