/* Sums the queues' totals for the host. */
#include "plugins/sdk/schedule/tracer.h"

#include "kernel_src/state/store.h"
#include "plugins/sdk/base/sized.h"
#include "plugins/sdk/octree/cache.h"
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
    uint64_t reads = 0;
    for (uint32_t i = 0; i < tracer->pool_count; i++)
        reads += tracer->pools[i].totals.reads;
    add_counter(tracer, "queues", "count_reads", (double)reads);
    add_counter(tracer, "queues", "path_bytes", path_bytes(tracer->pools[0].uses));
    add_counter(tracer, "queues", "shadow_bytes", shadow_bytes(tracer->pools[0].uses));
    add_counter(tracer, "learning", "used", tracer->learning.memory.buffer != NULL);
    add_counter(tracer, "learning", "paths", (double)tracer->learning.paths);
    add_counter(tracer, "learning", "cells", tracer->learning.cells);
    add_counter(tracer, "learning", "seconds", tracer->learning.seconds);
    add_counter(tracer, "scene", "bvh_builds", (double)tracer->loads.bvh_builds);
    add_counter(tracer, "scene", "portable_triangles_built", (double)tracer->loads.triangles_built);
    add_counter(tracer, "scene", "portable_triangles_refitted", (double)tracer->loads.triangles_refitted);
    add_counter(tracer, "scene", "bytes_uploaded", (double)tracer->loads.bytes_uploaded);
    add_counter(tracer, "scene", "pack_seconds", scene->pack_seconds);
    add_counter(tracer, "scene", "accelerator_seconds", scene->build_seconds);
    add_counter(tracer, "scene", "portable_bvh_bytes", (double)scene->bvh_bytes);
    add_counter(tracer, "scene", "geometry_bytes", (double)scene->geometry.bytes);
    add_counter(tracer, "scene", "texture_bytes", (double)scene->texels.bytes);
}

static void add_octree_counters(rs_tracer *tracer, const rs_page_cache *cache) {
    double faults = 0;
    double hits = 0;
    double waiting_bytes = 0;
    for (const rs_pool *pool = tracer->pools; pool < tracer->pools + tracer->pool_count; pool++) {
        faults += (double)pool->totals.page_faults;
        hits += (double)pool->totals.page_hits;
        for (int kind = 0; kind < RS_WAITING_KINDS; kind++)
            waiting_bytes += (double)pool->waiting[kind].reached * pool->waiting[kind].slot_bytes;
    }
    const rs_cache_totals *totals = &cache->totals;
    add_counter(tracer, "octree", "faults", faults);
    add_counter(tracer, "octree", "hits", hits);
    add_counter(tracer, "octree", "evictions", (double)totals->evictions);
    add_counter(tracer, "octree", "rounds", (double)totals->rounds);
    add_counter(tracer, "octree", "bytes_read", (double)cache->reader.bytes_read);
    add_counter(tracer, "octree", "bytes_uploaded", (double)totals->pages_loaded * RS_PAGE_BYTES);
    add_counter(tracer, "octree", "cache_bytes", (double)cache->slot_count * RS_PAGE_BYTES);
    add_counter(tracer, "octree", "peak_resident_bytes", (double)cache->filled_slots * RS_PAGE_BYTES);
    add_counter(tracer, "octree", "touched_bytes", (double)totals->pages_touched * RS_PAGE_BYTES);
    add_counter(tracer, "octree", "waiting_bytes", waiting_bytes);
    add_counter(tracer, "octree", "disk_seconds", cache->reader.seconds);
    add_counter(tracer, "octree", "transfer_seconds", totals->transfer_seconds);
    add_counter(tracer, "octree", "tracing_seconds", totals->tracing_seconds);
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
    add_counter(tracer, "kernels", "load_seconds", device->loading_seconds);
    if (device->scene)
        add_scene_counters(device);
    if (device->scene && device->scene->cache)
        add_octree_counters(tracer, device->scene->cache);
    const rs_statistics whole = {sizeof whole,
                                 {tracer->stages, RS_LAUNCH_COUNT, sizeof tracer->stages[0]},
                                 {tracer->counters, tracer->counter_count, sizeof tracer->counters[0]}};
    rs_write_sized(statistics, &whole, sizeof whole);
}
