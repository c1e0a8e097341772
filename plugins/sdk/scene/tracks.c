#include "plugins/sdk/scene/tracks.h"

#include "plugins/sdk/scene/transform.h"

#include <stdlib.h>

static uint64_t track_order(uint32_t kind, uint64_t index) {
    return (uint64_t)kind << 32 | index;
}

static uint64_t order_at(rs_array tracks, uint64_t place) {
    const rs_track *track = RS_ELEMENT(rs_track, tracks, place);
    return track_order(track->kind, track->index);
}

static uint64_t vertex_count(const rs_scene *scene, uint64_t mesh) {
    const rs_array attributes = RS_ELEMENT(rs_mesh, scene->meshes, mesh)->attributes;
    return attributes.count > 0 ? RS_ELEMENT(rs_attribute, attributes, 0)->values.count : 0;
}

static bool fits_scene(const rs_scene *scene, const rs_track *track) {
    if (track->kind == RS_TRACK_POSITIONS || track->kind == RS_TRACK_NORMALS)
        return track->index < scene->meshes.count &&
               track->keys.stride >= vertex_count(scene, track->index) * sizeof(rs_vec3);
    return track->index < (track->kind == RS_TRACK_CAMERA     ? 1
                           : track->kind == RS_TRACK_INSTANCE ? scene->instances.count
                           : track->kind == RS_TRACK_LIGHT    ? scene->lights.count
                                                              : 0);
}

static bool are_sound(const rs_scene *scene, rs_array tracks, uint64_t fewest_keys, uint64_t most_keys) {
    for (uint64_t i = 0; i < tracks.count; i++) {
        const rs_track *track = RS_ELEMENT(rs_track, tracks, i);
        if (!fits_scene(scene, track) || track->keys.count < fewest_keys || track->keys.count > most_keys ||
            track->keys.count % 2 == 0 || (i > 0 && order_at(tracks, i - 1) >= order_at(tracks, i)))
            return false;
    }
    return true;
}

bool rs_check_tracks(const rs_scene *scene, rs_error *error) {
    return (are_sound(scene, scene->next_frame, 1, 1) &&
            are_sound(scene, scene->motion, 3, RS_MOST_TRACK_KEYS)) ||
           rs_fail(error, RS_ERROR_INPUT,
                   "a track is out of order, names nothing that can move, or has a wrong number of keys");
}

rs_array rs_track_keys(rs_array tracks, uint32_t kind, uint64_t index) {
    uint64_t first = 0;
    for (uint64_t count = tracks.count; count > 1; count -= count / 2)
        first += order_at(tracks, first + count / 2) <= track_order(kind, index) ? count / 2 : 0;
    return tracks.count > 0 && order_at(tracks, first) == track_order(kind, index)
               ? RS_ELEMENT(rs_track, tracks, first)->keys
               : (rs_array){0};
}

void rs_track_map(const rs_packed_scene *packed, rs_array keys, uint64_t key, double map[3][4]) {
    for (int i = 0; i < 12; i++)
        map[i / 4][i % 4] = RS_ELEMENT(double, keys, key)[i] * packed->scale;
}

rs_instance_motion *rs_motion_of(rs_packed_scene *packed, rs_instance_data *instance, rs_error *error) {
    const rs_instance_motion still = {.to_next = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
    return instance->motion != 0 ||
                   rs_blob_append(&packed->tables, &still, sizeof still, &instance->motion, error)
               ? rs_blob_at(&packed->tables, instance->motion)
               : NULL;
}

/* Makes a map start from the world, where it started from the instance's own space. */
static void start_from_world(const rs_instance *instance, double map[3][4]) {
    double inverse[3][4];
    rs_invert_affine(instance->to_world, inverse);
    for (int row = 0; row < 3; row++) {
        const double x = map[row][0], y = map[row][1], z = map[row][2];
        for (int column = 0; column < 4; column++)
            map[row][column] = x * inverse[0][column] + y * inverse[1][column] + z * inverse[2][column] +
                               (column == 3 ? map[row][3] : 0);
    }
}

/* `copies` has the offset of each mesh's next positions, or 0 before its first instance. */
static bool pack_next_pose(rs_packed_scene *packed, uint64_t index, uint32_t *copies, rs_error *error) {
    const rs_scene *source = &packed->source;
    const rs_instance instance = RS_READ_ELEMENT(rs_instance, source->instances, index);
    const rs_array maps = rs_track_keys(source->next_frame, RS_TRACK_INSTANCE, index);
    const rs_array positions = rs_track_keys(source->next_frame, RS_TRACK_POSITIONS, instance.geometry);
    const bool deforms = instance.geometry_kind == RS_GEOMETRY_MESH && positions.count > 0;
    if (maps.count == 0 && !deforms)
        return true;
    if (deforms && copies[instance.geometry] == 0 &&
        !rs_blob_append(&packed->tables, positions.data,
                        vertex_count(source, instance.geometry) * sizeof(rs_vec3), &copies[instance.geometry],
                        error))
        return false;
    rs_instance_motion *motion = rs_motion_of(packed, &packed->instances[index], error);
    if (!motion)
        return false;
    double map[3][4];
    memcpy(map, instance.to_world, sizeof map);
    if (maps.count > 0)
        rs_track_map(packed, maps, 0, map);
    if (!deforms)
        start_from_world(&instance, map);
    motion->to_next = rs_narrow_affine((const double(*)[4])map);
    motion->next_positions = deforms ? copies[instance.geometry] : 0;
    return true;
}

bool rs_pack_next_frame(rs_packed_scene *packed, rs_error *error) {
    if (packed->source.next_frame.count == 0)
        return true;
    uint32_t *copies = rs_allocate(packed->source.meshes.count, sizeof *copies, "meshes", error);
    bool ok = copies != NULL;
    for (uint64_t i = 0; ok && i < packed->source.instances.count; i++)
        ok = pack_next_pose(packed, i, copies, error);
    free(copies);
    return ok;
}
