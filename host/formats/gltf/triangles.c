/* Finds the triangles of a glTF mesh. Primitives may index small parts of one large accessor, so each takes
 * only the vertices that it uses. */
#include "host/formats/gltf/shape.h"
#include "host/scene/mesh.h"

enum {
    MODE_POINTS = 0,
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6
};

static size_t mode_of(gltf_value primitive) {
    const size_t mode = gltf_size(gltf_get(primitive, "mode"), MODE_TRIANGLES);
    if (mode > MODE_FAN)
        gltf_fail(primitive, "unknown 'mode' %zu", mode);
    return mode;
}

bool gltf_has_surface(gltf_value primitive) {
    return mode_of(primitive) >= MODE_TRIANGLES &&
           gltf_get(gltf_need(primitive, "attributes"), "POSITION").json;
}

bool gltf_has_points(gltf_value primitive) {
    return mode_of(primitive) == MODE_POINTS && gltf_get(gltf_need(primitive, "attributes"), "POSITION").json;
}

const gltf_accessor *gltf_open_indices(gltf_reader *reader, gltf_value primitive) {
    const gltf_accessor *indices = gltf_open_accessor(&reader->data, gltf_get(primitive, "indices"), 1, 1);
    if (indices && !gltf_is_unsigned(indices))
        gltf_fail(primitive, "'indices' must be unsigned integers");
    return indices;
}

/* Where in its primitive's list a triangle has a corner. Every other triangle of a strip is wound backwards.
 */
static size_t corner_place(size_t mode, size_t triangle, size_t corner) {
    if (mode == MODE_STRIP)
        return triangle + (corner && triangle % 2 ? 3 - corner : corner);
    return mode == MODE_FAN ? (corner == 2 ? 0 : triangle + 1 + corner) : 3 * triangle + corner;
}

static bool make_room(shape_builder *builder, size_t triangles, size_t source_count) {
    gltf_reader *reader = builder->reader;
    const size_t most_vertices = MIN(source_count, 3 * triangles);
    if (builder->corners.count / 3 + triangles > MODEL_MAX_COUNT ||
        builder->sources.count + most_vertices > MODEL_MAX_COUNT)
        return GLTF_FAIL(gltf_root(reader->document), "a mesh is past the limit of %u triangles or vertices",
                         MODEL_MAX_COUNT);
    if (!gltf_spend(&reader->data, 4 * triangles + most_vertices, sizeof(uint32_t)) ||
        !gltf_allocated(reader->document,
                        ARRAY_RESERVE(&builder->corners, builder->corners.count + 3 * triangles) &&
                            ARRAY_RESERVE(&builder->sources, builder->sources.count + most_vertices) &&
                            ARRAY_RESERVE(&reader->vertex_numbers, source_count)))
        return false;
    for (; reader->vertex_numbers.count < source_count; reader->vertex_numbers.count++)
        reader->vertex_numbers.data[reader->vertex_numbers.count] = 0;
    return true;
}

static bool add_corners(shape_builder *builder, shape_part *part, const gltf_accessor *indices, size_t mode,
                        size_t triangles) {
    uint32_t *numbers = builder->reader->vertex_numbers.data; /* One more than each element's vertex. */
    for (size_t i = 0; i < 3 * triangles; i++) {
        const size_t place = corner_place(mode, i / 3, i % 3);
        const size_t element = indices ? (size_t)gltf_component(indices, place, 0) : place;
        if (element >= part->source_count)
            return GLTF_FAIL(part->primitive, "a triangle uses vertex index %zu, but there are %zu vertices",
                             element, part->source_count);
        if (!numbers[element]) {
            builder->sources.data[builder->sources.count++] = (uint32_t)element;
            numbers[element] = (uint32_t)builder->sources.count;
        }
        builder->corners.data[builder->corners.count++] = numbers[element] - 1;
    }
    part->end_vertex = builder->sources.count;
    for (size_t vertex = part->first_vertex; vertex < part->end_vertex; vertex++)
        numbers[builder->sources.data[vertex]] = 0;
    return true;
}

static bool add_part(shape_builder *builder, gltf_value primitive) {
    gltf_reader *reader = builder->reader;
    const gltf_value attributes = gltf_get(primitive, "attributes");
    const gltf_accessor *positions =
        gltf_open_accessor(&reader->data, gltf_get(attributes, "POSITION"), 3, 3);
    const gltf_accessor *indices = gltf_open_indices(reader, primitive);
    if (!positions || reader->document->failed)
        return false;
    const size_t count = (indices ? indices : positions)->count, mode = mode_of(primitive);
    const size_t triangles = mode == MODE_TRIANGLES ? count / 3 : count < 3 ? 0 : count - 2;
    if (mode == MODE_TRIANGLES && count % 3)
        GLTF_WARN(reader->document, "a list of triangles ends with an incomplete one, which is left out");
    shape_part part = {primitive,
                       attributes,
                       gltf_first(gltf_get(primitive, "targets")),
                       positions->count,
                       builder->sources.count,
                       0};
    const size_t first_triangle = builder->corners.count / 3;
    return make_room(builder, triangles, part.source_count) &&
           add_corners(builder, &part, indices, mode, triangles) &&
           gltf_allocated(reader->document,
                          mesh_fill_slots(&builder->slots, first_triangle, builder->corners.count / 3,
                                          (uint32_t)builder->parts.count) &&
                              ARRAY_PUSH(&builder->parts, part));
}

bool gltf_read_shape(gltf_reader *reader, gltf_value mesh, bool is_deformable, graph_shape *shape) {
    shape_builder builder = {.reader = reader, .shape = shape};
    GLTF_EACH(primitive, gltf_get(mesh, "primitives"))
        if (gltf_has_surface(primitive))
            add_part(&builder, primitive);
    shape->mesh = (model_mesh){
        .vertex_count = builder.sources.count,
        .triangle_count = builder.corners.count / 3,
        .triangles = shrink_block(builder.corners.data, builder.corners.count * sizeof(uint32_t)),
        .slots = shrink_block(builder.slots.data, builder.slots.count * sizeof(uint32_t))};
    const bool ok =
        !reader->document->failed && gltf_gather_attributes(&builder) &&
        (!is_deformable || gltf_gather_deformation(&builder, reader->meshes[mesh.index].target_count));
    ARRAY_FREE(&builder.parts);
    ARRAY_FREE(&builder.sources);
    return ok;
}
