/* Each iteration fills the pool with new paths and takes every path through one bounce. Kernels read their
 * counts on the device, so a launch needs only an upper bound: the scheduler looks at the real counts after
 * every launch that it costs nothing to, and otherwise once in several iterations. */
#include "plugins/sdk/schedule/scheduler.h"

#include "kernel_src/stages/state_buffer_size.h"
#include "kernel_src/state/control.h"
#include "plugins/sdk/scene/scene.h"

#include <assert.h>
#include <stddef.h>

/* Each read of the counts leaves a GPU idle for a moment; each iteration after the last path is a waste too.
 */
#define ITERATIONS_PER_READ 4u
/* A claim is this many pools of paths, so that the pool is seldom short of work. */
#define POOLS_PER_CLAIM 8u

static_assert(sizeof(rs_ray) == sizeof(rs_batch_ray) && sizeof(rs_hit) == sizeof(rs_batch_hit),
              "an intersector reads rays, and writes hits, in place");

typedef struct scheduler {
    rs_device *device;
    rs_pool *pool;
    rs_work *work;
    rs_arguments arguments;
    rs_control control; /* As last read. */
    bool more_to_claim;
    uint32_t most_paths, most_new; /* Bounds for this iteration. */
    rs_error *error;
} scheduler;

static double *count_launch(scheduler *s, uint32_t launch) {
    s->pool->totals.launches[launch]++;
    return &s->pool->totals.seconds[launch];
}

static bool launch(scheduler *s, uint32_t id, uint32_t kernel, uint32_t items) {
    if (items == 0)
        return true;
    s->arguments.seconds = count_launch(s, id);
    return rs_launch_kernel(s->device, kernel, items, &s->arguments, s->error);
}

#define LAUNCH(s, name, items) launch(s, RS_LAUNCH_##name, RS_KERNEL_##name, items)

static bool read_control(scheduler *s) {
    return rs_memory_read(s->device, s->arguments.stream, &s->pool->control, &s->control, sizeof s->control,
                          s->error);
}

static uint32_t path_count_offset(const scheduler *s) {
    return (uint32_t)(offsetof(rs_control, path_count) + s->arguments.values.trace.parity * sizeof(uint32_t));
}

/* Through the back end's own intersector. */
static bool intersect_batch(scheduler *s, bool shadows, uint32_t most) {
    rs_buffer *store = s->arguments.buffers[shadows ? RS_BUFFER_SHADOWS : RS_BUFFER_PATHS];
    const rs_ray_batch batch = {
        .size = sizeof batch,
        .max_count = most,
        .any_hit = shadows,
        .count = s->pool->control.buffer,
        .count_offset = shadows ? offsetof(rs_control, shadow_count) : path_count_offset(s),
        .rays = store,
        .hits = store,
        .hits_offset = (shadows ? s->pool->shadow_capacity : s->pool->path_capacity) * sizeof(rs_ray),
        .seconds = count_launch(s, shadows ? RS_LAUNCH_shadow_intersect : RS_LAUNCH_scene_intersect)};
    return s->device->backend->intersector->intersect(s->arguments.stream, s->device->scene->accelerator,
                                                      &batch, s->error);
}

static bool intersect_paths(scheduler *s) {
    return s->device->scene->accelerator ? intersect_batch(s, false, s->most_paths)
                                         : LAUNCH(s, scene_intersect, s->most_paths);
}

static bool sort_paths(scheduler *s) {
    if (!s->arguments.values.trace.sorted)
        return true;
    rs_pool *pool = s->pool;
    const rs_count count = {s->most_paths, pool->control.buffer, path_count_offset(s)};
    pool->space.seconds = &pool->totals.seconds[RS_LAUNCH_shader_sort];
    return LAUNCH(s, shader_sort, s->most_paths) &&
           rs_sort(&pool->space, pool->keys.buffer, count, s->device->scene->material_count + 1,
                   pool->order.buffer, s->error);
}

static bool trace_shadows(scheduler *s) {
    uint32_t most = s->most_paths * rs_count_bits(s->device->scene->uses & RS_LIGHT_CLASSES);
    if (most > 0 && s->device->limits.synchronous) {
        if (!read_control(s))
            return false;
        most = s->control.shadow_count;
    }
    if (most == 0)
        return true;
    return (s->device->scene->accelerator ? intersect_batch(s, true, most)
                                          : LAUNCH(s, shadow_intersect, most)) &&
           LAUNCH(s, shadow_blocked_dl, most);
}

static bool trace_bounce(scheduler *s) {
    const uint32_t parity = s->arguments.values.trace.parity;
    s->arguments.buffers[RS_BUFFER_PATHS] = s->pool->paths[parity].buffer;
    s->arguments.buffers[RS_BUFFER_NEXT_PATHS] = s->pool->paths[parity ^ 1].buffer;
    return LAUNCH(s, path_init, s->most_new) && intersect_paths(s) && sort_paths(s) &&
           launch(s, RS_LAUNCH_shade,
                  s->arguments.values.trace.uses & ~RS_USES_LEAN ? RS_KERNEL_shade : RS_KERNEL_shade_lean,
                  s->most_paths) &&
           trace_shadows(s);
}

/* A lone queue's claims adjoin, so it can add to one that it has not used up, and never runs dry between
 * reads. */
static void claim_work(scheduler *s) {
    rs_trace_values *values = &s->arguments.values.trace;
    const uint64_t unstarted = values->work_end - s->control.next_work;
    const uint64_t reserve = s->work->queues == 1 ? (uint64_t)ITERATIONS_PER_READ * values->pool : 0;
    if (!s->more_to_claim || unstarted > reserve)
        return;
    uint64_t begin;
    uint64_t end;
    s->more_to_claim = rs_work_claim(s->work, (uint64_t)POOLS_PER_CLAIM * values->pool, &begin, &end);
    if (!s->more_to_claim)
        return;
    if (unstarted == 0)
        values->work_begin = s->control.next_work = begin;
    values->work_end = end;
}

static bool has_unstarted_work(const scheduler *s) {
    return s->arguments.values.trace.work_end > s->control.next_work;
}

static bool run_iterations(scheduler *s) {
    rs_trace_values *values = &s->arguments.values.trace;
    const uint32_t interval = s->device->limits.synchronous ? 1 : ITERATIONS_PER_READ;
    claim_work(s);
    for (uint64_t iteration = 0;; iteration++, values->parity ^= 1) {
        if (!LAUNCH(s, enqueue_inactive, 1))
            return false;
        if (iteration % interval == 0) {
            if (!read_control(s))
                return false;
            s->most_new = s->control.new_count;
            s->most_paths = s->control.path_count[values->parity] + s->most_new;
            claim_work(s);
            if (s->most_paths == 0 && !has_unstarted_work(s))
                return true;
        } else {
            s->most_new = has_unstarted_work(s) ? values->pool : 0;
            s->most_paths = max_u(s->most_paths, s->most_new);
        }
        if (s->most_paths > 0 && !trace_bounce(s))
            return false;
    }
}

static void add_totals(const scheduler *s) {
    rs_totals *totals = &s->pool->totals;
    totals->items[RS_LAUNCH_enqueue_inactive] = totals->launches[RS_LAUNCH_enqueue_inactive];
    totals->items[RS_LAUNCH_scene_intersect] += s->control.rays;
    totals->items[RS_LAUNCH_shader_sort] += s->arguments.values.trace.sorted ? s->control.rays : 0;
    totals->items[RS_LAUNCH_shade] += s->control.rays;
    totals->items[RS_LAUNCH_shadow_intersect] += s->control.shadow_rays;
    totals->items[RS_LAUNCH_shadow_blocked_dl] += s->control.shadow_rays;
    totals->saturated += s->control.saturated;
}

bool rs_schedule(rs_pool *pool, rs_work *work, const rs_arguments *shared, rs_error *error) {
    scheduler s = {.device = pool->space.device,
                   .pool = pool,
                   .work = work,
                   .arguments = *shared,
                   .more_to_claim = true,
                   .error = error};
    s.arguments.stream = pool->space.stream;
    s.arguments.buffers[RS_BUFFER_CONTROL] = pool->control.buffer;
    s.arguments.buffers[RS_BUFFER_SHADOWS] = pool->shadows.buffer;
    s.arguments.buffers[RS_BUFFER_KEYS] = pool->keys.buffer;
    s.arguments.buffers[RS_BUFFER_ORDER] = pool->order.buffer;
    rs_trace_values *values = &s.arguments.values.trace;
    values->pool = pool->size;
    values->path_capacity = pool->path_capacity;
    values->shadow_capacity = pool->shadow_capacity;

    const bool ok =
        rs_launch_clear(s.device, s.arguments.stream, &pool->control, sizeof(rs_control), error) &&
        run_iterations(&s);
    if (!rs_stream_finish(s.device, s.arguments.stream, ok, error))
        return false;
    add_totals(&s);
    return true;
}
