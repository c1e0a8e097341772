/* Builds Embree's scenes over the objects that the sieve leaves, and traces through them the rays that it
 * leaves. Each is traced by itself, so its hit cannot depend on its batch. */
#include "plugins/cpu/embree.h"

#include <raysplit/compat_c.h>

#include "kernel_src/stages/ray_filter.h"
#include "plugins/cpu/handles.h"
#include "plugins/cpu/instructions.h"
#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/base/threads.h"

#if RAYSPLIT_EMBREE == 3
#include <embree3/rtcore.h>
#define SCENE_FLAG_FILTERED RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION
typedef struct RTCIntersectContext embree_context;
#else
#include <embree4/rtcore.h>
#define SCENE_FLAG_FILTERED RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS
typedef struct RTCRayQueryContext embree_context;
#endif

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From here on a tree would near a gigabyte, and its leaves name their vertices in place of holding copies.
 */
#define COMPACT_TRIANGLES 8000000u

struct rs_accelerator {
    rs_sieve sieve;
    RTCDevice device;
    RTCScene world; /* A geometry's number in it is its instance number. */
};

/* ---- Building ---- */

static bool check(RTCDevice device, rs_error *error) {
    const enum RTCError code = rtcGetDeviceError(device);
    if (code == RTC_ERROR_OUT_OF_MEMORY)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory while Embree built its BVH");
    return code == RTC_ERROR_NONE ||
           rs_fail(error, RS_ERROR_RUNTIME, "Embree failed with error %d", (int)code);
}

static RTCScene new_scene(RTCDevice device, uint64_t triangles) {
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | SCENE_FLAG_FILTERED |
                                (triangles >= COMPACT_TRIANGLES ? RTC_SCENE_FLAG_COMPACT : 0));
    return scene;
}

static void attach(RTCScene scene, RTCGeometry part, uint32_t number) {
    rtcCommitGeometry(part);
    rtcAttachGeometryByID(scene, part, number);
    rtcReleaseGeometry(part);
}

static RTCGeometry new_triangles(RTCDevice device, const rs_geometry *geometry,
                                 const rs_triangle_mesh *mesh) {
    RTCGeometry part = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    const unsigned char *bytes = geometry->buffer->bytes;
    rtcSetSharedGeometryBuffer(part, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               bytes + mesh->positions_offset, 0, 3 * sizeof(float), mesh->vertex_count);
    rtcSetSharedGeometryBuffer(part, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, bytes + mesh->indices_offset,
                               0, 3 * sizeof(uint32_t), mesh->triangle_count);
    return part;
}

static uint64_t triangles_in_world(const rs_geometry *geometry) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < geometry->placements.count; i++) {
        const rs_placement *placement = RS_ELEMENT(rs_placement, geometry->placements, i);
        if (placement->mesh != RS_NONE && placement->in_world)
            count += RS_ELEMENT(rs_triangle_mesh, geometry->meshes, placement->mesh)->triangle_count;
    }
    return count;
}

static void destroy(rs_accelerator *accelerator) {
    if (accelerator->world)
        rtcReleaseScene(accelerator->world);
    if (accelerator->device)
        rtcReleaseDevice(accelerator->device);
    free(accelerator);
}

static bool build(rs_context *context, const rs_geometry *geometry, rs_accelerator **accelerator,
                  rs_error *error) {
    rs_accelerator *made = rs_allocate(1, sizeof *made, "Embree's scene", error);
    RTCScene *shared =
        rs_allocate(geometry->meshes.count, sizeof(RTCScene), "Embree's list of meshes", error);
    if (!made || !shared || !rs_sieve_build(geometry, geometry->buffer->bytes, &made->sieve, error)) {
        free(made);
        free(shared);
        return false;
    }
    char settings[64];
    (void)snprintf(settings, sizeof settings, "threads=%u%s", context->threads,
                   context->instructions->embree_settings);
    RTCDevice device = made->device = rtcNewDevice(settings);
    made->world = device ? new_scene(device, triangles_in_world(geometry)) : NULL;
    for (uint32_t i = 0; device && i < geometry->placements.count; i++) {
        const rs_placement *placement = RS_ELEMENT(rs_placement, geometry->placements, i);
        if (placement->mesh == RS_NONE || rs_sieve_holds(&made->sieve, i))
            continue;
        const rs_triangle_mesh *mesh = RS_ELEMENT(rs_triangle_mesh, geometry->meshes, placement->mesh);
        if (mesh->triangle_count == 0)
            continue;
        if (placement->in_world) {
            attach(made->world, new_triangles(device, geometry, mesh), i);
            continue;
        }
        RTCScene *scene = &shared[placement->mesh];
        if (!*scene) {
            *scene = new_scene(device, mesh->triangle_count);
            attach(*scene, new_triangles(device, geometry, mesh), 0);
            rtcCommitScene(*scene);
        }
        RTCGeometry instance = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, *scene);
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, placement->to_world);
        attach(made->world, instance, i);
    }
    if (device)
        rtcCommitScene(made->world);
    for (uint32_t i = 0; i < geometry->meshes.count; i++)
        if (shared[i])
            rtcReleaseScene(shared[i]);
    free(shared);
    if (!check(device, error)) {
        destroy(made);
        return false;
    }
    *accelerator = made;
    return true;
}

/* ---- Tracing ---- */

/* It starts a little early, so that rounding in Embree cannot hide a hit at t_min from the filter. */
static inline struct RTCRay embree_ray(const rs_batch_ray *ray, float t_max) {
    return (struct RTCRay){ray->origin[0],
                           ray->origin[1],
                           ray->origin[2],
                           ray->t_min * 0.99999f + FLT_MIN,
                           ray->direction[0],
                           ray->direction[1],
                           ray->direction[2],
                           0.0f,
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
    const rs_call *filter; /* NULL if every hit counts. */
    uint32_t ray;          /* Its index in the batch. */
    rs_batch_hit passed, best;
} query;

/* Embree is to call `judge`, if there is one, for each hit that it finds. */
static void start_query(query *search, const rs_call *filter, RTCFilterFunctionN judge) {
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
    const uint32_t instance = found->instID[0] != RS_NONE ? found->instID[0] : found->geomID;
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

/* Rays, the hits that they go on past, and what the sieve has made of them. */
typedef struct sifted {
    const rs_call *filter;
    uint32_t first; /* The index of the first ray in the whole batch. */
    const rs_batch_ray *rays;
    const rs_batch_hit *passed;
    rs_batch_hit hits[RS_SIFTED_RAYS];
    uint32_t unsettled[RS_SIFTED_RAYS], count;
} sifted;

static void trace_closest(RTCScene world, sifted *batch) {
    query search;
    start_query(&search, batch->filter, keep_if_better);
    for (uint32_t n = 0; n < batch->count; n++) {
        const uint32_t i = batch->unsettled[n];
        const rs_batch_ray *ray = &batch->rays[i];
        struct RTCRayHit both = {embree_ray(ray, batch->hits[i].t),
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

static void trace_any(RTCScene world, sifted *batch) {
    query search;
    start_query(&search, batch->filter, batch->filter ? keep_if_it_counts : NULL);
    for (uint32_t n = 0; n < batch->count; n++) {
        const uint32_t i = batch->unsettled[n];
        struct RTCRay ray = embree_ray(&batch->rays[i], batch->rays[i].t_max);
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
    rs_call call;
    if (batch->filter) {
        memcpy(&call.values, batch->filter->values, sizeof call.values);
        for (int i = 0; i < RS_LAUNCH_BUFFERS; i++)
            call.buffers[i] = batch->filter->buffers[i] ? batch->filter->buffers[i]->bytes : NULL;
    }
    for (uint32_t first = 0; first < count; first += RS_SIFTED_RAYS) {
        const uint32_t size = count - first < RS_SIFTED_RAYS ? count - first : RS_SIFTED_RAYS;
        sifted part;
        part.filter = batch->filter ? &call : NULL;
        part.first = first;
        part.rays = rays + first;
        part.passed = hits + first;
        part.count = stream->context->instructions->sift(&accelerator->sieve, part.rays, part.passed, size,
                                                         batch->any_hit, part.hits, part.unsettled);
        (batch->any_hit ? trace_any : trace_closest)(accelerator->world, &part);
        memcpy(hits + first, part.hits, size * sizeof *hits);
    }
    if (batch->seconds)
        *batch->seconds += rs_seconds() - start;
    return true;
}

/* Embree builds a tree sooner and in less memory, which counts from this many triangles on. */
#define MANY_TRIANGLES (1u << 21)

/* In vectors, the portable BVH is walked faster than Embree's, unless a scene is so small that it needs no
 * tree. */
static bool is_faster(rs_context *context, const rs_geometry *geometry) {
    uint64_t triangles = 0;
    for (uint64_t i = 0; i < geometry->meshes.count; i++)
        triangles += RS_ELEMENT(rs_triangle_mesh, geometry->meshes, i)->triangle_count;
    return !context->instructions->batched || triangles > MANY_TRIANGLES ||
           (triangles <= RS_SIEVE_TRIANGLES && geometry->placements.count <= RS_SIEVE_TRIANGLES);
}

const rs_intersector rs_embree_intersector = {.size = sizeof(rs_intersector),
                                              .name = "embree",
                                              .build = build,
                                              .destroy = destroy,
                                              .intersect = intersect,
                                              .filters = true,
                                              .is_faster = is_faster};
