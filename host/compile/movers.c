#include "host/compile/movers.h"

/* What an animation scales to nothing keeps this share of its size, since a map must have an inverse. */
#define VANISHED_SIZE 1e-4

static bool add_mover(mover_list *movers, uint32_t kind, size_t index, size_t key_bytes) {
    return ARRAY_PUSH(movers, (mover){kind, (uint32_t)index, key_bytes});
}

static const placement *placement_of(const scene_builder *builder, const rs_instance *instance) {
    return &builder->placements.data[instance->object_id - 1];
}

bool list_movers(scene_builder *builder, mover_list *movers) {
    const compiled_scene *out = builder->out;
    bool listed = add_mover(movers, RS_TRACK_CAMERA, 0, sizeof(rs_node));
    for (size_t i = 0; listed && i < out->instances.count; i++) {
        const placement *placed = placement_of(builder, &out->instances.data[i]);
        if (placed->motion || placed->use->plays)
            listed = add_mover(movers, RS_TRACK_INSTANCE, i, sizeof(affine));
    }
    for (size_t i = 0; listed && builder->models_move && i < out->meshes.count; i++)
        if (out->meshes.data[i].deforms)
            listed = add_mover(movers, RS_TRACK_POSITIONS, i,
                               out->meshes.data[i].geometry.vertex_count * sizeof(float[3]));
    return listed || OUT_OF_MEMORY(builder);
}

bool visit_time(scene_builder *builder, double time) {
    return (!objects_move(builder) || pose_objects(builder, time)) && add_model_lights(builder) &&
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
    else if (moving->kind == RS_TRACK_INSTANCE)
        *(affine *)key = instance_key(builder, &out->instances.data[moving->index]);
    else
        memcpy(key, out->meshes.data[moving->index].geometry.positions, moving->key_bytes);
}

bool keys_agree(const mover *moving, const void *first, const void *second) {
    return moving->kind == RS_TRACK_CAMERA ? node_hash(first) == node_hash(second)
                                           : memcmp(first, second, moving->key_bytes) == 0;
}
