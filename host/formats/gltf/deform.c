/* Moves a mesh's vertices: by morph targets first, and then by the weighted mean of its joints' transforms.
 */
#include "host/formats/gltf/scene_graph.h"

#include <string.h>

static void add_scaled(float *values, const float *displacements, size_t count, double weight) {
    for (size_t i = 0; values && displacements && weight != 0 && i < count; i++)
        values[i] += (float)weight * displacements[i];
}

static void morph(const graph_shape *shape, const double *weights, model_mesh *mesh) {
    const size_t count = 3 * mesh->vertex_count;
    memcpy(mesh->positions, shape->mesh.positions, count * sizeof(float));
    if (mesh->normals)
        memcpy(mesh->normals, shape->mesh.normals, count * sizeof(float));
    if (mesh->tangents)
        memcpy(mesh->tangents, shape->mesh.tangents, mesh->vertex_count * sizeof(float[4]));
    for (size_t i = 0; i < shape->targets.count; i++) {
        add_scaled(mesh->positions, shape->targets.data[i].positions, count, weights[i]);
        add_scaled(mesh->normals, shape->targets.data[i].normals, count, weights[i]);
        const float *turns = shape->targets.data[i].tangents;
        for (size_t vertex = 0; turns && weights[i] != 0 && vertex < mesh->vertex_count; vertex++)
            add_scaled(mesh->tangents + 4 * vertex, turns + 3 * vertex, 3, weights[i]);
    }
}

/* Weights need not add up to 1. A vertex with none moves with the mesh's own node. */
static affine blend_joints(const graph_shape *shape, const graph_skin *skin, size_t vertex,
                           const affine *unbound) {
    const float *weights = shape->weights + vertex * shape->influences;
    double total = 0;
    for (size_t i = 0; i < shape->influences; i++)
        total += weights[i];
    if (total == 0)
        return *unbound;
    affine sum = {{{0}}};
    for (size_t i = 0; i < shape->influences; i++) {
        if (weights[i] == 0)
            continue;
        const affine *joint = &skin->data[shape->joints[vertex * shape->influences + i]].to_instance;
        const double share = weights[i] / total;
        for (size_t row = 0; row < 3; row++)
            for (size_t column = 0; column < 4; column++)
                sum.rows[row][column] += share * joint->rows[row][column];
    }
    return sum;
}

static void turn(const affine *map, double sign, float *direction) {
    vector_store_floats(vector_scale(vector_unit(affine_direction(map, vector_of_floats(direction))), sign),
                        direction);
}

static void move_vertex(const affine *map, model_mesh *mesh, size_t vertex) {
    float *position = mesh->positions + 3 * vertex;
    vector_store_floats(affine_point(map, vector_of_floats(position)), position);
    const affine normal_map = affine_cofactors(map);
    if (mesh->normals)
        turn(&normal_map, affine_determinant(map) < 0 ? -1 : 1, mesh->normals + 3 * vertex);
    if (mesh->tangents)
        turn(map, 1, mesh->tangents + 4 * vertex);
}

/* The instance takes over the first joint's shift, which keeps floats precise far from the origin, and its
 * mirroring, which keeps the outside outside. */
static void apply_skin(scene_graph *graph, const graph_deformer *deformer, model_mesh *mesh,
                       affine *to_model) {
    graph_skin *skin = &graph->skins.data[deformer->skin];
    const affine first =
        affine_compose(&graph->nodes.data[skin->data->node].to_model, &skin->data->inverse_bind);
    const double x = first.rows[0][3], y = first.rows[1][3], z = first.rows[2][3],
                 mirror = affine_determinant(&first) < 0 ? -1 : 1;
    const affine to_instance = {{{mirror, 0, 0, -mirror * x}, {0, 1, 0, -y}, {0, 0, 1, -z}}};
    const affine unbound = affine_compose(&to_instance, to_model);
    *to_model = (affine){{{mirror, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}};
    for (graph_joint *joint = skin->data; joint < skin->data + skin->count; joint++) {
        const affine posed = affine_compose(&graph->nodes.data[joint->node].to_model, &joint->inverse_bind);
        joint->to_instance = affine_compose(&to_instance, &posed);
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const affine map = blend_joints(&graph->shapes.data[deformer->shape], skin, vertex, &unbound);
        move_vertex(&map, mesh, vertex);
    }
}

static bool are_coordinates(const float *values, size_t count) {
    bool all = true;
    for (size_t i = 0; values && i < count; i++)
        all &= is_coordinate(values[i]);
    return all;
}

bool graph_deform(scene_graph *graph, const graph_deformer *deformer, model_mesh *mesh, affine *to_model) {
    const graph_node *node = &graph->nodes.data[deformer->node];
    *to_model = node->to_model;
    morph(&graph->shapes.data[deformer->shape],
          graph->values + node->first_value + graph_offset(GRAPH_WEIGHTS), mesh);
    if (deformer->skin != RS_NONE)
        apply_skin(graph, deformer, mesh, to_model);
    return are_coordinates(mesh->positions, 3 * mesh->vertex_count) &&
           are_coordinates(mesh->normals, 3 * mesh->vertex_count) &&
           are_coordinates(mesh->tangents, 4 * mesh->vertex_count);
}
