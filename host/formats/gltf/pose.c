/* Poses a glTF model: samples its channels, works out each node's transform, and moves what hangs on it. */
#include "host/formats/common/importer.h"
#include "host/formats/gltf/animator.h"

#include <string.h>

static double linear_size(const affine *map) {
    double square = 0;
    for (size_t i = 0; i < 3; i++)
        square += vector_dot(vector_of(map->rows[i]), vector_of(map->rows[i]));
    return sqrt(square);
}

static bool check_map(const rig *parts, uint32_t node, const affine *map, rs_error *error) {
    for (size_t i = 0; i < 12; i++)
        if (!is_coordinate(map->rows[i / 4][i % 4]))
            return FAIL_IN_FILE(error, parts->path, 0, "nodes[%u]: its transform is beyond 1e18", node);
    return true;
}

bool rig_make_invertible(affine *map) {
    const double least = 1e-12;
    double determinant;
    const affine cofactors = rig_cofactors(map, &determinant);
    const double size = linear_size(map), area = linear_size(&cofactors);
    if (size < least || area < least * size * size)
        return false;
    /* The cofactors of a map of rank 2 take the direction that it loses to the one that it never reaches. */
    if (fabs(determinant) < least * area * size)
        for (size_t i = 0; i < 9; i++)
            map->rows[i / 3][i % 3] += 1e-6 * size / area * cofactors.rows[i / 3][i % 3];
    return true;
}

static bool place_nodes(rig *parts, rs_error *error) {
    for (size_t i = 0; i < parts->order.count; i++) {
        rig_node *node = &parts->nodes.data[parts->order.data[i]];
        const affine local =
            node->has_matrix ? node->matrix : rig_transform(parts->values + node->first_value);
        node->to_model = node->parent == RS_NONE
                             ? local
                             : affine_compose(&parts->nodes.data[node->parent].to_model, &local);
        if (!check_map(parts, parts->order.data[i], &node->to_model, error))
            return false;
    }
    return true;
}

static bool place_instances(rig *parts, model *posed, rs_error *error) {
    uint32_t last_deformer = RS_NONE;
    affine deformed = RIG_IDENTITY;
    for (size_t i = 0; i < parts->placements.count; i++) {
        const rig_placement *place = &parts->placements.data[i];
        model_instance *instance = &posed->instances.data[i];
        if (place->deformer != RS_NONE && place->deformer != last_deformer &&
            !rig_deform(parts, &parts->deformers.data[place->deformer], &posed->meshes.data[instance->mesh],
                        &deformed))
            return FAIL_IN_FILE(error, parts->path, 0, "nodes[%u]: once deformed, " BAD_POINT_MESSAGE,
                                place->node);
        last_deformer = place->deformer;
        affine map = place->deformer != RS_NONE ? deformed : parts->nodes.data[place->node].to_model;
        if (place->offset != RS_NONE)
            map = affine_compose(&map, &parts->offsets.data[place->offset]);
        if (!check_map(parts, place->node, &map, error))
            return false;
        instance->hidden = !rig_make_invertible(&map);
        memcpy(instance->to_model, map.rows, sizeof map.rows);
    }
    return true;
}

/* Cameras and lights look along -Z, with +Y up, whatever their node's scale. */
static void aim(const affine *map, double position[3], double forward[3], double up[3]) {
    vector ahead = vector_unit(affine_direction(map, (vector){0, 0, -1}));
    vector right = vector_unit(vector_cross(ahead, affine_direction(map, (vector){0, 1, 0})));
    if (vector_length(right) < 0.5 || fabs(vector_dot(right, ahead)) > 1e-6) {
        ahead = (vector){0, 0, -1};
        right = (vector){1, 0, 0};
    }
    vector_store(affine_point(map, (vector){0}), position);
    vector_store(ahead, forward);
    vector_store(vector_cross(right, ahead), up);
}

static bool place_all(rig *parts, model *posed, rs_error *error) {
    if (!place_nodes(parts, error) || !place_instances(parts, posed, error))
        return false;
    for (size_t i = 0; i < parts->camera_nodes.count; i++) {
        model_camera *camera = &posed->cameras.data[i];
        aim(&parts->nodes.data[parts->camera_nodes.data[i]].to_model, camera->position, camera->forward,
            camera->up);
    }
    for (size_t i = 0; i < parts->light_nodes.count; i++) {
        scene_node *light = model_node(posed, NODE_LIGHT, i);
        double position[3], direction[3];
        aim(&parts->nodes.data[parts->light_nodes.data[i]].to_model, position, direction, (double[3]){0});
        if (!node_put(light, "position", position) || !node_put(light, "direction", direction))
            return FAIL_MEMORY(error, parts->path);
    }
    return true;
}

static void reset_values(rig *parts) {
    for (size_t i = 0; i < parts->rest_values.count; i++)
        parts->values[i] = parts->rest_values.data[i];
}

bool rig_rest(rig *parts, model *posed, rs_error *error) {
    reset_values(parts);
    return place_all(parts, posed, error);
}

bool rig_pose(model *posed, uint32_t clip, double seconds, rs_error *error) {
    rig *parts = posed->animation.context;
    reset_values(parts);
    for (size_t i = 0; i < parts->channels.count; i++) {
        const rig_channel *channel = &parts->channels.data[i];
        if (clip == MODEL_DEFAULT_CLIP ? channel->is_default : channel->clip == clip)
            rig_sample(channel, seconds,
                       parts->values + parts->nodes.data[channel->node].first_value +
                           rig_offset(channel->path));
    }
    return place_all(parts, posed, error);
}

static void free_shape(rig_shape *shape) {
    model_mesh_free(&shape->mesh);
    free(shape->joints);
    free(shape->weights);
    for (size_t i = 0; i < shape->targets.count; i++) {
        free(shape->targets.data[i].positions);
        free(shape->targets.data[i].normals);
        free(shape->targets.data[i].tangents);
    }
    free(shape->targets.data);
}

void rig_release(void *context) {
    rig *parts = context;
    for (size_t i = 0; i < parts->shapes.count; i++)
        free_shape(&parts->shapes.data[i]);
    for (size_t i = 0; i < parts->skins.count; i++)
        free(parts->skins.data[i].data);
    for (size_t i = 0; i < parts->keys.count; i++)
        free(parts->keys.data[i]);
    void *const blocks[] = {parts->path,
                            parts->nodes.data,
                            parts->order.data,
                            parts->rest_values.data,
                            parts->values,
                            parts->placements.data,
                            parts->camera_nodes.data,
                            parts->light_nodes.data,
                            parts->offsets.data,
                            parts->skins.data,
                            parts->shapes.data,
                            parts->deformers.data,
                            parts->channels.data,
                            (void *)parts->keys.data,
                            parts};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}
