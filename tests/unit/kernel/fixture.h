/* Describes small scenes as a host would, and packs them, so that a test can call the kernels' functions. */
#ifndef TESTS_UNIT_KERNEL_FIXTURE_H
#define TESTS_UNIT_KERNEL_FIXTURE_H

#include "plugins/sdk/scene/pack.h"

#include "kernel_src/stages/shader_setup.h"

#include <criterion/criterion.h>

/* clang-format off */
#define LIST(type, ...) \
    {(const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type), sizeof(type)}
#define SET(name, ...) {sizeof(rs_parameter), RS_NONE, #name, NULL, {__VA_ARGS__}}
#define SET_TEXTURE(name, texture, ...) {sizeof(rs_parameter), texture, #name, NULL, {__VA_ARGS__}}
#define SET_WORD(name, word) {sizeof(rs_parameter), RS_NONE, #name, #word, {0}}
#define NODE(type, ...) {sizeof(rs_node), #type, NULL, LIST(rs_parameter, __VA_ARGS__)}
#define FLOATS(name, components, ...)                                                               \
    {sizeof(rs_attribute), RS_FORMAT_FLOAT, components, #name,                                      \
     {(const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float) / components, \
      components * sizeof(float)}}
/* The unit square of the XY plane, facing +Z, with further attributes for its four corners. */
#define SQUARE(...)                                                                               \
    {sizeof(rs_mesh), LIST(rs_attribute, FLOATS(position, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0), __VA_ARGS__), \
     {(const uint32_t[]){0, 1, 2, 3, 2, 1}, 2, 3 * sizeof(uint32_t)}, .slots = {0}}
#define SQUARE_UVS FLOATS(uv0, 2, 0, 0, 1, 0, 0, 1, 1, 1)
/* Of mesh 0 with material 0, given the rows of its transform. */
#define INSTANCE(...) {sizeof(rs_instance), RS_GEOMETRY_MESH, 0, 1, {__VA_ARGS__}, .materials = LIST(uint32_t, 0)}
#define IN_PLACE INSTANCE({1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0})
/* clang-format on */

static rs_packed_scene fixture;

static inline void fixture_free(void) {
    rs_packed_free(&fixture);
}

/* The view and the world may be left out. */
static inline bool fixture_try(rs_scene scene, rs_error *error) {
    static const rs_node path = {.size = sizeof path, .type = "path"};
    static const rs_node box = {.size = sizeof box, .type = "box"};
    static const rs_node perspective = {.size = sizeof perspective, .type = "perspective"};
    static const rs_node black = {.size = sizeof black, .type = "constant"};
    scene.size = sizeof scene;
    scene.integrator = scene.integrator ? scene.integrator : &path;
    scene.filter = scene.filter ? scene.filter : &box;
    scene.camera = scene.camera ? scene.camera : &perspective;
    scene.world = scene.world ? scene.world : &black;
    fixture_free();
    *error = (rs_error){.size = sizeof *error};
    return rs_pack_scene(&scene, 1, &fixture, error);
}

/* The queue lasts until the next call, or fixture_free(). */
static inline rs_queue fixture_pack(rs_scene scene) {
    rs_error error;
    cr_assert(fixture_try(scene, &error), "%s", error.message);
    /* These tests take basic materials through shader_eval() too. */
    return (rs_queue){.values.uses =
                          fixture.uses | (fixture.uses & RS_USES_MAPS ? RS_USES_RICH_MATERIALS : 0),
                      .scene = rs_blob_at(&fixture.tables, 0),
                      .geometry = fixture.geometry.bytes,
                      .texels = fixture.texels.bytes};
}

/* The point (x, y) of the first instance of a SQUARE, where x + y is at most 1. */
static inline rs_surface fixture_surface(const rs_queue *queue, float x, float y, rs_vec3 direction) {
    return surface_of_hit(queue, (rs_hit){1, x, y, 0, 0}, direction);
}

/* From SplitMix64, which shares nothing with the kernels' sampler. */
static inline float uniform(void) {
    static uint64_t state;
    uint64_t bits = state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (float)(bits >> 40) * 0x1p-24f;
}

static inline rs_vec2 uniform2(void) {
    const float x = uniform();
    return vec2(x, uniform());
}

static inline rs_vec3 uniform_direction(void) {
    const float z = 2 * uniform() - 1;
    const float angle = 2 * RS_PI * uniform();
    return vec3(sqrtf(1 - z * z) * cosf(angle), sqrtf(1 - z * z) * sinf(angle), z);
}

/* Point `i` of `count` that fill the unit cube evenly: steps along z, and Roberts' lattice across. */
static inline rs_vec3 lattice_point(uint32_t i, uint32_t count) {
    return vec3((float)((i * 3242174889u + 0x80000000u) >> 8) * 0x1p-24f,
                (float)((i * 2447445414u + 0x80000000u) >> 8) * 0x1p-24f, ((float)i + 0.5f) / (float)count);
}

static inline bool near3(rs_vec3 a, rs_vec3 b, float tolerance) {
    return length3(sub3(a, b)) <= tolerance;
}

#define EXPECT_VEC3(found, x_, y_, z_, tolerance)                                                          \
    do {                                                                                                   \
        const rs_vec3 got = (found);                                                                       \
        cr_expect(near3(got, vec3(x_, y_, z_), tolerance), "%s is %g %g %g", #found, got.x, got.y, got.z); \
    } while (0)

#endif
