#include "host/conformance/props.h"

#include "host/base/abi_array.h"
#include "host/conformance/check.h"
#include "host/octree/svo.h"
#include "host/procedural/shapes.h"

#include <string.h>

static void store(uint32_t format, void *values, size_t index, float value) {
    if (format == RS_FORMAT_U8)
        ((uint8_t *)values)[index] = (uint8_t)(value * 255);
    else if (format == RS_FORMAT_U16)
        ((uint16_t *)values)[index] = (uint16_t)(value * 65535);
    else
        ((float *)values)[index] = value;
}

typedef struct attribute_kind {
    const char *word, *name;
    uint32_t format, components;
} attribute_kind;

static const attribute_kind attribute_kinds[] = {
    {"position", "position", RS_FORMAT_FLOAT, 3}, {"normal", "normal", RS_FORMAT_FLOAT, 3},
    {"tangent", "tangent", RS_FORMAT_FLOAT, 4},   {"uv0", "uv0", RS_FORMAT_FLOAT, 2},
    {"uv1", "uv1", RS_FORMAT_FLOAT, 2},           {"uv2", "uv2", RS_FORMAT_FLOAT, 2},
    {"uv3", "uv3", RS_FORMAT_FLOAT, 2},           {"color", "color", RS_FORMAT_FLOAT, 3},
    {"byte_color", "color", RS_FORMAT_U8, 4},     {"short_color", "color", RS_FORMAT_U16, 3}};

/* Each differs from what a device would take in its absence: a cube's normals point to its corners, and
 * tangents run across the texture. */
static float attribute_value(const char *name, const model_mesh *shape, size_t vertex, uint32_t component) {
    const float *position = &shape->positions[3 * vertex];
    if (strcmp(name, "position") == 0 || strcmp(name, "normal") == 0)
        return position[component];
    if (strcmp(name, "tangent") == 0)
        return (const float[]){0.1F, 1, 0.3F, -1}[component];
    if (strcmp(name, "color") == 0)
        return component < 3 ? 0.5F + 0.9F * position[component] : 1;
    const uint32_t set = (uint32_t)(name[2] - '0');
    return set == 0 ? shape->uvs[2 * vertex + component] : 0.5F + position[(set + component) % 3];
}

static bool make_attribute(const attribute_kind *kind, const model_mesh *shape, arena *memory,
                           rs_attribute *attribute) {
    const size_t stride = kind->components * format_bytes(kind->format);
    void *values = arena_allocate(memory, shape->vertex_count, stride);
    for (size_t i = 0; values && i < shape->vertex_count * kind->components; i++)
        store(kind->format, values, i,
              attribute_value(kind->name, shape, i / kind->components, (uint32_t)(i % kind->components)));
    *attribute = (rs_attribute){
        sizeof *attribute, kind->format, kind->components, kind->name, {values, shape->vertex_count, stride}};
    return values != NULL;
}

bool prop_mesh(const rs_node *node, arena *memory, model *shape, rs_mesh *mesh, rs_error *error) {
    if (!shape_make(node->type, shape, error))
        return false;
    const model_mesh *source = &shape->meshes.data[0];
    rs_attribute *attributes = arena_allocate(memory, COUNT_OF(attribute_kinds), sizeof *attributes);
    uint32_t *slots = arena_allocate(memory, source->triangle_count, sizeof *slots);
    bool ok = attributes && slots;
    size_t count = 0;
    for (size_t i = 0; ok && i < COUNT_OF(attribute_kinds); i++)
        if (i == 0 || find_parameter(node, attribute_kinds[i].word))
            ok = make_attribute(&attribute_kinds[i], source, memory, &attributes[count++]);
    for (size_t i = 0; ok && i < source->triangle_count; i++)
        slots[i] = i % 2;
    *mesh = (rs_mesh){.size = sizeof *mesh,
                      .attributes = ABI_ARRAY(attributes, count),
                      .triangles = {source->triangles, source->triangle_count, sizeof(uint32_t[3])},
                      .slots = ABI_ARRAY(slots, find_parameter(node, "slots") ? source->triangle_count : 0)};
    return ok || FAIL_MEMORY(error, "a mesh");
}

static float random_share(uint64_t *state) {
    return (float)(next_random(state) >> 8) / (1 << 24);
}

enum {
    SKY_IMAGE = 1,
    NORMAL_IMAGE = 3,
    IMAGE_WIDTH = 6,
    IMAGE_HEIGHT = 5
};

bool prop_images(arena *memory, rs_array *images) {
    static const uint32_t kinds[][2] = {
        {RS_FORMAT_U8, 4}, {RS_FORMAT_FLOAT, 3}, {RS_FORMAT_U16, 2}, {RS_FORMAT_U8, 3}, {RS_FORMAT_U8, 1}};
    rs_image *made = arena_allocate(memory, COUNT_OF(kinds), sizeof *made);
    uint64_t random = 1;
    for (size_t number = 0; made && number < COUNT_OF(kinds); number++) {
        const uint32_t format = kinds[number][0];
        const uint32_t channels = kinds[number][1];
        const size_t stride = IMAGE_WIDTH * format_bytes(format) * channels;
        void *pixels = arena_allocate(memory, IMAGE_HEIGHT, stride);
        if (!pixels)
            return false;
        for (size_t i = 0; i < (size_t)IMAGE_WIDTH * IMAGE_HEIGHT * channels; i++) {
            float value = random_share(&random);
            if (number == SKY_IMAGE && i / channels == IMAGE_WIDTH + 1)
                value += 12;
            if (number == NORMAL_IMAGE)
                value = i % channels == 2 ? 0.9F : 0.2F + 0.6F * value;
            store(format, pixels, i, value);
        }
        made[number] =
            (rs_image){sizeof *made, format, channels, IMAGE_WIDTH, .rows = {pixels, IMAGE_HEIGHT, stride}};
    }
    *images = ABI_ARRAY(made, COUNT_OF(kinds));
    return made != NULL;
}

static bool make_sparse_grid(arena *memory, rs_grid *made) {
    static const rs_brick bricks[] = {
        {{0, 0, 0}, 1, 2}, {{1, 0, 0}, 0, 1}, {{1, 1, 1}, 1, 1.5F}, {{0, 1, 1}, 0, 2}};
    uint16_t(*levels)[512] = arena_allocate(memory, 2, sizeof *levels);
    uint64_t random = 3;
    for (size_t i = 0; levels && i < 1024; i++)
        levels[i / 512][i % 512] = (uint16_t)(UINT16_MAX * random_share(&random));
    *made = (rs_grid){sizeof *made,
                      {15, 14, 13},
                      NULL,
                      ABI_ARRAY(bricks, COUNT_OF(bricks)),
                      .levels = ABI_ARRAY(levels, 2)};
    return levels != NULL;
}

bool prop_grids(arena *memory, bool with_sparse, rs_array *grids) {
    enum {
        X = 5,
        Y = 4,
        Z = 3,
        CELLS = X * Y * Z
    };
    rs_grid *made = arena_allocate(memory, 3, sizeof *made);
    uint64_t random = 2;
    for (size_t number = 0; made && number < 2; number++) {
        float *values = arena_allocate(memory, CELLS, sizeof *values);
        if (!values)
            return false;
        for (size_t i = 0; i < CELLS; i++)
            values[i] = fmaxf(3 * random_share(&random) - 1, 0);
        made[number] = (rs_grid){sizeof *made, {X, Y, Z}, .values = values};
    }
    *grids = ABI_ARRAY(made, with_sparse ? 3 : 2);
    return made && (!with_sparse || make_sparse_grid(memory, &made[2]));
}

bool prop_splats(arena *memory, rs_array *sets) {
    enum {
        COUNT = 60,
        HARMONIC_BYTES = 45
    };
    rs_splats *set = arena_allocate(memory, 1, sizeof *set);
    rs_splat *splats = arena_allocate(memory, COUNT, sizeof *splats);
    int8_t(*harmonics)[HARMONIC_BYTES] = arena_allocate(memory, COUNT, sizeof *harmonics);
    if (!set || !splats || !harmonics)
        return false;
    for (int i = 0; i < COUNT; i++) {
        const float turn = (float)i;
        splats[i] = (rs_splat){.opacity = 0.6F + 0.35F * sinf(7 * turn), .harmonic_scale = 0.002F};
        splats[i].rotation[0] = cosf(turn);
        splats[i].rotation[1 + i % 3] = sinf(turn);
        for (int axis = 0; axis < 3; axis++) {
            splats[i].centre[axis] = 0.45F * sinf(turn * (float)(2 + axis * axis));
            splats[i].deviations[axis] = 0.02F + 0.06F * (float)axis;
            splats[i].color[axis] = 0.6F + splats[i].centre[axis];
        }
        for (int j = 0; j < HARMONIC_BYTES; j++)
            harmonics[i][j] = (int8_t)(127 * sinf((float)(j * j)));
    }
    *set = (rs_splats){sizeof *set, 3, ABI_ARRAY(splats, COUNT), ABI_ARRAY(harmonics, COUNT), 0};
    *sets = ABI_ARRAY(set, 1);
    return true;
}

#define GYROID_PERIODS 2

svo *prop_octree(uint32_t resolution, rs_error *error) {
    const float step = 2 * (float)M_PI * GYROID_PERIODS / (float)resolution;
    float(*waves)[2] = allocate_array(resolution, sizeof *waves);
    for (uint32_t i = 0; waves && i < resolution; i++) {
        waves[i][0] = sinf((float)i * step);
        waves[i][1] = cosf((float)i * step);
    }
    ARRAY(voxel) voxels = {0};
    bool ok = waves != NULL;
    for (size_t cell = 0; ok && cell < (size_t)resolution * resolution * resolution; cell++) {
        const uint32_t x = (uint32_t)(cell % resolution);
        const uint32_t y = (uint32_t)(cell / resolution % resolution);
        const uint32_t z = (uint32_t)(cell / resolution / resolution);
        const float *a = waves[x];
        const float *b = waves[y];
        const float *c = waves[z];
        if (fabsf(a[0] * b[1] + b[0] * c[1] + c[0] * a[1]) > step)
            continue;
        voxel added = {.key = voxel_key(x, y, z), .value.material = 2 * x < resolution};
        for (int i = 0; i < 3; i++)
            added.value.color[i] = (uint8_t)(170 + 80 * (const float *[]){a, b, c}[i][0]);
        const float gradient[3] = {a[1] * b[1] - c[0] * a[0], b[1] * c[1] - a[0] * b[0],
                                   c[1] * a[1] - b[0] * c[0]};
        normal_encode(gradient, added.value.normal);
        ok = ARRAY_PUSH(&voxels, added);
    }
    const svo_description description = {.voxel_size = 1,
                                         .has = {true, true, true, true},
                                         .material_count = 2,
                                         .materials = {{.ior = 1.5F}, {.ior = 1.5F}}};
    svo *tree = ok || FAIL_MEMORY(error, "an octree")
                    ? svo_from_voxels(voxels.data, voxels.count, &description, "the gyroid", error)
                    : NULL;
    ARRAY_FREE(&voxels);
    free(waves);
    return tree;
}
