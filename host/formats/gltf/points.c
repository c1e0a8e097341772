/* Gathers the points of a glTF document's scene into one cloud, where they lie in the rest pose. */
#include "host/formats/common/placing.h"
#include "host/formats/gltf/reader.h"
#include "host/octree/voxel.h"
#include "host/scene/point_cloud.h"

/* Among triangles, fewer points than this are an exporter's loose vertices or markers. They would be widened
 * until they met, and hide the model. */
enum {
    LEAST_POINTS_AMONG_TRIANGLES = 1000
};

typedef struct point_primitive {
    const gltf_accessor *positions, *indices, *colors, *normals; /* All but the first may be NULL. */
    double base_color[4];
    affine to_model, normal_to_model;
} point_primitive;

static void read_base_color(gltf_reader *reader, gltf_value primitive, point_primitive *source) {
    const gltf_value material =
        gltf_item(reader->document, GLTF_MATERIALS, gltf_material_of(reader, primitive));
    const gltf_value inputs = gltf_get(material, "pbrMetallicRoughness");
    const gltf_value factor = gltf_get(inputs, "baseColorFactor");
    const bool has_color = source->colors || factor.json;
    for (size_t c = 0; c < 3; c++)
        source->base_color[c] = has_color ? 1 : 0.8; /* The renderer's default. */
    gltf_numbers(factor, source->base_color, 4);
    reader->model->cloud->format.has_color |= has_color;
    if (gltf_get(inputs, "baseColorTexture").json)
        GLTF_WARN(reader->document, "the texture of points is left out; give them vertex colours");
}

static scan_point make_point(const point_primitive *source, size_t element) {
    scan_point made = {0};
    double position[3], normal[3];
    for (size_t c = 0; c < 3; c++) {
        position[c] = gltf_component(source->positions, element, c);
        normal[c] = source->normals ? gltf_component(source->normals, element, c) : 0;
        const double color = source->colors ? gltf_color_component(source->colors, element, c) : 1;
        made.color[c] = (float)srgb_encode_exactly(color * source->base_color[c]);
    }
    vector_store(affine_point(&source->to_model, vector_of(position)), made.position);
    const vector turned = affine_direction(&source->normal_to_model, vector_of(normal));
    if (isfinite(vector_length(turned)))
        vector_store_floats(vector_unit(turned), made.normal);
    return made;
}

/* As in a scan of any format, a point that is not finite is passed over. */
static bool add_points(gltf_reader *reader, gltf_value primitive, const point_primitive *source) {
    point_cloud *cloud = reader->model->cloud;
    const size_t count = (source->indices ? source->indices : source->positions)->count;
    if (!gltf_spend(&reader->data, count, sizeof(scan_point)) ||
        !gltf_allocated(reader->document, ARRAY_RESERVE(&cloud->points, cloud->points.count + count)))
        return false;
    for (size_t i = 0; i < count; i++) {
        const size_t element = source->indices ? (size_t)gltf_component(source->indices, i, 0) : i;
        if (element >= source->positions->count)
            return GLTF_FAIL(primitive, "a point uses vertex index %zu, but there are %zu vertices", element,
                             source->positions->count);
        const scan_point made = make_point(source, element);
        if (is_coordinate(made.position[0]) && is_coordinate(made.position[1]) &&
            is_coordinate(made.position[2]))
            cloud->points.data[cloud->points.count++] = made;
    }
    return true;
}

static bool read_primitive(gltf_reader *reader, gltf_value primitive, point_primitive source) {
    const gltf_value attributes = gltf_get(primitive, "attributes");
    source.positions = gltf_open_accessor(&reader->data, gltf_get(attributes, "POSITION"), 3, 3);
    if (!source.positions)
        return false;
    source.indices = gltf_open_indices(reader, primitive);
    source.colors = gltf_open_attribute(reader, attributes, "COLOR_0", source.positions->count, 3, 4);
    source.normals = gltf_open_attribute(reader, attributes, "NORMAL", source.positions->count, 3, 4);
    read_base_color(reader, primitive, &source);
    return !reader->document->failed && add_points(reader, primitive, &source);
}

static void read_placement(gltf_reader *reader, const graph_placement *place) {
    const scene_graph *graph = reader->graph;
    point_primitive source = {.to_model = graph->nodes.data[place->node].to_model};
    if (place->offset != RS_NONE)
        source.to_model = affine_compose(&source.to_model, &graph->offsets.data[place->offset]);
    source.normal_to_model = affine_cofactors(&source.to_model);
    if (!place_make_invertible(&source.to_model))
        return;
    if (place->deformer != RS_NONE)
        GLTF_WARN(reader->document, "skins and morph targets are not applied to points");
    const gltf_value node = gltf_item(reader->document, GLTF_NODES, place->node);
    GLTF_EACH(primitive, gltf_get(gltf_follow(gltf_get(node, "mesh"), GLTF_MESHES), "primitives"))
        if (gltf_spend(&reader->data, 1, sizeof source) && gltf_has_points(primitive))
            read_primitive(reader, primitive, source);
}

bool gltf_read_points(gltf_reader *reader) {
    model *out = reader->model;
    out->cloud = gltf_allocate(&reader->data, NULL, 1, sizeof *out->cloud);
    if (!out->cloud)
        return false;
    out->cloud->format = (point_format){.name = out->format, .claimed_bounds = EMPTY_BOX};
    for (size_t i = 0; i < reader->point_placements.count && !reader->document->failed; i++)
        read_placement(reader, &reader->point_placements.data[i]);
    if (reader->document->failed)
        return false;
    const size_t count = out->cloud->points.count;
    if (count < (out->instances.count ? LEAST_POINTS_AMONG_TRIANGLES : 1))
        point_cloud_free(&out->cloud);
    if (count && !out->cloud)
        GLTF_WARN(reader->document, "its %zu points are left out: among triangles, a cloud needs %d", count,
                  LEAST_POINTS_AMONG_TRIANGLES);
    if (out->cloud && reader->graph->channels.count)
        GLTF_WARN(reader->document, "its animation does not move its points");
    return true;
}
