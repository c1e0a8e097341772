/* The vertices of a PLY file, as points. */
#include "host/formats/points/point_reader.h"

static bool next_point(point_reader *reader, scan_point *out, rs_error *error) {
    reader->ended = reader->vertices_read == reader->vertices->count;
    if (reader->ended)
        return true;
    if (!ply_read_record(&reader->ply, reader->vertices, reader->vertices_read++, error))
        return false;
    double values[FIELD_COUNT] = {0};
    for (size_t field = 0; field < FIELD_COUNT; field++)
        if (reader->columns.of[field] != NO_COLUMN)
            values[field] =
                *ply_values(&reader->ply, &reader->vertices->properties.data[reader->columns.of[field]]);
    *out = point_from_fields(values);
    return true;
}

bool ply_points_start(point_reader *reader, rs_error *error) {
    ply_stream *ply = &reader->ply;
    if (!ply_open(reader->file, ply, error))
        return false;
    ply_element *vertices = reader->vertices = ply_find_element(ply, "vertex");
    reader->columns = columns_none();
    for (size_t i = 0; vertices && i < vertices->properties.count; i++)
        if (!vertices->properties.data[i].count_type)
            columns_assign(&reader->columns, vertices->properties.data[i].name, i);
    if (!vertices || !columns_have_three(&reader->columns, FIELD_X))
        return FAIL_INPUT(error, "%s: the header has no element 'vertex' with properties x, y and z",
                          reader->path);
    reader->format.name = "PLY";
    reader->format.has_color = columns_have_three(&reader->columns, FIELD_RED);
    reader->format.color_may_be_fraction =
        reader->format.has_color &&
        vertices->properties.data[reader->columns.of[FIELD_RED]].type >= NUMBER_F32;
    if (!reader->format.has_color && ply_find_property(vertices, "f_dc_0", false))
        warn_input(reader->sink,
                   "%s: the Gaussian splats have no property scale_0, and are drawn as plain points",
                   reader->path);
    reader->next = next_point;
    for (ply_element *earlier = ply->elements.data; earlier < vertices; earlier++)
        for (uint64_t i = 0; i < earlier->count; i++)
            if (!ply_read_record(ply, earlier, i, error))
                return false;
    return true;
}
