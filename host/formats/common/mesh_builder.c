#include "host/formats/common/mesh_builder.h"

#include "host/scene/mesh.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void *allocate_large(size_t count, size_t size) {
    char *block = allocate_array(count, size);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), slack = (uintptr_t)block % page;
    if (block && count * size >= 4 << 20)
        madvise(block - slack, count * size + slack, MADV_HUGEPAGE);
    return block;
}

mesh_builder builder_start(importer *job) {
    return (mesh_builder){
        .job = job,
        .points.record_size = sizeof(triple),
        .values = {[ATTRIBUTE_NORMAL].record_size = 3 * sizeof(float),
                   [ATTRIBUTE_UV].record_size = 2 * sizeof(float),
                   [ATTRIBUTE_COLOR].record_size = 3 * sizeof(float)},
        .further_uses.record_size = sizeof(mesh_corner),
    };
}

void builder_free(mesh_builder *builder) {
    record_set_free(&builder->points);
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++)
        record_set_free(&builder->values[i]);
    record_set_free(&builder->further_uses);
    free(builder->polygon.data);
    free(builder->materials.data);
    free(builder->positions);
    free(builder->first_uses);
    free(builder->used);
    free(builder->triangles.data);
    free(builder->slots.data);
    free(builder->outline.data);
}

typedef union stored_value {
    float floats[3];
    uint8_t bytes[3];
} stored_value;

static bool has_byte_colors(const mesh_builder *builder) {
    return builder->values[ATTRIBUTE_COLOR].record_size == 3;
}

static stored_value store(const mesh_builder *builder, size_t attribute, const double value[3]) {
    stored_value stored = {{0}};
    if (!is_point((triple){{value[0], value[1], value[2]}}))
        return stored;
    for (size_t i = 0; i < 3; i++) {
        if (attribute == ATTRIBUTE_COLOR && has_byte_colors(builder))
            stored.bytes[i] = (uint8_t)fmin(fmax(value[i], 0), UINT8_MAX);
        else
            stored.floats[i] = (float)value[i];
    }
    return stored;
}

bool builder_append(mesh_builder *builder, size_t attribute, const double value[3]) {
    const stored_value stored = store(builder, attribute, value);
    return import_allocated(builder->job, record_set_append(&builder->values[attribute], &stored));
}

bool builder_intern(mesh_builder *builder, size_t attribute, const double value[3], uint32_t *index) {
    const stored_value stored = store(builder, attribute, value);
    return import_allocated(builder->job, record_set_intern(&builder->values[attribute], &stored, index));
}

static inline triple load_point(const char *points, size_t record_size, size_t index) {
    triple point;
    float floats[3];
    if (record_size == sizeof point)
        return *(triple *)memcpy(&point, points + index * sizeof point, sizeof point);
    memcpy(floats, points + index * sizeof floats, sizeof floats);
    return (triple){{floats[0], floats[1], floats[2]}};
}

/* Goes by the bulk of the points, so that neither a stray vertex at 0 nor a vast ground plane decides. */
static void choose_origin(const record_set *points, double origin[3]) {
    const size_t count = points->count;
    const double far_in_extents = 8; /* Nearer than this, moving would gain at most three bits. */
    double sample[256], extent = 0;
    const size_t taken = MIN(count, COUNT_OF(sample));
    for (size_t axis = 0; axis < 3 && taken; axis++) {
        for (size_t i = 0; i < taken; i++)
            sample[i] = load_point(points->records, points->record_size, i * count / taken).v[axis];
        sort_numbers(sample, taken);
        origin[axis] = sample[taken / 2];
        extent = fmax(extent, sample[taken - 1 - taken / 4] - sample[taken / 4]);
    }
    for (size_t axis = 0; axis < 3; axis++)
        if (fabs(origin[axis]) <= far_in_extents * extent)
            origin[axis] = 0;
}

bool builder_place(mesh_builder *builder) {
    const size_t count = builder->point_count = builder->points.count;
    double *origin = builder->job->model->origin;
    choose_origin(&builder->points, origin);
    /* Eastings and northings come first, and are far larger than any height. */
    if (fmin(fabs(origin[0]), fabs(origin[1])) > fmax(1e4, 10 * fabs(origin[2])))
        builder->job->model->up = MODEL_UP_LIKELY_Z;
    /* The floats take the place of the doubles, to keep the peak of memory low. */
    char *block = record_set_release(&builder->points);
    const size_t record_size = builder->points.record_size;
    const bool are_placed =
        record_size != sizeof(triple) && origin[0] == 0 && origin[1] == 0 && origin[2] == 0;
    for (size_t i = 0; i < count && !are_placed; i++) {
        const triple point = load_point(block, record_size, i);
        const float position[3] = {(float)(point.v[0] - origin[0]), (float)(point.v[1] - origin[1]),
                                   (float)(point.v[2] - origin[2])};
        memcpy(block + i * sizeof position, position, sizeof position);
    }
    builder->positions = shrink_block(block, count * 3 * sizeof(float));
    if (!count || !(builder->by_corner[ATTRIBUTE_NORMAL] || builder->by_corner[ATTRIBUTE_UV] ||
                    builder->by_corner[ATTRIBUTE_COLOR]))
        return true;
    builder->first_uses = calloc(count, sizeof *builder->first_uses);
    builder->used = calloc(count, sizeof *builder->used);
    return import_allocated(builder->job, builder->first_uses && builder->used);
}

static bool find_vertex(mesh_builder *builder, const mesh_corner *corner, uint32_t *vertex) {
    *vertex = corner->point;
    if (!builder->first_uses)
        return true;
    uint32_t *first = builder->first_uses[corner->point];
    if (!builder->used[corner->point]) {
        builder->used[corner->point] = true;
        memcpy(first, corner->attributes, sizeof corner->attributes);
    }
    if (memcmp(first, corner->attributes, sizeof corner->attributes) == 0)
        return true;
    if (!record_set_intern(&builder->further_uses, corner, vertex))
        return false;
    *vertex += (uint32_t)builder->point_count;
    return true;
}

bool builder_trace_outline(mesh_builder *builder) {
    if (!import_allocated(builder->job, ARRAY_RESERVE(&builder->outline, builder->polygon.count)))
        return false;
    for (size_t i = 0; i < builder->polygon.count; i++)
        builder->outline.data[i].position =
            vector_of_floats(builder->positions + 3 * (size_t)builder->polygon.data[i].point);
    return true;
}

bool builder_add_polygon(mesh_builder *builder, uint32_t slot, size_t line) {
    importer *job = builder->job;
    const size_t count = builder->polygon.count, first = builder->triangles.count;
    if (count < 3) {
        import_warn_once(job, job->file->path, line, "faces with fewer than three corners are left out");
        return true;
    }
    const size_t index_count = 3 * (count - 2);
    if ((first + index_count) / 3 > MODEL_MAX_COUNT)
        return FAIL_IN_FILE(job->error, job->file->path, line, "past the limit of %u triangles",
                            MODEL_MAX_COUNT);
    if (!import_allocated(job, ARRAY_RESERVE(&builder->triangles, first + index_count)))
        return false;
    uint32_t *indices = builder->triangles.data + first;
    if (count > 3 && !builder_trace_outline(builder))
        return false;
    if (count > 3 && !triangulate(builder->outline.data, (uint32_t)count, indices))
        return FAIL_IN_FILE(job->error, job->file->path, line,
                            "a concave face of %zu corners is past the limit of %d", count,
                            CONCAVE_MAX_CORNERS);
    for (size_t i = 0; i < index_count; i++)
        if (!find_vertex(builder, &builder->polygon.data[count > 3 ? indices[i] : i], &indices[i]))
            return import_allocated(job, false);
    builder->triangles.count += index_count;
    return import_allocated(job,
                            mesh_fill_slots(&builder->slots, first / 3, builder->triangles.count / 3, slot));
}
