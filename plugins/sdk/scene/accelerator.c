#include "plugins/sdk/scene/accelerator.h"

#include "kernel_src/geometry/bvh_layout.h"
#include "plugins/sdk/schedule/tracer.h"

#include <assert.h>
#include <stdlib.h>

static_assert(BVH_CUT_BYTES % sizeof(bvh_record) == 0 && BVH_CUT_BYTES % sizeof(bvh_triangle) == 0,
              "no element of the BVH may lie in two buffers");

static void release_bvh_buffers(rs_device *device) {
    for (int i = 0; i < RS_BVH_BUFFERS; i++)
        rs_memory_release(device, &device->scene->bvh[i]);
    device->scene->bvh_bytes = device->scene->bvh_part_bytes = 0;
}

static void release_portable(rs_device *device) {
    release_bvh_buffers(device);
    rs_bvh_trees_free(device->scene->trees);
    device->scene->trees = NULL;
}

void rs_accelerator_release_own(rs_device *device) {
    if (device->scene->accelerator)
        device->backend->intersector->destroy(device->scene->accelerator);
    device->scene->accelerator = NULL;
}

void rs_accelerator_release(rs_device *device) {
    rs_accelerator_release_own(device);
    release_portable(device);
}

/* Cuts the BVH into as many buffers as the device's largest allocation makes necessary. One that has outgrown
 * its buffer gets room to grow further. */
static bool upload_whole_bvh(rs_device *device, rs_bvh bvh, rs_error *error) {
    rs_loaded_scene *loaded = device->scene;
    const uint64_t extra = loaded->bvh[0].buffer ? bvh.bytes / 8 : 0;
    release_bvh_buffers(device);
    device->tracer->loads.bytes_uploaded += bvh.bytes;
    if (bvh.bytes <= device->limits.max_allocation_bytes)
        return rs_memory_reserve_with_extra(device, &loaded->bvh[0], bvh.bytes, extra, "the BVH", error) &&
               rs_memory_fill(device, &loaded->bvh[0], bvh.data, bvh.bytes, "the BVH", error);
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

static bool update_portable(rs_device *device, bool keeps, rs_error *error) {
    rs_loaded_scene *loaded = device->scene;
    rs_accelerator_release_own(device);
    const rs_geometry geometry = rs_packed_geometry(&loaded->packed, loaded->geometry.buffer);
    const uint64_t room = loaded->bvh_part_bytes == 0 ? loaded->bvh[0].bytes : 0;
    rs_bvh_change change;
    const bool ok =
        rs_bvh_update(keeps ? &loaded->trees : NULL, &geometry, device->threads, room, &change, error) &&
        (change.block.bytes > room
             ? upload_whole_bvh(device, change.block, error)
             : rs_scene_upload(device, &loaded->bvh[0], change.block.data, &change.written, error));
    loaded->bvh_bytes = change.block.bytes;
    device->tracer->loads.triangles_built += change.triangles_built;
    device->tracer->loads.triangles_refitted += change.triangles_refitted;
    free(change.block.data);
    rs_blob_free(&change.written);
    return ok;
}

static bool update_own(rs_device *device, bool keeps, rs_error *error) {
    rs_loaded_scene *loaded = device->scene;
    const rs_intersector intersector = RS_READ(rs_intersector, device->backend->intersector);
    release_portable(device);
    if (!keeps)
        rs_blob_free(&loaded->packed.geometry); /* It builds from the device's copy, and needs the room. */
    rs_geometry geometry = rs_packed_geometry(&loaded->packed, loaded->geometry.buffer);
    geometry.data = NULL;
    if (loaded->accelerator && intersector.update)
        return intersector.update(device->context, &geometry, loaded->accelerator, error);
    rs_accelerator_release_own(device);
    return intersector.build(device->context, &geometry, &loaded->accelerator, error);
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
    if (packed->uses & RS_USES_MOTION && !intersector.blurs)
        return false;
    rs_geometry geometry = rs_packed_geometry(packed, device->scene->geometry.buffer);
    geometry.data = NULL;
    return device->settings.accelerator == RS_ACCELERATOR_OWN || !intersector.is_faster ||
           intersector.is_faster(device->context, &geometry);
}

/* Among surfaces that coincide, another intersector's hit may depend on the shape of its trees, as Embree's
 * does. So its groups follow from the scene alone. */
static void group_by_scene(rs_packed_scene *packed) {
    for (uint64_t i = 0; i < packed->source.instances.count; i++) {
        const rs_instance instance = RS_READ_ELEMENT(rs_instance, packed->source.instances, i);
        packed->placements[i].group = instance.may_move ? max_u(instance.object_id, 1) : 0;
    }
}

/* Of all that an accelerator is given. */
static uint64_t geometry_key(const rs_packed_scene *packed) {
    uint64_t key = packed->source.instances.count;
    for (uint64_t i = 0; i < packed->source.instances.count; i++) {
        const rs_placement *placement = &packed->placements[i];
        const rs_triangle_mesh mesh =
            placement->mesh == RS_NONE ? (rs_triangle_mesh){0} : packed->meshes[placement->mesh];
        const uint64_t fields[] = {mesh.content_key,    mesh.positions_offset, mesh.indices_offset,
                                   placement->in_world, placement->filtered,   placement->group,
                                   mesh.keys_offset};
        key = RS_MIX(RS_MIX(key, fields), placement->to_world);
        key = RS_MIX(key, placement->to_object);
        if (placement->keys.count > 0)
            key = rs_mix_key(key, placement->keys.data, placement->keys.count * placement->keys.stride);
    }
    return key;
}

bool rs_accelerator_update(rs_device *device, bool keeps, rs_error *error) {
    rs_loaded_scene *loaded = device->scene;
    const bool brings_own = uses_own_intersector(device, &loaded->packed);
    if (brings_own) {
        loaded->uses = uses_with_intersector(loaded->uses, device->backend->intersector);
        group_by_scene(&loaded->packed);
    } else if (!rs_group_placements(&loaded->packed, error)) {
        return false;
    }
    const uint64_t key = geometry_key(&loaded->packed);
    if (key == loaded->geometry_key && (brings_own ? loaded->accelerator != NULL : loaded->bvh_bytes > 0))
        return true;
    loaded->geometry_key = key;
    device->tracer->loads.bvh_builds++;
    return brings_own ? update_own(device, keeps, error) : update_portable(device, keeps, error);
}
