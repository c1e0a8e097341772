/* Gives each of a glTF document's meshes its materials and its shape. Meshes that differ only in their
 * materials, which is how glTF recolours an object, share one shape. */
#include "host/formats/gltf/reader.h"

static bool white_material(gltf_reader *reader, uint32_t *index) {
    if (reader->white_material == RS_NONE) {
        reader->white_material = (uint32_t)model_count(reader->model, NODE_MATERIAL);
        gltf_done(reader->document,
                  import_white_material(reader->document->job, span_of("vertex colours"), RS_NONE));
    }
    *index = reader->white_material;
    return !reader->document->failed;
}

static bool read_slots(gltf_reader *reader, gltf_value source, model_slots *slots) {
    GLTF_EACH(primitive, gltf_get(source, "primitives")) {
        if (gltf_has_points(primitive)) {
            reader->meshes[source.index].has_points = true;
            continue;
        }
        if (!gltf_has_surface(primitive)) {
            reader->has_lines = true;
            GLTF_WARN(reader->document,
                      "lines, and primitives without positions, have no surface and are left out");
            continue;
        }
        uint32_t material = gltf_material_of(reader, primitive);
        if (material != RS_NONE)
            material = reader->materials[material].index;
        else if (gltf_get(gltf_get(primitive, "attributes"), "COLOR_0").json &&
                 !white_material(reader, &material))
            return false;
        gltf_allocated(reader->document, ARRAY_PUSH(slots, material));
    }
    return !reader->document->failed;
}

typedef ARRAY(uint32_t) shape_key;

/* Lists all that a rigid shape is made from. */
static bool describe(gltf_reader *reader, gltf_value source, shape_key *key) {
    static const char *const names[] = {"POSITION",   "NORMAL",     "TANGENT",    "COLOR_0",
                                        "TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2", "TEXCOORD_3"};
    GLTF_EACH(primitive, gltf_get(source, "primitives")) {
        const gltf_value attributes = gltf_get(primitive, "attributes");
        if (!gltf_allocated(reader->document, ARRAY_RESERVE(key, key->count + COUNT_OF(names) + 3)))
            return false;
        for (size_t i = 0; i < COUNT_OF(names); i++)
            key->data[key->count++] = gltf_index(gltf_get(attributes, names[i]), GLTF_ACCESSORS);
        key->data[key->count++] = gltf_index(gltf_get(primitive, "indices"), GLTF_ACCESSORS);
        key->data[key->count++] = (uint32_t)gltf_size(gltf_get(primitive, "mode"), RS_NONE);
        key->data[key->count++] = gltf_get(attributes, "COLOR_0").json && gltf_is_opaque(reader, primitive);
    }
    return !reader->document->failed;
}

static bool add_shape(gltf_reader *reader, gltf_value source, bool is_deformable, uint32_t *index) {
    scene_graph *graph = reader->graph;
    *index = (uint32_t)graph->shapes.count;
    return gltf_allocated(reader->document, ARRAY_PUSH(&graph->shapes, (graph_shape){0}) &&
                                                ARRAY_PUSH(&reader->rigid_meshes, RS_NONE)) &&
           gltf_read_shape(reader, source, is_deformable, &graph->shapes.data[*index]);
}

static bool find_rigid_shape(gltf_reader *reader, gltf_value source, uint32_t *index) {
    shape_key key = {0};
    if (describe(reader, source, &key) && key.data) {
        const span bytes = {(const char *)key.data, (const char *)(key.data + key.count)};
        if (!string_map_get(&reader->shapes_by_accessors, bytes, index) &&
            add_shape(reader, source, false, index))
            gltf_allocated(reader->document, string_map_put(&reader->shapes_by_accessors, bytes, *index));
    }
    ARRAY_FREE(&key);
    return !reader->document->failed;
}

bool gltf_find_shape(gltf_reader *reader, gltf_value source, bool is_deformable, uint32_t *index) {
    gltf_mesh *mesh = &reader->meshes[source.index];
    uint32_t *known = &mesh->shapes[is_deformable];
    if (!mesh->has_slots && !read_slots(reader, source, &mesh->materials))
        return false;
    mesh->has_slots = true;
    if (*known == RS_NONE && mesh->materials.count &&
        !(is_deformable ? add_shape(reader, source, true, known) : find_rigid_shape(reader, source, known)))
        return false;
    *index = *known != RS_NONE && reader->graph->shapes.data[*known].mesh.triangle_count ? *known : RS_NONE;
    return true;
}
