/* Reads a Draco file: one mesh or point cloud, with any normals, texture coordinates and sRGB colours. */
#include "host/formats/common/draco.h"
#include "host/formats/common/mesh_builder.h"
#include "host/scene/point_cloud.h"

/* The first with that meaning, or NULL. */
static const draco_attribute *find(const draco_mesh *mesh, uint32_t meaning) {
    for (size_t i = 0; i < mesh->attributes.count; i++)
        if (mesh->attributes.data[i].layout.meaning == meaning)
            return &mesh->attributes.data[i];
    return NULL;
}

/* Zeros if `attribute` is NULL. Colours in integers are fractions, whether or not the file says so. */
static triple value_of(const draco_attribute *attribute, size_t point) {
    triple value = {{0}};
    for (size_t c = 0; attribute && c < 3; c++) {
        const draco_layout *layout = &attribute->layout;
        const bool is_color = layout->meaning == DRACO_COLOR;
        value.v[c] = draco_value(attribute, point, is_color && layout->components < 3 ? 0 : c) /
                     (is_color || layout->is_normalized ? layout->full_scale : 1);
    }
    return value;
}

static bool read_mesh(importer *job, const draco_mesh *mesh, mesh_builder *builder) {
    const draco_attribute *positions = find(mesh, DRACO_POSITION);
    const draco_attribute *attributes[ATTRIBUTE_COUNT] = {[ATTRIBUTE_NORMAL] = find(mesh, DRACO_NORMAL),
                                                          [ATTRIBUTE_UV] = find(mesh, DRACO_UV),
                                                          [ATTRIBUTE_COLOR] = find(mesh, DRACO_COLOR)};
    for (size_t i = 0; i < mesh->counts.points; i++) {
        const triple point = value_of(positions, i);
        if (!is_point(point))
            return FAIL_IN_FILE(job->error, job->file->path, 0, BAD_POINT_MESSAGE);
        if (!import_allocated(job, record_set_append(&builder->points, &point)))
            return false;
        for (size_t kind = 0; kind < ATTRIBUTE_COUNT; kind++)
            if (attributes[kind] && !builder_append(builder, kind, value_of(attributes[kind], i).v))
                return false;
    }
    const size_t corners = 3 * (size_t)mesh->counts.triangles;
    if (!builder_place(builder) || !import_allocated(job, ARRAY_RESERVE(&builder->triangles, corners)))
        return false;
    memcpy(builder->triangles.data, mesh->corners, corners * sizeof(uint32_t));
    builder->triangles.count = corners;
    return builder_finish(builder);
}

static bool read_cloud(importer *job, const draco_mesh *mesh) {
    const draco_attribute *positions = find(mesh, DRACO_POSITION), *normals = find(mesh, DRACO_NORMAL),
                          *colors = find(mesh, DRACO_COLOR);
    point_cloud *cloud = job->model->cloud = calloc(1, sizeof *cloud);
    if (!import_allocated(job, cloud && ARRAY_RESERVE(&cloud->points, mesh->counts.points)))
        return false;
    cloud->format = (point_format){job->model->format, colors != NULL, true, .claimed_bounds = EMPTY_BOX};
    for (size_t i = 0; i < mesh->counts.points; i++) {
        const triple position = value_of(positions, i), normal = value_of(normals, i),
                     color = value_of(colors, i);
        if (!is_point(position) || !is_point(normal) || !is_point(color))
            continue;
        scan_point *point = &cloud->points.data[cloud->points.count++];
        *point = (scan_point){.position = {position.v[0], position.v[1], position.v[2]}};
        vector_store_floats(vector_of(normal.v), point->normal);
        vector_store_floats(vector_of(color.v), point->color);
    }
    return cloud->points.count || FAIL_IN_FILE(job->error, job->file->path, 0, "the file has no points");
}

format_reader import_drc;
bool import_drc(importer *job) {
    const byte_cursor stream = cursor_over(job->file->data, job->file->size);
    input_file answer;
    draco_mesh mesh = {0};
    mesh_builder builder = builder_start(job);
    bool ok = draco_decode(job, &stream, 1, &answer);
    if (ok) {
        byte_cursor rest = cursor_over(answer.data, answer.size);
        ok = draco_next(job, &rest, &mesh) &&
             (find(&mesh, DRACO_POSITION) ||
              FAIL_IN_FILE(job->error, job->file->path, 0, "the file has no positions")) &&
             (mesh.counts.triangles ? read_mesh(job, &mesh, &builder) : read_cloud(job, &mesh));
    }
    builder_free(&builder);
    ARRAY_FREE(&mesh.attributes);
    file_close(&answer);
    return ok;
}
