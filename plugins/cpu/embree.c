/* Traces through Embree's scenes the rays that the list of large triangles leaves. Each is traced by itself,
 * so its hit cannot depend on its batch. */
#include "plugins/cpu/embree.h"

#include <raysplit/compat_c.h>

#include "common/threads.h"
#include "kernel_src/stages/ray_filter.h"
#include "plugins/cpu/embree_scenes.h"
#include "plugins/cpu/handles.h"
#include "plugins/cpu/instructions.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* It starts a little early, so that rounding in Embree cannot hide a hit at t_min from the filter. */
static inline struct RTCRay embree_ray(const rs_batch_ray *ray, float t_max, float time) {
    return (struct RTCRay){ray->origin[0],
                           ray->origin[1],
                           ray->origin[2],
                           ray->t_min * 0.99999f + FLT_MIN,
                           ray->direction[0],
                           ray->direction[1],
                           ray->direction[2],
                           time + 0.5f,
                           t_max,
                           ~0u,
                           0,
                           0};
}

/* One ray's search. */
typedef struct query {
    embree_context context; /* First, since the filter is given its address. */
#if RAYSPLIT_EMBREE != 3
    struct RTCIntersectArguments closest;
    struct RTCOccludedArguments any;
#endif
    const rs_accelerator *accelerator;
    const rs_call *filter; /* NULL if every hit counts. */
    uint32_t ray;          /* Its index in the batch. */
    rs_batch_hit passed, best;
} query;

/* Embree is to call `judge`, if there is one, for each hit that it finds. */
static void start_query(query *search, const rs_accelerator *accelerator, const rs_call *filter,
                        RTCFilterFunctionN judge) {
    search->accelerator = accelerator;
    search->filter = filter;
#if RAYSPLIT_EMBREE == 3
    rtcInitIntersectContext(&search->context);
    search->context.filter = judge;
#else
    rtcInitRayQueryContext(&search->context);
    rtcInitIntersectArguments(&search->closest);
    rtcInitOccludedArguments(&search->any);
    search->closest.flags = search->any.flags =
        judge ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : RTC_RAY_QUERY_FLAG_NONE;
    search->closest.context = search->any.context = &search->context;
    search->closest.filter = search->any.filter = judge;
#endif
}

static inline rs_batch_hit found_hit(const struct RTCFilterFunctionNArguments *arguments) {
    const struct RTCHit *found = (const void *)arguments->hit;
    const float t = ((const struct RTCRay *)(const void *)arguments->ray)->tfar;
    const query *search = (const void *)arguments->context;
    const uint32_t instance = rs_embree_instance(search->accelerator, found->instID[0], found->geomID);
    return (rs_batch_hit){t, found->u, found->v, instance, found->primID};
}

static __attribute__((noinline)) bool hit_counts(const query *search, rs_batch_hit hit) {
    return rs_hit_counts(search->filter, search->ray,
                         (rs_hit){hit.t, hit.u, hit.v, hit.instance, hit.primitive});
}

static void keep_if_it_counts(const struct RTCFilterFunctionNArguments *arguments) {
    if (!hit_counts((const void *)arguments->context, found_hit(arguments)))
        arguments->valid[0] = 0;
}

static inline bool comes_before(const rs_batch_hit *a, const rs_batch_hit *b) {
    if (a->t != b->t)
        return a->t < b->t;
    return a->instance != b->instance ? a->instance < b->instance : a->primitive < b->primitive;
}

/* Sees each hit that is no farther than the best, and settles equal distances by their numbers. */
static void keep_if_better(const struct RTCFilterFunctionNArguments *arguments) {
    query *search = (void *)arguments->context;
    const rs_batch_hit hit = found_hit(arguments);
    if (comes_before(&search->passed, &hit) && comes_before(&hit, &search->best) &&
        (!search->filter || hit_counts(search, hit)))
        search->best = hit;
    else
        arguments->valid[0] = 0;
}

/* Rays, the hits that they go on past, and what the first pass has made of them. */
typedef struct ray_part {
    const rs_call *filter;
    uint32_t first; /* The index of the first ray in the whole batch. */
    const rs_batch_ray *rays;
    const rs_batch_hit *passed;
    const float *times; /* May be NULL. */
    rs_batch_hit hits[RS_FIRST_PASS_RAYS];
    uint32_t unsettled[RS_FIRST_PASS_RAYS], count;
} ray_part;

static void trace_closest(const rs_accelerator *accelerator, ray_part *batch) {
    RTCScene world = accelerator->world;
    query search;
    start_query(&search, accelerator, batch->filter, keep_if_better);
    for (uint32_t n = 0; n < batch->count; n++) {
        const uint32_t i = batch->unsettled[n];
        const rs_batch_ray *ray = &batch->rays[i];
        struct RTCRayHit both = {embree_ray(ray, batch->hits[i].t, batch->times ? batch->times[i] : 0),
                                 {.primID = RS_NONE, .geomID = RS_NONE, .instID = {RS_NONE}}};
        search.passed = ray->t_min > 0 ? batch->passed[i] : (rs_batch_hit){0};
        search.passed.t = ray->t_min;
        search.best = batch->hits[i];
        search.ray = batch->first + i;
#if RAYSPLIT_EMBREE == 3
        rtcIntersect1(world, &search.context, &both);
#else
        rtcIntersect1(world, &both, &search.closest);
#endif
        batch->hits[i] = search.best;
    }
}

static void trace_any(const rs_accelerator *accelerator, ray_part *batch) {
    RTCScene world = accelerator->world;
    query search;
    start_query(&search, accelerator, batch->filter, batch->filter ? keep_if_it_counts : NULL);
    for (uint32_t n = 0; n < batch->count; n++) {
        const uint32_t i = batch->unsettled[n];
        struct RTCRay ray =
            embree_ray(&batch->rays[i], batch->rays[i].t_max, batch->times ? batch->times[i] : 0);
        search.ray = batch->first + i;
#if RAYSPLIT_EMBREE == 3
        rtcOccluded1(world, &search.context, &ray);
#else
        rtcOccluded1(world, &ray, &search.any);
#endif
        batch->hits[i].instance = ray.tfar == -INFINITY ? 0 : RS_NONE;
    }
}

static bool intersect(rs_stream *stream, const rs_accelerator *accelerator, const rs_ray_batch *batch,
                      rs_error *error) {
    (void)error;
    const double start = batch->seconds ? rs_seconds() : 0;
    uint32_t count;
    memcpy(&count, batch->count->bytes + batch->count_offset, sizeof count);
    const rs_batch_ray *rays = (const void *)(batch->rays->bytes + batch->rays_offset);
    rs_batch_hit *hits = (void *)(batch->hits->bytes + batch->hits_offset);
    const float *times = batch->times ? (const void *)(batch->times->bytes + batch->times_offset) : NULL;
    rs_call call;
    if (batch->filter) {
        memcpy(&call.values, batch->filter->values, sizeof call.values);
        for (int i = 0; i < RS_LAUNCH_BUFFERS; i++)
            call.buffers[i] = batch->filter->buffers[i] ? batch->filter->buffers[i]->bytes : NULL;
    }
    for (uint32_t first = 0; first < count; first += RS_FIRST_PASS_RAYS) {
        const uint32_t size = count - first < RS_FIRST_PASS_RAYS ? count - first : RS_FIRST_PASS_RAYS;
        ray_part part;
        part.filter = batch->filter ? &call : NULL;
        part.first = first;
        part.rays = rays + first;
        part.passed = hits + first;
        part.times = times ? times + first : NULL;
        part.count = stream->context->instructions->first_pass(
            &accelerator->large, part.rays, part.passed, size, batch->any_hit, part.hits, part.unsettled);
        (batch->any_hit ? trace_any : trace_closest)(accelerator, &part);
        memcpy(hits + first, part.hits, size * sizeof *hits);
    }
    if (batch->seconds)
        *batch->seconds += rs_seconds() - start;
    return true;
}

/* A smaller scene stays in the caches, and much of it is in the list of large triangles. */
#define FEW_PLACED_TRIANGLES (1u << 13)
/* Embree builds a tree sooner and in less memory, which counts from here on. */
#define MANY_TRIANGLES (1u << 21)

/* In vectors, the portable BVH is walked faster than Embree's wherever rays would wait for memory. A scene
 * with motion is not walked in vectors. */
static bool is_faster(rs_context *context, const rs_geometry *geometry) {
    uint64_t triangles = 0, placed = 0;
    bool moves = false;
    for (uint64_t i = 0; i < geometry->meshes.count; i++) {
        triangles += RS_ELEMENT(rs_triangle_mesh, geometry->meshes, i)->triangle_count;
        moves |= RS_ELEMENT(rs_triangle_mesh, geometry->meshes, i)->key_count > 0;
    }
    for (uint64_t i = 0; i < geometry->placements.count; i++) {
        const uint32_t mesh = RS_ELEMENT(rs_placement, geometry->placements, i)->mesh;
        moves |= RS_ELEMENT(rs_placement, geometry->placements, i)->keys.count > 0;
        placed += mesh == RS_NONE ? 0 : RS_ELEMENT(rs_triangle_mesh, geometry->meshes, mesh)->triangle_count;
    }
    return moves || !context->instructions->batched || triangles > MANY_TRIANGLES ||
           placed < FEW_PLACED_TRIANGLES;
}

const rs_intersector rs_embree_intersector = {.size = sizeof(rs_intersector),
                                              .name = "embree",
                                              .build = rs_embree_build,
                                              .update = rs_embree_update,
                                              .destroy = rs_embree_destroy,
                                              .intersect = intersect,
                                              .filters = true,
                                              .blurs = true,
                                              .is_faster = is_faster};
