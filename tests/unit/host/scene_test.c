/* Shapes, normals, the camera, the origin, the film's scale and the plan of passes, against geometry. */
#include "host/procedural/shapes.h"
#include "host/scene/mesh.h"
#include "tests/support/built_scene.h"

#include <stdio.h>

static model shape;

static void tear_down(void) {
    free_built_scene();
    model_free(&shape);
}

TestSuite(scene, .fini = tear_down);

static const model_mesh *make_shape(const char *name) {
    tear_down();
    cr_assert(shape_make(name, &shape, &NO_ERROR));
    return &shape.meshes.data[0];
}

static vector corner(const model_mesh *mesh, size_t index) {
    return vector_of_floats(&mesh->positions[3 * mesh->triangles[index]]);
}

static vector face_normal(const model_mesh *mesh, size_t triangle) {
    const vector first = corner(mesh, 3 * triangle);
    return vector_unit(vector_cross(vector_subtract(corner(mesh, 3 * triangle + 1), first),
                                    vector_subtract(corner(mesh, 3 * triangle + 2), first)));
}

Test(scene, the_sphere_is_round_to_a_thousandth_and_faces_outward) {
    const model_mesh *mesh = make_shape("sphere");
    double nearest = 1;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        nearest = fmin(nearest, vector_dot(face_normal(mesh, i), corner(mesh, 3 * i)));
        cr_assert_float_eq(vector_length(corner(mesh, 3 * i)), 0.5, 1e-7);
        cr_assert(fabsf(mesh->uvs[2 * mesh->triangles[3 * i]] - mesh->uvs[2 * mesh->triangles[3 * i + 1]]) <
                  0.21);
    }
    cr_assert(nearest >= 0.5 * 0.999, "%.6f", nearest / 0.5);
}

static int compare_edges(const void *first, const void *second) {
    for (int i = 0; i < 6; i++)
        if (((const float *)first)[i] != ((const float *)second)[i])
            return ((const float *)first)[i] < ((const float *)second)[i] ? -1 : 1;
    return 0;
}

Test(scene, the_sphere_has_no_cracks) {
    const model_mesh *mesh = make_shape("sphere");
    const size_t count = 3 * mesh->triangle_count;
    float(*edges)[6] = calloc(count, sizeof *edges);
    cr_assert(edges);
    for (size_t i = 0; i < count; i++) {
        vector_store_floats(corner(mesh, i), edges[i]);
        vector_store_floats(corner(mesh, i - i % 3 + (i + 1) % 3), edges[i] + 3);
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        const float reversed[6] = {edges[i][3], edges[i][4], edges[i][5],
                                   edges[i][0], edges[i][1], edges[i][2]};
        cr_assert(bsearch(reversed, edges, count, sizeof *edges, compare_edges));
    }
    free(edges);
}

Test(scene, the_quad_faces_up_with_its_texture_as_documented) {
    const model_mesh *mesh = make_shape("quad");
    expect_near(face_normal(mesh, 1), (vector){0, 1, 0});
    for (size_t i = 0; i < 4; i++)
        expect_near(vector_of_floats(&mesh->positions[3 * i]),
                    (vector){mesh->uvs[2 * i] - 0.5, 0, 0.5 - mesh->uvs[2 * i + 1]});
}

/* Only weighing by angle, across the faces' seams, points them along the diagonals however faces are split.
 */
Test(scene, smooth_normals_of_a_cube_point_along_its_diagonals) {
    const model_mesh *mesh = make_shape("cube");
    float *normals = mesh_smooth_normals(mesh);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        expect_near(vector_of_floats(&normals[3 * i]),
                    vector_unit(vector_of_floats(&mesh->positions[3 * i])));
    free(normals);
}

Test(scene, smooth_false_drops_normals_and_shares_the_rest) {
    BUILD("object a.shape=sphere", "object b.shape=sphere", "object b.smooth=false");
    const scene_mesh *meshes = built.meshes.data;
    cr_assert(meshes[0].geometry.normals && !meshes[1].geometry.normals &&
              meshes[0].geometry.positions == meshes[1].geometry.positions);
}

Test(scene, defaults_and_unused_materials_are_left_out) {
    BUILD("material unused.ior=2", "material m.roughness=0.5", "material m.thin=yes", "object a.shape=cube",
          "object a.material=m");
    cr_assert(built.materials.count == 1 && built.materials.data[0].parameters.count == 1);
    expect_near(parameter(&built.materials.data[0], "thin"), (vector){1, 0, 0});
}

Test(scene, a_view_along_y_has_minus_z_at_the_top) {
    BUILD("camera.position=0 5 0", "camera.look_at=0", "camera.aperture_radius=0.1");
    expect_near(parameter(built.description.camera, "up"), (vector){0, 0, -1});
    expect_near(parameter(built.description.camera, "focus_distance"), (vector){5, 0, 0});
}

Test(scene, a_camera_with_no_position_just_frames_the_scene) {
    BUILD("object a.shape=cube", "object a.scale=9 1 2", "render.width=100", "render.height=200",
          "camera.fov=90");
    const vector forward = parameter(built.description.camera, "forward");
    const vector right = vector_cross(forward, parameter(built.description.camera, "up"));
    double widest = 0;
    for (int i = 0; i < 8; i++) {
        const vector offset =
            vector_subtract(box_corner(built.bounds, i), parameter(built.description.camera, "position"));
        widest = fmax(widest, fabs(vector_dot(offset, right)) / vector_dot(offset, forward));
    }
    cr_assert(fabs(widest - 0.42) < 1e-9);
}

Test(scene, only_a_far_scene_gets_an_origin) {
    BUILD("object a.shape=cube", "object a.translate=2 0 0");
    expect_near(vector_of(built.description.origin), (vector){0});
    BUILD("object a.shape=cube", "object a.translate=6e6 0 0", "light l.type=point",
          "light l.position=6000000.25 1 0", "camera.position=6e6 0 3");
    expect_near(vector_of(built.description.origin), (vector){6e6, 0, 0});
    expect_near(parameter(&built.lights.data[0], "position"), (vector){0.25, 1, 0});
    expect_near(parameter(built.description.camera, "position"), (vector){0, 0, 3});
    cr_assert(built.instances.data[0].to_world[0][3] == 0);
}

static int32_t exponent_with(const char *type, const char *key, double value) {
    char assignment[96];
    snprintf(assignment, sizeof assignment, "%s=%.17g", key, value);
    BUILD("object a.shape=cube", "object a.material=m", "material m.ior=2", type, assignment);
    return built.film_exponent;
}

Test(scene, scaling_the_lights_shifts_the_film_exponent_exactly) {
    static const char *const lights[][2] = {{"film.filter=box", "world.color"},
                                            {"film.filter=box", "material m.emission"},
                                            {"light l.type=sun", "light l.irradiance"},
                                            {"light l.type=point", "light l.intensity"}};
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        const int32_t plain = exponent_with(lights[i][0], lights[i][1], 1);
        cr_assert(plain >= 24 && plain <= 27);
        for (int k = -20; k <= 20; k += 40)
            cr_assert(exponent_with(lights[i][0], lights[i][1], ldexp(1, k)) == plain - k);
    }
}

Test(scene, a_tiny_bright_emitter_does_not_saturate) {
    BUILD("object a.shape=cube", "object b.shape=quad", "object b.scale=1e-5", "object b.material=m",
          "material m.emission=1e10");
    cr_assert(ldexp(1e10, built.film_exponent) < 0x1p42 && ldexp(1e10, built.film_exponent) >= 0x1p41);
}
