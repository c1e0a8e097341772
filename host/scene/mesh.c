#include "host/scene/mesh.h"

#include <string.h>

static size_t hash_position(const float position[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float value = position[axis] + 0.0F; /* Makes -0 into 0. */
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ hash >> 29 ^ bits) * 0x9e3779b97f4a7c15; /* Fibonacci hashing (Knuth) */
    }
    return (size_t)(hash >> 32);
}

static bool same_position(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* For each vertex, the first one at its position. */
static uint32_t *weld_vertices(const model_mesh *mesh) {
    size_t capacity = 16;
    while (capacity < 2 * mesh->vertex_count)
        capacity *= 2;
    uint32_t *table = allocate_array(capacity, sizeof *table);
    uint32_t *first = table ? calloc(mesh->vertex_count, sizeof *first) : NULL;
    if (first)
        memset(table, 0xff, capacity * sizeof *table);
    for (size_t vertex = 0; first && vertex < mesh->vertex_count; vertex++) {
        const float *position = &mesh->positions[3 * vertex];
        size_t slot = hash_position(position) & (capacity - 1);
        while (table[slot] != RS_NONE && !same_position(position, &mesh->positions[3 * (size_t)table[slot]]))
            slot = (slot + 1) & (capacity - 1);
        if (table[slot] == RS_NONE)
            table[slot] = (uint32_t)vertex;
        first[vertex] = table[slot];
    }
    free(table);
    return first;
}

static void add_triangle_normal(const model_mesh *mesh, size_t triangle, const uint32_t *welded,
                                float *sums) {
    vector edges[3];
    for (size_t i = 0; i < 3; i++)
        edges[i] = vector_subtract(mesh_corner_position(mesh, 3 * triangle + (i + 1) % 3),
                                   mesh_corner_position(mesh, 3 * triangle + i));
    const vector normal = vector_cross(edges[0], edges[1]);
    const double twice_area = vector_length(normal);
    for (size_t i = 0; i < 3 && twice_area > 0; i++) {
        const double angle = atan2(twice_area, -vector_dot(edges[i], edges[(i + 2) % 3]));
        float *sum = &sums[3 * (size_t)welded[mesh->triangles[3 * triangle + i]]];
        vector_store_floats(vector_add(vector_of_floats(sum), vector_scale(normal, angle / twice_area)), sum);
    }
}

float *mesh_smooth_normals(const model_mesh *mesh) {
    /* Below this, opposite triangles have cancelled and only rounding is left; zero means the face's normal.
     */
    const double least_sum = 1e-5;
    uint32_t *welded = weld_vertices(mesh);
    float *normals = welded ? calloc(mesh->vertex_count, sizeof(float[3])) : NULL;
    for (size_t triangle = 0; normals && triangle < mesh->triangle_count; triangle++)
        add_triangle_normal(mesh, triangle, welded, normals);
    for (size_t vertex = mesh->vertex_count; normals && vertex-- > 0;) {
        const vector sum = vector_of_floats(&normals[3 * (size_t)welded[vertex]]);
        vector_store_floats(vector_length(sum) > least_sum ? vector_unit(sum) : (vector){0},
                            &normals[3 * vertex]);
    }
    free(welded);
    return normals;
}

box mesh_bounds(const model_mesh *mesh, const affine *map) {
    box bounds = EMPTY_BOX;
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const vector position = mesh_corner_position(mesh, corner);
        box_add_point(&bounds, map ? affine_point(map, position) : position);
    }
    return bounds;
}

double mesh_triangle_area(const model_mesh *mesh, size_t triangle, const affine *map) {
    vector edges[2];
    for (size_t i = 0; i < 2; i++) {
        edges[i] = vector_subtract(mesh_corner_position(mesh, 3 * triangle + 1 + i),
                                   mesh_corner_position(mesh, 3 * triangle));
        if (map)
            edges[i] = affine_direction(map, edges[i]);
    }
    return vector_length(vector_cross(edges[0], edges[1])) / 2;
}
