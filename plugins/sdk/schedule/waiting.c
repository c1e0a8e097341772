/* This file owns the rule that a ray always finds room to wait: a bounce starts only if all of the pool's
 * paths, and all the shadow rays that they may make, would fit. */
#include "plugins/sdk/schedule/waiting.h"

#include "kernel_src/octree/waiting.h"
#include "plugins/sdk/octree/cache.h"
#include "plugins/sdk/scene/scene.h"

#include <stdlib.h>

/* Under preview no ray waits, so a round ends after about this many rays, for the pages that they have
 * missed. */
#define PREVIEW_RAYS_PER_ROUND 65536u

static const rs_page_cache *cache_of(const rs_scheduler *s) {
    return s->device->scene->cache;
}

static bool clear_words(rs_scheduler *s, const rs_memory *memory, uint64_t words) {
    return rs_launch_clear(s->device, s->arguments.stream, memory, words * sizeof(uint32_t), &s->error);
}

static bool read_words(rs_scheduler *s, const rs_memory *memory, uint32_t *to, uint32_t words) {
    return rs_memory_read(s->device, s->arguments.stream, memory, to, words * sizeof *to, &s->error);
}

bool rs_waiting_start(rs_scheduler *s) {
    const rs_page_cache *cache = cache_of(s);
    rs_pool *pool = s->pool;
    const char *what = "rays that wait for pages";
    s->used = rs_allocate(cache->slot_count, sizeof *s->used, what, &s->error);
    s->wanted_pages = rs_allocate(cache->page_count, sizeof *s->wanted_pages, what, &s->error);
    s->wanted_rays = rs_allocate(cache->page_count, sizeof *s->wanted_rays, what, &s->error);
    bool ok = s->used && s->wanted_pages && s->wanted_rays &&
              clear_words(s, &pool->used, cache->slot_count) &&
              clear_words(s, &pool->demand, cache->page_count);
    for (int kind = 0; kind < RS_WAITING_KINDS; kind++)
        ok = ok && clear_words(s, &pool->waiting[kind].memory,
                               (uint64_t)RS_WAITING_LISTS * pool->waiting[kind].capacity);
    return ok;
}

void rs_waiting_stop(rs_scheduler *s) {
    free(s->used);
    free(s->wanted_pages);
    free(s->wanted_rays);
}

static bool has_room_for_shadows(const rs_scheduler *s, uint32_t waiting) {
    return waiting + s->pool->size * shadows_per_path(s->pool->uses) <=
           s->pool->waiting[RS_WAITING_SHADOWS].capacity;
}

static bool scan_store(rs_scheduler *s, uint32_t kind, bool skip) {
    static const uint32_t zero = 0;
    const uint64_t offset =
        offsetof(rs_control, waiting) + kind * sizeof(rs_waiting_counts) + offsetof(rs_waiting_counts, woken);
    const uint32_t slots = skip || s->control.waiting[kind].taken == 0 ? 0 : s->pool->waiting[kind].reached;
    rs_choose_waiting_store(s, kind);
    s->arguments.values.trace.batch_count = slots;
    s->pool->totals.items[RS_LAUNCH_octree_feedback] += slots;
    return s->device->backend->upload(s->arguments.stream, s->pool->control.buffer, offset, &zero,
                                      sizeof zero, &s->error) &&
           rs_launch_stage(s, RS_LAUNCH_octree_feedback, RS_KERNEL_octree_wake, slots) && rs_read_control(s);
}

static bool report_demand(rs_scheduler *s) {
    rs_pool *pool = s->pool;
    pool->space.seconds = &pool->totals.seconds[RS_LAUNCH_octree_feedback];
    if (!rs_compact(&pool->space, pool->demand.buffer, (rs_count){.most = cache_of(s)->page_count},
                    pool->wanted_pages.buffer, &s->wanted_count, &s->error))
        return false;
    rs_arguments arguments = {
        .stream = s->arguments.stream,
        .buffers = {pool->demand.buffer, pool->wanted_pages.buffer, pool->wanted_rays.buffer},
        .seconds = pool->space.seconds};
    arguments.values.block.count = s->wanted_count;
    return rs_launch_kernel(s->device, RS_KERNEL_octree_gather, s->wanted_count, &arguments, &s->error) &&
           read_words(s, &pool->wanted_pages, s->wanted_pages, s->wanted_count) &&
           read_words(s, &pool->wanted_rays, s->wanted_rays, s->wanted_count);
}

bool rs_waiting_wake(rs_scheduler *s) {
    s->wanted_count = 0;
    if (s->done)
        return true;
    if (!scan_store(s, RS_WAITING_SHADOWS, false))
        return false;
    /* Paths that could not go on anyway must not outbid the shadow rays that are in their way. */
    const rs_waiting_counts shadows = s->control.waiting[RS_WAITING_SHADOWS];
    return scan_store(s, RS_WAITING_PATHS, !has_room_for_shadows(s, shadows.taken - shadows.woken)) &&
           report_demand(s);
}

static bool trace_woken_shadows(rs_scheduler *s) {
    const uint32_t woken = s->control.waiting[RS_WAITING_SHADOWS].woken;
    const uint32_t batch = s->pool->layout.shadow_capacity;
    for (uint32_t first = 0; first < woken; first += batch)
        if (!rs_trace_woken_shadows(s, first, min_u(batch, woken - first)))
            return false;
    return rs_read_control(s);
}

static bool has_room_for_paths(const rs_scheduler *s, uint32_t waiting) {
    return waiting + s->pool->size <= s->pool->waiting[RS_WAITING_PATHS].capacity;
}

/* In place of a read after a bounce, takes it that every path both goes on and waits, and every shadow ray
 * waits. Returns false, and changes nothing, if the next bounce would then lack room. */
static bool assume_the_most(rs_scheduler *s, uint32_t paths) {
    rs_waiting_counts *waiting = s->control.waiting;
    const uint32_t waiting_paths = waiting[RS_WAITING_PATHS].taken + paths;
    const uint32_t waiting_shadows =
        waiting[RS_WAITING_SHADOWS].taken + paths * shadows_per_path(s->pool->uses);
    if (!has_room_for_shadows(s, waiting_shadows) ||
        (s->arguments.values.trace.pool > 0 && !has_room_for_paths(s, waiting_paths)))
        return false;
    waiting[RS_WAITING_PATHS].taken = waiting_paths;
    waiting[RS_WAITING_SHADOWS].taken = waiting_shadows;
    s->control.path_count[s->arguments.values.trace.parity ^ 1] = paths;
    return true;
}

/* Woken paths come before new ones, since their pages may be gone after this round. Fitting them into the
 * pool takes the true counts; once they are all in, bounds do for several bounces. */
static bool trace_paths(rs_scheduler *s) {
    rs_trace_values *values = &s->arguments.values.trace;
    const rs_waiting_counts *waiting = s->control.waiting;
    const uint32_t size = s->pool->size;
    const uint32_t all_woken = waiting[RS_WAITING_PATHS].woken;
    for (uint32_t first = 0, unread = 0; has_room_for_shadows(s, waiting[RS_WAITING_SHADOWS].taken);
         values->parity ^= 1) {
        const uint32_t carried = s->control.path_count[values->parity];
        const uint32_t woken = min_u(all_woken - first, size - carried);
        const bool has_work = rs_scheduler_claim(s);
        const bool admits = has_work && has_room_for_paths(s, waiting[RS_WAITING_PATHS].taken);
        values->pool = admits ? size - woken : 0;
        s->most_new = admits && unread == 0 ? values->pool - carried : values->pool;
        s->most_paths = max_u(values->pool, carried);
        s->done =
            !has_work && carried + waiting[RS_WAITING_PATHS].taken + waiting[RS_WAITING_SHADOWS].taken == 0;
        if (!rs_launch_stage(s, RS_LAUNCH_enqueue_inactive, RS_KERNEL_enqueue_inactive, 1))
            return false;
        if (s->most_paths + woken == 0)
            return rs_read_control(s);
        if (!rs_trace_bounce(s, first, woken))
            return false;
        first += woken;
        const bool may_assume =
            !s->device->limits.synchronous && first == all_woken && unread + 1 < RS_ITERATIONS_PER_READ;
        unread = may_assume && assume_the_most(s, s->most_paths + woken) ? unread + 1 : 0;
        if (unread == 0 && !rs_read_control(s))
            return false;
    }
    return true;
}

static bool trace_round(rs_scheduler *s) {
    if (s->pool->waiting[RS_WAITING_PATHS].capacity > 0)
        return trace_woken_shadows(s) && trace_paths(s);
    return rs_scheduler_run(s, rs_cache_holds_all(cache_of(s)) ? UINT64_MAX
                                                               : PREVIEW_RAYS_PER_ROUND / s->pool->size + 1);
}

bool rs_waiting_trace(rs_scheduler *s) {
    const uint32_t slots = cache_of(s)->filled_slots;
    return (s->done || trace_round(s)) && read_words(s, &s->pool->used, s->used, slots) &&
           clear_words(s, &s->pool->used, slots);
}
