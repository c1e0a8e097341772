/* Packs instances. Those of a mesh that is small or used once are moved into world space, where one tree over
 * all of them is quicker than a tree for each; the others share their mesh's positions and tree. */
#include "plugins/sdk/scene/mesh.h"

#include "plugins/sdk/scene/motion.h"
#include "plugins/sdk/scene/tangents.h"
#include "plugins/sdk/scene/tracks.h"
#include "plugins/sdk/scene/transform.h"
#include "plugins/sdk/scene/units.h"
#include "plugins/sdk/scene/vast.h"

#include <assert.h>
#include <stdlib.h>

/* A mesh is copied for each instance while the copies add no more than this many triangles, or if it is as
 * small as a cube, which takes less memory than an instance does. */
#define COPIED_TRIANGLES 8192u
#define TINY_MESH_TRIANGLES 12u
/* A mesh in world space is copied and refitted whenever it moves. Below this size that takes less time than
 * its rays would lose by entering a space of its own. The choice changes how positions round, so it must
 * follow from the scene alone, and not from what has moved before. */
#define MOVABLE_TRIANGLES 32768u

typedef struct mesh_use {
    rs_packed_mesh packed;
    rs_mesh_detail detail;
    uint64_t instances;
    uint32_t shared_mesh; /* Among the intersector's meshes; RS_NONE until an instance shares it. */
    rs_mesh_keys keys;    /* Of that one. */
} mesh_use;

static_assert(sizeof(rs_affine) == sizeof((rs_placement){0}.to_world), "both are four columns");

typedef struct object_node {
    uint32_t interior, holdout, shadow_catcher;
    uint32_t no_camera, no_shadows, no_bounces;
} object_node;

#define RS_NODE object_node
const rs_node_kind rs_object_nodes = {"object", RS_WORDS("solid"), RS_PARAMETERS(RS_OBJECT_PARAMETERS)};

static bool pack_object(rs_packed_scene *packed, const rs_instance *instance, rs_instance_data *data,
                        rs_error *error) {
    object_node node = {.interior = RS_NONE};
    if (instance->object && !rs_node_read(&rs_object_nodes, instance->object, 0, &node, NULL, error))
        return false;
    data->object_id = instance->object_id;
    data->part_id = instance->part_id;
    data->class_id = instance->class_id;
    data->interior = node.interior;
    data->flags |= (node.holdout ? RS_INSTANCE_HOLDOUT : 0) | (node.shadow_catcher ? RS_INSTANCE_CATCHER : 0);
    packed->uses |= node.holdout || node.shadow_catcher ? RS_USES_MATTES : 0;
    data->flags |= (node.no_camera ? RS_INSTANCE_NO_CAMERA : 0) |
                   (node.no_shadows ? RS_INSTANCE_NO_SHADOWS : 0) |
                   (node.no_bounces ? RS_INSTANCE_NO_BOUNCES : 0);
    packed->uses |= node.no_camera || node.no_shadows || node.no_bounces ? RS_USES_ALPHA : 0;
    return true;
}

static bool pack_material_list(rs_packed_scene *packed, const rs_instance *instance, uint32_t slot_count,
                               rs_instance_data *data, rs_error *error) {
    if (instance->materials.count < slot_count)
        return rs_fail(error, RS_ERROR_INPUT, "object %u has fewer materials than slots",
                       instance->object_id);
    for (uint32_t slot = 0; slot < slot_count; slot++)
        if (*RS_ELEMENT(uint32_t, instance->materials, slot) >= packed->source.materials.count)
            return rs_fail(error, RS_ERROR_INPUT, "object %u names a material that the scene lacks",
                           instance->object_id);
    data->material = *RS_ELEMENT(uint32_t, instance->materials, 0);
    if (data->slots == RS_NONE && data->octree == RS_NONE)
        return true;
    if (!rs_blob_reserve(&packed->tables, (uint64_t)slot_count * sizeof(uint32_t), &data->material, error))
        return false;
    for (uint32_t slot = 0; slot < slot_count; slot++)
        ((uint32_t *)rs_blob_at(&packed->tables, data->material))[slot] =
            *RS_ELEMENT(uint32_t, instance->materials, slot);
    return true;
}

/* Finds or adds the intersector's mesh for an instance. */
static bool place_mesh(rs_packed_scene *packed, const rs_instance *instance, mesh_use *use, double scale,
                       rs_placement *placement, rs_error *error) {
    const rs_packed_mesh *mesh = &use->packed;
    placement->mesh = use->shared_mesh;
    if (!placement->in_world && use->shared_mesh != RS_NONE)
        return true;
    const double scaling[3][4] = {{scale}, {0, scale}, {0, 0, scale}};
    uint32_t positions;
    uint64_t key;
    if (!rs_pack_positions(mesh, placement->in_world ? instance->to_world : scaling, &packed->geometry,
                           &positions, &key, error))
        return false;
    placement->mesh = packed->mesh_count++;
    rs_triangle_mesh *added = &packed->meshes[placement->mesh];
    *added = (rs_triangle_mesh){.size = sizeof *added,
                                .vertex_count = (uint32_t)mesh->positions.count,
                                .triangle_count = mesh->triangle_count,
                                .positions_offset = (uint64_t)positions * RS_OFFSET_UNIT,
                                .indices_offset = (uint64_t)mesh->shared.indices * RS_OFFSET_UNIT,
                                .content_key = key,
                                .topology_key = mesh->topology_key};
    if (placement->in_world)
        return true;
    use->shared_mesh = placement->mesh;
    return rs_pack_mesh_keys(packed, instance->geometry, scale, added, &use->keys, error);
}

static bool pack_octree_instance(rs_packed_scene *packed, uint64_t index, const rs_instance *instance,
                                 rs_error *error) {
    rs_instance_data *data = &packed->instances[index];
    const rs_octree octree = RS_READ_ELEMENT(rs_octree, packed->source.octrees, instance->geometry);
    const double reach[3] = {octree.high[0], octree.high[1], octree.high[2]};
    *data = instance_without_attributes();
    data->flags = RS_INSTANCE_OCTREE;
    data->octree = instance->geometry;
    const uint32_t slots = max_u(octree.material_count, 1);
    if (!pack_object(packed, instance, data, error) || !rs_pack_transform(instance, reach, data, error) ||
        !pack_material_list(packed, instance, slots, data, error) ||
        !rs_pack_instance_motion(packed, index, 1, reach, NULL, error))
        return false;
    for (uint32_t slot = 0; slot < slots; slot++) {
        const rs_material_data *material =
            &packed->materials[*RS_ELEMENT(uint32_t, instance->materials, slot)];
        data->flags |=
            material->transmission > 0 || material->subsurface > 0 || material->diffuse_transmission > 0
                ? RS_INSTANCE_REFRACTS
                : 0;
        packed->uses |= material->flags & RS_MATERIAL_ALPHA ? RS_USES_ALPHA : 0;
    }
    return true;
}

static bool pack_splats_instance(rs_packed_scene *packed, uint64_t index, const rs_instance *instance,
                                 rs_error *error) {
    const double far = rs_splats_reach(&packed->source, instance->geometry), reach[3] = {far, far, far};
    rs_instance_data *data = &packed->instances[index];
    *data = instance_without_attributes();
    data->flags = RS_INSTANCE_SPLATS;
    data->splat_set = instance->geometry;
    if (!pack_object(packed, instance, data, error) || !rs_pack_transform(instance, reach, data, error) ||
        !pack_material_list(packed, instance, 1, data, error) ||
        !rs_pack_instance_motion(packed, index, 1, reach, NULL, error))
        return false;
    memcpy(packed->placements[index].to_world, &data->to_world, sizeof data->to_world);
    return data->interior == RS_NONE ||
           rs_fail(error, RS_ERROR_INPUT, "object %u is of splats, which have no interior",
                   instance->object_id);
}

static bool transmits(const rs_material_data *material) {
    return material->transmission > 0;
}

static bool is_cut_out(const rs_material_data *material) {
    return material_is_cut_out(material);
}

/* Traversal decides the holes of an object, unless a ray must learn that it has gone into the interior. */
static void note_passing_rays(rs_packed_scene *packed, uint64_t index) {
    rs_instance_data *data = &packed->instances[index];
    const bool has_holes = rs_mesh_instance_has(packed, index, is_cut_out);
    const bool filtered = has_holes && data->interior == RS_NONE;
    const bool opaque = !(data->flags & RS_INSTANCE_NO_SHADOWS) && has_holes == filtered &&
                        !rs_mesh_instance_has(packed, index, transmits);
    data->flags |= (opaque ? RS_INSTANCE_OPAQUE : 0) | (filtered ? RS_INSTANCE_CUT_OUTS : 0);
    packed->placements[index].filtered = filtered;
    packed->uses |= filtered ? RS_USES_CUT_OUTS : has_holes ? RS_USES_ALPHA : 0;
}

static bool pack_mesh_instance(rs_packed_scene *packed, uint64_t index, rs_instance instance, mesh_use *use,
                               rs_error *error) {
    rs_placement *placement = &packed->placements[index];
    rs_instance_data *data = &packed->instances[index];
    const uint32_t triangles = use->packed.triangle_count;
    placement->in_world =
        triangles <= TINY_MESH_TRIANGLES || ((use->instances - 1) * triangles <= COPIED_TRIANGLES &&
                                             !(instance.may_move && triangles >= MOVABLE_TRIANGLES));
    placement->in_world &= !rs_instance_moves(packed, index);
    *data = use->packed.shared;
    double reach[3] = {use->packed.reach[0], use->packed.reach[1], use->packed.reach[2]};
    const double scale = placement->in_world ? 1 : rs_scale_shared_mesh(&instance, reach);

    data->flags |= placement->in_world ? RS_INSTANCE_IN_WORLD : 0;
    if (!pack_object(packed, &instance, data, error) || !rs_pack_transform(&instance, reach, data, error) ||
        !pack_material_list(packed, &instance, use->packed.slot_count, data, error))
        return false;
    memcpy(placement->to_world, &data->to_world, sizeof placement->to_world);
    memcpy(placement->to_object, &data->to_object, sizeof placement->to_object);
    if (triangles == 0)
        return true;
    if (!rs_pack_missing_tangents(packed, &instance, &use->packed, data, error) ||
        !place_mesh(packed, &instance, use, scale, placement, error) ||
        !rs_pack_instance_motion(packed, index, scale, reach, &use->keys, error))
        return false;
    data->flags |= RS_INSTANCE_MESH;
    note_passing_rays(packed, index);
    data->positions = (uint32_t)(packed->meshes[placement->mesh].positions_offset / RS_OFFSET_UNIT);
    return true;
}

static bool pack_instance(rs_packed_scene *packed, uint64_t index, mesh_use *uses, double finest,
                          rs_error *error) {
    rs_instance instance = RS_READ_ELEMENT(rs_instance, packed->source.instances, index);
    packed->placements[index] = (rs_placement){.size = sizeof(rs_placement), .mesh = RS_NONE};
    if (instance.geometry_kind == RS_GEOMETRY_OCTREE)
        return pack_octree_instance(packed, index, &instance, error);
    if (instance.geometry_kind == RS_GEOMETRY_SPLATS)
        return pack_splats_instance(packed, index, &instance, error);
    mesh_use *use = &uses[instance.geometry];
    /* A mesh that is cut gets other vertices and another map, which its tracks would not fit. */
    if (rs_instance_moves(packed, index) ||
        rs_track_keys(packed->source.next_frame, RS_TRACK_POSITIONS, instance.geometry).count > 0)
        return pack_mesh_instance(packed, index, instance, use, error);
    mesh_use cut = {.instances = 1, .shared_mesh = RS_NONE};
    rs_blob positions = {0};
    const bool ok = rs_cut_vast_triangles(packed, &use->packed, &use->detail, finest, &instance, &cut.packed,
                                          &positions, error) &&
                    pack_mesh_instance(packed, index, instance, positions.bytes ? &cut : use, error);
    rs_blob_free(&positions);
    return ok;
}

/* Lowers `finest` to the least detail of any instance. */
static bool pack_used_meshes(rs_packed_scene *packed, mesh_use *uses, double *finest, rs_error *error) {
    for (uint64_t i = 0; i < packed->source.instances.count; i++) {
        const rs_instance instance = RS_READ_ELEMENT(rs_instance, packed->source.instances, i);
        if (instance.geometry_kind == RS_GEOMETRY_OCTREE &&
            instance.geometry < packed->source.octrees.count) {
            const rs_octree octree = RS_READ_ELEMENT(rs_octree, packed->source.octrees, instance.geometry);
            const rs_mesh_detail whole = {
                .high = {(float)octree.high[0], (float)octree.high[1], (float)octree.high[2]}};
            *finest = fmin(*finest, rs_instance_detail(&instance, &whole));
            continue;
        }
        if (instance.geometry_kind == RS_GEOMETRY_SPLATS && instance.geometry < packed->source.splats.count)
            continue;
        if (instance.geometry_kind != RS_GEOMETRY_MESH || instance.geometry >= packed->source.meshes.count)
            return rs_fail(error, RS_ERROR_INPUT, "object %u names geometry that the scene lacks",
                           instance.object_id);
        mesh_use *use = &uses[instance.geometry];
        use->shared_mesh = RS_NONE;
        if (use->instances++ == 0 && !rs_pack_mesh(packed, instance.geometry, &use->packed, error))
            return false;
        if (use->instances == 1)
            use->detail = rs_mesh_detail_of(&use->packed, &packed->geometry);
        *finest = fmin(*finest, rs_instance_detail(&instance, &use->detail));
    }
    return true;
}

bool rs_pack_instances(rs_packed_scene *packed, rs_error *error) {
    const uint64_t count = packed->source.instances.count;
    mesh_use *uses = rs_allocate(packed->source.meshes.count, sizeof *uses, "meshes", error);
    packed->instances = rs_allocate(count, sizeof *packed->instances, "instances", error);
    packed->placements = rs_allocate(count, sizeof *packed->placements, "instances", error);
    packed->meshes = rs_allocate(count, sizeof *packed->meshes, "instances", error);
    double finest = rs_lamps_detail(packed);
    bool ok = uses && packed->instances && packed->placements && packed->meshes &&
              pack_used_meshes(packed, uses, &finest, error);
    for (uint64_t i = 0; ok && i < count; i++)
        ok = pack_instance(packed, i, uses, finest, error);
    free(uses);
    return ok;
}
