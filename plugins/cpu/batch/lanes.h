/* How the batched kernels run the stages of kernel_src on many paths at once.
 *
 * They cut a kernel into loops. Some gather from memory or append to a store, an item at a time. The others
 * hold only arithmetic, and the compiler gives each item a lane of a vector. Both call the functions that the
 * plain kernel calls, so the bits are the same, whichever loops a compiler manages to vectorise.
 * Include this first. */
#ifndef CPU_BATCH_LANES_H
#define CPU_BATCH_LANES_H

#include <raysplit/compat_c.h>

#include <immintrin.h>
#include <stddef.h>
#include <string.h>

#define RS_ITEMS_IN_LANES
#ifdef __clang__
#define RS_PREFETCH(address) __builtin_prefetch(address)
#else
/* gcc would drop a function that does nothing but call __builtin_prefetch(). */
#define RS_PREFETCH(address) __asm__ volatile("prefetcht0 %a0" : : "p"(address))
#endif

#include "kernel_src/state/queue.h"
#include "plugins/cpu/instructions.h"
#include "plugins/cpu/wide.h"

/* A batch and what it reads stay in the first-level cache. */
#define BATCH_ITEMS 64

/* Runs `statement` for each `lane` of `count`, and of the padding that fills the last vector. The statement
 * must be one call, since OpenMP would keep its variables in memory. */
#define IN_LANES(count, statement) \
    _Pragma("omp simd") for (uint32_t lane = 0; lane < padded(count); lane++) statement

RS_DEVICE uint32_t padded(uint32_t count) {
    return (min_u(count, BATCH_ITEMS) + WIDE_LANES - 1) / WIDE_LANES * WIDE_LANES;
}

typedef struct lanes_vec3 {
    float x[BATCH_ITEMS], y[BATCH_ITEMS], z[BATCH_ITEMS];
} lanes_vec3;

RS_DEVICE rs_vec3 get3(const lanes_vec3 *lanes, size_t lane) {
    return vec3(lanes->x[lane], lanes->y[lane], lanes->z[lane]);
}

RS_DEVICE void set3(lanes_vec3 *lanes, size_t lane, rs_vec3 value) {
    lanes->x[lane] = value.x;
    lanes->y[lane] = value.y;
    lanes->z[lane] = value.z;
}

/* A compiler sees a copy of a whole struct as no arithmetic. */
RS_DEVICE void set_ray(rs_ray *to, rs_ray ray) {
    to->origin.x = ray.origin.x;
    to->origin.y = ray.origin.y;
    to->origin.z = ray.origin.z;
    to->t_min = ray.t_min;
    to->direction.x = ray.direction.x;
    to->direction.y = ray.direction.y;
    to->direction.z = ray.direction.z;
    to->t_max = ray.t_max;
}

RS_DEVICE rs_call call_of(const void *values, void *const *buffers) {
    rs_call call;
    memcpy(&call.values, values, sizeof call.values);
    memcpy(call.buffers, buffers, sizeof call.buffers);
    return call;
}

/* The queue of the loops in lanes. Its scene is a copy, on the stack, of those parts of the header that
 * arithmetic reads: a compiler reads that under any condition, as it knows that doing so cannot fault. */
RS_DEVICE rs_queue queue_in_lanes(const rs_queue *queue, rs_scene_data *header) {
#define TAKE(field) header->field = queue->scene->field
    TAKE(view.seed);
    TAKE(view.max_bounces);
    TAKE(view.clamp);
    TAKE(view.blur_glossy);
    TAKE(view.transparent_glass);
    TAKE(view.camera);
    TAKE(world);
    TAKE(caustic_targets);
#undef TAKE
    rs_queue own = *queue;
    own.scene = header;
    return own;
}

#endif
