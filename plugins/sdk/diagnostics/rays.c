/* Puts the host's rays in a queue's pool, and has them intersected by the very launch that a bounce uses. */
#include "plugins/sdk/diagnostics/diagnostics.h"

#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/scene/scene.h"
#include "plugins/sdk/schedule/scheduler.h"
#include "plugins/sdk/schedule/tracer.h"

#include <stdlib.h>

#define MOST_RAYS_AT_ONCE 16384u

/* A scene with one class of light has a shadow ray for each path, and in a plain one any hit stops that. */
#define USES RS_USES_SUNS

/* The rays are in the units of the packed scene. */
static bool intersect_pool(rs_scheduler *s, const rs_batch_ray *rays, rs_batch_hit *hits, uint32_t count,
                           bool shadows) {
    const rs_backend *backend = s->device->backend;
    const rs_pool *pool = s->pool;
    rs_stream *stream = s->arguments.stream;
    rs_buffer *store = shadows ? pool->shadows[0].buffer : pool->paths[0].buffer;
    const uint64_t hits_offset =
        (shadows ? pool->layout.shadow_capacity : pool->layout.path_capacity) * sizeof *rays;
    s->arguments.buffers[shadows ? RS_BUFFER_SHADOWS : RS_BUFFER_PATHS] = store;
    s->control.path_count[0] = s->control.shadow_count[0] = count;
    const bool ok =
        backend->upload(stream, pool->control.buffer, 0, &s->control, sizeof s->control, &s->error) &&
        backend->upload(stream, store, 0, rays, count * sizeof *rays, &s->error) &&
        backend->upload(stream, store, hits_offset, hits, count * sizeof *hits, &s->error) &&
        backend->wait(stream, &s->error) && rs_intersect_triangles(s, shadows, pool->size) &&
        backend->download(stream, hits, store, hits_offset, count * sizeof *hits, &s->error);
    return rs_stream_finish(s->device, stream, ok, &s->error);
}

/* The scale is a power of two, so nothing is rounded. */
static bool intersect_scaled(rs_scheduler *s, const rs_batch_ray *rays, rs_batch_hit *hits, uint32_t count,
                             bool shadows) {
    const float scale = s->device->scene->scale;
    rs_batch_ray *scaled = rs_allocate(count, sizeof *scaled, "rays", &s->error);
    for (uint32_t i = 0; scaled && i < count; i++) {
        scaled[i] = rays[i];
        for (int axis = 0; axis < 3; axis++)
            scaled[i].origin[axis] *= scale;
        scaled[i].t_min *= scale;
        scaled[i].t_max *= scale;
        hits[i].t *= scale;
    }
    const bool ok = scaled && intersect_pool(s, scaled, hits, count, shadows);
    for (uint32_t i = 0; i < count; i++)
        hits[i].t /= scale;
    free(scaled);
    return ok;
}

bool rs_intersect_rays(rs_device *device, const rs_batch_ray *rays, rs_batch_hit *hits, uint32_t count,
                       uint32_t any_hit, rs_error *error) {
    if (!device->scene)
        return rs_fail(error, RS_ERROR_INPUT, "the device holds no scene");
    rs_pool *pool = &device->tracer->pools[0];
    if (!rs_pool_reserve(pool, max_u(min_u(count, MOST_RAYS_AT_ONCE), 1), USES,
                         rs_pool_bytes(pool) + rs_memory_available(device), error))
        return false;
    const rs_arguments shared = rs_scene_arguments(device);
    rs_scheduler s;
    bool ok = rs_scheduler_start(&s, pool, NULL, &shared);
    for (uint64_t first = 0; ok && first < count; first += pool->size)
        ok = intersect_scaled(&s, rays + first, hits + first, min_u(count - (uint32_t)first, pool->size),
                              any_hit != 0);
    return rs_stream_finish(device, s.arguments.stream, ok, &s.error) ||
           rs_fail(error, s.error.kind, "%s", s.error.message);
}
