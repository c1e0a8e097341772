#include "host/scene/model.h"

#include "host/grid/grid.h"
#include "host/octree/svo.h"
#include "host/scene/point_cloud.h"
#include "host/scene/splat_set.h"

#include <assert.h>
#include <string.h>

model *model_create(void) {
    return calloc(1, sizeof(model));
}

model *model_share(model *shared) {
    if (shared)
        shared->further_shares++;
    return shared;
}

void model_release(model *shared) {
    if (shared && shared->further_shares-- == 0) {
        model_free(shared);
        free(shared);
    }
}

bool model_of_mesh(model *out, model_mesh mesh) {
    if (!ARRAY_PUSH(&out->meshes, mesh)) {
        model_mesh_free(&mesh);
        return false;
    }
    return ARRAY_PUSH(&out->instances, (model_instance){.to_model = {{1}, {0, 1}, {0, 0, 1}}}) &&
           ARRAY_PUSH(&out->instances.data->materials, RS_NONE);
}

static void *copy_array(const void *values, size_t count, size_t size, bool *copied) {
    void *copy = values ? allocate_array(count, size) : NULL;
    *copied = *copied && (copy || !values);
    return copy ? memcpy(copy, values, count * size) : NULL;
}

bool model_mesh_copy(const model_mesh *from, model_mesh *to) {
    const size_t count = from->vertex_count;
    bool copied = true;
    *to = *from;
    to->positions = copy_array(from->positions, count, sizeof(float[3]), &copied);
    to->normals = copy_array(from->normals, count, sizeof(float[3]), &copied);
    to->tangents = copy_array(from->tangents, count, sizeof(float[4]), &copied);
    to->uvs = copy_array(from->uvs, count, sizeof(float[2]), &copied);
    for (size_t set = 0; set < COUNT_OF(to->further_uvs); set++)
        to->further_uvs[set] = copy_array(from->further_uvs[set], count, sizeof(float[2]), &copied);
    to->colors =
        copy_array(from->colors, count, from->color_components * format_bytes(from->color_format), &copied);
    to->triangles = copy_array(from->triangles, from->triangle_count, sizeof(uint32_t[3]), &copied);
    to->slots = copy_array(from->slots, from->triangle_count, sizeof(uint32_t), &copied);
    return copied;
}

static bool check_mesh(const model_mesh *mesh, rs_error *error) {
    if (!mesh->positions || !mesh->triangles || !mesh->triangle_count)
        return FAIL_INPUT(error, "it needs positions and at least one triangle");
    if (mesh->vertex_count > MODEL_MAX_COUNT || mesh->triangle_count > MODEL_MAX_COUNT)
        return FAIL_INPUT(error, "it is past the limit of %u vertices or triangles", MODEL_MAX_COUNT);
    if (mesh->colors && mesh->color_components != 3 && mesh->color_components != 4)
        return FAIL_INPUT(error, "a colour has 3 or 4 numbers, not %u", mesh->color_components);
    rs_attribute attributes[MODEL_MAX_ATTRIBUTES];
    const rs_attribute *end = attributes + model_mesh_view(mesh, attributes).attributes.count;
    for (const rs_attribute *each = attributes; each < end; each++)
        for (size_t i = 0; i < mesh->vertex_count * each->components; i++)
            if (!is_coordinate(((const float *)each->values.data)[i]))
                return FAIL_INPUT(error, "the %s of vertex %zu is NaN, infinite or beyond 1e18", each->name,
                                  i / each->components);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        if (mesh->triangles[i] >= mesh->vertex_count)
            return FAIL_INPUT(error, "triangle %zu names vertex %u, but there are %zu, numbered from 0",
                              i / 3, mesh->triangles[i], mesh->vertex_count);
    return true;
}

bool scene_add_mesh(scene *all, const char *name, const model_mesh *mesh, rs_error *error) {
    model_mesh given = *mesh, copy;
    given.color_format = RS_FORMAT_FLOAT;
    given.slots = NULL;
    if (!check_mesh(&given, error)) {
        error_prefix(error, "mesh '%.80s': ", name);
        return false;
    }
    model *made = model_create();
    if (!made)
        return FAIL_MEMORY(error, "a mesh");
    const bool copied = model_mesh_copy(&given, &copy);
    const bool added = model_of_mesh(made, copy) && copied ? scene_add_model(all, name, made, error)
                                                           : FAIL_MEMORY(error, "a mesh");
    model_release(made);
    return added;
}

void point_cloud_free(point_cloud **cloud) {
    if (*cloud)
        free((*cloud)->points.data);
    free(*cloud);
    *cloud = NULL;
}

bool model_pose(model *posed, uint32_t clip, double seconds, rs_error *error) {
    assert(clip >= MODEL_REST_CLIP || clip < posed->animation.clips.count);
    return !posed->animation.pose || posed->animation.pose(posed, clip, seconds, error);
}

void model_mesh_free(model_mesh *mesh) {
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->tangents);
    free(mesh->uvs);
    for (size_t i = 0; i < COUNT_OF(mesh->further_uvs); i++)
        free(mesh->further_uvs[i]);
    free(mesh->colors);
    free(mesh->triangles);
    free(mesh->slots);
    *mesh = (model_mesh){0};
}

void model_free(model *loaded) {
    if (loaded->animation.release)
        loaded->animation.release(loaded->animation.context);
    free(loaded->animation.clips.data);
    blocks_free(&loaded->blocks);
    for (size_t i = 0; i < loaded->meshes.count; i++)
        model_mesh_free(&loaded->meshes.data[i]);
    for (size_t i = 0; i < loaded->instances.count; i++)
        free(loaded->instances.data[i].materials.data);
    for (size_t i = 0; i < loaded->images.count; i++)
        image_free(&loaded->images.data[i]);
    for (size_t i = 0; i < loaded->octrees.count; i++)
        svo_close(loaded->octrees.data[i]);
    for (size_t i = 0; i < loaded->octree_instances.count; i++)
        free(loaded->octree_instances.data[i].materials.data);
    free((void *)loaded->octrees.data);
    free(loaded->octree_instances.data);
    for (size_t i = 0; i < loaded->grids.count; i++)
        grid_free(&loaded->grids.data[i]);
    free(loaded->grids.data);
    point_cloud_free(&loaded->cloud);
    splat_set_free(loaded->splats);
    free(loaded->cameras.data);
    free((void *)loaded->variants.data);
    free((void *)loaded->variant_materials.data);
    free(loaded->meshes.data);
    free(loaded->instances.data);
    scene_free(&loaded->content);
    free(loaded->images.data);
    *loaded = (model){0};
}

rs_mesh model_mesh_view(const model_mesh *mesh, rs_attribute attributes[MODEL_MAX_ATTRIBUTES]) {
    const rs_attribute all[MODEL_MAX_ATTRIBUTES] = {
        {sizeof *all, RS_FORMAT_FLOAT, 3, "position", {.data = mesh->positions}},
        {sizeof *all, RS_FORMAT_FLOAT, 3, "normal", {.data = mesh->normals}},
        {sizeof *all, RS_FORMAT_FLOAT, 2, "uv0", {.data = mesh->uvs}},
        {sizeof *all, RS_FORMAT_FLOAT, 2, "uv1", {.data = mesh->further_uvs[0]}},
        {sizeof *all, RS_FORMAT_FLOAT, 2, "uv2", {.data = mesh->further_uvs[1]}},
        {sizeof *all, RS_FORMAT_FLOAT, 2, "uv3", {.data = mesh->further_uvs[2]}},
        {sizeof *all, RS_FORMAT_FLOAT, 4, "tangent", {.data = mesh->tangents}},
        {sizeof *all, mesh->color_format, mesh->color_components, "color", {.data = mesh->colors}},
    };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (!all[i].values.data)
            continue;
        attributes[count] = all[i];
        attributes[count].values.count = mesh->vertex_count;
        attributes[count++].values.stride = all[i].components * format_bytes(all[i].format);
    }
    return (rs_mesh){.size = sizeof(rs_mesh),
                     .attributes = {attributes, count, sizeof *attributes},
                     .triangles = {mesh->triangles, mesh->triangle_count, 3 * sizeof(uint32_t)},
                     .slots = {mesh->slots, mesh->slots ? mesh->triangle_count : 0, sizeof(uint32_t)}};
}
