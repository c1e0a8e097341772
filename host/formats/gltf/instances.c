/* Makes the model's instances from a glTF document's nodes. Rigid nodes share their meshes, in every pose; a
 * node that is skinned or morphed gets a mesh of its own. */
#include "host/formats/gltf/reader.h"

static bool read_skin(gltf_reader *reader, gltf_value source, graph_skin *skin) {
    const gltf_accessor *matrices =
        gltf_open_accessor(&reader->data, gltf_get(source, "inverseBindMatrices"), 16, 16);
    GLTF_EACH(listed, gltf_need(source, "joints")) {
        graph_joint joint = {.node = gltf_index(listed, GLTF_NODES), .inverse_bind = GRAPH_IDENTITY};
        if (matrices && skin->count >= matrices->count)
            return GLTF_FAIL(source, "has more joints than its %zu inverse bind matrices", matrices->count);
        double columns[16];
        for (size_t i = 0; matrices && i < COUNT_OF(columns); i++)
            columns[i] = gltf_component(matrices, skin->count, i);
        if (matrices)
            joint.inverse_bind = graph_matrix(columns);
        gltf_allocated(reader->document, ARRAY_PUSH(skin, joint));
    }
    return skin->count ? !reader->document->failed : GLTF_FAIL(source, "has no joints");
}

/* Counts the copy against the limit on memory. */
static model_mesh copy_mesh(gltf_reader *reader, const model_mesh *mesh) {
    rs_attribute attributes[MODEL_MAX_ATTRIBUTES];
    for (size_t i = model_mesh_view(mesh, attributes).attributes.count; i-- > 0;)
        gltf_spend(&reader->data, mesh->vertex_count, attributes[i].values.stride);
    model_mesh copy = {0};
    if (gltf_spend(&reader->data, mesh->triangle_count, sizeof(uint32_t[4])))
        gltf_allocated(reader->document, model_mesh_copy(mesh, &copy));
    return copy;
}

/* A rigid shape hands its arrays to the model, and keeps only its counts. */
static bool add_mesh(gltf_reader *reader, uint32_t shape, bool is_deformed, uint32_t *index) {
    model *out = reader->model;
    model_mesh *source = &reader->graph->shapes.data[shape].mesh;
    *index = reader->rigid_meshes.data[shape];
    if (*index != RS_NONE)
        return true;
    if (!gltf_allocated(reader->document, ARRAY_RESERVE(&out->meshes, out->meshes.count + 1)))
        return false;
    *index = (uint32_t)out->meshes.count++;
    out->meshes.data[*index] = is_deformed ? copy_mesh(reader, source) : *source;
    if (!is_deformed) {
        *source = (model_mesh){.triangle_count = source->triangle_count};
        reader->rigid_meshes.data[shape] = *index;
    }
    return !reader->document->failed;
}

static bool add_deformer(gltf_reader *reader, gltf_value node, gltf_value skin, uint32_t shape_index) {
    scene_graph *graph = reader->graph;
    const graph_shape *shape = &graph->shapes.data[shape_index];
    const graph_deformer deformer = {shape_index, node.index, shape->influences ? skin.index : RS_NONE};
    if (deformer.skin != RS_NONE) {
        graph_skin *joints = &graph->skins.data[skin.index];
        if ((joints->count == 0 && !read_skin(reader, skin, joints)) ||
            !gltf_spend(&reader->data, joints->count + shape->mesh.vertex_count, shape->targets.count + 1))
            return false;
        if (shape->joint_count > joints->count)
            return GLTF_FAIL(node, "a vertex uses joint %zu, but its skin has %zu", shape->joint_count - 1,
                             joints->count);
    }
    return gltf_allocated(reader->document, ARRAY_PUSH(&graph->deformers, deformer));
}

/* `mesh` is into model.meshes, or RS_NONE if `source` has only points. */
static bool add_instance(gltf_reader *reader, graph_placement place, uint32_t mesh, const gltf_mesh *source) {
    model *out = reader->model;
    const model_slots *slots = &source->materials;
    if (source->has_points && !gltf_allocated(reader->document, ARRAY_PUSH(&reader->point_placements, place)))
        return false;
    if (mesh == RS_NONE)
        return true;
    if (!gltf_allocated(reader->document, ARRAY_PUSH(&reader->graph->placements, place) &&
                                              ARRAY_RESERVE(&out->instances, out->instances.count + 1)))
        return false;
    uint32_t *materials = gltf_allocate(&reader->data, NULL, slots->count, sizeof *materials);
    /* The copies of a node share its name. */
    const bool is_copy = out->instances.count > 0 &&
                         reader->graph->placements.data[out->instances.count - 1].node == place.node;
    const char *name = is_copy ? out->instances.data[out->instances.count - 1].name
                               : gltf_name(gltf_item(reader->document, GLTF_NODES, place.node), "node");
    out->instances.data[out->instances.count++] =
        (model_instance){.mesh = mesh, .materials = {materials, slots->count, slots->count}, .name = name};
    return materials && memcpy(materials, slots->data, slots->count * sizeof *materials);
}

static bool allow_instances(gltf_reader *reader, gltf_value node, size_t count) {
    if (reader->model->instances.count + count > MODEL_MAX_INSTANCES)
        return GLTF_FAIL(node, "is past the limit of %u instances", MODEL_MAX_INSTANCES);
    return gltf_spend(&reader->data, count,
                      sizeof(model_instance) + sizeof(affine) + sizeof(graph_placement));
}

/* Reads the transforms of EXT_mesh_gpu_instancing into scene_graph.offsets. */
static bool read_offsets(gltf_reader *reader, gltf_value attributes) {
    static const char *const names[] = {
        [GRAPH_TRANSLATION] = "TRANSLATION", [GRAPH_ROTATION] = "ROTATION", [GRAPH_SCALE] = "SCALE"};
    const gltf_accessor *accessors[COUNT_OF(names)];
    size_t count = SIZE_MAX;
    for (graph_path path = 0; path < COUNT_OF(names); path++) {
        const size_t width = path == GRAPH_ROTATION ? 4 : 3;
        accessors[path] = gltf_open_accessor(&reader->data, gltf_get(attributes, names[path]), width, width);
        if (accessors[path] && count != SIZE_MAX && count != accessors[path]->count)
            return GLTF_FAIL(attributes, "the attributes of its instances differ in length");
        count = accessors[path] ? accessors[path]->count : count;
    }
    count = count == SIZE_MAX ? 1 : count;
    if (!allow_instances(reader, attributes, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        double values[] = GRAPH_UNMOVED;
        for (graph_path path = 0; path < COUNT_OF(names); path++)
            for (size_t c = 0; accessors[path] && c < accessors[path]->components; c++)
                values[graph_offset(path) + c] = gltf_component(accessors[path], i, c);
        if (!gltf_allocated(reader->document, ARRAY_PUSH(&reader->graph->offsets, graph_transform(values))))
            return false;
    }
    return true;
}

static bool is_morphed(const scene_graph *graph, const graph_node *node) {
    const double *weights = graph->rest_values.data + node->first_value + graph_offset(GRAPH_WEIGHTS);
    for (size_t i = 0; i < node->weight_count; i++)
        if (weights[i] != 0)
            return true;
    return node->morphs;
}

static bool place_mesh(gltf_reader *reader, gltf_value node, gltf_value source) {
    scene_graph *graph = reader->graph;
    const gltf_value skin = gltf_follow(gltf_get(node, "skin"), GLTF_SKINS);
    const bool is_deformed = skin.json || is_morphed(graph, &graph->nodes.data[node.index]);
    graph_placement place = {node.index, RS_NONE, is_deformed ? (uint32_t)graph->deformers.count : RS_NONE};
    const gltf_mesh *known = &reader->meshes[source.index];
    uint32_t shape, mesh = RS_NONE;
    if (!gltf_find_shape(reader, source, is_deformed, &shape))
        return false;
    if (shape == RS_NONE && !known->has_points)
        return true;
    if (shape != RS_NONE && ((is_deformed && !add_deformer(reader, node, skin, shape)) ||
                             !add_mesh(reader, shape, is_deformed, &mesh)))
        return false;
    const gltf_value copies = gltf_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    if (!copies.json)
        return allow_instances(reader, node, 1) && add_instance(reader, place, mesh, known);
    if (skin.json)
        return GLTF_FAIL(node, "has both a skin and EXT_mesh_gpu_instancing, whose meaning is not defined");
    place.offset = (uint32_t)graph->offsets.count;
    bool ok = read_offsets(reader, copies);
    for (; ok && place.offset < graph->offsets.count; place.offset++)
        ok = add_instance(reader, place, mesh, known);
    return ok;
}

bool gltf_read_instances(gltf_reader *reader) {
    scene_graph *graph = reader->graph;
    const size_t skin_count = reader->document->lists[GLTF_SKINS].count;
    graph->skins.data =
        gltf_allocate(&reader->data, &reader->graph->blocks, skin_count, sizeof *graph->skins.data);
    graph->skins.count = graph->skins.data ? skin_count : 0;
    for (uint32_t i = 0; i < graph->nodes.count && !reader->document->failed; i++) {
        const gltf_value node = gltf_item(reader->document, GLTF_NODES, i);
        const gltf_value mesh = gltf_follow(gltf_get(node, "mesh"), GLTF_MESHES);
        if (mesh.json && graph->nodes.data[i].is_in_scene && graph->nodes.data[i].is_visible)
            place_mesh(reader, node, mesh);
    }
    return !reader->document->failed;
}
