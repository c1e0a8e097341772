#include "host/session/statistics.h"

#include "common/threads.h"
#include "host/base/abi_array.h"
#include "host/base/json.h"

#include <sys/resource.h>

void phase_ended(phase_timer *timer, host_phase phase) {
    const double now = rs_seconds();
    timer->seconds[phase] += now - timer->mark;
    timer->mark = now;
}

double phase_total(const phase_timer *timer) {
    double total = 0;
    for (size_t i = 0; i < PHASE_COUNT; i++)
        total += timer->seconds[i];
    return total;
}

static uint64_t peak_resident_bytes(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (uint64_t)usage.ru_maxrss * 1024 : 0;
}

static void write_phases(cJSON *report, const phase_timer *timer) {
    static const char *const names[PHASE_COUNT] = {"load",       "device_setup", "trace",
                                                   "checkpoint", "denoise",      "write"};
    cJSON *json = cJSON_AddObjectToObject(report, "seconds");
    for (size_t i = 0; i < PHASE_COUNT; i++)
        cJSON_AddNumberToObject(json, names[i], timer->seconds[i]);
    cJSON_AddNumberToObject(json, "total", phase_total(timer));
}

static void write_stages(cJSON *report, rs_array stages) {
    cJSON *list = cJSON_AddArrayToObject(report, "stages");
    for (uint64_t i = 0; i < stages.count; i++) {
        const rs_stage_statistics *stage = &ABI_ELEMENT(rs_stage_statistics, stages, i);
        cJSON *json = json_append_object(list);
        json_add_text(json, "name", stage->name);
        json_add_text(json, "stages", stage->stages);
        cJSON_AddNumberToObject(json, "launches", (double)stage->launches);
        cJSON_AddNumberToObject(json, "items", (double)stage->items);
        cJSON_AddNumberToObject(json, "seconds", stage->seconds);
    }
}

/* Each group is an object of its own at the top level. */
static void write_counters(cJSON *report, rs_array counters) {
    for (uint64_t i = 0; i < counters.count; i++) {
        const rs_counter *counter = &ABI_ELEMENT(rs_counter, counters, i);
        cJSON *group = cJSON_GetObjectItemCaseSensitive(report, counter->group);
        cJSON_AddNumberToObject(group ? group : cJSON_AddObjectToObject(report, counter->group),
                                counter->name, counter->value);
    }
}

static void write_device_totals(cJSON *json, const device *target) {
    rs_statistics totals = {.size = sizeof totals};
    if (target->handle)
        target->plugin.read_statistics(target->handle, &totals);
    write_stages(json, totals.stages);
    write_counters(json, totals.counters);
}

static void write_devices(cJSON *report, const device_group *group) {
    cJSON *list = cJSON_AddArrayToObject(report, "devices");
    for (size_t i = 0; i < group->workers.count; i++) {
        const worker *member = &group->workers.data[i];
        cJSON *json = json_append_object(list);
        json_add_text(json, "id", member->target.label);
        cJSON_AddNumberToObject(json, "threads", member->threads);
        cJSON_AddNumberToObject(json, "paths", (double)member->paths);
        cJSON_AddBoolToObject(json, "failed", member->failed);
        if (group->workers.count > 1)
            write_device_totals(json, &member->target);
    }
}

bool statistics_write(const char *path, const device_group *group, const run_totals *totals,
                      rs_error *error) {
    const device *leader = &device_group_leader(group)->target;
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "device", leader->label);
    json_add_text(json, "device_name", leader->info.name);
    cJSON_AddNumberToObject(json, "threads", group->threads);
    cJSON_AddNumberToObject(json, "width", totals->shape.width);
    cJSON_AddNumberToObject(json, "height", totals->shape.height);
    cJSON_AddNumberToObject(json, "samples", totals->samples);
    cJSON_AddNumberToObject(json, "mean_samples", totals->mean_samples);
    cJSON_AddNumberToObject(json, "film_exponent", totals->shape.light_exponent);
    cJSON_AddNumberToObject(json, "images", totals->images);
    cJSON_AddNumberToObject(json, "skipped", totals->skipped);
    cJSON_AddNumberToObject(json, "passes", totals->passes);
    cJSON_AddNumberToObject(json, "checkpoints", totals->checkpoints);
    cJSON_AddBoolToObject(json, "interrupted", totals->interrupted);
    cJSON_AddNumberToObject(json, "peak_resident_bytes", (double)peak_resident_bytes());
    write_phases(json, &totals->timer);
    write_devices(json, group);
    write_device_totals(json, leader);
    return json_write(json, path, error);
}
