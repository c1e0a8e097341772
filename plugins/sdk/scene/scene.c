#include "plugins/sdk/scene/scene.h"

#include "kernel_src/geometry/bvh_layout.h"
#include "plugins/sdk/base/threads.h"
#include "plugins/sdk/bvh/bvh.h"
#include "plugins/sdk/octree/cache.h"
#include "plugins/sdk/scene/pack.h"
#include "plugins/sdk/schedule/tracer.h"

#include <assert.h>
#include <stdlib.h>

static_assert(BVH_CUT_BYTES % sizeof(bvh_record) == 0 && BVH_CUT_BYTES % sizeof(bvh_triangle) == 0,
              "no element of the BVH may lie in two buffers");

static bool upload_blob(rs_device *device, rs_memory *memory, const rs_blob *blob, const char *what,
                        rs_error *error) {
    return rs_memory_fill(device, memory, blob->bytes, blob->size, what, error);
}

/* Cuts the BVH into as many buffers as the device's largest allocation makes necessary. */
static bool upload_bvh(rs_device *device, rs_bvh bvh, rs_error *error) {
    rs_loaded_scene *loaded = device->scene;
    const uint64_t most = device->limits.max_allocation_bytes;
    loaded->bvh_bytes = bvh.bytes;
    if (bvh.bytes <= most)
        return rs_memory_fill(device, &loaded->bvh[0], bvh.data, bvh.bytes, "the BVH", error);
    const uint64_t step = (uint64_t)RS_BVH_BUFFERS * BVH_CUT_BYTES;
    const uint64_t part = loaded->bvh_part_bytes = (bvh.bytes + step - 1) / step * BVH_CUT_BYTES;
    for (uint64_t i = 0; i * part < bvh.bytes; i++) {
        const uint64_t left = bvh.bytes - i * part;
        if (!rs_memory_fill(device, &loaded->bvh[i], (const char *)bvh.data + i * part,
                            left < part ? left : part, "a quarter of the BVH", error))
            return false;
    }
    return true;
}

/* An intersector that cannot filter reports every hit, and the stages after it then decide the holes. */
static uint32_t uses_with_intersector(uint32_t uses, const rs_intersector *intersector) {
    if (!(uses & RS_USES_CUT_OUTS) || RS_READ(rs_intersector, intersector).filters)
        return uses;
    return (uses & ~RS_USES_CUT_OUTS) | RS_USES_ALPHA;
}

static bool uses_own_intersector(const rs_device *device, const rs_packed_scene *packed) {
    if (!device->backend->intersector || device->settings.accelerator == RS_ACCELERATOR_PORTABLE)
        return false;
    const rs_intersector intersector = RS_READ(rs_intersector, device->backend->intersector);
    rs_geometry geometry = rs_packed_geometry(packed, device->scene->geometry.buffer);
    geometry.data = NULL;
    return device->settings.accelerator == RS_ACCELERATOR_OWN || !intersector.is_faster ||
           intersector.is_faster(device->context, &geometry);
}

static bool build_accelerator(rs_device *device, rs_packed_scene *packed, rs_error *error) {
    rs_loaded_scene *loaded = device->scene;
    device->tracer->bvh_builds++;
    const bool brings_own = uses_own_intersector(device, packed);
    if (brings_own)
        rs_blob_free(&packed->geometry); /* It builds from the device's copy, and needs the room. */
    const rs_geometry geometry = rs_packed_geometry(packed, loaded->geometry.buffer);
    if (brings_own) {
        loaded->uses = uses_with_intersector(loaded->uses, device->backend->intersector);
        return device->backend->intersector->build(device->context, &geometry, &loaded->accelerator, error);
    }
    rs_bvh bvh = {0};
    const bool ok = rs_bvh_build(&geometry, device->threads, &bvh, error) && upload_bvh(device, bvh, error);
    free(bvh.data);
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

/* Starts an empty scene, which takes over the cache if its pages still hold. */
static bool replace_scene(rs_device *device, bool same_octrees, rs_error *error) {
    rs_loaded_scene *fresh = rs_allocate(1, sizeof *fresh, "the scene", error);
    if (fresh && same_octrees && device->scene) {
        fresh->cache = device->scene->cache;
        device->scene->cache = NULL;
    }
    rs_scene_release(device);
    rs_tracer_reset(device);
    device->scene = fresh;
    return fresh != NULL;
}

static bool load_content(rs_device *device, const rs_scene *scene, rs_error *error) {
    rs_loaded_scene *loaded = device->scene;
    const double start = rs_seconds();
    rs_packed_scene packed;
    bool ok =
        rs_pack_scene(scene, device->threads, &packed, error) &&
        rs_boundaries_keep(&packed, &loaded->boundaries, error) &&
        upload_blob(device, &loaded->tables, &packed.tables, "instances, materials and lights", error) &&
        upload_view(device, &packed.header.view, error) &&
        upload_blob(device, &loaded->texels, &packed.texels, "textures", error);
    rs_blob_free(&packed.texels);
    ok = ok && upload_blob(device, &loaded->geometry, &packed.geometry, "geometry", error);
    loaded->uses = packed.uses;
    loaded->world_shines = packed.header.world.mean > 0;
    loaded->scale = packed.scale;
    loaded->material_count = (uint32_t)packed.source.materials.count;
    loaded->preview = packed.header.streaming.preview;
    loaded->view_uses = rs_view_uses(&packed.header.view);
    loaded->pack_seconds = rs_seconds() - start;
    ok = ok && build_accelerator(device, &packed, error);
    loaded->build_seconds = rs_seconds() - start - loaded->pack_seconds;
    rs_packed_free(&packed);
    return ok && (packed.source.octrees.count == 0 ||
                  rs_cache_attach(device, packed.source.octrees, packed.cache_bytes, &loaded->cache, error));
}

static bool load(rs_device *device, const rs_scene *scene, uint32_t changed, rs_error *error) {
    rs_view_data view = {0};
    if (!rs_pack_view(&RS_READ(rs_scene, scene), device->scene ? device->scene->scale : 1, &view, error))
        return false;
    if (device->scene && (changed & ~(uint32_t)RS_CHANGED_VIEW) == 0 &&
        rs_view_uses(&view) == device->scene->view_uses)
        return upload_view(device, &view, error);
    return replace_scene(device, !(changed & RS_CHANGED_OCTREES), error) &&
           load_content(device, scene, error);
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
    if (loaded->accelerator)
        device->backend->intersector->destroy(loaded->accelerator);
    rs_memory_release(device, &loaded->tables);
    rs_memory_release(device, &loaded->geometry);
    rs_memory_release(device, &loaded->texels);
    for (int i = 0; i < RS_BVH_BUFFERS; i++)
        rs_memory_release(device, &loaded->bvh[i]);
    rs_cache_destroy(loaded->cache);
    rs_boundaries_free(&loaded->boundaries);
    free(loaded);
    device->scene = NULL;
}
