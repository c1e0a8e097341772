/* Each iteration fills the pool with new paths and takes every path through one bounce. Kernels read their
 * counts on the device, so a launch needs only an upper bound: the scheduler looks at the real counts after
 * every launch that it costs nothing to, and otherwise once in several iterations. */
#include "plugins/sdk/schedule/scheduler.h"

/* A claim is this many pools of paths, so that the pool is seldom short of work. */
#define POOLS_PER_CLAIM 8u

bool rs_scheduler_start(rs_scheduler *s, rs_pool *pool, rs_work *work, const rs_arguments *shared) {
    *s = (rs_scheduler){.device = pool->space.device,
                        .pool = pool,
                        .work = work,
                        .arguments = *shared,
                        .more_to_claim = true,
                        .error.size = sizeof s->error};
    s->arguments.stream = pool->space.stream;
    s->arguments.buffers[RS_BUFFER_CONTROL] = pool->control.buffer;
    s->arguments.buffers[RS_BUFFER_KEYS] = pool->keys.buffer;
    s->arguments.buffers[RS_BUFFER_ORDER] = pool->order.buffer;
    s->arguments.buffers[RS_BUFFER_COPIES] = pool->copies.buffer;
    s->arguments.buffers[RS_BUFFER_USED] = pool->used.buffer;
    s->arguments.buffers[RS_BUFFER_DEMAND] = pool->demand.buffer;
    rs_trace_values *values = &s->arguments.values.trace;
    values->uses = pool->uses;
    values->pool = pool->size;
    values->most_branches = most_branches(pool->uses);
    values->path_capacity = pool->layout.path_capacity;
    values->shadow_capacity = pool->layout.shadow_capacity;
    return rs_launch_clear(s->device, s->arguments.stream, &pool->control, control_bytes(pool->uses),
                           &s->error);
}

/* A lone queue's claims adjoin, so it can add to one that it has not used up, and never runs dry between
 * reads. */
bool rs_scheduler_claim(rs_scheduler *s) {
    rs_trace_values *values = &s->arguments.values.trace;
    const uint64_t next =
        s->control.next_work > values->work_begin ? s->control.next_work : values->work_begin;
    const uint64_t unstarted = values->work_end - next;
    const uint64_t reserve = s->work->queues == 1 ? (uint64_t)RS_ITERATIONS_PER_READ * s->pool->size : 0;
    uint64_t begin;
    uint64_t end;
    if (!s->more_to_claim || unstarted > reserve)
        return unstarted > 0;
    s->more_to_claim = rs_work_claim(s->work, (uint64_t)POOLS_PER_CLAIM * s->pool->size, &begin, &end);
    if (!s->more_to_claim)
        return unstarted > 0;
    if (unstarted == 0)
        values->work_begin = begin;
    values->work_end = end;
    return true;
}

bool rs_scheduler_run(rs_scheduler *s, uint64_t most_iterations) {
    rs_trace_values *values = &s->arguments.values.trace;
    const uint32_t interval = rs_reads_every_count(s) ? 1 : RS_ITERATIONS_PER_READ;
    bool has_work = rs_scheduler_claim(s);
    for (uint64_t iteration = 0; iteration < most_iterations && !s->done; iteration++, values->parity ^= 1) {
        if (!rs_launch_stage(s, RS_LAUNCH_enqueue_inactive, RS_KERNEL_enqueue_inactive, 1))
            return false;
        if (iteration % interval == 0) {
            if (!rs_read_control(s))
                return false;
            s->most_new = s->control.new_count;
            s->most_paths = s->control.path_count[values->parity] + s->most_new;
            has_work = rs_scheduler_claim(s);
            s->done = s->most_paths == 0 && !has_work;
        } else {
            s->most_new = has_work ? values->pool : 0;
            s->most_paths = max_u(s->most_paths, s->most_new);
        }
        if (s->most_paths > 0 && !rs_trace_bounce(s, 0, 0))
            return false;
    }
    return true;
}

static void add_totals(const rs_scheduler *s) {
    rs_totals *totals = &s->pool->totals;
    for (int launch = RS_LAUNCH_scene_intersect; launch <= RS_LAUNCH_shadow_blocked_dl; launch++)
        if (totals->launches[launch] > 0)
            totals->items[launch] += launch <= RS_LAUNCH_shade ? s->control.rays : s->control.shadow_rays;
    totals->items[RS_LAUNCH_enqueue_inactive] = totals->launches[RS_LAUNCH_enqueue_inactive];
    totals->saturated += s->control.saturated;
    totals->crowded_media += s->control.crowded_media;
}

static bool add_page_tallies(rs_scheduler *s) {
    struct {
        rs_control control;
        rs_page_tally tallies[RS_PAGE_TALLIES];
    } all;
    if (!rs_memory_read(s->device, s->arguments.stream, &s->pool->control, &all, sizeof all, &s->error))
        return false;
    for (uint32_t i = 0; i < RS_PAGE_TALLIES; i++) {
        s->pool->totals.page_hits += all.tallies[i].hits;
        s->pool->totals.page_faults += all.tallies[i].faults;
    }
    return true;
}

bool rs_scheduler_finish(rs_scheduler *s, bool ok) {
    if (!rs_stream_finish(s->device, s->arguments.stream, ok, &s->error))
        return false;
    if (!(s->pool->uses & RS_USES_TRAINING))
        add_totals(s);
    return !(s->pool->uses & RS_USES_OCTREES) || add_page_tallies(s);
}
