#include "host/compile/movers.h"

/* What an animation scales to nothing keeps this share of its size, since a map must have an inverse. */
#define VANISHED_SIZE 1e-4

/* The parameters that can change from one time to another. */
static const char *const camera_vectors[MOST_KEY_GROUPS] = {
    "position",        "forward",        "up",           "fov",  "height",
    "aperture_radius", "focus_distance", "pixel_aspect", "shift"};
static const char *const light_vectors[] = {"position", "direction", "edge_u",
                                            "edge_v",   "intensity", "radius"};

static bool add_mover(mover_list *movers, uint32_t kind, size_t index, size_t key_bytes, bool follows_model) {
    return ARRAY_PUSH(movers, (mover){kind, (uint32_t)index, key_bytes, follows_model});
}

static bool add_meshes(const compiled_scene *out, uint32_t kind, mover_list *movers) {
    for (size_t i = 0; i < out->meshes.count; i++) {
        const model_mesh *mesh = &out->meshes.data[i].geometry;
        if (out->meshes.data[i].deforms && mesh->vertex_count > 0 &&
            (kind == RS_TRACK_POSITIONS || mesh->normals) &&
            !add_mover(movers, kind, i, mesh->vertex_count * sizeof(float[3]), true))
            return false;
    }
    return true;
}

static const placement *placement_of(const scene_builder *builder, const rs_instance *instance) {
    return &builder->placements.data[instance->object_id - 1];
}

bool list_movers(scene_builder *builder, bool for_shading, mover_list *movers) {
    const compiled_scene *out = builder->out;
    bool listed = add_mover(movers, RS_TRACK_CAMERA, 0, sizeof(rs_node), builder->path.is_from_file);
    for (size_t i = 0; listed && i < out->instances.count; i++) {
        const placement *placed = placement_of(builder, &out->instances.data[i]);
        if (placed->motion || placed->use->plays)
            listed = add_mover(movers, RS_TRACK_INSTANCE, i, sizeof(affine), placed->use->plays);
    }
    for (size_t i = builder->fixed_light_count; listed && for_shading && i < out->lights.count; i++)
        listed = add_mover(movers, RS_TRACK_LIGHT, i, sizeof(rs_node), true);
    if (listed && builder->models_move)
        listed = add_meshes(out, RS_TRACK_POSITIONS, movers) &&
                 (!for_shading || add_meshes(out, RS_TRACK_NORMALS, movers));
    return listed || OUT_OF_MEMORY(builder);
}

bool visit_time(scene_builder *builder, double time, bool poses_models) {
    pose_objects(builder, time);
    return (!poses_models || play_models(builder, time)) && add_model_lights(builder) &&
           add_camera(builder, time);
}

static affine instance_key(const scene_builder *builder, const rs_instance *instance) {
    const placement *placed = placement_of(builder, instance);
    const affine own = affine_of(instance->to_world);
    affine map = part_to_world(builder, placed, instance->part_id - placed->first_part_id);
    const double shrinking = affine_determinant(&map) / affine_determinant(&own);
    if (!(shrinking > pow(VANISHED_SIZE, 3)))
        for (size_t i = 0; i < 9; i++)
            map.rows[i / 3][i % 3] = VANISHED_SIZE * own.rows[i / 3][i % 3];
    return map;
}

void read_key(const scene_builder *builder, const mover *moving, void *key) {
    const compiled_scene *out = builder->out;
    if (moving->kind == RS_TRACK_CAMERA)
        *(rs_node *)key = *out->description.camera;
    else if (moving->kind == RS_TRACK_LIGHT)
        *(rs_node *)key = out->lights.data[moving->index];
    else if (moving->kind == RS_TRACK_INSTANCE)
        *(affine *)key = instance_key(builder, &out->instances.data[moving->index]);
    else if (moving->kind == RS_TRACK_POSITIONS)
        memcpy(key, out->meshes.data[moving->index].geometry.positions, moving->key_bytes);
    else
        memcpy(key, out->meshes.data[moving->index].geometry.normals, moving->key_bytes);
}

bool keys_agree(const mover *moving, const void *first, const void *second) {
    return track_has_nodes(moving->kind) ? node_hash(first) == node_hash(second)
                                         : memcmp(first, second, moving->key_bytes) == 0;
}

size_t key_vector_count(const mover *moving) {
    return moves_vertices(moving)            ? moving->key_bytes / sizeof(float[3])
           : moving->kind == RS_TRACK_CAMERA ? COUNT_OF(camera_vectors)
           : moving->kind == RS_TRACK_LIGHT  ? COUNT_OF(light_vectors)
                                             : 4;
}

vector key_vector(const mover *moving, const void *key, size_t index) {
    if (moves_vertices(moving))
        return vector_of_floats((const float *)key + 3 * index);
    if (moving->kind == RS_TRACK_CAMERA)
        return parameter_value(NODE_CAMERA, key, camera_vectors[index]);
    if (moving->kind == RS_TRACK_LIGHT)
        return parameter_value(NODE_LIGHT, key, light_vectors[index]);
    const affine *map = key;
    return (vector){map->rows[0][index], map->rows[1][index], map->rows[2][index]};
}

/* A map's three axes are one group, and its translation another. */
size_t key_vector_group(const mover *moving, size_t index) {
    return moves_vertices(moving) ? 0 : moving->kind == RS_TRACK_INSTANCE ? index / 3 : index;
}
