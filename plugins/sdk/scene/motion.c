#include "plugins/sdk/scene/motion.h"

#include "plugins/sdk/scene/tracks.h"
#include "plugins/sdk/scene/transform.h"

#include <assert.h>

/* A map that is blended and inverted in floats is this much less exact than one that is rounded once. */
#define BLENDING_ERROR 4

static_assert(RS_MOST_KEYS == RS_MOST_TRACK_KEYS, "the kernels take any track of the ABI");

bool rs_instance_moves(const rs_packed_scene *packed, uint64_t index) {
    const rs_array tracks = packed->source.motion;
    const rs_instance *instance = RS_ELEMENT(rs_instance, packed->source.instances, index);
    return rs_track_keys(tracks, RS_TRACK_INSTANCE, index).count > 0 ||
           (instance->geometry_kind == RS_GEOMETRY_MESH &&
            (rs_track_keys(tracks, RS_TRACK_POSITIONS, instance->geometry).count > 0 ||
             rs_track_keys(tracks, RS_TRACK_NORMALS, instance->geometry).count > 0));
}

/* Copies the keys one after the other. */
static bool copy_keys(rs_blob *geometry, rs_array track, uint64_t vertex_count, rs_keys *keys,
                      rs_error *error) {
    const uint64_t bytes = vertex_count * sizeof(rs_vec3);
    if (track.count == 0)
        return true;
    keys->steps = (uint32_t)track.count - 1;
    if (!rs_blob_reserve(geometry, track.count * bytes, &keys->offset, error))
        return false;
    for (uint64_t key = 0; key < track.count; key++)
        memcpy((char *)rs_blob_at(geometry, keys->offset) + key * bytes, RS_ELEMENT(char, track, key), bytes);
    return true;
}

bool rs_pack_mesh_keys(rs_packed_scene *packed, uint32_t index, double scale, rs_triangle_mesh *mesh,
                       rs_mesh_keys *keys, rs_error *error) {
    const rs_array positions = rs_track_keys(packed->source.motion, RS_TRACK_POSITIONS, index);
    const rs_array normals = rs_track_keys(packed->source.motion, RS_TRACK_NORMALS, index);
    if (!copy_keys(&packed->geometry, positions, mesh->vertex_count, &keys->positions, error) ||
        !copy_keys(&packed->geometry, normals, mesh->vertex_count, &keys->normals, error))
        return false;
    rs_vec3 *directions = rs_blob_at(&packed->geometry, keys->normals.offset);
    for (uint64_t i = 0; i < normals.count * mesh->vertex_count; i++)
        directions[i] = direction_or(directions[i], splat3(0));
    float *coordinates = rs_blob_at(&packed->geometry, keys->positions.offset);
    const uint64_t count = 3 * positions.count * mesh->vertex_count;
    for (uint64_t i = 0; i < count; i++) {
        coordinates[i] *= (float)scale;
        if (!(fabsf(coordinates[i]) < RS_FAR))
            return rs_fail(error, RS_ERROR_INPUT, "a mesh moves to a position that is not finite");
        keys->reach[i % 3] = fmax(keys->reach[i % 3], fabsf(coordinates[i]));
    }
    if (count == 0)
        return true;
    mesh->key_count = (uint32_t)positions.count;
    mesh->keys_offset = (uint64_t)keys->positions.offset * RS_OFFSET_UNIT;
    mesh->content_key = rs_mix_key(mesh->content_key, coordinates, count * sizeof *coordinates);
    return true;
}

/* Raises the instance's bound on rounding to that of each key. */
static bool pack_maps(rs_packed_scene *packed, uint64_t index, rs_array track, double scale,
                      const double *reach, rs_keys *maps, rs_error *error) {
    rs_instance_data *data = &packed->instances[index];
    rs_instance moved = RS_READ_ELEMENT(rs_instance, packed->source.instances, index);
    if (track.count > 0 &&
        !rs_blob_reserve(&packed->tables, track.count * sizeof(rs_affine), &maps->offset, error))
        return false;
    maps->steps = track.count > 0 ? (uint32_t)track.count - 1 : 0;
    for (uint32_t key = 0; key <= maps->steps; key++) {
        if (track.count > 0)
            rs_track_map(packed, track, key, moved.to_world);
        for (int i = 0; i < 9; i++)
            moved.to_world[i / 3][i % 3] /= scale;
        rs_instance_data placed = {0};
        if (!rs_pack_transform(&moved, reach, &placed, error))
            return false;
        data->transform_error = max_f(data->transform_error, BLENDING_ERROR * placed.transform_error);
        if (track.count > 0)
            ((rs_affine *)rs_blob_at(&packed->tables, maps->offset))[key] = placed.to_world;
    }
    return true;
}

bool rs_pack_instance_motion(rs_packed_scene *packed, uint64_t index, double scale, const double *reach,
                             const rs_mesh_keys *keys, rs_error *error) {
    if (!rs_instance_moves(packed, index))
        return true;
    rs_instance_data *data = &packed->instances[index];
    const rs_mesh_keys own = keys ? *keys : (rs_mesh_keys){0};
    const double farthest[3] = {fmax(reach[0], own.reach[0]), fmax(reach[1], own.reach[1]),
                                fmax(reach[2], own.reach[2])};
    const rs_array track = rs_track_keys(packed->source.motion, RS_TRACK_INSTANCE, index);
    rs_keys maps = {0};
    if (!pack_maps(packed, index, track, scale, farthest, &maps, error))
        return false;
    rs_instance_motion *motion = rs_motion_of(packed, data, error);
    if (!motion)
        return false;
    motion->maps = maps;
    motion->positions = own.positions;
    motion->normals = own.normals;
    motion->vertex_count = keys ? packed->meshes[packed->placements[index].mesh].vertex_count : 0;
    data->flags |= (maps.steps > 0 ? RS_INSTANCE_MOVES : 0) |
                   (own.positions.steps > 0 ? RS_INSTANCE_DEFORMS : 0) |
                   (own.normals.steps > 0 ? RS_INSTANCE_BENDS : 0);
    packed->uses |= RS_USES_MOTION;
    return true;
}

static const rs_instance_motion *motion_of(const rs_packed_scene *packed, const rs_instance_data *instance) {
    return rs_blob_at(&packed->tables, instance->motion);
}

rs_array rs_instance_maps(const rs_packed_scene *packed, const rs_instance_data *instance) {
    if (!(instance->flags & RS_INSTANCE_MOVES))
        return (rs_array){0};
    const rs_keys maps = motion_of(packed, instance)->maps;
    return (rs_array){rs_blob_at(&packed->tables, maps.offset), maps.steps + 1, sizeof(rs_affine)};
}

void rs_link_motion(rs_packed_scene *packed) {
    for (uint64_t i = 0; i < packed->source.instances.count; i++)
        packed->placements[i].keys = rs_instance_maps(packed, &packed->instances[i]);
}

rs_bounds rs_add_vertex_path(const rs_packed_scene *packed, const rs_instance_data *instance, uint32_t vertex,
                             rs_bounds bounds) {
    const rs_instance_motion *motion = motion_of(packed, instance);
    const rs_vec3 *positions = rs_blob_at(&packed->geometry, motion->positions.offset);
    for (uint64_t key = 0; key <= motion->positions.steps; key++)
        bounds = rs_bounds_with(bounds, positions[key * motion->vertex_count + vertex]);
    return bounds;
}

rs_bounds rs_swept_bounds(const rs_packed_scene *packed, const rs_instance_data *instance, rs_bounds own) {
    const rs_array maps = rs_instance_maps(packed, instance);
    rs_bounds swept = RS_EMPTY_BOUNDS;
    for (uint64_t key = 0; key <= maps.count; key++) {
        const rs_affine map = key < maps.count ? *RS_ELEMENT(rs_affine, maps, key) : instance->to_world;
        for (int corner = 0; corner < 8; corner++)
            swept = rs_bounds_with(swept, affine_point(map, vec3((corner & 1 ? own.high : own.low).x,
                                                                 (corner & 2 ? own.high : own.low).y,
                                                                 (corner & 4 ? own.high : own.low).z)));
    }
    return swept;
}
