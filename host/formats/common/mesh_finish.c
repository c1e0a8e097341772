/* The last step of a mesh_builder: lays its values out by vertex, and hands them to the model. */
#include "host/formats/common/mesh_builder.h"

#include <string.h>

static size_t vertex_count(const mesh_builder *builder) {
    return builder->point_count + builder->further_uses.count;
}

static const mesh_corner *further_use(const mesh_builder *builder, size_t vertex) {
    return record_at(&builder->further_uses, vertex - builder->point_count);
}

/* Extends an array with a value for each point to one for each vertex, or frees it and returns NULL. */
static void *spread(const mesh_builder *builder, void *by_point, size_t size) {
    char *values = realloc(by_point, vertex_count(builder) * size);
    if (!values) {
        free(by_point);
        return NULL;
    }
    for (size_t vertex = builder->point_count; vertex < vertex_count(builder); vertex++)
        memcpy(values + vertex * size, values + further_use(builder, vertex)->point * size, size);
    return values;
}

static void *gather(const mesh_builder *builder, size_t attribute) {
    const record_set *source = &builder->values[attribute];
    char *values = calloc(vertex_count(builder), source->record_size);
    for (size_t vertex = 0; values && vertex < vertex_count(builder); vertex++) {
        const uint32_t index = vertex < builder->point_count
                                   ? builder->first_uses[vertex][attribute]
                                   : further_use(builder, vertex)->attributes[attribute];
        if (index != RS_NONE)
            memcpy(values + vertex * source->record_size, record_at(source, index), source->record_size);
    }
    return values;
}

/* Gives NULL for an attribute that the file lacks, and clears `ok` if memory runs out. */
static void *take_attribute(mesh_builder *builder, size_t attribute, bool *ok) {
    record_set *source = &builder->values[attribute];
    if (source->count == 0)
        return NULL;
    void *values = builder->by_corner[attribute]
                       ? gather(builder, attribute)
                       : spread(builder, record_set_release(source), source->record_size);
    record_set_free(source);
    *ok = *ok && values;
    return values;
}

/* Files do not say whether their colours run to 1 or to 255, so the largest decides. Those of 0 to 1 can
 * overshoot a little after filtering. */
static void decode_float_colors(float *values, size_t count) {
    float full_scale = 1;
    for (size_t i = 0; i < count; i++)
        if (values[i] >= 2)
            full_scale = UINT8_MAX;
    for (size_t i = 0; i < count; i++)
        values[i] =
            values[i] == (float)COLOR_FULL ? 1 : srgb_to_linear(fminf(fmaxf(values[i] / full_scale, 0), 1));
}

static bool fill_mesh(mesh_builder *builder, model_mesh *mesh) {
    mesh->vertex_count = vertex_count(builder);
    mesh->triangle_count = builder->triangles.count / 3;
    mesh->triangles = shrink_block(builder->triangles.data, builder->triangles.count * sizeof(uint32_t));
    mesh->slots = shrink_block(builder->slots.data, builder->slots.count * sizeof(uint32_t));
    mesh->positions = spread(builder, builder->positions, 3 * sizeof(float));
    builder->triangles.data = builder->slots.data = NULL;
    builder->positions = NULL;
    bool ok = mesh->positions != NULL;
    mesh->uvs = take_attribute(builder, ATTRIBUTE_UV, &ok);
    mesh->normals = take_attribute(builder, ATTRIBUTE_NORMAL, &ok);
    mesh->colors = take_attribute(builder, ATTRIBUTE_COLOR, &ok);
    if (mesh->colors) {
        mesh->color_components = 3;
        mesh->color_format =
            builder->values[ATTRIBUTE_COLOR].record_size == 3 ? RS_FORMAT_U8 : RS_FORMAT_FLOAT;
        if (mesh->color_format == RS_FORMAT_FLOAT)
            decode_float_colors(mesh->colors, 3 * mesh->vertex_count);
    }
    return ok;
}

static bool choose_materials(mesh_builder *builder, bool colored) {
    importer *job = builder->job;
    model *out = job->model;
    model_instance *instance = out->instances.data;
    instance->materials.count = 0;
    uint32_t fallback = RS_NONE;
    for (size_t slot = 0; slot == 0 || slot < builder->materials.count; slot++) {
        const uint32_t material = builder->materials.count ? builder->materials.data[slot] : RS_NONE;
        if (material == RS_NONE && colored && fallback == RS_NONE) {
            fallback = (uint32_t)model_count(out, NODE_MATERIAL);
            if (!import_white_material(job, span_of("vertex colours"), RS_NONE))
                return false;
        }
        if (!import_allocated(job,
                              ARRAY_PUSH(&instance->materials, material == RS_NONE ? fallback : material)))
            return false;
    }
    return true;
}

bool builder_finish(mesh_builder *builder) {
    importer *job = builder->job;
    if (builder->triangles.count == 0)
        return FAIL_IN_FILE(job->error, job->file->path, 0, "the file has no faces");
    if (vertex_count(builder) > MODEL_MAX_COUNT)
        return FAIL_IN_FILE(job->error, job->file->path, 0, "past the limit of %u vertices", MODEL_MAX_COUNT);
    model_mesh mesh = {0};
    const bool filled = fill_mesh(builder, &mesh);
    return import_allocated(job, model_of_mesh(job->model, mesh) && filled) &&
           choose_materials(builder, mesh.colors != NULL);
}
