/* Reads a Wavefront OBJ file as one mesh. This is the first pass. */
#include "host/base/number.h"
#include "host/formats/obj/obj_reader.h"
#include "host/formats/obj/sheets.h"

obj_list obj_list_of(span keyword) {
    if (*keyword.at != 'v' && *keyword.at != 'V')
        return OBJ_LIST_COUNT;
    if (span_length(keyword) == 1)
        return OBJ_POINTS;
    return span_is(keyword, "vt") ? OBJ_UVS : span_is(keyword, "vn") ? OBJ_NORMALS : OBJ_LIST_COUNT;
}

uint32_t obj_smoothing_group(span arguments) {
    int64_t group;
    return next_integer(&arguments, &group) ? (uint32_t)group : span_is(span_next_word(&arguments), "on");
}

/* Points without a colour are white, once any point has one. */
static bool pad_colors(mesh_builder *builder) {
    while (builder->values[ATTRIBUTE_COLOR].count < builder->points.count)
        if (!builder_append(builder, ATTRIBUTE_COLOR, (double[3]){COLOR_FULL, COLOR_FULL, COLOR_FULL}))
            return false;
    return true;
}

/* A fourth number is a weight for curves, and no divisor. Six or seven hold a colour after the position. */
static bool read_point(obj_reader *reader) {
    mesh_builder *builder = &reader->builder;
    double values[7];
    size_t count;
    if (!obj_read_numbers(&reader->text, values, 3, COUNT_OF(values), &count))
        return false;
    if (count == 5)
        return FAIL_STATEMENT(&reader->text, "'v' has five numbers; a colour needs three after the position");
    const triple point = {{values[0], values[1], values[2]}};
    if (!is_point(point))
        return FAIL_STATEMENT(&reader->text, BAD_POINT_MESSAGE);
    if (count == 7 && values[6] > 0 && values[6] < 1)
        WARN_STATEMENT(&reader->text, "the vertices' alpha is left out");
    if (count >= 6 && !(pad_colors(builder) && builder_append(builder, ATTRIBUTE_COLOR, values + 3)))
        return false;
    return import_allocated(builder->job, record_set_append(&builder->points, &point));
}

static bool read_attribute(obj_reader *reader, size_t attribute, size_t least) {
    double values[3] = {0};
    size_t count;
    return obj_read_numbers(&reader->text, values, least, COUNT_OF(values), &count) &&
           builder_append(&reader->builder, attribute, values);
}

static void check_other_statement(obj_text *text) {
    if (span_place(text->keyword, "l p"))
        WARN_STATEMENT(text, "lines and points have no surface, and are left out");
    else if (!span_place(text->keyword, "f g o usemtl vp mg lod bevel c_interp d_interp"))
        WARN_STATEMENT(text, "'%.*s' is not rendered, and is left out", SPAN_FORMAT(text->keyword));
}

static bool read_statement(void *context) {
    obj_reader *reader = context;
    obj_text *text = &reader->text;
    const obj_list list = obj_list_of(text->keyword);
    if (list != OBJ_LIST_COUNT)
        reader->totals[list]++;
    if (list == OBJ_POINTS)
        return read_point(reader);
    if (list != OBJ_LIST_COUNT)
        return list == OBJ_UVS ? read_attribute(reader, ATTRIBUTE_UV, 1)
                               : read_attribute(reader, ATTRIBUTE_NORMAL, 3);
    if (span_before(text->keyword, '\0').end < text->keyword.end)
        return FAIL_STATEMENT(text, "not an OBJ file, or a damaged one: it holds binary data");
    if (span_is(text->keyword, "mtllib"))
        return mtl_read_libraries(&reader->library, text);
    if (span_is(text->keyword, "s"))
        reader->has_smoothing = reader->has_smoothing || obj_smoothing_group(text->arguments);
    else
        check_other_statement(text);
    return true;
}

static bool read_lists(obj_reader *reader) {
    mesh_builder *builder = &reader->builder;
    if (!obj_read_statements(&reader->text, read_statement, reader) ||
        (builder->values[ATTRIBUTE_COLOR].count && !pad_colors(builder)))
        return false;
    builder->by_corner[ATTRIBUTE_UV] = reader->totals[OBJ_UVS] > 0;
    builder->by_corner[ATTRIBUTE_NORMAL] = reader->totals[OBJ_NORMALS] > 0 || reader->has_smoothing;
    return builder_place(builder);
}

/* A ray that entered a pane as a solid would never leave it. */
static bool make_panes_thin(obj_reader *reader) {
    importer *job = reader->text.job;
    if (!import_allocated(job, keep_only_sheets(job->model->meshes.data, reader->may_be_thin.data,
                                                reader->may_be_thin.count)))
        return false;
    const uint32_t *materials = job->model->instances.data->materials.data;
    for (size_t slot = 0; slot < reader->may_be_thin.count; slot++)
        if (reader->may_be_thin.data[slot] &&
            !import_allocated(job, node_put(model_node(job->model, NODE_MATERIAL, materials[slot]), "thin",
                                            (double[3]){1})))
            return false;
    return true;
}

format_reader import_obj;
bool import_obj(importer *job) {
    obj_reader reader = {.text = {.job = job, .file = job->file, .skipped_keyword = 'f'},
                         .builder = builder_start(job),
                         .smooth_normals.record_size = 2 * sizeof(uint32_t),
                         .slot = RS_NONE};
    bool ok = file_decode_text(job->file, job->error) && read_lists(&reader) && obj_read_faces(&reader);
    record_set_free(&reader.smooth_normals);
    ok = ok && builder_finish(&reader.builder) && make_panes_thin(&reader);
    ARRAY_FREE(&reader.may_be_thin);
    builder_free(&reader.builder);
    mtl_free(&reader.library);
    string_map_free(&reader.slots_by_name);
    free(reader.material_name);
    return ok;
}
