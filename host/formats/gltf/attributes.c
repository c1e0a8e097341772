/* Gathers the values of a shape's vertices. Where only some primitives have an attribute, the others get
 * values that change nothing: zero normals, which leave a face flat, and white. */
#include "host/formats/gltf/shape.h"

#include <stdio.h>

const gltf_accessor *gltf_open_attribute(gltf_reader *reader, gltf_value owner, const char *name,
                                         size_t count, size_t least, size_t most) {
    const gltf_accessor *accessor = gltf_open_accessor(&reader->data, gltf_get(owner, name), least, most);
    if (!accessor || accessor->count >= count)
        return accessor;
    gltf_fail(owner, "%s has %zu elements, but POSITION has %zu", name, accessor->count, count);
    return NULL;
}

static const gltf_accessor *open_attribute(shape_builder *builder, const shape_part *part, gltf_value owner,
                                           const char *name, size_t least, size_t most) {
    return gltf_open_attribute(builder->reader, owner, name, part->source_count, least, most);
}

/* A mesh owns its arrays, and the scene graph those that deform it. */
static void *allocate_values(shape_builder *builder, bool deforms, size_t vertex_bytes) {
    return gltf_allocate(&builder->reader->data, deforms ? &builder->reader->graph->blocks : NULL,
                         builder->sources.count, vertex_bytes);
}

/* Gives NULL if no part has the attribute. A value that is not finite, as in the normal of a collapsed face,
 * becomes zeros; but that would move a position. */
static float *gather(shape_builder *builder, const char *name, size_t components, bool of_target) {
    float *values = NULL;
    for (size_t p = 0; p < builder->parts.count; p++) {
        const shape_part *part = &builder->parts.data[p];
        const gltf_accessor *accessor =
            open_attribute(builder, part, of_target ? part->target : part->attributes, name, components, 4);
        if (!accessor ||
            !(values || (values = allocate_values(builder, of_target, components * sizeof *values))))
            continue;
        for (size_t vertex = part->first_vertex; vertex < part->end_vertex; vertex++) {
            float *value = values + vertex * components;
            bool usable = true;
            for (size_t c = 0; c < components; c++) {
                value[c] = (float)gltf_component(accessor, builder->sources.data[vertex], c);
                usable = usable && is_coordinate(value[c]);
            }
            if (!usable && strcmp(name, "POSITION") == 0)
                gltf_fail(part->primitive, BAD_POINT_MESSAGE);
            if (!usable)
                memset(value, 0, components * sizeof *value);
        }
    }
    return values;
}

/* glTF's V runs downward. */
static float *gather_uvs(shape_builder *builder, size_t set) {
    char name[] = "TEXCOORD_0";
    name[sizeof name - 2] = (char)('0' + set);
    float *uvs = gather(builder, name, 2, false);
    for (size_t vertex = 0; uvs && vertex < builder->sources.count; vertex++)
        uvs[2 * vertex + 1] = 1 - uvs[2 * vertex + 1];
    return uvs;
}

bool gltf_is_opaque(const gltf_reader *reader, gltf_value primitive) {
    const uint32_t material = gltf_material_of(reader, primitive);
    return material == RS_NONE || reader->materials[material].is_opaque;
}

static size_t color_components(const shape_builder *builder, const shape_part *part,
                               const gltf_accessor *colors) {
    return !colors ? 0 : gltf_is_opaque(builder->reader, part->primitive) ? 3 : colors->components;
}

double gltf_color_component(const gltf_accessor *colors, size_t element, size_t component) {
    /* Integers here must be normalized, but not every exporter says so. */
    const double full = !gltf_is_unsigned(colors) ? 1 : colors->type == GLTF_U8 ? UINT8_MAX : UINT16_MAX;
    return fmin(fmax(gltf_component(colors, element, component) / full, 0), 1);
}

/* glTF's colours are linear, even in bytes, so they are kept in 16 bits. */
static void gather_colors(shape_builder *builder, model_mesh *mesh) {
    size_t width = 0;
    for (size_t p = 0; p < builder->parts.count; p++) {
        const shape_part *part = &builder->parts.data[p];
        const size_t components =
            color_components(builder, part, open_attribute(builder, part, part->attributes, "COLOR_0", 3, 4));
        width = MAX(components, width);
    }
    uint16_t *values = mesh->colors = width ? allocate_values(builder, false, width * sizeof *values) : NULL;
    if (!values)
        return;
    mesh->color_format = RS_FORMAT_U16;
    mesh->color_components = (uint32_t)width;
    memset(values, UINT8_MAX, builder->sources.count * width * sizeof *values);
    for (size_t p = 0; p < builder->parts.count; p++) {
        const shape_part *part = &builder->parts.data[p];
        const gltf_accessor *colors = open_attribute(builder, part, part->attributes, "COLOR_0", 3, 4);
        if (!colors)
            continue;
        const size_t components = color_components(builder, part, colors);
        for (size_t vertex = part->first_vertex; vertex < part->end_vertex; vertex++)
            for (size_t c = 0; c < components; c++)
                values[vertex * width + c] =
                    (uint16_t)(UINT16_MAX * gltf_color_component(colors, builder->sources.data[vertex], c) +
                               0.5);
    }
}

bool gltf_gather_attributes(shape_builder *builder) {
    const gltf_reader *reader = builder->reader;
    model_mesh *mesh = &builder->shape->mesh;
    mesh->positions = gather(builder, "POSITION", 3, false);
    mesh->normals = gather(builder, "NORMAL", 3, false);
    mesh->tangents = mesh->normals && reader->uses_tangents ? gather(builder, "TANGENT", 4, false) : NULL;
    mesh->uvs = gather_uvs(builder, 0);
    for (size_t set = 1; set < MODEL_MAX_UV_SETS; set++)
        mesh->further_uvs[set - 1] = reader->uses_uv_set[set] ? gather_uvs(builder, set) : NULL;
    gather_colors(builder, mesh);
    return !reader->document->failed;
}

static size_t count_influence_sets(shape_builder *builder) {
    size_t sets = 0;
    for (size_t p = 0; p < builder->parts.count; p++) {
        char name[32];
        while (snprintf(name, sizeof name, "JOINTS_%zu", sets) &&
               gltf_get(builder->parts.data[p].attributes, name).json)
            if (++sets > GLTF_MAX_INFLUENCE_SETS)
                return GLTF_FAIL(builder->parts.data[p].primitive,
                                 "is past the limit of %d joints for a vertex", 4 * GLTF_MAX_INFLUENCE_SETS);
    }
    return sets;
}

static void gather_influences(shape_builder *builder, const shape_part *part, size_t set) {
    graph_shape *shape = builder->shape;
    char names[2][32];
    snprintf(names[0], sizeof names[0], "JOINTS_%zu", set);
    snprintf(names[1], sizeof names[1], "WEIGHTS_%zu", set);
    const gltf_accessor *joints = open_attribute(builder, part, part->attributes, names[0], 4, 4);
    const gltf_accessor *weights = joints && gltf_need(part->attributes, names[1]).json
                                       ? open_attribute(builder, part, part->attributes, names[1], 4, 4)
                                       : NULL;
    for (size_t i = 4 * part->first_vertex; weights && i < 4 * part->end_vertex; i++) {
        const size_t element = builder->sources.data[i / 4],
                     place = i / 4 * shape->influences + 4 * set + i % 4;
        const double joint = gltf_component(joints, element, i % 4),
                     weight = gltf_component(weights, element, i % 4);
        if (!(weight > 0 && is_coordinate(weight)))
            continue;
        if (!(joint >= 0 && joint <= UINT16_MAX)) {
            gltf_fail(part->primitive, "a vertex uses joint %g", joint);
            return;
        }
        shape->joints[place] = (uint16_t)joint;
        shape->weights[place] = (float)weight;
        shape->joint_count = joint < (double)shape->joint_count ? shape->joint_count : (size_t)joint + 1;
    }
}

static bool gather_target(shape_builder *builder) {
    gltf_document *document = builder->reader->document;
    graph_shape *shape = builder->shape;
    /* Each target looks at each part, which is work to be bounded even where it yields nothing. */
    if (!gltf_spend(&builder->reader->data, builder->parts.count, sizeof(shape_part)) ||
        !gltf_allocated(document, ARRAY_PUSH(&shape->targets, (graph_target){0})))
        return false;
    graph_target *target = &shape->targets.data[shape->targets.count - 1];
    target->positions = gather(builder, "POSITION", 3, true);
    target->normals = gather(builder, "NORMAL", 3, true);
    target->tangents = shape->mesh.tangents ? gather(builder, "TANGENT", 3, true) : NULL;
    builder->reader->model->has_revised_geometry |= target->tangents != NULL;
    for (size_t p = 0; p < builder->parts.count; p++) {
        gltf_value *source = &builder->parts.data[p].target;
        if (gltf_get(*source, "TEXCOORD_0").json || gltf_get(*source, "COLOR_0").json)
            GLTF_WARN(document, "morph targets of colours and texture coordinates are left out");
        *source = gltf_next(*source);
    }
    return !document->failed;
}

bool gltf_gather_deformation(shape_builder *builder, size_t target_count) {
    graph_shape *shape = builder->shape;
    const size_t sets = count_influence_sets(builder);
    shape->influences = 4 * sets;
    shape->joints = allocate_values(builder, true, shape->influences * sizeof *shape->joints);
    shape->weights = allocate_values(builder, true, shape->influences * sizeof *shape->weights);
    for (size_t i = 0; shape->weights && i < sets * builder->parts.count; i++)
        gather_influences(builder, &builder->parts.data[i / sets], i % sets);
    while (shape->targets.count < target_count && gather_target(builder)) {
    }
    return !builder->reader->document->failed;
}
