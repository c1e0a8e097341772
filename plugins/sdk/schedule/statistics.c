/* Sums the queues' totals for the host. */
#include "plugins/sdk/schedule/tracer.h"

#include "kernel_src/state/store.h"
#include "plugins/sdk/base/sized.h"
#include "plugins/sdk/scene/scene.h"

#include <assert.h>

#define LAUNCH_ROW(launch, shared_by) \
    {.size = sizeof(rs_stage_statistics), .name = #launch, .stages = (shared_by)},
static const rs_stage_statistics empty_stages[] = {RS_LAUNCHES(LAUNCH_ROW)};

static void add_counter(rs_tracer *tracer, const char *group, const char *name, double value) {
    assert(tracer->counter_count < RS_MOST_COUNTERS);
    tracer->counters[tracer->counter_count++] = (rs_counter){sizeof(rs_counter), group, name, value};
}

static void add_scene_counters(const rs_device *device) {
    rs_tracer *tracer = device->tracer;
    const rs_loaded_scene *scene = device->scene;
    add_counter(tracer, "queues", "count", tracer->pool_count);
    add_counter(tracer, "queues", "pool", tracer->pools[0].size);
    add_counter(tracer, "queues", "path_bytes", path_bytes(scene->uses));
    add_counter(tracer, "queues", "shadow_bytes", shadow_bytes(scene->uses));
    add_counter(tracer, "scene", "pack_seconds", scene->pack_seconds);
    add_counter(tracer, "scene", "accelerator_seconds", scene->build_seconds);
    add_counter(tracer, "scene", "portable_bvh_bytes", (double)scene->bvh.bytes);
    add_counter(tracer, "scene", "geometry_bytes", (double)scene->geometry.bytes);
    add_counter(tracer, "scene", "texture_bytes", (double)scene->texels.bytes);
}

void rs_read_statistics(rs_device *device, rs_statistics *statistics) {
    rs_tracer *tracer = device->tracer;
    memcpy(tracer->stages, empty_stages, sizeof tracer->stages);
    uint64_t saturated = 0;
    for (const rs_pool *pool = tracer->pools; pool < tracer->pools + tracer->pool_count; pool++) {
        saturated += pool->totals.saturated;
        for (int i = 0; i < RS_LAUNCH_COUNT; i++) {
            tracer->stages[i].launches += pool->totals.launches[i];
            tracer->stages[i].items += pool->totals.items[i];
            tracer->stages[i].seconds += pool->totals.seconds[i];
        }
    }
    tracer->stages[RS_LAUNCH_path_init].items = tracer->paths_started;

    tracer->counter_count = 0;
    add_counter(tracer, "film", "saturated", (double)saturated);
    add_counter(tracer, "memory", "peak_device_bytes", (double)device->peak_allocated_bytes);
    if (device->scene)
        add_scene_counters(device);
    const rs_statistics whole = {sizeof whole,
                                 {tracer->stages, RS_LAUNCH_COUNT, sizeof tracer->stages[0]},
                                 {tracer->counters, tracer->counter_count, sizeof tracer->counters[0]}};
    rs_write_sized(statistics, &whole, sizeof whole);
}
