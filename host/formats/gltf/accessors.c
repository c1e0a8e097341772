/* Opens a glTF document's accessors. A dense one is read where it lies; a sparse one is made dense. */
#include "host/formats/gltf/data.h"

/* Points an accessor, whose count and types are set, at the view that `source` names. */
static bool place(gltf_data *data, gltf_value source, gltf_accessor *accessor) {
    const size_t offset = gltf_size(gltf_get(source, "byteOffset"), 0);
    const gltf_view *view = gltf_open_view(data, gltf_need(source, "bufferView"));
    if (!view)
        return false;
    const size_t size = accessor->components * gltf_component_bytes(accessor->type);
    accessor->stride = view->stride ? view->stride : size;
    if (accessor->stride < size)
        return GLTF_FAIL(source, "its elements of %zu bytes overlap, at a stride of %zu", size, view->stride);
    if (offset + (accessor->count ? (accessor->count - 1) * accessor->stride + size : 0) > view->size)
        return GLTF_FAIL(source, "%zu elements do not fit in a view of %zu bytes", accessor->count,
                         view->size);
    accessor->bytes = view->bytes + offset;
    return true;
}

static bool make_dense(gltf_data *data, gltf_accessor *accessor) {
    const size_t size = accessor->components * gltf_component_bytes(accessor->type);
    uint8_t *dense = gltf_allocate(data, &data->blocks, accessor->count, size);
    for (size_t i = 0; dense && accessor->bytes && i < accessor->count; i++)
        memcpy(dense + i * size, accessor->bytes + i * accessor->stride, size);
    accessor->bytes = dense;
    accessor->stride = size;
    return dense != NULL;
}

static bool apply_sparse(gltf_data *data, gltf_value sparse, gltf_accessor *accessor) {
    const gltf_value listed = gltf_need(sparse, "indices");
    const size_t count = gltf_size(gltf_need(sparse, "count"), 0);
    gltf_accessor indices = {
        .count = count, .components = 1, .type = gltf_size(gltf_need(listed, "componentType"), 0)};
    gltf_accessor values = {.count = count, .components = accessor->components, .type = accessor->type};
    if (!gltf_is_unsigned(&indices))
        return GLTF_FAIL(sparse, "sparse indices must be unsigned integers");
    if (!place(data, listed, &indices) || !place(data, gltf_need(sparse, "values"), &values))
        return false;
    for (size_t i = 0; i < count; i++) {
        const size_t index = (size_t)gltf_component(&indices, i, 0);
        if (index >= accessor->count)
            return GLTF_FAIL(sparse, "replaces element %zu, but there are %zu", index, accessor->count);
        memcpy((uint8_t *)accessor->bytes + index * accessor->stride, values.bytes + i * values.stride,
               accessor->stride);
    }
    return true;
}

static bool open_accessor(gltf_data *data, gltf_value source, gltf_accessor *accessor) {
    /* Nothing uses the small matrices, whose columns are padded. */
    static const size_t components[] = {1, 2, 3, 4, 16};
    static const double full_scales[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, 0, UINT32_MAX, 0};
    accessor->components = components[gltf_choice(gltf_need(source, "type"), "SCALAR VEC2 VEC3 VEC4 MAT4")];
    accessor->type = gltf_size(gltf_need(source, "componentType"), 0);
    accessor->count = gltf_size(gltf_need(source, "count"), 0);
    if (accessor->type < GLTF_I8 || accessor->type > GLTF_F32 || accessor->type == GLTF_U32 - 1)
        return GLTF_FAIL(source, "unknown 'componentType' %zu", accessor->type);
    if (accessor->count > MODEL_MAX_COUNT)
        return GLTF_FAIL(source, "%zu elements is past the limit of %u", accessor->count, MODEL_MAX_COUNT);
    accessor->full_scale =
        gltf_flag(gltf_get(source, "normalized"), false) ? full_scales[accessor->type - GLTF_I8] : 0;
    const gltf_value sparse = gltf_get(source, "sparse");
    if (gltf_get(source, "bufferView").json && !place(data, source, accessor))
        return false;
    if ((sparse.json || !accessor->bytes) && !make_dense(data, accessor))
        return false;
    return !sparse.json || apply_sparse(data, sparse, accessor);
}

const gltf_accessor *gltf_open_accessor(gltf_data *data, gltf_value index, size_t least, size_t most) {
    const gltf_value source = gltf_follow(index, GLTF_ACCESSORS);
    if (!source.json || data->document.failed)
        return NULL;
    gltf_accessor *accessor = &data->accessors[source.index];
    if (!accessor->bytes && !open_accessor(data, source, accessor))
        return NULL;
    if (accessor->components < least || accessor->components > most)
        gltf_fail(index, "'%.80s' needs %zu components, but accessors[%u] has %zu", index.json->string, least,
                  source.index, accessor->components);
    return data->document.failed ? NULL : accessor;
}
