/* The second pass over an OBJ file: faces, with their materials and smoothing groups. */
#include "host/base/number.h"
#include "host/formats/obj/obj_reader.h"

#include <inttypes.h>

static bool resolve_index(obj_reader *reader, obj_list list, int64_t written, uint32_t *index) {
    static const char *const names[OBJ_LIST_COUNT] = {"vertex", "texture coordinate", "normal"};
    const int64_t from_zero = written < 0 ? (int64_t)reader->seen[list] + written : written - 1;
    if (from_zero >= 0 && (uint64_t)from_zero < reader->totals[list]) {
        *index = (uint32_t)from_zero;
        return true;
    }
    if (list != OBJ_POINTS && (written == 0 || reader->totals[list] == 0)) {
        WARN_STATEMENT(&reader->text, "faces use a %s that the file does not have, and go without",
                       names[list]);
        return true;
    }
    return FAIL_STATEMENT(&reader->text, "a face uses %s %" PRId64 ", but there are %zu, numbered from 1",
                          names[list], written, written < 0 ? reader->seen[list] : reader->totals[list]);
}

/* Takes an index that is plain and in range, as nearly all are; otherwise gives NULL. */
static inline const char *take_plain_index(const char *at, const char *end, size_t total, uint32_t *index) {
    size_t number = 0;
    for (; at < end && *at >= '0' && *at <= '9' && number <= total; at++)
        number = 10 * number + (size_t)(*at - '0');
    if (number == 0 || number > total)
        return NULL;
    *index = (uint32_t)number - 1;
    return at;
}

/* A corner is v, v/vt, v//vn or v/vt/vn. */
static bool read_corner(obj_reader *reader, span *rest, mesh_corner *corner) {
    const span start = *rest;
    uint32_t indices[OBJ_LIST_COUNT] = {RS_NONE, RS_NONE, RS_NONE};
    for (obj_list list = OBJ_POINTS; list < OBJ_LIST_COUNT; list++) {
        const char *after = take_plain_index(rest->at, rest->end, reader->totals[list], &indices[list]);
        int64_t written;
        if (after)
            rest->at = after;
        else if (take_integer(rest, &written) && !resolve_index(reader, list, written, &indices[list]))
            return false;
        if (span_is_empty(*rest) || *rest->at != '/')
            break;
        rest->at++;
    }
    if (indices[OBJ_POINTS] == RS_NONE ||
        !(span_is_empty(*rest) || is_space(*rest->at) || *rest->at == '#')) {
        *rest = start;
        const span word = span_next_word(rest);
        return FAIL_STATEMENT(&reader->text, "'%.*s' is not a corner such as 1, 1/2, 1//3 or 1/2/3",
                              SPAN_FORMAT(word));
    }
    const bool *by_corner = reader->builder.by_corner;
    *corner = (mesh_corner){.point = indices[OBJ_POINTS]};
    corner->attributes[ATTRIBUTE_UV] = by_corner[ATTRIBUTE_UV] ? indices[OBJ_UVS] : 0;
    corner->attributes[ATTRIBUTE_NORMAL] = by_corner[ATTRIBUTE_NORMAL] ? indices[OBJ_NORMALS] : 0;
    return true;
}

static bool add_slot(obj_reader *reader, span name, const mtl_material *material) {
    importer *job = reader->text.job;
    const uint32_t index = material ? (uint32_t)model_count(job->model, NODE_MATERIAL) : RS_NONE;
    if (material && !mtl_convert(job, material, name))
        return false;
    if (model_count(job->model, NODE_TEXTURE) && !reader->totals[OBJ_UVS])
        import_warn_once(job, job->file->path, reader->material_line,
                         "the file has no texture coordinates, so each texture gives only one colour");
    if (!material && reader->material_name && !reader->library.incomplete)
        import_warn_once(job, job->file->path, reader->material_line,
                         "material '%.*s' is not defined; the default one is used", SPAN_FORMAT(name));
    reader->slot = (uint32_t)reader->builder.materials.count;
    return import_allocated(
        job, ARRAY_PUSH(&reader->builder.materials, index) &&
                 ARRAY_PUSH(&reader->may_be_thin, material && mtl_has_blender_glass(material)) &&
                 string_map_put(&reader->slots_by_name, name, reader->slot));
}

static bool choose_slot(obj_reader *reader) {
    span name = span_of(reader->material_name ? reader->material_name : "");
    const mtl_material *material = mtl_find(&reader->library, &name);
    return string_map_get(&reader->slots_by_name, name, &reader->slot) || add_slot(reader, name, material);
}

/* The index of the normal that a point has in the current smoothing group. */
static bool find_smooth_normal(obj_reader *reader, uint32_t point, uint32_t *index) {
    mesh_builder *builder = &reader->builder;
    if (!import_allocated(
            builder->job,
            record_set_intern(&reader->smooth_normals, (uint32_t[2]){point, reader->smoothing_group}, index)))
        return false;
    *index += (uint32_t)reader->totals[OBJ_NORMALS];
    return *index < builder->values[ATTRIBUTE_NORMAL].count ||
           builder_append(builder, ATTRIBUTE_NORMAL, (double[3]){0});
}

/* Adds the face's normal to that of each corner that has none from the file, weighted by the corner's angle
 * (Thuermer and Wuethrich 1998). */
static bool smooth_face(obj_reader *reader) {
    mesh_builder *builder = &reader->builder;
    const size_t count = builder->polygon.count;
    if (!builder_trace_outline(builder))
        return false;
    const polygon_corner *outline = builder->outline.data;
    const vector area = polygon_area_vector(outline, (uint32_t)count);
    const double length = vector_length(area);
    for (size_t i = 0; i < count && length > 0; i++) {
        mesh_corner *corner = &builder->polygon.data[i];
        uint32_t *index = &corner->attributes[ATTRIBUTE_NORMAL];
        if (*index != RS_NONE)
            continue;
        if (!find_smooth_normal(reader, corner->point, index))
            return false;
        const vector back = vector_subtract(outline[i ? i - 1 : count - 1].position, outline[i].position);
        const vector ahead =
            vector_subtract(outline[i + 1 < count ? i + 1 : 0].position, outline[i].position);
        const double angle = atan2(vector_length(vector_cross(back, ahead)), vector_dot(back, ahead));
        float *normal = record_at(&builder->values[ATTRIBUTE_NORMAL], *index);
        vector_store_floats(vector_add(vector_of_floats(normal), vector_scale(area, angle / length)), normal);
    }
    return true;
}

static bool read_face(obj_reader *reader) {
    mesh_builder *builder = &reader->builder;
    bool lacks_normals = false;
    builder->polygon.count = 0;
    for (span rest = reader->text.arguments; !obj_at_end(&rest);) {
        if (!import_allocated(builder->job, ARRAY_RESERVE(&builder->polygon, builder->polygon.count + 1)))
            return false;
        mesh_corner *corner = &builder->polygon.data[builder->polygon.count++];
        if (!read_corner(reader, &rest, corner))
            return false;
        lacks_normals = lacks_normals || corner->attributes[ATTRIBUTE_NORMAL] == RS_NONE;
    }
    if (builder->polygon.count < 3 && span_is_empty(reader->text.scanner.rest))
        return FAIL_STATEMENT(&reader->text, "the file is cut off within a face");
    return (reader->slot != RS_NONE || choose_slot(reader)) &&
           (!reader->smoothing_group || !lacks_normals || smooth_face(reader)) &&
           builder_add_polygon(builder, reader->slot, reader->text.scanner.line);
}

static bool use_material(obj_reader *reader) {
    free(reader->material_name);
    reader->material_name = span_copy(reader->text.arguments);
    reader->material_line = reader->text.scanner.line;
    reader->slot = RS_NONE;
    return import_allocated(reader->text.job, reader->material_name != NULL);
}

static bool read_statement(void *context) {
    obj_reader *reader = context;
    const span keyword = reader->text.keyword;
    reader->seen[OBJ_POINTS] += reader->text.skipped_count;
    reader->text.skipped_count = 0;
    if (span_length(keyword) == 1 && (*keyword.at == 'f' || *keyword.at == 'F'))
        return read_face(reader);
    const obj_list list = obj_list_of(keyword);
    if (list != OBJ_LIST_COUNT)
        reader->seen[list]++;
    else if (span_is(keyword, "usemtl"))
        return use_material(reader);
    else if (span_is(keyword, "s"))
        reader->smoothing_group = obj_smoothing_group(reader->text.arguments);
    return true;
}

bool obj_read_faces(obj_reader *reader) {
    reader->text.skipped_keyword = 'v';
    return obj_read_statements(&reader->text, read_statement, reader);
}
