/* Reads a glTF document's tree of nodes, and marks what its default scene uses. The tree is walked without
 * recursion, so its depth has no limit. */
#include "host/formats/gltf/reader.h"

static bool survey_meshes(gltf_reader *reader) {
    for (uint32_t i = 0; i < reader->document->lists[GLTF_MESHES].count; i++) {
        gltf_mesh *mesh = &reader->meshes[i];
        mesh->shapes[0] = mesh->shapes[1] = RS_NONE;
        GLTF_EACH(primitive, gltf_get(gltf_item(reader->document, GLTF_MESHES, i), "primitives")) {
            const size_t count = gltf_length(gltf_get(primitive, "targets"));
            mesh->target_count = count > mesh->target_count ? count : mesh->target_count;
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
    rig *parts = reader->rig;
    const gltf_value mesh = gltf_follow(gltf_get(source, "mesh"), GLTF_MESHES);
    const gltf_value matrix = gltf_get(source, "matrix");
    double columns[16] = {0};
    gltf_numbers(matrix, columns, COUNT_OF(columns));
    const rig_node node = {
        .parent = RS_NONE,
        .is_visible = gltf_flag(gltf_get(gltf_extension(source, "KHR_node_visibility"), "visible"), true),
        .has_matrix = matrix.json != NULL,
        .first_value = parts->rest_values.count,
        .weight_count = mesh.json ? reader->meshes[mesh.index].target_count : 0,
        .matrix = rig_matrix(columns)};
    const double unmoved[] = RIG_UNMOVED;
    const size_t count = COUNT_OF(unmoved) + node.weight_count;
    if (!gltf_spend(&reader->data, count, sizeof(double)) ||
        !gltf_allocated(reader->document, ARRAY_PUSH(&parts->nodes, node) &&
                                              ARRAY_RESERVE(&parts->rest_values, node.first_value + count)))
        return false;
    double *values = memcpy(parts->rest_values.data + node.first_value, unmoved, sizeof unmoved);
    parts->rest_values.count += count;
    gltf_numbers(gltf_get(source, "translation"), values + rig_offset(RIG_TRANSLATION), 3);
    gltf_numbers(gltf_get(source, "rotation"), values + rig_offset(RIG_ROTATION), 4);
    gltf_numbers(gltf_get(source, "scale"), values + rig_offset(RIG_SCALE), 3);
    read_weights(source, mesh, values + rig_offset(RIG_WEIGHTS), node.weight_count);
    return !reader->document->failed;
}

static gltf_value children_of(gltf_reader *reader, uint32_t node) {
    return gltf_get(gltf_item(reader->document, GLTF_NODES, node), "children");
}

static bool link_nodes(gltf_reader *reader) {
    rig *parts = reader->rig;
    for (uint32_t i = 0; i < parts->nodes.count; i++) {
        GLTF_EACH(listed, children_of(reader, i)) {
            const gltf_value child = gltf_follow(listed, GLTF_NODES);
            if (child.json && parts->nodes.data[child.index].parent != RS_NONE)
                return GLTF_FAIL(child, "is listed as a child twice, but nodes must form a tree");
            if (child.json)
                parts->nodes.data[child.index].parent = i;
        }
    }
    if (!gltf_allocated(reader->document, ARRAY_RESERVE(&parts->order, parts->nodes.count)))
        return false;
    for (uint32_t i = 0; i < parts->nodes.count; i++)
        if (parts->nodes.data[i].parent == RS_NONE)
            parts->order.data[parts->order.count++] = i;
    for (size_t i = 0; i < parts->order.count; i++)
        GLTF_EACH(child, children_of(reader, parts->order.data[i]))
            parts->order.data[parts->order.count++] = gltf_index(child, GLTF_NODES);
    return parts->order.count == parts->nodes.count ||
           GLTF_FAIL(gltf_root(reader->document), "a node is its own ancestor");
}

/* A file that names no scene shows its first, and one that has none shows all its nodes. */
static bool mark_scene(gltf_reader *reader) {
    gltf_document *document = reader->document;
    rig *parts = reader->rig;
    const bool has_scenes = document->lists[GLTF_SCENES].count > 0;
    if (has_scenes) {
        const uint32_t named = gltf_index(gltf_get(gltf_root(document), "scene"), GLTF_SCENES);
        GLTF_EACH(listed, gltf_get(gltf_item(document, GLTF_SCENES, named == RS_NONE ? 0 : named), "nodes")) {
            const uint32_t node = gltf_index(listed, GLTF_NODES);
            if (node != RS_NONE)
                parts->nodes.data[node].is_in_scene = true;
        }
    }
    for (size_t i = 0; i < parts->order.count; i++) {
        rig_node *node = &parts->nodes.data[parts->order.data[i]];
        const rig_node *parent = node->parent == RS_NONE ? NULL : &parts->nodes.data[node->parent];
        node->is_visible = node->is_visible && (!parent || parent->is_visible);
        node->is_in_scene = node->is_in_scene || (parent ? parent->is_in_scene : !has_scenes);
        const uint32_t mesh =
            gltf_index(gltf_get(gltf_item(document, GLTF_NODES, parts->order.data[i]), "mesh"), GLTF_MESHES);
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
    reader->rig->values = gltf_allocate(&reader->data, reader->rig->rest_values.count, sizeof(double));
    return reader->rig->values && link_nodes(reader) && mark_scene(reader);
}
