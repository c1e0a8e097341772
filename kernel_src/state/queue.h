/* A stage's view of its queue: the call's values and buffers, with their types. */
#ifndef KERNEL_STATE_QUEUE_H
#define KERNEL_STATE_QUEUE_H

#include "kernel_src/base/sampler.h"
#include "kernel_src/state/control.h"
#include "kernel_src/state/store.h"

typedef struct rs_queue {
    rs_trace_values values;
    RS_GLOBAL rs_control *control;
    RS_GLOBAL void *paths, *next_paths, *shadows, *next_shadows;
    RS_GLOBAL uint64_t *film;
    const RS_GLOBAL rs_scene_data *scene;
    const RS_GLOBAL void *geometry;
    const RS_GLOBAL void *texels;
    const RS_GLOBAL void *learned;
#ifdef RS_ITEMS_IN_RUNS
    RS_PRIVATE struct rs_gathered *gathered;
#endif
    float time; /* Of the path or the shadow ray in hand. A stage that looks at the scene sets it first. */
} rs_queue;

/* With a constant for `compiled`, the code of all other features falls away. */
RS_DEVICE rs_queue queue_using(const RS_PRIVATE rs_call *call, uint32_t compiled) {
    rs_trace_values values = call->values.trace;
    values.uses &= compiled;
    const rs_queue queue = {values,
                            (RS_GLOBAL rs_control *)call->buffers[RS_BUFFER_CONTROL],
                            call->buffers[RS_BUFFER_PATHS],
                            call->buffers[RS_BUFFER_NEXT_PATHS],
                            call->buffers[RS_BUFFER_SHADOWS],
                            call->buffers[RS_BUFFER_NEXT_SHADOWS],
                            (RS_GLOBAL uint64_t *)call->buffers[RS_BUFFER_FILM],
                            (const RS_GLOBAL rs_scene_data *)call->buffers[RS_BUFFER_SCENE],
                            call->buffers[RS_BUFFER_GEOMETRY],
                            call->buffers[RS_BUFFER_TEXELS],
                            call->buffers[RS_BUFFER_LEARNED],
#ifdef RS_ITEMS_IN_RUNS
                            call->gathered,
#endif
                            0.0f};
    return queue;
}

/* Defines the kernels of RS_BUILDS, from NAME(call, item, compiled). */
#define RS_DEFINE_BUILD(start, kernel, body)                           \
    start void kernel(const RS_PRIVATE rs_call *call, uint32_t item) { \
        body;                                                          \
    }
#ifdef RS_SPECIALISE
#define RS_DEFINE_LARGER_BUILDS(name)                                        \
    RS_DEFINE_BUILD(RS_DEVICE, kernel_##name, name(call, item, RS_USES_ALL)) \
    RS_DEFINE_BUILD(RS_DEVICE, kernel_##name##_product, name(call, item, RS_USES_PRODUCT))
#else
#define RS_DEFINE_LARGER_BUILDS(name)                                             \
    RS_DEFINE_BUILD(RS_DEVICE_COLD, kernel_##name, name(call, item, RS_USES_ALL)) \
    RS_DEFINE_BUILD(RS_DEVICE, kernel_##name##_product, kernel_##name(call, item))
#endif
#define RS_DEFINE_BUILDS(name)                                                       \
    RS_DEFINE_BUILD(RS_DEVICE, kernel_##name##_lean, name(call, item, RS_USES_LEAN)) \
    RS_DEFINE_LARGER_BUILDS(name)

RS_DEVICE rs_queue queue_of(const RS_PRIVATE rs_call *call) {
    return queue_using(call, RS_USES_ALL);
}

/* A store's arrays are found where they are used: a kernel has too few registers to keep them all. */
RS_DEVICE rs_path_store path_pool(const RS_PRIVATE rs_queue *queue) {
    return path_store(queue->paths, rs_anew(queue->values.path_capacity), queue->values.uses);
}

RS_DEVICE rs_shadow_store shadows_in(const RS_PRIVATE rs_queue *queue, RS_GLOBAL void *buffer) {
    return shadow_store(buffer, rs_anew(queue->values.shadow_capacity), queue->values.uses);
}

RS_DEVICE rs_shadow_store shadow_pool(const RS_PRIVATE rs_queue *queue) {
    return shadows_in(queue, queue->shadows);
}

RS_DEVICE bool scene_uses(const RS_PRIVATE rs_queue *queue, uint32_t features) {
    return (queue->values.uses & features) != 0;
}

RS_DEVICE float path_time(const RS_PRIVATE rs_queue *queue, uint32_t item) {
    return scene_uses(queue, RS_USES_MOTION) ? path_pool(queue).time[item] : 0.0f;
}

RS_DEVICE float shadow_time(const RS_PRIVATE rs_queue *queue, uint32_t item) {
    return scene_uses(queue, RS_USES_MOTION) ? shadow_pool(queue).time[item] : 0.0f;
}

RS_DEVICE uint32_t queued_paths(const RS_PRIVATE rs_queue *queue) {
    return queue->control->path_count[queue->values.parity];
}

RS_DEVICE uint32_t queued_shadows(const RS_PRIVATE rs_queue *queue) {
    return queue->control->shadow_count[queue->values.shadow_parity];
}

/* Whether it is enough to know that something is in a shadow ray's way. Of the rays in a scene with
 * single-sided faces, only those of a peering path can pass any, and they skip the first round. */
RS_DEVICE bool shadows_take_any_hit(uint32_t uses, uint32_t round) {
    return !(uses & RS_USES_PASSABLE &
             (round == 0 && !(uses & RS_USES_OCTREES) ? ~RS_USES_SINGLE_SIDED : ~0u));
}

/* The sampler's groups of four numbers: one for the camera, then these for each bounce. */
enum {
    RS_GROUP_SCATTER, /* Two for the direction, one for roulette, one for the lobe. */
    RS_GROUP_LIGHT,   /* Two for the point on a light, one for which light, one for roulette. */
    RS_GROUPS_PER_BOUNCE
};

/* No bounce comes to this one. */
#define RS_GROUP_SHUTTER 0xfffffffeu

/* Each branch of a split path has a sequence of its own. */
RS_DEVICE rs_sampler path_sampler(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    rs_sampler sampler = sampler_start(path->pixel, path->sample, queue->scene->view.seed);
    sampler.key += (path->branch & 0xffffu) * 0x632be5abu;
    return sampler;
}

/* What else draws numbers. Each of these has groups of its own for every ray of a path. */
enum {
    RS_STREAM_ALPHA = 1,
    RS_STREAM_VOLUME,
    RS_STREAM_PHASE,
    RS_STREAM_WALK,
    RS_STREAM_EMERGING,
    RS_STREAM_EXTRA_RAYS,
    RS_STREAM_VISIBILITY,
    RS_STREAMS
};

RS_DEVICE rs_sampler stream_sampler(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                                    uint32_t stream) {
    rs_sampler sampler = path_sampler(queue, path);
    sampler.key = hash_u32(sampler.key + hash_u32(path->crossings * RS_STREAMS + stream));
    return sampler;
}

/* For the holes that the path's ray meets, or that its shadow rays do. A ray that goes on past a hit keeps
 * these numbers, and so meets the same holes. */
RS_DEVICE rs_sampler filter_sampler(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                                    bool for_shadows) {
    rs_sampler sampler = path_sampler(queue, path);
    sampler.key = hash_u32(sampler.key + hash_u32(~(2 * path->bounce + (uint32_t)for_shadows)));
    return sampler;
}

RS_DEVICE uint32_t bounce_group(const RS_PRIVATE rs_path *path, uint32_t group) {
    return 1 + path->bounce * RS_GROUPS_PER_BOUNCE + group;
}

/* All eight. */
RS_DEVICE void draw_bounce_numbers(rs_sampler sampler, const RS_PRIVATE rs_path *path,
                                   RS_PRIVATE float *numbers) {
    sampler_draw(sampler, bounce_group(path, RS_GROUP_SCATTER), numbers);
    sampler_draw(sampler, bounce_group(path, RS_GROUP_LIGHT), numbers + 4);
}

#endif
