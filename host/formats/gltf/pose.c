/* Poses a glTF model: samples its channels, works out each node's transform, and moves what hangs on it. */
#include "host/formats/common/placing.h"
#include "host/formats/gltf/scene_graph.h"

#include <string.h>

static bool check_map(const scene_graph *graph, uint32_t node, const affine *map, rs_error *error) {
    for (size_t i = 0; i < 12; i++)
        if (!is_coordinate(map->rows[i / 4][i % 4]))
            return FAIL_IN_FILE(error, graph->path, 0, "nodes[%u]: its transform is beyond 1e18", node);
    return true;
}

static bool place_nodes(scene_graph *graph, rs_error *error) {
    for (size_t i = 0; i < graph->order.count; i++) {
        graph_node *node = &graph->nodes.data[graph->order.data[i]];
        const affine local =
            node->has_matrix ? node->matrix : graph_transform(graph->values + node->first_value);
        node->to_model = node->parent == RS_NONE
                             ? local
                             : affine_compose(&graph->nodes.data[node->parent].to_model, &local);
        if (!check_map(graph, graph->order.data[i], &node->to_model, error))
            return false;
    }
    return true;
}

static bool place_instances(scene_graph *graph, model *posed, rs_error *error) {
    uint32_t last_deformer = RS_NONE;
    affine deformed = GRAPH_IDENTITY;
    for (size_t i = 0; i < graph->placements.count; i++) {
        const graph_placement *place = &graph->placements.data[i];
        model_instance *instance = &posed->instances.data[i];
        if (place->deformer != RS_NONE && place->deformer != last_deformer &&
            !graph_deform(graph, &graph->deformers.data[place->deformer], &posed->meshes.data[instance->mesh],
                          &deformed))
            return FAIL_IN_FILE(error, graph->path, 0, "nodes[%u]: once deformed, " BAD_POINT_MESSAGE,
                                place->node);
        last_deformer = place->deformer;
        affine map = place->deformer != RS_NONE ? deformed : graph->nodes.data[place->node].to_model;
        if (place->offset != RS_NONE)
            map = affine_compose(&map, &graph->offsets.data[place->offset]);
        if (!check_map(graph, place->node, &map, error))
            return false;
        instance->hidden = !place_make_invertible(&map);
        memcpy(instance->to_model, map.rows, sizeof map.rows);
    }
    return true;
}

static bool place_all(scene_graph *graph, model *posed, rs_error *error) {
    if (!place_nodes(graph, error) || !place_instances(graph, posed, error))
        return false;
    for (size_t i = 0; i < graph->camera_nodes.count; i++) {
        model_camera *camera = &posed->cameras.data[i];
        place_aim(&graph->nodes.data[graph->camera_nodes.data[i]].to_model, camera->position, camera->forward,
                  camera->up);
    }
    for (size_t i = 0; i < graph->light_nodes.count; i++) {
        scene_node *light = model_node(posed, NODE_LIGHT, i);
        double position[3], direction[3];
        place_aim(&graph->nodes.data[graph->light_nodes.data[i]].to_model, position, direction,
                  (double[3]){0});
        if (!node_put(light, "position", position) || !node_put(light, "direction", direction))
            return FAIL_MEMORY(error, graph->path);
    }
    return true;
}

bool graph_place(scene_graph *graph, model *posed, uint32_t clip, double seconds, rs_error *error) {
    for (size_t i = 0; i < graph->rest_values.count; i++)
        graph->values[i] = graph->rest_values.data[i];
    for (size_t i = 0; i < graph->channels.count; i++) {
        const graph_channel *channel = &graph->channels.data[i];
        if (clip == MODEL_DEFAULT_CLIP ? channel->is_default : channel->clip == clip)
            graph_sample(channel, seconds,
                         graph->values + graph->nodes.data[channel->node].first_value +
                             graph_offset(channel->path));
    }
    return place_all(graph, posed, error);
}

bool graph_pose(model *posed, uint32_t clip, double seconds, rs_error *error) {
    return graph_place(posed->animation.context, posed, clip, seconds, error);
}

void graph_release(void *context) {
    scene_graph *graph = context;
    for (size_t i = 0; i < graph->shapes.count; i++) {
        model_mesh_free(&graph->shapes.data[i].mesh);
        free(graph->shapes.data[i].targets.data);
    }
    for (size_t i = 0; i < graph->skins.count; i++)
        free(graph->skins.data[i].data);
    blocks_free(&graph->blocks);
    void *const arrays[] = {graph->nodes.data,
                            graph->order.data,
                            graph->rest_values.data,
                            graph->placements.data,
                            graph->camera_nodes.data,
                            graph->light_nodes.data,
                            graph->offsets.data,
                            graph->shapes.data,
                            graph->deformers.data,
                            graph->channels.data,
                            graph};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}
