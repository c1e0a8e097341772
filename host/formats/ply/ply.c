/* Makes a mesh of a PLY file's vertices and its faces or strips. */
#include "host/formats/common/mesh_builder.h"
#include "host/formats/common/ply_stream.h"
#include "host/formats/common/textures.h"

#include <inttypes.h>

/* Up to three scalar properties that make one value. */
typedef struct ply_vector {
    const ply_property *parts[3];
    size_t count; /* 0 if the element lacks any of them. */
} ply_vector;

typedef struct ply_reader {
    ply_stream ply;
    mesh_builder builder;
    importer *job;
    ply_element *vertices, *faces;
    bool has_strips;
    ply_vector point, by_vertex[ATTRIBUTE_COUNT], face_color;
    const ply_property *alpha;
    const ply_property *indices, *corner_uvs, *texture_number;
} ply_reader;

#define FAIL_HERE(reader, ...) \
    FAIL_IN_FILE((reader)->job->error, (reader)->job->file->path, ply_line(&(reader)->ply), __VA_ARGS__)

static ply_vector find_vector(const ply_element *element, const char *first, const char *second,
                              const char *third) {
    const char *names[] = {first, second, third};
    ply_vector values = {.count = third ? 3 : 2};
    for (size_t i = 0; i < values.count; i++) {
        values.parts[i] = ply_find_property(element, names[i], false);
        if (!values.parts[i])
            return (ply_vector){0};
    }
    return values;
}

static ply_vector find_color(const ply_element *element) {
    return find_vector(element, "red r diffuse_red", "green g diffuse_green", "blue b diffuse_blue");
}

static triple read_vector(const ply_reader *reader, const ply_vector *values) {
    triple value = {{0}};
    for (size_t i = 0; i < values->count; i++)
        value.v[i] = *ply_values(&reader->ply, values->parts[i]);
    return value;
}

static triple read_color(const ply_reader *reader, const ply_vector *values) {
    triple color = read_vector(reader, values);
    for (size_t i = 0; i < values->count; i++)
        color.v[i] /= values->parts[i]->type == NUMBER_U16 ? UINT16_MAX : 1;
    return color;
}

/* MeshLab names its textures in comments. Each becomes a slot. */
static bool read_textures(ply_reader *reader) {
    importer *job = reader->job;
    for (size_t i = 0; i < reader->ply.comments.count; i++) {
        span name = reader->ply.comments.data[i];
        if (!span_is(span_next_word(&name), "TextureFile"))
            continue;
        name = span_trim(name);
        texture_settings settings = plain_texture(RS_NONE, true);
        uint32_t texture = RS_NONE;
        if (!reader->corner_uvs && !reader->by_vertex[ATTRIBUTE_UV].count)
            import_warn_once(job, job->file->path, 0,
                             "a texture is left out: there are no texture coordinates");
        else if (!import_image(job, job->file->path, 0, name, &settings) ||
                 !import_texture(job, &settings, &texture))
            return false;
        const uint32_t material =
            texture == RS_NONE ? RS_NONE : (uint32_t)model_count(job->model, NODE_MATERIAL);
        if ((texture != RS_NONE && !import_white_material(job, name, texture)) ||
            !import_allocated(job, ARRAY_PUSH(&reader->builder.materials, material)))
            return false;
    }
    return true;
}

static void find_attributes(ply_reader *reader) {
    ply_vector *by_vertex = reader->by_vertex;
    mesh_builder *builder = &reader->builder;
    reader->corner_uvs = reader->has_strips ? NULL : ply_find_property(reader->faces, "texcoord", true);
    reader->texture_number = ply_find_property(reader->faces, "texnumber", false);
    by_vertex[ATTRIBUTE_NORMAL] = find_vector(reader->vertices, "nx normal_x", "ny normal_y", "nz normal_z");
    if (!reader->corner_uvs)
        by_vertex[ATTRIBUTE_UV] =
            find_vector(reader->vertices, "s u texture_u texture_s", "t v texture_v texture_t", NULL);
    by_vertex[ATTRIBUTE_COLOR] = find_color(reader->vertices);
    reader->alpha = ply_find_property(reader->vertices, "alpha diffuse_alpha", false);
    if (!by_vertex[ATTRIBUTE_COLOR].count)
        reader->face_color = find_color(reader->faces);
    builder->by_corner[ATTRIBUTE_UV] = reader->corner_uvs != NULL;
    builder->by_corner[ATTRIBUTE_COLOR] = reader->face_color.count > 0;
    const ply_property *red =
        (reader->face_color.count ? reader->face_color : by_vertex[ATTRIBUTE_COLOR]).parts[0];
    if (red && red->type != NUMBER_U16 && red->type < NUMBER_F32)
        builder->values[ATTRIBUTE_COLOR].record_size = 3;
}

static bool find_layout(ply_reader *reader) {
    rs_error *error = reader->job->error;
    const char *path = reader->job->file->path;
    reader->vertices = ply_find_element(&reader->ply, "vertex");
    if (reader->vertices)
        reader->point = find_vector(reader->vertices, "x", "y", "z");
    if (!reader->vertices || !reader->point.count)
        return FAIL_IN_FILE(error, path, 0, "the header has no element 'vertex' with properties x, y and z");
    if (reader->vertices->count > MODEL_MAX_COUNT)
        return FAIL_IN_FILE(error, path, 0, "past the limit of %u vertices", MODEL_MAX_COUNT);
    reader->faces = ply_find_element(&reader->ply, "face");
    reader->has_strips = !reader->faces || !reader->faces->count;
    if (reader->has_strips)
        reader->faces = ply_find_element(&reader->ply, "tristrips");
    reader->indices = ply_find_property(reader->faces, "vertex_indices vertex_index", true);
    if (!reader->indices)
        return FAIL_IN_FILE(error, path, 0, "the faces have no list 'vertex_indices'");
    find_attributes(reader);
    const ply_element *edges = ply_find_element(&reader->ply, "edge");
    if (edges && edges->count)
        import_warn_once(reader->job, path, 0, "edges have no surface, and are left out");
    const ply_element *materials = ply_find_element(&reader->ply, "material");
    if (materials && materials->count)
        import_warn_once(reader->job, path, 0, "the element 'material' is left out");
    return true;
}

/* Scanners fill in an alpha of 0 as often as a full one, and mean nothing by either. */
static void check_alpha(ply_reader *reader) {
    const double alpha = *ply_values(&reader->ply, reader->alpha);
    if (alpha > 0 && alpha < (reader->alpha->type >= NUMBER_F32   ? 1
                              : reader->alpha->type == NUMBER_U16 ? UINT16_MAX
                                                                  : UINT8_MAX)) {
        import_warn_once(reader->job, reader->job->file->path, 0, "the vertices' alpha is left out");
        reader->alpha = NULL;
    }
}

static bool add_attributes(ply_reader *reader, uint64_t index) {
    (void)index;
    if (reader->alpha)
        check_alpha(reader);
    for (size_t a = 0; a < ATTRIBUTE_COUNT; a++) {
        if (!reader->by_vertex[a].count)
            continue;
        const triple value = (a == ATTRIBUTE_COLOR ? read_color : read_vector)(reader, &reader->by_vertex[a]);
        if (!builder_append(&reader->builder, a, value.v))
            return false;
    }
    return true;
}

static bool add_vertex(ply_reader *reader, uint64_t index) {
    const triple point = read_vector(reader, &reader->point);
    if (!is_point(point))
        return FAIL_HERE(reader, "vertex %" PRIu64 ": " BAD_POINT_MESSAGE, index + 1);
    return add_attributes(reader, index) &&
           import_allocated(reader->job, record_set_append(&reader->builder.points, &point));
}

/* The usual vertices, of binary floats, are copied as they are. Their other properties take a second pass. */
static bool copy_points(ply_reader *reader) {
    record_set *points = &reader->builder.points;
    const size_t count = reader->vertices->count;
    *points = (record_set){.record_size = sizeof(float[3]),
                           .records = allocate_large(count, sizeof(float[3])),
                           .capacity = count};
    if (!points->records)
        return import_allocated(reader->job, false);
    if (!ply_read_floats(&reader->ply, reader->vertices, reader->point.parts, points->records,
                         reader->job->error))
        return false;
    for (const float *point = points->records; points->count < count; points->count++, point += 3)
        if (!is_point((triple){{point[0], point[1], point[2]}}))
            return FAIL_HERE(reader, "vertex %zu: " BAD_POINT_MESSAGE, points->count + 1);
    return true;
}

/* Gives the polygon's corners the values that the face holds for them. */
static bool add_face_attributes(ply_reader *reader, uint64_t face) {
    mesh_builder *builder = &reader->builder;
    const ply_property *uvs = reader->corner_uvs;
    if (uvs && uvs->count && uvs->count != 2 * builder->polygon.count)
        return FAIL_HERE(reader, "face %" PRIu64 " has %zu corners but %zu numbers in 'texcoord'", face + 1,
                         builder->polygon.count, uvs->count);
    uint32_t color = 0;
    if (reader->face_color.count) {
        const triple value = read_color(reader, &reader->face_color);
        if (!builder_intern(builder, ATTRIBUTE_COLOR, value.v, &color))
            return false;
    }
    for (size_t i = 0; i < builder->polygon.count; i++) {
        uint32_t *attributes = builder->polygon.data[i].attributes;
        attributes[ATTRIBUTE_COLOR] = color;
        attributes[ATTRIBUTE_UV] = uvs ? RS_NONE : 0;
        const double *uv = uvs && uvs->count ? ply_values(&reader->ply, uvs) + 2 * i : NULL;
        if (uv &&
            !builder_intern(builder, ATTRIBUTE_UV, (double[3]){uv[0], uv[1]}, &attributes[ATTRIBUTE_UV]))
            return false;
    }
    return true;
}

static bool add_polygon(ply_reader *reader, const double *indices, size_t count, uint64_t face) {
    mesh_builder *builder = &reader->builder;
    if (!import_allocated(reader->job, ARRAY_RESERVE(&builder->polygon, count)))
        return false;
    builder->polygon.count = count;
    for (size_t i = 0; i < count; i++) {
        if (!(indices[i] >= 0 && indices[i] < (double)builder->point_count) ||
            (uint32_t)indices[i] != indices[i])
            return FAIL_HERE(reader, "face %" PRIu64 " uses vertex index %.10g, but there are %zu vertices",
                             face + 1, indices[i], builder->point_count);
        builder->polygon.data[i] = (mesh_corner){.point = (uint32_t)indices[i]};
    }
    if (builder->first_uses && !add_face_attributes(reader, face))
        return false;
    const double number = reader->texture_number && builder->materials.count
                              ? *ply_values(&reader->ply, reader->texture_number)
                              : 0;
    if (number > 0 && number >= (double)builder->materials.count)
        return FAIL_HERE(reader, "face %" PRIu64 " uses texture %g, but the header names only %zu", face + 1,
                         number, builder->materials.count);
    return builder_add_polygon(builder, number > 0 ? (uint32_t)number : 0, ply_line(&reader->ply));
}

static bool add_face(ply_reader *reader, uint64_t index) {
    const double *indices = ply_values(&reader->ply, reader->indices);
    if (!reader->has_strips)
        return add_polygon(reader, indices, reader->indices->count, index);
    /* An index of -1 starts a new strip, and every other triangle of a strip is wound backwards. */
    for (size_t i = 0, length = 0; i < reader->indices->count; i++) {
        length = indices[i] == -1 ? 0 : length + 1;
        if (length >= 3 &&
            !add_polygon(reader,
                         (double[]){indices[i - 1 - length % 2], indices[i - 2 + length % 2], indices[i]}, 3,
                         index))
            return false;
    }
    return true;
}

/* `add` may be NULL, to step over the element. */
static bool read_element(ply_reader *reader, ply_element *element, bool (*add)(ply_reader *, uint64_t)) {
    for (uint64_t i = 0; i < element->count; i++)
        if (!ply_read_record(&reader->ply, element, i, reader->job->error) || (add && !add(reader, i)))
            return false;
    return true;
}

static bool read_vertices(ply_reader *reader) {
    const ply_property *const *parts = reader->point.parts;
    if (reader->ply.is_text || reader->vertices->list_count || parts[0]->type != NUMBER_F32 ||
        parts[1]->type != NUMBER_F32 || parts[2]->type != NUMBER_F32)
        return read_element(reader, reader->vertices, add_vertex);
    const ply_position start = reader->ply.position;
    if (!copy_points(reader))
        return false;
    const ply_vector *others = reader->by_vertex;
    if (!others[ATTRIBUTE_NORMAL].count && !others[ATTRIBUTE_UV].count && !others[ATTRIBUTE_COLOR].count)
        return true;
    reader->ply.position = start;
    return read_element(reader, reader->vertices, add_attributes);
}

static bool read_faces(ply_reader *reader) {
    const size_t batch = 65536;
    mesh_builder *builder = &reader->builder;
    const bool is_plain =
        !reader->has_strips && !builder->first_uses && !(reader->texture_number && builder->materials.count);
    const size_t room = cursor_left(&reader->ply.position.bytes) / sizeof(uint32_t[3]);
    if (is_plain && !reader->ply.is_text && reader->faces->count <= room) {
        builder->triangles.data = allocate_large(reader->faces->count, sizeof(uint32_t[3]));
        builder->triangles.capacity = builder->triangles.data ? 3 * reader->faces->count : 0;
    }
    for (uint64_t i = 0; i < reader->faces->count;) {
        const size_t most = MIN(reader->faces->count - i, batch);
        size_t taken = 0;
        if (is_plain && builder->triangles.count / 3 + most <= MODEL_MAX_COUNT) {
            if (!import_allocated(reader->job,
                                  ARRAY_RESERVE(&builder->triangles, builder->triangles.count + 3 * most)))
                return false;
            taken = ply_read_triangles(&reader->ply, reader->faces, reader->indices, builder->point_count,
                                       most, builder->triangles.data + builder->triangles.count);
            builder->triangles.count += 3 * taken;
        }
        if (!taken &&
            !(ply_read_record(&reader->ply, reader->faces, i, reader->job->error) && add_face(reader, i)))
            return false;
        i += taken ? taken : 1;
    }
    return true;
}

static void warn_of_excess(ply_reader *reader) {
    const ply_position *end = &reader->ply.position;
    const span rest = reader->ply.is_text ? end->text.rest
                                          : (span){(const char *)end->bytes.at, (const char *)end->bytes.end};
    if (!span_is_empty(span_trim(rest)))
        import_warn_once(reader->job, reader->job->file->path, 0,
                         "%zu bytes follow the data that the header lists, and are left out",
                         span_length(rest));
}

static bool read_elements(ply_reader *reader) {
    ply_stream *ply = &reader->ply;
    const bool faces_first = reader->faces < reader->vertices;
    ply_position faces_start = ply->position;
    for (size_t e = 0; e < ply->elements.count; e++) {
        ply_element *element = &ply->elements.data[e];
        if (element == reader->faces)
            faces_start = ply->position;
        const bool ok = element == reader->vertices ? read_vertices(reader) && builder_place(&reader->builder)
                        : element == reader->faces && !faces_first ? read_faces(reader)
                                                                   : read_element(reader, element, NULL);
        if (!ok)
            return false;
    }
    warn_of_excess(reader);
    ply->position = faces_start;
    return !faces_first || read_faces(reader);
}

static bool read_mesh(ply_reader *reader) {
    return find_layout(reader) && read_textures(reader) && read_elements(reader) &&
           builder_finish(&reader->builder);
}

format_reader import_ply;
bool import_ply(importer *job) {
    ply_reader reader = {.builder = builder_start(job), .job = job};
    const bool ok = ply_open(job->file, &reader.ply, job->error) &&
                    (ply_has_faces(&reader.ply) ? read_mesh(&reader) : (job->holds_only_points = true));
    ply_close(&reader.ply);
    builder_free(&reader.builder);
    return ok;
}
