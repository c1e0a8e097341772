/* Makes the model's instances from a glTF document's nodes. Rigid nodes share their meshes, in every pose; a
 * node that is skinned or morphed gets a mesh of its own. */
#include "host/formats/gltf/reader.h"

static bool read_skin(gltf_reader *reader, gltf_value source, rig_skin *skin) {
    const gltf_accessor *matrices =
        gltf_open_accessor(&reader->data, gltf_get(source, "inverseBindMatrices"), 16, 16);
    GLTF_EACH(listed, gltf_need(source, "joints")) {
        rig_joint joint = {.node = gltf_index(listed, GLTF_NODES), .inverse_bind = RIG_IDENTITY};
        if (matrices && skin->count >= matrices->count)
            return GLTF_FAIL(source, "has more joints than its %zu inverse bind matrices", matrices->count);
        double columns[16];
        for (size_t i = 0; matrices && i < COUNT_OF(columns); i++)
            columns[i] = gltf_component(matrices, skin->count, i);
        if (matrices)
            joint.inverse_bind = rig_matrix(columns);
        gltf_allocated(reader->document, ARRAY_PUSH(skin, joint));
    }
    return skin->count ? !reader->document->failed : GLTF_FAIL(source, "has no joints");
}

static void *copy_values(gltf_reader *reader, const void *values, size_t count, size_t size) {
    void *copy = values ? gltf_allocate(&reader->data, count, size) : NULL;
    return copy ? memcpy(copy, values, count * size) : NULL;
}

static model_mesh copy_mesh(gltf_reader *reader, const model_mesh *mesh) {
    const size_t count = mesh->vertex_count;
    model_mesh copy = *mesh;
    copy.positions = copy_values(reader, mesh->positions, count, sizeof(float[3]));
    copy.normals = copy_values(reader, mesh->normals, count, sizeof(float[3]));
    copy.tangents = copy_values(reader, mesh->tangents, count, sizeof(float[4]));
    copy.uvs = copy_values(reader, mesh->uvs, count, sizeof(float[2]));
    for (size_t set = 0; set < COUNT_OF(copy.further_uvs); set++)
        copy.further_uvs[set] = copy_values(reader, mesh->further_uvs[set], count, sizeof(float[2]));
    copy.colors = copy_values(reader, mesh->colors, count, mesh->color_components * sizeof(uint16_t));
    copy.triangles = copy_values(reader, mesh->triangles, mesh->triangle_count, sizeof(uint32_t[3]));
    copy.slots = copy_values(reader, mesh->slots, mesh->triangle_count, sizeof(uint32_t));
    return copy;
}

/* A rigid shape hands its arrays to the model, and keeps only its counts. */
static bool add_mesh(gltf_reader *reader, uint32_t shape, bool is_deformed, uint32_t *index) {
    model *out = reader->model;
    model_mesh *source = &reader->rig->shapes.data[shape].mesh;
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
    rig *parts = reader->rig;
    const rig_shape *shape = &parts->shapes.data[shape_index];
    const rig_deformer deformer = {shape_index, node.index, shape->influences ? skin.index : RS_NONE};
    if (deformer.skin != RS_NONE) {
        rig_skin *joints = &parts->skins.data[skin.index];
        if ((joints->count == 0 && !read_skin(reader, skin, joints)) ||
            !gltf_spend(&reader->data, joints->count + shape->mesh.vertex_count, shape->targets.count + 1))
            return false;
        if (shape->joint_count > joints->count)
            return GLTF_FAIL(node, "a vertex uses joint %zu, but its skin has %zu", shape->joint_count - 1,
                             joints->count);
    }
    return gltf_allocated(reader->document, ARRAY_PUSH(&parts->deformers, deformer));
}

/* `mesh` is into model.meshes, or RS_NONE if `source` has only points. */
static bool add_instance(gltf_reader *reader, rig_placement place, uint32_t mesh, const gltf_mesh *source) {
    model *out = reader->model;
    const model_slots *slots = &source->materials;
    if (source->has_points && !gltf_allocated(reader->document, ARRAY_PUSH(&reader->point_placements, place)))
        return false;
    if (mesh == RS_NONE)
        return true;
    if (!gltf_allocated(reader->document, ARRAY_PUSH(&reader->rig->placements, place) &&
                                              ARRAY_RESERVE(&out->instances, out->instances.count + 1)))
        return false;
    uint32_t *materials = copy_values(reader, slots->data, slots->count, sizeof *materials);
    out->instances.data[out->instances.count++] =
        (model_instance){.mesh = mesh, .materials = {materials, slots->count, slots->count}};
    return materials != NULL;
}

static bool allow_instances(gltf_reader *reader, gltf_value node, size_t count) {
    if (reader->model->instances.count + count > MODEL_MAX_INSTANCES)
        return GLTF_FAIL(node, "is past the limit of %u instances", MODEL_MAX_INSTANCES);
    return gltf_spend(&reader->data, count, sizeof(model_instance) + sizeof(affine) + sizeof(rig_placement));
}

/* Reads the transforms of EXT_mesh_gpu_instancing into rig.offsets. */
static bool read_offsets(gltf_reader *reader, gltf_value attributes) {
    static const char *const names[] = {
        [RIG_TRANSLATION] = "TRANSLATION", [RIG_ROTATION] = "ROTATION", [RIG_SCALE] = "SCALE"};
    const gltf_accessor *accessors[COUNT_OF(names)];
    size_t count = SIZE_MAX;
    for (rig_path path = 0; path < COUNT_OF(names); path++) {
        const size_t width = path == RIG_ROTATION ? 4 : 3;
        accessors[path] = gltf_open_accessor(&reader->data, gltf_get(attributes, names[path]), width, width);
        if (accessors[path] && count != SIZE_MAX && count != accessors[path]->count)
            return GLTF_FAIL(attributes, "the attributes of its instances differ in length");
        count = accessors[path] ? accessors[path]->count : count;
    }
    count = count == SIZE_MAX ? 1 : count;
    if (!allow_instances(reader, attributes, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        double values[] = RIG_UNMOVED;
        for (rig_path path = 0; path < COUNT_OF(names); path++)
            for (size_t c = 0; accessors[path] && c < accessors[path]->components; c++)
                values[rig_offset(path) + c] = gltf_component(accessors[path], i, c);
        if (!gltf_allocated(reader->document, ARRAY_PUSH(&reader->rig->offsets, rig_transform(values))))
            return false;
    }
    return true;
}

static bool is_morphed(const rig *parts, const rig_node *node) {
    const double *weights = parts->rest_values.data + node->first_value + rig_offset(RIG_WEIGHTS);
    for (size_t i = 0; i < node->weight_count; i++)
        if (weights[i] != 0)
            return true;
    return node->morphs;
}

static bool place_mesh(gltf_reader *reader, gltf_value node, gltf_value source) {
    rig *parts = reader->rig;
    const gltf_value skin = gltf_follow(gltf_get(node, "skin"), GLTF_SKINS);
    const bool is_deformed = skin.json || is_morphed(parts, &parts->nodes.data[node.index]);
    rig_placement place = {node.index, RS_NONE, is_deformed ? (uint32_t)parts->deformers.count : RS_NONE};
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
    place.offset = (uint32_t)parts->offsets.count;
    bool ok = read_offsets(reader, copies);
    for (; ok && place.offset < parts->offsets.count; place.offset++)
        ok = add_instance(reader, place, mesh, known);
    return ok;
}

bool gltf_read_instances(gltf_reader *reader) {
    rig *parts = reader->rig;
    const size_t skin_count = reader->document->lists[GLTF_SKINS].count;
    parts->skins.data = gltf_allocate(&reader->data, skin_count, sizeof *parts->skins.data);
    parts->skins.count = parts->skins.data ? skin_count : 0;
    for (uint32_t i = 0; i < parts->nodes.count && !reader->document->failed; i++) {
        const gltf_value node = gltf_item(reader->document, GLTF_NODES, i);
        const gltf_value mesh = gltf_follow(gltf_get(node, "mesh"), GLTF_MESHES);
        if (mesh.json && parts->nodes.data[i].is_in_scene && parts->nodes.data[i].is_visible)
            place_mesh(reader, node, mesh);
    }
    return !reader->document->failed;
}
