#include "plugins/sdk/schedule/tracer.h"

#include "kernel_src/base/vector.h"
#include "kernel_src/film/pixel.h"
#include "plugins/sdk/base/blob.h"
#include "plugins/sdk/base/sized.h"

#include "plugins/sdk/film/film.h"
#include "plugins/sdk/octree/cache.h"
#include "plugins/sdk/scene/scene.h"
#include "plugins/sdk/schedule/rounds.h"

#include "kernel_src/learn/layout.h"

#include <stdlib.h>

/* So that a path's number within a job of 2^32 pixels fits 64 bits with room to spare. */
#define MOST_SAMPLES_PER_JOB (1u << 25)

bool rs_tracer_create(rs_device *device, rs_error *error) {
    rs_tracer *tracer = device->tracer = rs_allocate(1, sizeof *tracer, "queues", error);
    if (!tracer)
        return false;
    tracer->pools = rs_allocate(device->limits.queues, sizeof *tracer->pools, "queues", error);
    for (; tracer->pools && tracer->pool_count < device->limits.queues; tracer->pool_count++) {
        rs_workspace *space = &tracer->pools[tracer->pool_count].space;
        space->device = device;
        if (!device->backend->create_stream(device->context, &space->stream, error))
            return false;
    }
    return tracer->pools != NULL;
}

void rs_tracer_reset(rs_device *device) {
    rs_tracer *tracer = device->tracer;
    for (uint32_t i = 0; i < tracer->pool_count; i++) {
        rs_pool_release(&tracer->pools[i]);
        tracer->pools[i].totals = (rs_totals){0};
    }
    rs_memory_release(device, &tracer->tiles);
    rs_forget_learning(device);
    tracer->paths_started = 0;
    tracer->told_of_media = false;
}

void rs_tracer_destroy(rs_device *device) {
    rs_tracer *tracer = device->tracer;
    if (!tracer)
        return;
    for (uint32_t i = 0; i < tracer->pool_count; i++)
        device->backend->destroy_stream(tracer->pools[i].space.stream);
    rs_tracer_reset(device);
    free(tracer->pools);
    free(tracer);
}

static rs_rect tile_rect(const rs_device_film *film, const rs_job *job, uint64_t index) {
    return rs_film_tile_rect(film, *RS_ELEMENT(uint32_t, job->tiles, index));
}

static bool upload_tiles(rs_device *device, const rs_job *job, rs_error *error) {
    uint32_t *corners = rs_allocate(job->tiles.count, sizeof *corners, "tiles", error);
    bool ok = corners != NULL;
    for (uint64_t i = 0; ok && i < job->tiles.count; i++) {
        const rs_rect rect = tile_rect(device->film, job, i);
        corners[i] = rect.x | rect.y << 16;
        ok = rs_film_check_rect(device, rect, error);
    }
    ok = ok && rs_memory_fill(device, &device->tracer->tiles, corners, job->tiles.count * sizeof *corners,
                              "tiles", error);
    free(corners);
    return ok;
}

uint32_t rs_learning_uses(const rs_device *device) {
    return device->scene->uses | RS_USES_LEARNING |
           (device->tracer->learning.seeks_windows ? RS_USES_WORLD_LIGHT : 0);
}

static uint32_t job_uses(const rs_device *device) {
    const rs_film_view *film = &device->film->view;
    return (device->tracer->learning.memory.buffer ? rs_learning_uses(device) : device->scene->uses) |
           (film->channels > RS_FIXED_CHANNELS ? RS_USES_PASSES : 0) |
           (film->occlusion ? RS_USES_OCCLUSION : 0);
}

static bool reserve_pools(rs_device *device, uint64_t paths, uint32_t uses, rs_error *error) {
    rs_tracer *tracer = device->tracer;
    const uint32_t asked = device->settings.pool != 0 ? device->settings.pool : device->limits.pool;
    /* A tenth of the memory stays free for converting the film, and for the driver. */
    uint64_t budget = rs_memory_available(device) / 10 * 9;
    for (uint32_t i = 0; i < tracer->pool_count; i++)
        budget += rs_pool_bytes(&tracer->pools[i]);
    for (uint32_t i = 0; i < tracer->pool_count; i++)
        if (!rs_pool_reserve(&tracer->pools[i], paths < asked ? (uint32_t)paths : asked, uses,
                             budget / tracer->pool_count, error))
            return false;
    return true;
}

static uint32_t patch_shift(const rs_device *device) {
    return device->limits.max_group_size > 1 ? RS_TILE_SHIFT : RS_BLOCK_SHIFT;
}

rs_arguments rs_scene_arguments(const rs_device *device) {
    const rs_loaded_scene *scene = device->scene;
    rs_arguments arguments = {.values.trace.bvh_part_bytes = scene->bvh_part_bytes,
                              .buffers = {[RS_BUFFER_SCENE] = scene->tables.buffer,
                                          [RS_BUFFER_GEOMETRY] = scene->geometry.buffer,
                                          [RS_BUFFER_TEXELS] = scene->texels.buffer}};
    for (int i = 0; i < RS_BVH_BUFFERS; i++)
        arguments.buffers[RS_BUFFER_BVH + i] = scene->bvh[i].buffer;
    return arguments;
}

static rs_arguments shared_arguments(const rs_device *device, const rs_job *job, uint32_t slab) {
    const rs_loaded_scene *scene = device->scene;
    rs_arguments arguments = rs_scene_arguments(device);
    arguments.buffers[RS_BUFFER_TILES] = device->tracer->tiles.buffer;
    arguments.buffers[RS_BUFFER_FILM] = device->film->slabs[slab].buffer;
    rs_trace_values *values = &arguments.values.trace;
    values->first_sample = job->first_sample;
    values->sample_count = job->sample_count;
    values->image_width = device->film->width;
    values->image_height = device->film->height;
    values->film = rs_film_slab_view(device->film, slab);
    values->patch_shift = patch_shift(device);
    arguments.buffers[RS_BUFFER_LEARNED] = device->tracer->learning.memory.buffer;
    /* An image is sampled only where it is brighter than its mean, and that may not be where the windows
     * face. */
    if (device->tracer->learning.seeks_windows)
        values->world_evenness = scene->uses & RS_USES_WORLD_LIGHT ? 0.5f : 1;
    if (scene->cache) {
        arguments.buffers[RS_BUFFER_PAGE_TABLE] = scene->cache->table.buffer;
        for (int i = 0; i < RS_CACHE_BUFFERS; i++)
            arguments.buffers[RS_BUFFER_CACHE + i] = scene->cache->buffers[i].buffer;
        values->buffer_slots = scene->cache->buffer_slots;
    }
    return arguments;
}

/* A launch sees one buffer of the film, so each run of tiles within a slab is traced to its end by itself. */
static bool trace_slabs(rs_device *device, const rs_job *job, uint64_t *tiles_done, rs_error *error) {
    rs_tracer *tracer = device->tracer;
    const rs_device_film *film = device->film;
    rs_work work = {.job = job,
                    .queues = tracer->pool_count,
                    .patch_blocks = 1u << (patch_shift(device) - RS_BLOCK_SHIFT),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .error = error};
    while (*tiles_done < job->tiles.count && !work.cancelled && !work.failed) {
        const uint32_t slab = rs_film_slab(film, tile_rect(film, job, *tiles_done).y);
        uint64_t end = *tiles_done + 1;
        while (end < job->tiles.count && rs_film_slab(film, tile_rect(film, job, end).y) == slab)
            end++;
        work.end_block = end * RS_TILE_BLOCKS;
        const rs_arguments shared = shared_arguments(device, job, slab);
        rs_run_queues(tracer->pools, tracer->pool_count, &work, &shared);
        for (; *tiles_done < work.end_block / RS_TILE_BLOCKS; ++*tiles_done) {
            const rs_rect rect = tile_rect(film, job, *tiles_done);
            tracer->paths_started += (uint64_t)rect.width * rect.height * job->sample_count;
        }
    }
    pthread_mutex_destroy(&work.lock);
    return !work.failed;
}

bool rs_trace_training(rs_device *device, uint32_t first, uint32_t paths, rs_buffer *records,
                       rs_error *error) {
    rs_tracer *tracer = device->tracer;
    if (!reserve_pools(device, paths, rs_learning_uses(device) | RS_USES_TRAINING, error))
        return false;
    const rs_job job = {.first_sample = first / RS_LOT_PATHS, .sample_count = 1};
    rs_arguments shared = shared_arguments(device, &job, 0);
    shared.buffers[RS_BUFFER_FILM] = records;
    shared.values.trace.film = (rs_film_view){0};
    shared.values.trace.recorded_paths = paths;
    shared.values.trace.patch_shift = RS_BLOCK_SHIFT;
    rs_work work = {.job = &job,
                    .patch_blocks = 1,
                    .next_block = first % RS_LOT_PATHS / RS_BLOCK_PIXELS,
                    .queues = tracer->pool_count,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .end_block = (first % RS_LOT_PATHS + paths) / RS_BLOCK_PIXELS,
                    .error = error};
    rs_run_queues(tracer->pools, tracer->pool_count, &work, &shared);
    pthread_mutex_destroy(&work.lock);
    return !work.failed;
}

static void warn_of_crowded_media(rs_device *device) {
    rs_tracer *tracer = device->tracer;
    for (uint32_t i = 0; i < tracer->pool_count && !tracer->told_of_media; i++)
        if (tracer->pools[i].totals.crowded_media > 0) {
            tracer->told_of_media = true;
            rs_device_log(device, RS_LOG_WARNING,
                          "more than %d volumes, or solids of glass, overlap in places; there, the last that "
                          "a ray enters are left out",
                          RS_MEDIA_AT_ONCE);
        }
}

bool rs_trace(rs_device *device, const rs_job *job, uint64_t *tiles_done, rs_error *error) {
    const rs_job whole = RS_READ(rs_job, job);
    *tiles_done = 0;
    if (!device->scene || !device->film)
        return rs_fail(error, RS_ERROR_INPUT, "the device holds no %s", device->scene ? "film" : "scene");
    if (whole.sample_count > MOST_SAMPLES_PER_JOB || whole.first_sample > UINT32_MAX - whole.sample_count)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "a job takes at most %u samples, numbered below 2^32",
                       MOST_SAMPLES_PER_JOB);
    if (whole.sample_count == 0 || whole.tiles.count == 0) {
        *tiles_done = whole.tiles.count;
        return true;
    }
    bool cancelled = false;
    if (!rs_learn(device, &whole, &cancelled, error) || cancelled)
        return cancelled;
    const uint64_t paths = whole.tiles.count * RS_TILE_SIZE * RS_TILE_SIZE * whole.sample_count;
    if (!upload_tiles(device, &whole, error) || !reserve_pools(device, paths, job_uses(device), error) ||
        !trace_slabs(device, &whole, tiles_done, error))
        return false;
    warn_of_crowded_media(device);
    return true;
}
