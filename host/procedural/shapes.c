#include "host/procedural/shapes.h"

#include "host/base/space.h"

#include <assert.h>
#include <string.h>

enum {
    /* Parts of each of the icosahedron's edges: the fewest that keep the sphere round to within 0.1%. */
    SPHERE_STEPS = 17,
    ICOSAHEDRON_FACES = 20,
    SPHERE_VERTICES = ICOSAHEDRON_FACES * (SPHERE_STEPS + 1) * (SPHERE_STEPS + 2) / 2,
    SPHERE_TRIANGLES = ICOSAHEDRON_FACES * SPHERE_STEPS * SPHERE_STEPS
};

static void add_vertex(model_mesh *mesh, vector position, double u, double v) {
    const size_t index = mesh->vertex_count++;
    vector_store_floats(position, &mesh->positions[3 * index]);
    if (mesh->normals)
        vector_store_floats(vector_unit(position), &mesh->normals[3 * index]);
    mesh->uvs[2 * index] = (float)u;
    mesh->uvs[2 * index + 1] = (float)v;
}

static void add_triangle(model_mesh *mesh, size_t a, size_t b, size_t c) {
    const uint32_t corners[3] = {(uint32_t)a, (uint32_t)b, (uint32_t)c};
    memcpy(&mesh->triangles[3 * mesh->triangle_count++], corners, sizeof corners);
}

/* A unit square that shows a whole texture, `height` along its normal from the origin. */
static void add_square(model_mesh *mesh, vector right, vector up, double height) {
    const size_t first = mesh->vertex_count;
    const vector center = vector_scale(vector_cross(right, up), height);
    for (int corner = 0; corner < 4; corner++) {
        const double u = corner == 1 || corner == 2;
        const double v = corner >= 2;
        add_vertex(mesh,
                   vector_add(center, vector_add(vector_scale(right, u - 0.5), vector_scale(up, v - 0.5))), u,
                   v);
    }
    add_triangle(mesh, first, first + 1, first + 2);
    add_triangle(mesh, first, first + 2, first + 3);
}

static void build_quad(model_mesh *mesh) {
    add_square(mesh, (vector){1, 0, 0}, (vector){0, 0, -1}, 0);
}

static void build_cube(model_mesh *mesh) {
    static const vector right_and_up[6][2] = {
        {{1, 0, 0}, {0, 1, 0}}, {{0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 1, 0}},
        {{0, 0, 1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, 0, 1}},
    };
    for (size_t face = 0; face < COUNT_OF(right_and_up); face++)
        add_square(mesh, right_and_up[face][0], right_and_up[face][1], 0.5);
}

static double longitude_u(vector direction) {
    return 0.5 + atan2(direction.x, direction.z) / (2 * M_PI);
}

/* Weighing the corners by sines spaces the points evenly along the arcs, where plain weights would leave the
 * largest triangles in the middle. A point on an edge gets the same bits from both faces. */
static void add_sphere_vertex(model_mesh *mesh, const vector corners[3], const int steps[3]) {
    const double edge_angle = atan(2);
    vector sum = {0};
    for (int i = 0; i < 3; i++)
        sum = vector_add(sum, vector_scale(corners[i], sin(edge_angle * steps[i] / SPHERE_STEPS)));
    const vector direction = vector_unit(sum);
    /* Textures repeat, so a face on the seam just runs past it. */
    const double face_u = longitude_u(vector_add(vector_add(corners[0], corners[1]), corners[2]));
    const double u = fabs(direction.y) == 1 ? face_u : face_u + remainder(longitude_u(direction) - face_u, 1);
    add_vertex(mesh, vector_scale(direction, 0.5), u, 0.5 + asin(direction.y) / M_PI);
}

static void add_sphere_face(model_mesh *mesh, vector a, vector b, vector c) {
    const vector corners[3] = {a, b, c};
    for (int row = 0; row <= SPHERE_STEPS; row++)
        for (int column = 0; column <= row; column++) {
            const size_t here = mesh->vertex_count;
            const size_t above = here - (size_t)row;
            add_sphere_vertex(mesh, corners, (const int[]){SPHERE_STEPS - row, row - column, column});
            if (column > 0)
                add_triangle(mesh, above - 1, here - 1, here);
            if (column > 0 && column < row)
                add_triangle(mesh, above - 1, here, above);
        }
}

/* One of the icosahedron's ten vertices off the poles, which lie above and below the equator by turns. */
static vector belt_vertex(int index) {
    const double angle = radians(36.0 * (index % 10));
    return vector_unit((vector){sin(angle), index % 2 ? -0.5 : 0.5, cos(angle)});
}

static void build_sphere(model_mesh *mesh) {
    for (int i = 0; i < 10; i += 2) {
        add_sphere_face(mesh, (vector){0, 1, 0}, belt_vertex(i), belt_vertex(i + 2));
        add_sphere_face(mesh, belt_vertex(i), belt_vertex(i + 1), belt_vertex(i + 2));
        add_sphere_face(mesh, belt_vertex(i + 2), belt_vertex(i + 1), belt_vertex(i + 3));
        add_sphere_face(mesh, (vector){0, -1, 0}, belt_vertex(i + 3), belt_vertex(i + 1));
    }
}

static const struct shape {
    const char *name;
    size_t vertex_count, triangle_count;
    bool has_normals;
    void (*build)(model_mesh *mesh);
} shapes[] = {
    {"cube", 24, 12, false, build_cube},
    {"sphere", SPHERE_VERTICES, SPHERE_TRIANGLES, true, build_sphere},
    {"quad", 4, 2, false, build_quad},
};

bool shape_make(const char *name, model *out, rs_error *error) {
    const struct shape *shape = shapes;
    while (shape < shapes + COUNT_OF(shapes) - 1 && strcmp(shape->name, name) != 0)
        shape++;
    assert(strcmp(shape->name, name) == 0);
    *out = (model){.up = MODEL_UP_Y};
    model_mesh mesh = {.positions = allocate_array(shape->vertex_count, sizeof(float[3])),
                       .normals =
                           shape->has_normals ? allocate_array(shape->vertex_count, sizeof(float[3])) : NULL,
                       .uvs = allocate_array(shape->vertex_count, sizeof(float[2])),
                       .triangles = allocate_array(shape->triangle_count, sizeof(uint32_t[3]))};
    const bool allocated =
        mesh.positions && mesh.uvs && mesh.triangles && (mesh.normals || !shape->has_normals);
    if (allocated)
        shape->build(&mesh);
    assert(!allocated ||
           (mesh.vertex_count == shape->vertex_count && mesh.triangle_count == shape->triangle_count));
    return (model_of_mesh(out, mesh) && allocated) || FAIL_MEMORY(error, "a shape");
}
