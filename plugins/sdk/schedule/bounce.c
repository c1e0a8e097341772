/* The launches of one bounce, in their order. A stage that the scene does not use is never launched. */
#include "plugins/sdk/schedule/scheduler.h"

#include "kernel_src/state/queue.h"
#include "plugins/sdk/scene/scene.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof(rs_ray) == sizeof(rs_batch_ray) && sizeof(rs_hit) == sizeof(rs_batch_hit),
              "an intersector reads rays, and writes hits, in place");

/* With less than this share of the pool left, a sort's launches take longer than it saves. */
#define LEAST_SORTED_SHARE 16u
/* Neighbouring items wait for the longest of their walks, so a full pool takes few steps in a launch. As the
 * pool empties the launches cost more than the waiting, and the steps grow to keep the work of a launch. */
#define LEAST_WALK_STEPS 64u
#define MOST_WALK_STEPS 4096u

#define LAUNCH(s, name, items) rs_launch_stage(s, RS_LAUNCH_##name, RS_KERNEL_##name, items)

/* The smallest of RS_BUILDS that serves the scene. */
#define BUILD(s, name)                                      \
    (uses(s, ~RS_USES_PRODUCT) ? RS_KERNEL_##name           \
     : uses(s, ~RS_USES_LEAN)  ? RS_KERNEL_##name##_product \
                               : RS_KERNEL_##name##_lean)

static bool uses(const rs_scheduler *s, uint32_t features) {
    return (s->pool->uses & features) != 0;
}

/* Whether a kernel can trace a ray by itself. */
static bool bvh_holds_all(const rs_scheduler *s) {
    return !s->device->scene->accelerator && !uses(s, RS_USES_OCTREES);
}

static double *count_launch(rs_scheduler *s, uint32_t launch) {
    if (uses(s, RS_USES_TRAINING))
        return NULL; /* Its time is reported as a whole. */
    s->pool->totals.launches[launch]++;
    return &s->pool->totals.seconds[launch];
}

bool rs_launch_stage(rs_scheduler *s, uint32_t launch, uint32_t kernel, uint32_t items) {
    if (items == 0)
        return true;
    s->arguments.seconds = count_launch(s, launch);
    return rs_launch_kernel(s->device, kernel, items, &s->arguments, &s->error);
}

bool rs_read_control(rs_scheduler *s) {
    s->pool->totals.reads++;
    return rs_memory_read(s->device, s->arguments.stream, &s->pool->control, &s->control, sizeof s->control,
                          &s->error);
}

void rs_choose_waiting_store(rs_scheduler *s, uint32_t kind) {
    s->arguments.buffers[RS_BUFFER_WAITING] = s->pool->waiting[kind].memory.buffer;
    s->arguments.values.trace.waiting_capacity = s->pool->waiting[kind].capacity;
    s->arguments.values.trace.waiting_kind = kind;
}

static uint32_t count_offset(const rs_scheduler *s, bool shadows) {
    const rs_trace_values *values = &s->arguments.values.trace;
    return (uint32_t)(shadows ? offsetof(rs_control, shadow_count) + values->shadow_parity * sizeof(uint32_t)
                              : offsetof(rs_control, path_count) + values->parity * sizeof(uint32_t));
}

static bool intersect_in_bvh(rs_scheduler *s, bool shadows, uint32_t most) {
    if (uses(s, RS_USES_CUT_OUTS | RS_USES_MOTION) || s->device->scene->bvh_part_bytes != 0)
        return shadows ? LAUNCH(s, shadow_intersect, most) : LAUNCH(s, scene_intersect, most);
    return shadows ? rs_launch_stage(s, RS_LAUNCH_shadow_intersect, RS_KERNEL_shadow_intersect_lean, most)
                   : rs_launch_stage(s, RS_LAUNCH_scene_intersect, RS_KERNEL_scene_intersect_lean, most);
}

bool rs_intersect_triangles(rs_scheduler *s, bool shadows, uint32_t most) {
    const rs_accelerator *accelerator = s->device->scene->accelerator;
    s->arguments.values.trace.tracing_shadows = shadows;
    if (!accelerator || most == 0)
        return intersect_in_bvh(s, shadows, most);
    rs_launch filter = {.size = sizeof filter, .values = &s->arguments.values};
    memcpy(filter.buffers, s->arguments.buffers, sizeof filter.buffers);
    const rs_state_size *layout = &s->pool->layout;
    rs_buffer *store = s->arguments.buffers[shadows ? RS_BUFFER_SHADOWS : RS_BUFFER_PATHS];
    const uint64_t capacity = shadows ? layout->shadow_capacity : layout->path_capacity;
    const rs_ray_batch batch = {
        .size = sizeof batch,
        .max_count = most,
        .any_hit = shadows && shadows_take_any_hit(s->pool->uses, s->arguments.values.trace.shadow_round),
        .count = s->pool->control.buffer,
        .count_offset = count_offset(s, shadows),
        .rays = store,
        .hits = store,
        .hits_offset = capacity * sizeof(rs_ray),
        .times = uses(s, RS_USES_MOTION) ? store : NULL,
        .times_offset = capacity * (sizeof(rs_ray) + sizeof(rs_hit)),
        .seconds = count_launch(s, shadows ? RS_LAUNCH_shadow_intersect : RS_LAUNCH_scene_intersect),
        .filter = uses(s, RS_USES_CUT_OUTS) ? &filter : NULL};
    return s->device->backend->intersector->intersect(s->arguments.stream, accelerator, &batch, &s->error);
}

static bool intersect(rs_scheduler *s, bool shadows, uint32_t most) {
    if (!rs_intersect_triangles(s, shadows, most))
        return false;
    if (!uses(s, RS_USES_OCTREES))
        return true;
    const uint32_t kind = shadows ? RS_WAITING_SHADOWS : RS_WAITING_PATHS;
    rs_waiting_room *room = &s->pool->waiting[kind];
    room->reached = min_u(max_u(room->reached, s->control.waiting[kind].taken + most), room->capacity);
    rs_choose_waiting_store(s, kind);
    return shadows ? rs_launch_stage(s, RS_LAUNCH_octree_shadow, RS_KERNEL_octree_shadow_intersect, most)
                   : rs_launch_stage(s, RS_LAUNCH_octree_intersect, RS_KERNEL_octree_path_intersect, most);
}

/* Those that find their hit join the pool's rays. */
static bool resume(rs_scheduler *s, bool shadows, uint32_t first, uint32_t count) {
    rs_choose_waiting_store(s, shadows ? RS_WAITING_SHADOWS : RS_WAITING_PATHS);
    s->arguments.values.trace.batch_first = first;
    s->arguments.values.trace.batch_count = count;
    return shadows ? rs_launch_stage(s, RS_LAUNCH_octree_shadow, RS_KERNEL_octree_shadow_resume, count)
                   : rs_launch_stage(s, RS_LAUNCH_octree_intersect, RS_KERNEL_octree_path_resume, count);
}

static bool walk_under_surfaces(rs_scheduler *s, uint32_t most) {
    if (!uses(s, RS_USES_SUBSURFACE) || most == 0)
        return true;
    const uint32_t emptiness = min_u(s->pool->size / most, MOST_WALK_STEPS / LEAST_WALK_STEPS);
    s->arguments.values.trace.walk_steps = bvh_holds_all(s) ? LEAST_WALK_STEPS * emptiness : 0;
    return LAUNCH(s, subsurface_scatter, most);
}

static bool sort_paths(rs_scheduler *s, uint32_t most) {
    s->arguments.values.trace.sorted = s->device->settings.sort && most >= s->pool->size / LEAST_SORTED_SHARE;
    if (!s->arguments.values.trace.sorted)
        return true;
    rs_pool *pool = s->pool;
    const rs_count count = {most, pool->control.buffer, count_offset(s, false)};
    pool->space.seconds = &pool->totals.seconds[RS_LAUNCH_shader_sort];
    return LAUNCH(s, shader_sort, most) &&
           rs_sort(&pool->space, pool->keys.buffer, count, s->device->scene->material_count + 1,
                   pool->order.buffer, &s->error);
}

static void choose_shadow_round(rs_scheduler *s, uint32_t round) {
    const uint32_t parity = round % 2;
    s->arguments.values.trace.shadow_round = round;
    s->arguments.values.trace.shadow_parity = parity;
    s->arguments.buffers[RS_BUFFER_SHADOWS] = s->pool->shadows[parity].buffer;
    s->arguments.buffers[RS_BUFFER_NEXT_SHADOWS] = s->pool->shadows[parity ^ 1].buffer;
}

/* For shadow rays that have their hits. Those that cross a surface go round again, until none is left: within
 * one launch if that spares the host from waiting for their number. */
static bool finish_shadows(rs_scheduler *s, uint32_t most) {
    for (uint32_t round = 1;; round++) {
        if (!rs_launch_stage(s, RS_LAUNCH_shadow_blocked_dl, BUILD(s, shadow_blocked), most))
            return false;
        if (!uses(s, RS_USES_PASSABLE))
            return true;
        if (!s->device->limits.synchronous && bvh_holds_all(s)) {
            choose_shadow_round(s, round);
            return rs_launch_stage(s, RS_LAUNCH_shadow_finish, BUILD(s, shadow_finish), most);
        }
        if (!rs_launch_stage(s, RS_LAUNCH_enqueue_inactive, RS_KERNEL_retire_shadows, 1) ||
            !rs_read_control(s))
            return false;
        most = s->control.shadow_count[round % 2];
        choose_shadow_round(s, most > 0 ? round : 0);
        if (most == 0)
            return true;
        if (!intersect(s, true, most))
            return false;
    }
}

static bool launch_shade(rs_scheduler *s, bool copies, uint32_t most) {
    s->arguments.values.trace.shading_copies = copies;
    return rs_launch_stage(s, RS_LAUNCH_shade, BUILD(s, shade), most);
}

/* Gives a bound on the shadow rays that it has sent. Those of peering paths start in the second store. */
static bool shade_paths(rs_scheduler *s, uint32_t most, uint32_t *most_shadows) {
    const uint32_t shadows_each = shadows_per_path(s->pool->uses);
    *most_shadows = most * shadows_each;
    if (!launch_shade(s, false, most))
        return false;
    if (most == 0 || !rs_reads_every_count(s))
        return true;
    if (!rs_read_control(s))
        return false;
    const rs_control *counts = &s->control;
    *most_shadows = counts->shadow_count[0] + counts->shadow_count[1] + counts->copy_count * shadows_each;
    return launch_shade(s, true, counts->copy_count);
}

static bool trace_shadows(rs_scheduler *s, uint32_t most) {
    return LAUNCH(s, splat_shadow, uses(s, RS_USES_SPLATS) ? most : 0) && intersect(s, true, most) &&
           finish_shadows(s, most);
}

bool rs_trace_bounce(rs_scheduler *s, uint32_t first_woken, uint32_t woken_count) {
    const uint32_t parity = s->arguments.values.trace.parity;
    const uint32_t most = s->most_paths + woken_count;
    uint32_t most_shadows;
    s->arguments.buffers[RS_BUFFER_PATHS] = s->pool->paths[parity].buffer;
    s->arguments.buffers[RS_BUFFER_NEXT_PATHS] = s->pool->paths[parity ^ 1].buffer;
    choose_shadow_round(s, 0);
    return rs_launch_stage(s, RS_LAUNCH_path_init, BUILD(s, path_init), s->most_new) &&
           intersect(s, false, s->most_paths) && resume(s, false, first_woken, woken_count) &&
           LAUNCH(s, splat_intersect, uses(s, RS_USES_SPLATS) ? most : 0) && walk_under_surfaces(s, most) &&
           LAUNCH(s, do_volume, uses(s, RS_USES_VOLUMES) ? most : 0) && sort_paths(s, most) &&
           shade_paths(s, most, &most_shadows) && trace_shadows(s, most_shadows);
}

bool rs_trace_woken_shadows(rs_scheduler *s, uint32_t first, uint32_t count) {
    choose_shadow_round(s, 0);
    return rs_launch_stage(s, RS_LAUNCH_enqueue_inactive, RS_KERNEL_retire_shadows, 1) &&
           resume(s, true, first, count) && finish_shadows(s, count);
}
