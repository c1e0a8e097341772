/* Loads a scene, or of a changed one what the device does not hold yet. */
#include "plugins/sdk/scene/scene.h"

#include "common/threads.h"
#include "plugins/sdk/octree/cache.h"
#include "plugins/sdk/scene/accelerator.h"
#include "plugins/sdk/schedule/tracer.h"

#include <stdlib.h>

/* Most scenes are loaded once. So the host keeps more geometry than this, and its trees, only from the first
 * change on. */
#define KEPT_GEOMETRY_BYTES (32u << 20)
/* An intersector may read so far past the last position. */
#define OVERREAD_BYTES 16

bool rs_scene_upload(rs_device *device, rs_memory *memory, const void *from, const rs_blob *ranges,
                     rs_error *error) {
    bool ok = true;
    for (uint64_t i = 0; ok && i < ranges->size / sizeof(rs_range); i++) {
        const rs_range range = ((const rs_range *)rs_blob_at(ranges, 0))[i];
        ok = device->backend->upload(device->stream, memory->buffer, range.start,
                                     (const char *)from + range.start, range.bytes, error);
        device->tracer->loads.bytes_uploaded += range.bytes;
    }
    return rs_stream_finish(device, device->stream, ok, error);
}

static bool fits(const rs_blob *blob, const rs_memory *memory) {
    return blob->size + OVERREAD_BYTES <= memory->bytes;
}

static bool has_outgrown(const rs_blob *blob, const rs_memory *memory) {
    return memory->buffer && !fits(blob, memory);
}

/* A buffer that is outgrown gives way to one with room for as much again as has changed, and a little more.
 */
static uint64_t extra_for(const rs_blob *blob, const rs_memory *memory) {
    if (!has_outgrown(blob, memory))
        return 0;
    const rs_blob *ranges = &blob->parts->changed;
    uint64_t bytes = rs_parts_live_bytes(blob) / 8;
    for (uint64_t i = 0; i < ranges->size / sizeof(rs_range); i++)
        bytes += ((const rs_range *)rs_blob_at(ranges, 0))[i].bytes;
    return bytes;
}

/* If the buffer must be replaced, the host must hold all of the blob. */
static bool upload_parts(rs_device *device, rs_memory *memory, const rs_blob *blob, uint64_t extra,
                         const char *what, rs_error *error) {
    rs_blob *changed = &blob->parts->changed;
    if (!fits(blob, memory)) {
        changed->size = 0;
        if (!rs_memory_reserve_with_extra(device, memory, blob->size + OVERREAD_BYTES, extra, what, error) ||
            !rs_ranges_add(changed, 0, blob->size, error))
            return false;
    }
    const bool ok = rs_scene_upload(device, memory, blob->bytes, changed, error);
    changed->size = 0;
    return ok;
}

static bool upload_view(rs_device *device, const rs_view_data *view, rs_error *error) {
    rs_buffer *tables = device->scene->tables.buffer;
    rs_camera_place place;
    device->scene->learn = view->learn;
    rs_forget_learning(device);
    const bool ok = rs_place_camera(&device->scene->boundaries, &view->camera, &place, error) &&
                    device->backend->upload(device->stream, tables, offsetof(rs_scene_data, view), view,
                                            sizeof *view, error) &&
                    device->backend->upload(device->stream, tables, offsetof(rs_scene_data, camera_place),
                                            &place, sizeof place, error);
    return rs_stream_finish(device, device->stream, ok, error);
}

/* Packs the scene, and gives the room to spare in buffers that must be replaced. A blob that has outgrown
 * its buffer is packed afresh if the host lacks some of it, or if it is mostly unused. */
static bool pack(rs_device *device, const rs_scene *scene, uint64_t *extra_geometry, uint64_t *extra_texels,
                 rs_error *error) {
    rs_loaded_scene *loaded = device->scene;
    rs_packed_scene *packed = &loaded->packed;
    if (!rs_pack_scene(scene, device->threads, packed, error))
        return false;
    *extra_geometry = extra_for(&packed->geometry, &loaded->geometry);
    *extra_texels = extra_for(&packed->texels, &loaded->texels);
    const bool renews_geometry = has_outgrown(&packed->geometry, &loaded->geometry) &&
                                 rs_parts_live_bytes(&packed->geometry) < packed->geometry.size / 2;
    const bool renews_texels = has_outgrown(&packed->texels, &loaded->texels);
    if (renews_geometry) {
        rs_blob_free(&packed->geometry);
        rs_accelerator_release_own(device);
        rs_memory_release(device, &loaded->geometry);
    }
    if (renews_texels) {
        rs_blob_free(&packed->texels);
        rs_memory_release(device, &loaded->texels);
    }
    return !(renews_geometry || renews_texels) || rs_pack_scene(scene, device->threads, packed, error);
}

static bool upload_packed(rs_device *device, uint64_t extra_geometry, uint64_t extra_texels,
                          rs_error *error) {
    rs_loaded_scene *loaded = device->scene;
    rs_packed_scene *packed = &loaded->packed;
    device->tracer->loads.bytes_uploaded += packed->tables.size;
    const bool ok = rs_memory_fill(device, &loaded->tables, packed->tables.bytes, packed->tables.size,
                                   "instances, materials and lights", error) &&
                    upload_view(device, &packed->header.view, error) &&
                    upload_parts(device, &loaded->texels, &packed->texels, extra_texels, "textures", error);
    free(packed->texels.bytes);
    packed->texels.bytes = NULL;
    if (!fits(&packed->geometry, &loaded->geometry))
        rs_accelerator_release_own(device);
    return ok &&
           upload_parts(device, &loaded->geometry, &packed->geometry, extra_geometry, "geometry", error);
}

/* Keeps the cache if its pages still hold, and all else unless the whole scene is new. */
static bool begin_load(rs_device *device, uint32_t changed, rs_error *error) {
    if (changed == RS_CHANGED_ALL)
        rs_scene_release(device);
    rs_tracer_reset(device);
    if (!device->scene)
        return (device->scene = rs_allocate(1, sizeof *device->scene, "the scene", error)) != NULL;
    rs_boundaries_free(&device->scene->boundaries);
    if (changed & RS_CHANGED_OCTREES) {
        rs_cache_destroy(device->scene->cache);
        device->scene->cache = NULL;
    }
    return true;
}

static bool load_content(rs_device *device, const rs_scene *scene, rs_error *error) {
    rs_loaded_scene *loaded = device->scene;
    rs_packed_scene *packed = &loaded->packed;
    const double start = rs_seconds();
    const bool is_first = packed->history.loads == 0;
    uint64_t extra_geometry, extra_texels;
    if (!pack(device, scene, &extra_geometry, &extra_texels, error) ||
        !rs_boundaries_keep(packed, &loaded->boundaries, error) ||
        !upload_packed(device, extra_geometry, extra_texels, error))
        return false;
    loaded->uses = packed->uses;
    loaded->world_shines = packed->header.world.mean > 0;
    loaded->scale = packed->scale;
    loaded->material_count = (uint32_t)packed->source.materials.count;
    loaded->preview = packed->header.streaming.preview;
    loaded->view_uses = rs_view_uses(&packed->header.view);
    loaded->pack_seconds = rs_seconds() - start;
    const bool keeps = !is_first || packed->geometry.size <= KEPT_GEOMETRY_BYTES;
    if (!rs_accelerator_update(device, keeps, error))
        return false;
    loaded->build_seconds = rs_seconds() - start - loaded->pack_seconds;
    const rs_array octrees = packed->source.octrees;
    const uint64_t cache_bytes = packed->cache_bytes;
    rs_packed_trim(packed);
    if (!keeps)
        rs_blob_free(&packed->geometry);
    return octrees.count == 0 || rs_cache_attach(device, octrees, cache_bytes, &loaded->cache, error);
}

static bool load(rs_device *device, const rs_scene *scene, uint32_t changed, rs_error *error) {
    rs_view_data view = {0};
    if (!rs_pack_view(&RS_READ(rs_scene, scene), device->scene ? device->scene->scale : 1, &view, error))
        return false;
    if (device->scene && (changed & ~(uint32_t)RS_CHANGED_VIEW) == 0 &&
        rs_view_uses(&view) == device->scene->view_uses)
        return upload_view(device, &view, error);
    return begin_load(device, changed, error) && load_content(device, scene, error);
}

bool rs_scene_load(rs_device *device, const rs_scene *scene, uint32_t changed, rs_error *error) {
    if (load(device, scene, changed, error))
        return true;
    rs_scene_release(device);
    return false;
}

void rs_scene_release(rs_device *device) {
    rs_loaded_scene *loaded = device->scene;
    if (!loaded)
        return;
    rs_accelerator_release(device);
    rs_packed_free(&loaded->packed);
    rs_memory_release(device, &loaded->tables);
    rs_memory_release(device, &loaded->geometry);
    rs_memory_release(device, &loaded->texels);
    rs_cache_destroy(loaded->cache);
    rs_boundaries_free(&loaded->boundaries);
    free(loaded);
    device->scene = NULL;
}
