/* The statement of a recipe that makes the last thing of a kind move. */
#include "host/base/abi_array.h"
#include "host/conformance/recipe.h"

#include <string.h>

static bool shift_node(recipe *made, const rs_node *node, const double *by, rs_node *key) {
    rs_parameter *parameters =
        arena_copy(&made->memory, node->parameters.data, node->parameters.count, sizeof *parameters);
    *key = *node;
    key->parameters.data = parameters;
    for (uint64_t i = 0; parameters && i < node->parameters.count; i++)
        for (int axis = 0; axis < 3 && strcmp(parameters[i].name, "position") == 0; axis++)
            parameters[i].value[axis] += by[axis];
    return parameters != NULL;
}

/* Each vector moves by as much as it points up, which shears the mesh. */
static void shear(rs_array vectors, const double *by, float *key) {
    for (uint64_t i = 0; i < vectors.count; i++) {
        const float *own = &ABI_ELEMENT(float, vectors, i);
        for (uint64_t axis = 0; axis < 3; axis++)
            key[3 * i + axis] = own[axis] + own[1] * (float)by[axis];
    }
}

static rs_array last_attribute(const recipe *made, const char *name) {
    const rs_attribute *attribute = made->meshes[made->scene.meshes.count - 1].attributes.data;
    while (strcmp(attribute->name, name) != 0)
        attribute++;
    return attribute->values;
}

static rs_track track_without_keys(const recipe *made, const char *what) {
    const rs_scene *all = &made->scene;
    if (strcmp(what, "camera") == 0)
        return (rs_track){sizeof(rs_track), RS_TRACK_CAMERA, 0, {.stride = sizeof(rs_node)}};
    if (strcmp(what, "light") == 0)
        return (rs_track){
            sizeof(rs_track), RS_TRACK_LIGHT, (uint32_t)all->lights.count - 1, {.stride = sizeof(rs_node)}};
    if (strcmp(what, "instance") == 0)
        return (rs_track){sizeof(rs_track),
                          RS_TRACK_INSTANCE,
                          (uint32_t)all->instances.count - 1,
                          {.stride = sizeof(double[3][4])}};
    return (rs_track){sizeof(rs_track),
                      strcmp(what, "normal") == 0 ? RS_TRACK_NORMALS : RS_TRACK_POSITIONS,
                      (uint32_t)all->meshes.count - 1,
                      {.stride = last_attribute(made, what).count * sizeof(float[3])}};
}

static bool write_key(recipe *made, const char *what, const rs_track *track, const double *by, void *key) {
    if (track->kind == RS_TRACK_CAMERA)
        return shift_node(made, &made->camera, by, key);
    if (track->kind == RS_TRACK_LIGHT)
        return shift_node(made, &made->lights[track->index], by, key);
    if (track->kind != RS_TRACK_INSTANCE) {
        shear(last_attribute(made, what), by, key);
        return true;
    }
    double(*map)[4] = memcpy(key, made->instances[track->index].to_world, track->keys.stride);
    for (int row = 0; row < 3; row++)
        map[row][3] += by[row];
    return true;
}

bool recipe_make_track(recipe *made, const char *what, const double by[3], uint32_t key_count,
                       rs_track *track) {
    *track = track_without_keys(made, what);
    char *keys = arena_allocate(&made->memory, key_count, track->keys.stride);
    track->keys.data = keys;
    track->keys.count = key_count;
    bool written = keys != NULL;
    for (uint32_t key = 0; written && key < key_count; key++) {
        const double share = key_count == 1 ? 1 : (double)key / (key_count - 1) - 0.5;
        written = write_key(made, what, track, (const double[]){share * by[0], share * by[1], share * by[2]},
                            keys + key * track->keys.stride);
    }
    return written;
}
