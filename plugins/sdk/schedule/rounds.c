/* Without octrees each queue runs to its end by itself. With them the queues go in rounds: the cache takes in
 * the pages that have been read, the queues say what they want next, and that is read while they trace. */
#include "plugins/sdk/schedule/rounds.h"

#include "common/threads.h"
#include "plugins/sdk/octree/cache.h"
#include "plugins/sdk/scene/scene.h"
#include "plugins/sdk/schedule/waiting.h"

#include <stdlib.h>

/* Reading each page this often, on average, counts as thrashing. */
#define THRASHING_READS 16u

typedef struct team {
    rs_scheduler *queues;
    uint32_t count;
    rs_work *work;
    bool (*step)(rs_scheduler *s);
} team;

static void take_step(void *context, size_t index) {
    const team *all = context;
    if (!all->step(&all->queues[index]))
        rs_work_fail(all->work, &all->queues[index].error);
}

static bool each_queue(team *all, bool (*step)(rs_scheduler *s)) {
    all->step = step;
    rs_parallel_for(all->count, all->count, take_step, all);
    return !all->work->failed;
}

static bool run_to_end(rs_scheduler *s) {
    return rs_scheduler_run(s, UINT64_MAX);
}

static bool all_done(const team *all) {
    for (uint32_t i = 0; i < all->count; i++)
        if (!all->queues[i].done)
            return false;
    return true;
}

static bool run_round(team *all, rs_page_cache *cache) {
    if (!each_queue(all, rs_waiting_wake))
        return false;
    for (const rs_scheduler *s = all->queues; s < all->queues + all->count; s++)
        rs_cache_note_demand(cache, s->wanted_pages, s->wanted_rays, s->wanted_count);
    rs_cache_serve_demand(cache);
    const double start = rs_seconds();
    if (!each_queue(all, rs_waiting_trace)) {
        rs_reader_finish(&cache->reader, NULL);
        cache->reader.count = 0;
        return false;
    }
    cache->totals.tracing_seconds += rs_seconds() - start;
    cache->totals.rounds++;
    for (const rs_scheduler *s = all->queues; s < all->queues + all->count; s++)
        rs_cache_note_use(cache, s->used);
    rs_error error = {.size = sizeof error};
    if (!rs_cache_install(cache, &error))
        rs_work_fail(all->work, &error);
    return !all->work->failed;
}

static void tell_of_thrashing(rs_page_cache *cache) {
    rs_cache_totals *totals = &cache->totals;
    if (!totals->told_of_thrashing && totals->pages_loaded > THRASHING_READS * totals->pages_touched &&
        totals->evictions > 0) {
        totals->told_of_thrashing = true;
        rs_device_log(
            cache->device, RS_LOG_NOTE,
            "the octree cache is thrashing: each page has been read %llu times; octree.cache = %lluM would "
            "hold all that rays have entered so far",
            (unsigned long long)(totals->pages_loaded / (totals->pages_touched + !totals->pages_touched)),
            (unsigned long long)(totals->pages_touched * RS_PAGE_BYTES >> 20) + 1);
    }
}

static void tell_of_preview(const rs_pool *pool) {
    rs_device *device = pool->space.device;
    if (!device->scene->preview || pool->totals.page_faults == 0 ||
        device->scene->cache->totals.told_of_preview)
        return;
    device->scene->cache->totals.told_of_preview = true;
    rs_device_log(device, RS_LOG_NOTE,
                  "octree.preview: some rays took a coarser voxel in place of waiting for a page");
}

static void run_rounds(team *all, rs_page_cache *cache) {
    if (each_queue(all, rs_waiting_start))
        while (!all_done(all) && run_round(all, cache))
            tell_of_thrashing(cache);
}

void rs_run_queues(rs_pool *pools, uint32_t count, rs_work *work, const rs_arguments *shared) {
    rs_error error = {.size = sizeof error};
    team all = {rs_allocate(count, sizeof *all.queues, "queues", &error), count, work, NULL};
    if (!all.queues) {
        rs_work_fail(work, &error);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!rs_scheduler_start(&all.queues[i], &pools[i], work, shared))
            rs_work_fail(work, &all.queues[i].error);
    if (!work->failed && (pools->uses & RS_USES_OCTREES))
        run_rounds(&all, pools->space.device->scene->cache);
    else if (!work->failed)
        each_queue(&all, run_to_end);
    for (rs_scheduler *s = all.queues; s < all.queues + count; s++) {
        if (!rs_scheduler_finish(s, !work->failed))
            rs_work_fail(work, &s->error);
        rs_waiting_stop(s);
        tell_of_preview(s->pool);
    }
    free(all.queues);
}
