/* The promises of host/scene/model.h. */
#include "targets.h"

#include "host/formats/points/points.h"
#include "host/octree/svo.h"
#include "host/scene/splat_set.h"

#include <math.h>

#include <string.h>

static bool are_finite(const float *values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static void check_mesh(const model_mesh *mesh) {
    const size_t count = mesh->vertex_count;
    REQUIRE(mesh->positions && mesh->triangle_count > 0);
    REQUIRE(are_finite(mesh->positions, 3 * count) && are_finite(mesh->normals, 3 * count));
    REQUIRE(are_finite(mesh->tangents, 4 * count) && are_finite(mesh->uvs, 2 * count));
    REQUIRE(mesh->color_format != RS_FORMAT_FLOAT ||
            are_finite(mesh->colors, mesh->color_components * count));
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        REQUIRE(mesh->triangles[i] < count);
}

static void check_node(const model *loaded, const scene_node *node) {
    for (const scene_value *value = node->first; value; value = value->next) {
        REQUIRE(!value_is_texture(value->key->type) ||
                value->number[0] < (double)model_count(loaded, NODE_TEXTURE));
        REQUIRE(strcmp(value->name, "image") != 0 || value->number[0] < (double)loaded->images.count);
        REQUIRE(isfinite(value->number[0] + value->number[1] + value->number[2]));
    }
}

static void check_instance(const model *loaded, const model_instance *instance) {
    for (size_t i = 0; i < instance->materials.count; i++)
        REQUIRE(instance->materials.data[i] == RS_NONE ||
                instance->materials.data[i] < model_count(loaded, NODE_MATERIAL));
    for (size_t i = 0; i < 12; i++)
        REQUIRE(isfinite(instance->to_model[i / 4][i % 4]));
}

static void check_pose(const model *loaded) {
    for (size_t i = 0; i < loaded->meshes.count; i++)
        check_mesh(&loaded->meshes.data[i]);
    for (size_t i = 0; i < loaded->instances.count; i++) {
        const model_instance *instance = &loaded->instances.data[i];
        REQUIRE(instance->mesh < loaded->meshes.count && instance->materials.count > 0);
        const model_mesh *mesh = &loaded->meshes.data[instance->mesh];
        for (size_t t = 0; mesh->slots && t < mesh->triangle_count; t++)
            REQUIRE(mesh->slots[t] < instance->materials.count);
        check_instance(loaded, instance);
    }
    for (size_t i = 0; i < loaded->octree_instances.count; i++) {
        const model_instance *instance = &loaded->octree_instances.data[i];
        REQUIRE(instance->mesh < loaded->octrees.count);
        REQUIRE(instance->materials.count >= svo_view(loaded->octrees.data[instance->mesh]).material_count);
        check_instance(loaded, instance);
    }
    for (size_t i = 0; i < loaded->cameras.count; i++) {
        const double *ahead = loaded->cameras.data[i].forward, *up = loaded->cameras.data[i].up;
        REQUIRE(fabs(hypot(hypot(ahead[0], ahead[1]), ahead[2]) - 1) < 1e-4);
        REQUIRE(fabs(ahead[0] * up[0] + ahead[1] * up[1] + ahead[2] * up[2]) < 1e-4);
    }
    REQUIRE(isfinite(model_summarize(loaded).area));
}

static void check_splats(const splat_set *set) {
    REQUIRE(set->splats.count > 0 && set->degree <= SPLAT_MAX_DEGREE);
    REQUIRE(set->harmonics.count == 3 * harmonic_count(set->degree) * set->splats.count);
    REQUIRE(isfinite(set->radius) && isfinite(box_radius(set->bounds)));
    for (const rs_splat *next = set->splats.data; next < set->splats.data + set->splats.count; next++) {
        const float *turn = next->rotation;
        REQUIRE(are_finite(next->centre, 3) && are_finite(next->color, 3) && isfinite(next->harmonic_scale));
        REQUIRE(next->opacity >= 0 && next->opacity <= 1 && are_finite(next->deviations, 3));
        REQUIRE(fminf(next->deviations[0], fminf(next->deviations[1], next->deviations[2])) >= 0);
        REQUIRE(fabsf(hypotf(hypotf(turn[0], turn[1]), hypotf(turn[2], turn[3])) - 1) < 1e-4F);
    }
}

void check_model(model *loaded) {
    for (node_kind kind = 0; kind < NODE_KIND_COUNT; kind++)
        for (size_t i = 0; i < model_count(loaded, kind); i++)
            check_node(loaded, model_node(loaded, kind, i));
    for (size_t i = 0; loaded->cloud && i < loaded->cloud->points.count; i++) {
        const scan_point *next = &loaded->cloud->points.data[i];
        REQUIRE(isfinite(vector_length(vector_of(next->position))) && are_finite(next->normal, 3) &&
                are_finite(next->color, 3));
    }
    if (loaded->splats)
        check_splats(loaded->splats);
    check_pose(loaded);
    for (uint32_t clip = 0; clip < 2 && clip < loaded->animation.clips.count; clip++)
        if (model_pose(loaded, clip, 0.4 * loaded->animation.clips.data[clip].duration, &NO_ERROR))
            check_pose(loaded);
}
