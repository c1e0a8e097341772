/* Reads the meshes of USD's answer, and cuts their polygons into triangles. */
#include "host/formats/common/triangulate.h"
#include "host/formats/usd/answer.h"
#include "host/scene/mesh.h"

/* Leaves `out` NULL if the mesh lacks the attribute. */
static bool copy_attribute(usd_answer *answer, const cJSON *record, const char *key, size_t width,
                           size_t count, float **out) {
    const rs_array values = usd_array(answer, record, key, width * sizeof(float));
    if (!values.data)
        return true;
    if (!usd_fits(answer, values.count == count) ||
        !import_allocated(answer->job, (*out = allocate_array(count, values.stride)) != NULL))
        return false;
    memcpy(*out, values.data, count * values.stride);
    for (size_t i = 0; i < count * width; i++)
        if (!is_coordinate((*out)[i]))
            return FAIL_IN_FILE(answer->job->error, answer->job->file->path, 0, "%.200s: " BAD_POINT_MESSAGE,
                                usd_text(record, "name"));
    return true;
}

static bool read_attributes(usd_answer *answer, const cJSON *record, model_mesh *mesh) {
    static const char *const further_sets[] = {"uv1", "uv2", "uv3"};
    const size_t count = mesh->vertex_count = usd_array(answer, record, "positions", sizeof(float[3])).count;
    float *colors = NULL;
    bool ok = copy_attribute(answer, record, "positions", 3, count, &mesh->positions) &&
              copy_attribute(answer, record, "normals", 3, count, &mesh->normals) &&
              copy_attribute(answer, record, "uv0", 2, count, &mesh->uvs) &&
              copy_attribute(answer, record, "colors", 3, count, &colors);
    mesh->colors = colors;
    mesh->color_format = RS_FORMAT_FLOAT;
    mesh->color_components = 3;
    for (size_t set = 0; ok && set < COUNT_OF(further_sets); set++)
        ok = copy_attribute(answer, record, further_sets[set], 2, count, &mesh->further_uvs[set]);
    return ok;
}

typedef struct polygon_cutter {
    model_mesh *mesh;
    ARRAY(polygon_corner) outline;
    model_slots slots;
} polygon_cutter;

static bool add_polygon(importer *job, polygon_cutter *cutter, const uint32_t *corners, uint32_t size,
                        uint32_t slot) {
    model_mesh *mesh = cutter->mesh;
    const size_t first = mesh->triangle_count;
    uint32_t *triangles = mesh->triangles + 3 * first;
    mesh->triangle_count += size - 2;
    if (!import_allocated(job, ARRAY_RESERVE(&cutter->outline, size) &&
                                   mesh_fill_slots(&cutter->slots, first, mesh->triangle_count, slot)))
        return false;
    for (size_t i = 0; size > 3 && i < size; i++)
        cutter->outline.data[i].position = vector_of_floats(mesh->positions + 3 * (size_t)corners[i]);
    if (size > 3 && !triangulate(cutter->outline.data, size, triangles))
        return FAIL_IN_FILE(job->error, job->file->path, 0,
                            "a concave face of %u corners is past the limit of %d", size,
                            CONCAVE_MAX_CORNERS);
    for (size_t i = 0; i < 3 * (size_t)(size - 2); i++)
        triangles[i] = corners[size > 3 ? triangles[i] : i];
    return true;
}

static bool read_polygons(usd_answer *answer, const cJSON *record, model_mesh *mesh) {
    importer *job = answer->job;
    const rs_array polygons = usd_array(answer, record, "sizes", sizeof(uint32_t)),
                   slots = usd_array(answer, record, "slots", sizeof(uint32_t)),
                   indices = usd_array(answer, record, "corners", sizeof(uint32_t));
    const uint32_t *sizes = polygons.data, *corners = indices.data;
    bool fits = polygons.count && slots.count == polygons.count;
    uint64_t total = 0;
    for (size_t i = 0; fits && i < polygons.count; total += sizes[i++])
        fits = sizes[i] >= 3;
    for (size_t i = 0; fits && i < indices.count; i++)
        fits = corners[i] < mesh->vertex_count;
    if (!usd_fits(answer, fits && total == indices.count))
        return false;
    const size_t triangles = total - 2 * polygons.count;
    if (triangles > MODEL_MAX_COUNT || mesh->vertex_count > MODEL_MAX_COUNT)
        return FAIL_IN_FILE(job->error, job->file->path, 0, "past the limit of %u triangles or vertices",
                            MODEL_MAX_COUNT);
    polygon_cutter cutter = {.mesh = mesh};
    mesh->triangles = allocate_array(triangles, sizeof(uint32_t[3]));
    bool ok = import_allocated(job, mesh->triangles);
    for (size_t i = 0; ok && i < polygons.count; corners += sizes[i++])
        ok = add_polygon(job, &cutter, corners, sizes[i], ((const uint32_t *)slots.data)[i]);
    mesh->slots = cutter.slots.data;
    ARRAY_FREE(&cutter.outline);
    return ok;
}

bool usd_read_meshes(usd_answer *answer) {
    importer *job = answer->job;
    USD_EACH(record, answer->root, "meshes") {
        if (!import_allocated(job, ARRAY_PUSH(&job->model->meshes, (model_mesh){0})))
            return false;
        model_mesh *mesh = &job->model->meshes.data[job->model->meshes.count - 1];
        if (!read_attributes(answer, record, mesh) || !read_polygons(answer, record, mesh))
            return false;
        if (!mesh->normals && usd_number(record, "is_smooth") &&
            !import_allocated(job, (mesh->normals = mesh_smooth_normals(mesh)) != NULL))
            return false;
    }
    return true;
}
