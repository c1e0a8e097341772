/* Fills in the accessors of Draco-compressed primitives, so that the rest of the reader finds plain floats.
 */
#include "host/formats/common/draco.h"

#include "host/formats/gltf/data.h"

static const draco_attribute *find_attribute(const draco_mesh *mesh, gltf_value id) {
    const size_t wanted = gltf_size(id, 0);
    for (size_t i = 0; i < mesh->attributes.count; i++)
        if (mesh->attributes.data[i].layout.id == wanted)
            return &mesh->attributes.data[i];
    gltf_fail(id, "its Draco data has no attribute %zu for %.80s", wanted, id.json->string);
    return NULL;
}

/* With `by_corner`, the values come once for each corner of a triangle. */
static bool adopt_attribute(gltf_data *data, gltf_value target, const draco_mesh *mesh, gltf_value id,
                            bool by_corner) {
    const draco_attribute *source = find_attribute(mesh, id);
    if (!source || data->accessors[target.index].bytes)
        return source != NULL;
    /* Colours in integers must be normalized, but not every exporter says so. */
    const bool is_fraction = gltf_flag(gltf_get(target, "normalized"), false) ||
                             (source->layout.is_normalized && strncmp(id.json->string, "JOINTS", 6) != 0 &&
                              gltf_size(gltf_get(target, "componentType"), 0) == GLTF_F32) ||
                             strncmp(id.json->string, "COLOR", 5) == 0;
    const size_t width = source->layout.components;
    const size_t count = by_corner ? 3 * (size_t)mesh->counts.triangles : mesh->counts.points;
    float *values = gltf_allocate(data, &data->blocks, count * width, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        for (size_t c = 0; c < width; c++) {
            const double value = draco_value(source, by_corner ? draco_corner(mesh, i) : i, c);
            values[i * width + c] = (float)(is_fraction ? fmax(value / source->layout.full_scale,
                                                               source->layout.full_scale > 1 ? -1 : value)
                                                        : value);
        }
    data->accessors[target.index] =
        (gltf_accessor){(const uint8_t *)values, count, width * sizeof *values, width, GLTF_F32, 0};
    return values != NULL;
}

static bool adopt_indices(gltf_data *data, gltf_value target, const draco_mesh *mesh) {
    const size_t count = 3 * (size_t)mesh->counts.triangles;
    if (!target.json || data->accessors[target.index].bytes)
        return true;
    uint8_t *bytes = gltf_allocate(data, &data->blocks, count, sizeof(uint32_t));
    data->accessors[target.index] = (gltf_accessor){bytes, count, sizeof(uint32_t), 1, GLTF_U32, 0};
    return bytes && memcpy(bytes, mesh->corners, count * sizeof(uint32_t));
}

static bool adopt_primitive(gltf_data *data, gltf_value primitive, const draco_mesh *mesh) {
    const gltf_value packed = gltf_need(gltf_extension(primitive, GLTF_DRACO), "attributes");
    const bool is_cloud = !mesh->counts.triangles || gltf_size(gltf_get(primitive, "mode"), 1) == 0;
    const gltf_value indices = gltf_follow(gltf_get(primitive, "indices"), GLTF_ACCESSORS);
    for (const cJSON *name = cJSON_IsObject(packed.json) ? packed.json->child : NULL; name;
         name = name->next) {
        const gltf_value target =
            gltf_follow(gltf_get(gltf_need(primitive, "attributes"), name->string), GLTF_ACCESSORS);
        if (target.json &&
            !adopt_attribute(data, target, mesh, gltf_get(packed, name->string), !is_cloud && !indices.json))
            return false;
    }
    /* Draco gives all its points, or a list of triangles even for a strip. */
    cJSON_DeleteItemFromObjectCaseSensitive(primitive.json, is_cloud ? "indices" : "mode");
    return (is_cloud || adopt_indices(data, indices, mesh)) && !data->document.failed;
}

/* A primitive may have plain data as well, for readers without Draco. */
static bool is_only_compressed(gltf_value primitive) {
    if (!gltf_extension(primitive, GLTF_DRACO).json)
        return false;
    const gltf_value positions = gltf_need(gltf_need(primitive, "attributes"), "POSITION");
    return !gltf_get(gltf_follow(positions, GLTF_ACCESSORS), "bufferView").json;
}

static bool unpack(gltf_data *data, const gltf_value *primitives, const byte_cursor *streams, size_t count) {
    gltf_document *document = &data->document;
    input_file answer;
    draco_mesh mesh = {0};
    bool ok = gltf_done(document, draco_decode(document->job, streams, count, &answer));
    byte_cursor rest = ok ? cursor_over(answer.data, answer.size) : (byte_cursor){0};
    for (size_t i = 0; ok && i < count; i++)
        ok = gltf_done(document, draco_next(document->job, &rest, &mesh)) &&
             adopt_primitive(data, primitives[i], &mesh);
    ARRAY_FREE(&mesh.attributes);
    file_close(&answer);
    return ok;
}

bool gltf_unpack_draco(gltf_data *data) {
    gltf_document *document = &data->document;
    ARRAY(gltf_value) primitives = {0};
    ARRAY(byte_cursor) streams = {0};
    for (uint32_t i = 0; i < document->lists[GLTF_MESHES].count; i++)
        GLTF_EACH(primitive, gltf_get(gltf_item(document, GLTF_MESHES, i), "primitives")) {
            if (!is_only_compressed(primitive))
                continue;
            const gltf_view *view =
                gltf_open_view(data, gltf_need(gltf_extension(primitive, GLTF_DRACO), "bufferView"));
            if (view && gltf_spend(data, view->size, 1))
                gltf_allocated(document, ARRAY_PUSH(&primitives, primitive) &&
                                             ARRAY_PUSH(&streams, cursor_over(view->bytes, view->size)));
        }
    const bool ok =
        !document->failed && (!streams.count || unpack(data, primitives.data, streams.data, streams.count));
    ARRAY_FREE(&primitives);
    ARRAY_FREE(&streams);
    return ok;
}
