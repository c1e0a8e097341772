#include "plugins/sdk/scene/mesh.h"

static bool pack_elements(rs_array from, size_t bytes, rs_blob *geometry, uint32_t *offset, rs_error *error) {
    if (from.stride == bytes)
        return rs_blob_append(geometry, from.data, from.count * bytes, offset, error);
    if (!rs_blob_reserve(geometry, from.count * bytes, offset, error))
        return false;
    for (uint64_t i = 0; i < from.count; i++)
        memcpy((char *)rs_blob_at(geometry, *offset) + i * bytes, RS_ELEMENT(char, from, i), bytes);
    return true;
}

static bool is_color(const rs_attribute *attribute) {
    return strcmp(attribute->name, "color") == 0 &&
           (attribute->components == 3 || attribute->components == 4) &&
           (attribute->format == RS_FORMAT_U8 || attribute->format == RS_FORMAT_U16 ||
            attribute->format == RS_FORMAT_FLOAT);
}

static bool has_alpha(const rs_attribute *colors) {
    for (uint64_t i = 0; colors->components == 4 && i < colors->values.count; i++)
        if (colors->format == RS_FORMAT_U8    ? RS_ELEMENT(uint8_t, colors->values, i)[3] < UINT8_MAX
            : colors->format == RS_FORMAT_U16 ? RS_ELEMENT(uint16_t, colors->values, i)[3] < UINT16_MAX
                                              : RS_ELEMENT(float, colors->values, i)[3] < 1)
            return true;
    return false;
}

bool rs_mesh_has_alpha(const rs_mesh *mesh) {
    for (uint64_t i = 0; i < mesh->attributes.count; i++) {
        const rs_attribute attribute = RS_READ_ELEMENT(rs_attribute, mesh->attributes, i);
        if (is_color(&attribute) && has_alpha(&attribute))
            return true;
    }
    return false;
}

static bool pack_colors(const rs_attribute *colors, rs_blob *geometry, rs_instance_data *shared,
                        rs_error *error) {
    const bool bytes = colors->format == RS_FORMAT_U8;
    shared->flags |=
        (bytes ? RS_INSTANCE_BYTE_COLORS : 0) | (has_alpha(colors) ? RS_INSTANCE_VERTEX_ALPHA : 0);
    if (!rs_blob_reserve(geometry, colors->values.count * 4 * (bytes ? 1 : sizeof(float)), &shared->colors,
                         error))
        return false;
    void *to = rs_blob_at(geometry, shared->colors);
    for (uint64_t vertex = 0; vertex < colors->values.count; vertex++)
        for (uint32_t i = 0; i < 4; i++) {
            const bool given = i < colors->components;
            if (bytes)
                ((uint8_t *)to)[4 * vertex + i] =
                    given ? RS_ELEMENT(uint8_t, colors->values, vertex)[i] : UINT8_MAX;
            else if (colors->format == RS_FORMAT_U16)
                ((float *)to)[4 * vertex + i] =
                    given ? (float)RS_ELEMENT(uint16_t, colors->values, vertex)[i] / UINT16_MAX : 1;
            else
                ((float *)to)[4 * vertex + i] = given ? RS_ELEMENT(float, colors->values, vertex)[i] : 1;
        }
    return true;
}

/* Lengths would otherwise weight the interpolation. */
static bool pack_normals(rs_array from, rs_blob *geometry, uint32_t *offset, rs_error *error) {
    if (!pack_elements(from, sizeof(rs_vec3), geometry, offset, error))
        return false;
    rs_vec3 *normals = rs_blob_at(geometry, *offset);
    for (uint64_t i = 0; i < from.count; i++) {
        const float length = length3(normals[i]);
        normals[i] = length > 0 && length < RS_FAR ? scale3(normals[i], 1 / length) : splat3(0);
    }
    return true;
}

static bool pack_tangents(rs_array from, rs_blob *geometry, rs_packed_mesh *packed, rs_error *error) {
    packed->has_all_tangents = true;
    for (uint64_t i = 0; i < from.count; i++) {
        const float *tangent = RS_ELEMENT(float, from, i);
        packed->has_all_tangents &= tangent[0] != 0 || tangent[1] != 0 || tangent[2] != 0;
    }
    return pack_elements(from, 4 * sizeof(float), geometry, &packed->shared.tangents, error);
}

static bool is_attribute(const rs_attribute *attribute, const char *name, uint32_t floats) {
    return strcmp(attribute->name, name) == 0 && attribute->format == RS_FORMAT_FLOAT &&
           attribute->components == floats;
}

static bool pack_attribute(const rs_attribute *attribute, rs_blob *geometry, rs_packed_mesh *packed,
                           rs_error *error) {
    if (is_attribute(attribute, "position", 3))
        return true;
    if (is_attribute(attribute, "normal", 3))
        return pack_normals(attribute->values, geometry, &packed->shared.normals, error);
    if (is_attribute(attribute, "tangent", 4))
        return pack_tangents(attribute->values, geometry, packed, error);
    for (int set = 0; set < RS_UV_SETS; set++)
        if (is_attribute(attribute, (const char[]){'u', 'v', (char)('0' + set), 0}, 2))
            return pack_elements(attribute->values, sizeof(rs_vec2), geometry, &packed->shared.uvs[set],
                                 error);
    if (is_color(attribute))
        return pack_colors(attribute, geometry, &packed->shared, error);
    return rs_fail(error, RS_ERROR_UNSUPPORTED,
                   "this device cannot take the mesh attribute '%s' in this format", attribute->name);
}

static uint32_t largest_word(const uint32_t *words, uint64_t count) {
    uint32_t largest = 0;
    for (uint64_t i = 0; i < count; i++)
        largest = max_u(largest, words[i]);
    return largest;
}

static bool measure_reach(rs_packed_mesh *packed, rs_error *error) {
    for (uint64_t vertex = 0; vertex < packed->positions.count; vertex++)
        for (int axis = 0; axis < 3; axis++) {
            const double size = fabsf(RS_ELEMENT(float, packed->positions, vertex)[axis]);
            if (!(size < RS_FAR))
                return rs_fail(error, RS_ERROR_INPUT, "a mesh has a position that is not finite");
            packed->reach[axis] = size > packed->reach[axis] ? size : packed->reach[axis];
        }
    return true;
}

typedef struct packed_triangles {
    uint32_t indices, slots, slot_count;
} packed_triangles;

static bool pack_triangles(const rs_mesh *mesh, uint64_t vertex_count, rs_blob *geometry,
                           packed_triangles *packed, rs_error *error) {
    const uint64_t count = mesh->triangles.count;
    *packed = (packed_triangles){.slots = RS_NONE, .slot_count = 1};
    if (count >= RS_NONE || vertex_count >= RS_NONE)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "a mesh has 2^32 or more triangles or vertices");
    if (!pack_elements(mesh->triangles, 3 * sizeof(uint32_t), geometry, &packed->indices, error))
        return false;
    if (count > 0 && largest_word(rs_blob_at(geometry, packed->indices), 3 * count) >= vertex_count)
        return rs_fail(error, RS_ERROR_INPUT, "a triangle names a vertex that its mesh lacks");
    if (mesh->slots.count == 0)
        return true;
    if (mesh->slots.count != count)
        return rs_fail(error, RS_ERROR_INPUT, "a mesh needs a slot for every triangle, or for none");
    if (!pack_elements(mesh->slots, sizeof(uint32_t), geometry, &packed->slots, error))
        return false;
    packed->slot_count = min_u(largest_word(rs_blob_at(geometry, packed->slots), count), RS_NONE - 1) + 1;
    return true;
}

static rs_array positions_of(const rs_mesh *mesh) {
    for (uint64_t i = 0; i < mesh->attributes.count; i++) {
        const rs_attribute attribute = RS_READ_ELEMENT(rs_attribute, mesh->attributes, i);
        if (is_attribute(&attribute, "position", 3))
            return attribute.values;
    }
    return (rs_array){0};
}

static bool pack_vertices(const rs_mesh *mesh, rs_blob *geometry, rs_packed_mesh *packed, rs_error *error) {
    *packed = (rs_packed_mesh){.shared = instance_without_attributes(), .positions = positions_of(mesh)};
    for (uint64_t i = 0; i < mesh->attributes.count; i++) {
        const rs_attribute attribute = RS_READ_ELEMENT(rs_attribute, mesh->attributes, i);
        if (attribute.values.count != RS_ELEMENT(rs_attribute, mesh->attributes, 0)->values.count)
            return rs_fail(error, RS_ERROR_INPUT, "a mesh's attributes differ in length");
        if (!pack_attribute(&attribute, geometry, packed, error))
            return false;
    }
    return measure_reach(packed, error);
}

/* The vertices and the triangles are two parts, so that a mesh that deforms keeps its triangles. */
bool rs_pack_mesh(rs_packed_scene *scene, uint32_t index, rs_packed_mesh *packed, rs_error *error) {
    const rs_mesh mesh = RS_READ_ELEMENT(rs_mesh, scene->source.meshes, index);
    rs_blob *geometry = &scene->geometry;
    const uint64_t key = rs_content_key(scene, mesh.hash, index);
    const uint64_t topology_key = RS_MIX_TEXT(mesh.topology_hash ? mesh.topology_hash : key, "triangles");
    packed_triangles triangles;
    if (!(rs_parts_recall(geometry, key, packed, sizeof *packed) ||
          pack_vertices(&mesh, geometry, packed, error)) ||
        !rs_parts_remember(geometry, key, packed, sizeof *packed, error) ||
        !(rs_parts_recall(geometry, topology_key, &triangles, sizeof triangles) ||
          pack_triangles(&mesh, packed->positions.count, geometry, &triangles, error)) ||
        !rs_parts_remember(geometry, topology_key, &triangles, sizeof triangles, error))
        return false;
    packed->positions = positions_of(&mesh);
    packed->triangle_count = (uint32_t)mesh.triangles.count;
    packed->slot_count = triangles.slot_count;
    packed->shared.indices = triangles.indices;
    packed->shared.slots = triangles.slots;
    packed->key = key;
    packed->topology_key = topology_key;
    return true;
}

static bool map_positions(const rs_packed_mesh *mesh, const double (*to_world)[4], rs_blob *geometry,
                          uint32_t *offset, rs_error *error) {
    if (!pack_elements(mesh->positions, sizeof(rs_vec3), geometry, offset, error))
        return false;
    float *position = rs_blob_at(geometry, *offset);
    for (uint64_t vertex = 0; vertex < mesh->positions.count; vertex++, position += 3) {
        const double x = position[0];
        const double y = position[1];
        const double z = position[2];
        for (int row = 0; row < 3; row++)
            position[row] = (float)(to_world[row][0] * x + to_world[row][1] * y + to_world[row][2] * z +
                                    to_world[row][3]);
    }
    return true;
}

bool rs_pack_positions(const rs_packed_mesh *mesh, const double (*to_world)[4], rs_blob *geometry,
                       uint32_t *offset, uint64_t *key, rs_error *error) {
    *key = rs_mix_key(mesh->key, to_world, 3 * sizeof *to_world);
    return (rs_parts_recall(geometry, *key, offset, sizeof *offset) ||
            map_positions(mesh, to_world, geometry, offset, error)) &&
           rs_parts_remember(geometry, *key, offset, sizeof *offset, error);
}

bool rs_mesh_instance_has(const rs_packed_scene *packed, uint64_t instance,
                          bool (*wanted)(const rs_material_data *material)) {
    const rs_array materials = RS_ELEMENT(rs_instance, packed->source.instances, instance)->materials;
    for (uint64_t slot = 0; packed->placements[instance].mesh != RS_NONE && slot < materials.count; slot++) {
        const uint32_t material = *RS_ELEMENT(uint32_t, materials, slot);
        if (material < packed->source.materials.count && wanted(&packed->materials[material]))
            return true;
    }
    return false;
}

rs_placed_mesh rs_placed_mesh_of(const rs_packed_scene *packed, uint64_t instance) {
    const rs_instance_data *data = &packed->instances[instance];
    return (rs_placed_mesh){packed, data, rs_blob_at(&packed->geometry, data->indices),
                            packed->meshes[packed->placements[instance].mesh].triangle_count};
}

uint32_t rs_triangle_slot(const rs_placed_mesh *mesh, uint32_t triangle) {
    const uint32_t slots = mesh->instance->slots;
    return slots == RS_NONE ? 0 : ((const uint32_t *)rs_blob_at(&mesh->packed->geometry, slots))[triangle];
}

const rs_material_data *rs_triangle_material(const rs_placed_mesh *mesh, uint32_t triangle) {
    const rs_packed_scene *packed = mesh->packed;
    return &packed->materials[instance_material(mesh->instance, packed->tables.bytes, packed->geometry.bytes,
                                                triangle)];
}

void rs_triangle_corners(const rs_placed_mesh *mesh, uint32_t triangle, rs_vec3 *corners) {
    const rs_vec3 *positions = rs_blob_at(&mesh->packed->geometry, mesh->instance->positions);
    for (int i = 0; i < 3; i++) {
        corners[i] = positions[mesh->indices[(uint64_t)triangle * 3 + (uint64_t)i]];
        if (!(mesh->instance->flags & RS_INSTANCE_IN_WORLD))
            corners[i] = affine_point(mesh->instance->to_world, corners[i]);
    }
}
