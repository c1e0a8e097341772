/* Poses, lends and frees a model. */
#include "host/scene/model.h"

#include "host/formats/points/points.h"
#include "host/octree/svo.h"

#include <assert.h>

bool model_pose(model *posed, uint32_t clip, double seconds, rs_error *error) {
    assert(clip == MODEL_DEFAULT_CLIP || clip < posed->animation.clips.count);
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

static void free_animation(model_animation *animation) {
    if (animation->release)
        animation->release(animation->context);
    for (size_t i = 0; i < animation->clips.count; i++)
        free(animation->clips.data[i].name);
    free(animation->clips.data);
}

void model_free(model *loaded) {
    free_animation(&loaded->animation);
    for (size_t i = 0; i < loaded->meshes.count; i++)
        model_mesh_free(&loaded->meshes.data[i]);
    for (size_t i = 0; i < loaded->instances.count; i++)
        free(loaded->instances.data[i].materials.data);
    for (size_t i = 0; i < loaded->materials.count; i++) {
        free(loaded->materials.data[i].name);
        free(loaded->materials.data[i].parameters.data);
    }
    for (size_t i = 0; i < loaded->images.count; i++)
        image_free(&loaded->images.data[i]);
    for (size_t i = 0; i < loaded->textures.count; i++)
        free(loaded->textures.data[i].parameters.data);
    for (size_t i = 0; i < loaded->cameras.count; i++)
        free(loaded->cameras.data[i].name);
    for (size_t i = 0; i < loaded->lights.count; i++)
        free(loaded->lights.data[i].name);
    for (size_t i = 0; i < loaded->octrees.count; i++)
        svo_close(loaded->octrees.data[i]);
    for (size_t i = 0; i < loaded->octree_instances.count; i++)
        free(loaded->octree_instances.data[i].materials.data);
    free((void *)loaded->octrees.data);
    free(loaded->octree_instances.data);
    point_cloud_free(&loaded->cloud);
    free(loaded->cameras.data);
    free(loaded->lights.data);
    free(loaded->meshes.data);
    free(loaded->instances.data);
    free(loaded->materials.data);
    free(loaded->textures.data);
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
