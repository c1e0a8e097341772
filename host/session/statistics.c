#include "host/session/statistics.h"

#include "host/base/abi_array.h"
#include "host/base/json_writer.h"
#include "host/base/output.h"
#include "host/base/system.h"

#include <string.h>
#include <sys/resource.h>

void phase_ended(phase_timer *timer, host_phase phase) {
    const double now = clock_seconds();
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

static void write_phases(json_writer *json, const phase_timer *timer) {
    static const char *const names[PHASE_COUNT] = {"load",       "device_setup", "trace",
                                                   "checkpoint", "denoise",      "write"};
    json_begin_object(json, "seconds");
    for (size_t i = 0; i < PHASE_COUNT; i++)
        json_number(json, names[i], timer->seconds[i]);
    json_number(json, "total", phase_total(timer));
    json_end_object(json);
}

static void write_stages(json_writer *json, rs_array stages) {
    json_begin_array(json, "stages");
    for (uint64_t i = 0; i < stages.count; i++) {
        const rs_stage_statistics *stage = &ABI_ELEMENT(rs_stage_statistics, stages, i);
        json_begin_object(json, NULL);
        json_string(json, "name", stage->name);
        json_string(json, "stages", stage->stages);
        json_integer(json, "launches", stage->launches);
        json_integer(json, "items", stage->items);
        json_number(json, "seconds", stage->seconds);
        json_end_object(json);
    }
    json_end_array(json);
}

/* Each group is an object of its own at the top level. */
static void write_counters(json_writer *json, rs_array counters) {
    for (uint64_t i = 0; i < counters.count;) {
        const char *group = ABI_ELEMENT(rs_counter, counters, i).group;
        json_begin_object(json, group);
        for (; i < counters.count && strcmp(ABI_ELEMENT(rs_counter, counters, i).group, group) == 0; i++)
            json_number(json, ABI_ELEMENT(rs_counter, counters, i).name,
                        ABI_ELEMENT(rs_counter, counters, i).value);
        json_end_object(json);
    }
}

static void write_device_totals(json_writer *json, const device *target) {
    rs_statistics totals = {.size = sizeof totals};
    if (target->handle)
        target->plugin.read_statistics(target->handle, &totals);
    write_stages(json, totals.stages);
    write_counters(json, totals.counters);
}

static void write_devices(json_writer *json, const crew *team) {
    json_begin_array(json, "devices");
    for (size_t i = 0; i < team->workers.count; i++) {
        const worker *hand = &team->workers.data[i];
        json_begin_object(json, NULL);
        json_string(json, "id", hand->target.label);
        json_integer(json, "threads", hand->threads);
        json_integer(json, "paths", hand->paths);
        json_bool(json, "failed", hand->failed);
        if (team->workers.count > 1)
            write_device_totals(json, &hand->target);
        json_end_object(json);
    }
    json_end_array(json);
}

bool statistics_write(const char *path, const crew *team, const run_totals *totals, rs_error *error) {
    const device *leader = &crew_leader(team)->target;
    output_file output;
    if (!output_open(path, &output, error))
        return false;
    json_writer json = {.stream = output.stream};
    json_begin_object(&json, NULL);
    json_string(&json, "device", leader->label);
    json_string(&json, "device_name", leader->info.name);
    json_integer(&json, "threads", team->threads);
    json_integer(&json, "width", totals->shape.width);
    json_integer(&json, "height", totals->shape.height);
    json_integer(&json, "samples", totals->samples);
    json_number(&json, "mean_samples", totals->mean_samples);
    json_number(&json, "film_exponent", totals->shape.light_exponent);
    json_integer(&json, "images", totals->images);
    json_integer(&json, "skipped", totals->skipped);
    json_integer(&json, "passes", totals->passes);
    json_integer(&json, "checkpoints", totals->checkpoints);
    json_bool(&json, "interrupted", totals->interrupted);
    json_integer(&json, "peak_resident_bytes", peak_resident_bytes());
    write_phases(&json, &totals->timer);
    write_devices(&json, team);
    write_device_totals(&json, leader);
    json_end_object(&json);
    return output_commit(&output, error);
}
