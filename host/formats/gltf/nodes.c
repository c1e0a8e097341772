/* Reads a glTF document's tree of nodes, and marks what its default scene uses. The tree is walked without
 * recursion, so its depth has no limit. */
#include "host/formats/gltf/reader.h"

static bool survey_meshes(gltf_reader *reader) {
    for (uint32_t i = 0; i < reader->document->lists[GLTF_MESHES].count; i++) {
        gltf_mesh *mesh = &reader->meshes[i];
        mesh->shapes[0] = mesh->shapes[1] = RS_NONE;
        GLTF_EACH(primitive, gltf_get(gltf_item(reader->document, GLTF_MESHES, i), "primitives")) {
            const size_t count = gltf_length(gltf_get(primitive, "targets"));
            mesh->target_count = MAX(count, mesh->target_count);
        }
    }
    return !reader->document->failed;
}

/* Exporters do not always give as many weights as there are targets. */
static void read_weights(gltf_value node, gltf_value mesh, double *weights, size_t count) {
    const gltf_value own = gltf_get(node, "weights");
    gltf_value weight = gltf_first(own.json ? own : gltf_get(mesh, "weights"));
    for (size_t i = 0; i < count; i++, weight = gltf_next(weight))
        weights[i] = gltf_number(weight, 0);
}

static bool read_node(gltf_reader *reader, gltf_value source) {
    scene_graph *graph = reader->graph;
    const gltf_value mesh = gltf_follow(gltf_get(source, "mesh"), GLTF_MESHES);
    const gltf_value matrix = gltf_get(source, "matrix");
    double columns[16] = {0};
    gltf_numbers(matrix, columns, COUNT_OF(columns));
    const graph_node node = {
        .parent = RS_NONE,
        .is_visible = gltf_flag(gltf_get(gltf_extension(source, "KHR_node_visibility"), "visible"), true),
        .has_matrix = matrix.json != NULL,
        .first_value = graph->rest_values.count,
        .weight_count = mesh.json ? reader->meshes[mesh.index].target_count : 0,
        .matrix = graph_matrix(columns)};
    const double unmoved[] = GRAPH_UNMOVED;
    const size_t count = COUNT_OF(unmoved) + node.weight_count;
    if (!gltf_spend(&reader->data, count, sizeof(double)) ||
        !gltf_allocated(reader->document, ARRAY_PUSH(&graph->nodes, node) &&
                                              ARRAY_RESERVE(&graph->rest_values, node.first_value + count)))
        return false;
    double *values = memcpy(graph->rest_values.data + node.first_value, unmoved, sizeof unmoved);
    graph->rest_values.count += count;
    gltf_numbers(gltf_get(source, "translation"), values + graph_offset(GRAPH_TRANSLATION), 3);
    gltf_numbers(gltf_get(source, "rotation"), values + graph_offset(GRAPH_ROTATION), 4);
    gltf_numbers(gltf_get(source, "scale"), values + graph_offset(GRAPH_SCALE), 3);
    read_weights(source, mesh, values + graph_offset(GRAPH_WEIGHTS), node.weight_count);
    return !reader->document->failed;
}

static gltf_value children_of(gltf_reader *reader, uint32_t node) {
    return gltf_get(gltf_item(reader->document, GLTF_NODES, node), "children");
}

static bool link_nodes(gltf_reader *reader) {
    scene_graph *graph = reader->graph;
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        GLTF_EACH(listed, children_of(reader, i)) {
            const gltf_value child = gltf_follow(listed, GLTF_NODES);
            if (child.json && graph->nodes.data[child.index].parent != RS_NONE)
                return GLTF_FAIL(child, "is listed as a child twice, but nodes must form a tree");
            if (child.json)
                graph->nodes.data[child.index].parent = i;
        }
    }
    if (!gltf_allocated(reader->document, ARRAY_RESERVE(&graph->order, graph->nodes.count)))
        return false;
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.data[i].parent == RS_NONE)
            graph->order.data[graph->order.count++] = i;
    for (size_t i = 0; i < graph->order.count; i++)
        GLTF_EACH(child, children_of(reader, graph->order.data[i]))
            graph->order.data[graph->order.count++] = gltf_index(child, GLTF_NODES);
    return graph->order.count == graph->nodes.count ||
           GLTF_FAIL(gltf_root(reader->document), "a node is its own ancestor");
}

/* A file that names no scene shows its first, and one that has none shows all its nodes. */
static bool mark_scene(gltf_reader *reader) {
    gltf_document *document = reader->document;
    scene_graph *graph = reader->graph;
    const bool has_scenes = document->lists[GLTF_SCENES].count > 0;
    if (has_scenes) {
        const uint32_t named = gltf_index(gltf_get(gltf_root(document), "scene"), GLTF_SCENES);
        GLTF_EACH(listed, gltf_get(gltf_item(document, GLTF_SCENES, named == RS_NONE ? 0 : named), "nodes")) {
            const uint32_t node = gltf_index(listed, GLTF_NODES);
            if (node != RS_NONE)
                graph->nodes.data[node].is_in_scene = true;
        }
    }
    for (size_t i = 0; i < graph->order.count; i++) {
        graph_node *node = &graph->nodes.data[graph->order.data[i]];
        const graph_node *parent = node->parent == RS_NONE ? NULL : &graph->nodes.data[node->parent];
        node->is_visible = node->is_visible && (!parent || parent->is_visible);
        node->is_in_scene = node->is_in_scene || (parent ? parent->is_in_scene : !has_scenes);
        const uint32_t mesh =
            gltf_index(gltf_get(gltf_item(document, GLTF_NODES, graph->order.data[i]), "mesh"), GLTF_MESHES);
        if (mesh != RS_NONE && node->is_in_scene && node->is_visible)
            reader->meshes[mesh].is_used = true;
    }
    return !document->failed;
}

bool gltf_read_nodes(gltf_reader *reader) {
    if (!survey_meshes(reader))
        return false;
    for (uint32_t i = 0; i < reader->document->lists[GLTF_NODES].count; i++)
        if (!read_node(reader, gltf_item(reader->document, GLTF_NODES, i)))
            return false;
    reader->graph->values = gltf_allocate(&reader->data, &reader->graph->blocks,
                                          reader->graph->rest_values.count, sizeof(double));
    return reader->graph->values && link_nodes(reader) && mark_scene(reader);
}
