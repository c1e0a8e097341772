#include "host/scene/mesh.h"

#include "host/base/record_set.h"

/* Gives each vertex the number of its position among the different ones, which is never above its own. */
static uint32_t *weld_vertices(const model_mesh *mesh) {
    record_set different = {.record_size = sizeof(float[3])};
    uint32_t *numbers = allocate_array(mesh->vertex_count, sizeof *numbers);
    for (size_t vertex = 0; numbers && vertex < mesh->vertex_count; vertex++) {
        const float *given = &mesh->positions[3 * vertex];
        const float position[3] = {given[0] + 0.0F, given[1] + 0.0F, given[2] + 0.0F}; /* Makes -0 into 0. */
        if (!record_set_intern(&different, position, &numbers[vertex])) {
            free(numbers);
            numbers = NULL;
        }
    }
    record_set_free(&different);
    return numbers;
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
