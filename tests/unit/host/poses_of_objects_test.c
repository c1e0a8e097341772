/* An object's `matrix`, and its [pose] sections. */
#include "tests/support/built_scene.h"

TestSuite(poses_of_objects, .fini = free_built_scene);

static rs_error error = {.size = sizeof error};

/* Where a point of the first object is in a frame, counted from 1. */
static vector place_in(uint32_t frame, vector point) {
    cr_assert(scene_set_frame(&built, frame - 1, &(uint32_t){0}, &error), "%s", error.message);
    const affine map = affine_of(built.instances.data[0].to_world);
    return vector_add(affine_point(&map, point), vector_of(built.description.origin));
}

Test(poses_of_objects, the_later_of_a_matrix_and_its_parts_counts) {
    BUILD("object a.shape=cube", "object a.scale=7", "object a.matrix=0 -2 0 1  1 0 0 2  0 0 1 3  0 0 0 1");
    expect_near(place_in(1, (vector){1, 1, 1}), (vector){-1, 3, 4});
    BUILD("object a.shape=cube", "object a.matrix=0,-2,0,1,1,0,0,2,0,0,1,3,0,0,0,1",
          "object a.translate=1 0 0");
    expect_near(place_in(1, (vector){1, 1, 1}), (vector){2, 1, 1});
}

Test(poses_of_objects, each_key_has_its_own_curve_and_holds_beyond_it) {
    BUILD("animation.interpolation=linear", "object red box.shape=cube", "object red box.scale=2",
          "pose red box 2.translate=0 0 0", "pose red box 4.translate=0 4 0", "pose red box 1.rotate=0",
          "pose Red Box 9.rotate=0 720 0");
    cr_assert_eq(built.frame_count, 9);
    expect_near(place_in(3, (vector){1, 0, 0}), (vector){-2, 2, 0});
    expect_near(place_in(6, (vector){1, 0, 0}), (vector){0, 4, -2});
    expect_near(place_in(1, (vector){1, 0, 0}), (vector){2, 0, 0});
    BUILD("object a.shape=cube", "object a.matrix=0 -2 0 1  1 0 0 2  0 0 1 3  0 0 0 1",
          "pose a 1.translate=0", "pose a 5.translate=32 0 0");
    expect_near(place_in(2, (vector){1, 1, 1}), (vector){5 - 2, 1, 1}); /* Eased: 3 t^2 - 2 t^3. */
}

/* About any axis, by any angle up to half a turn, also when the object is stretched and mirrored. */
Test(poses_of_objects, between_matrices_an_object_turns_evenly) {
    unsigned short seed[3] = {1, 2, 3};
    for (int trial = 0; trial < 50; trial++) {
        const vector axis = vector_from_angles(360 * erand48(seed), 180 * erand48(seed) - 90);
        const double angle = trial ? 179.9 * erand48(seed) : 179.999;
        const affine start =
            affine_from_parts((double[]){trial % 2 ? -3 : 3, 0.01, 1},
                              (double[]){360 * erand48(seed), 360 * erand48(seed), 10}, (double[3]){0});
        BUILD("animation.interpolation=linear", "object a.shape=cube");
        for (int end = 0; end < 2; end++) {
            const affine turn = affine_rotation(axis, end * angle);
            double numbers[16] = {[15] = 1};
            memcpy(numbers, affine_compose(&turn, &start).rows, sizeof start.rows);
            cr_assert(scene_set_numbers(&all, end ? "pose a 5" : "pose a 1", "matrix", numbers, 16, &error));
        }
        finish_scene();
        const affine quarter = affine_rotation(axis, angle / 4);
        const vector point = {1, 50, -1};
        expect_near(place_in(2, point), affine_point(&quarter, affine_point(&start, point)));
    }
}

Test(poses_of_objects, mistakes_are_named) {
#define UNIT "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"
    static const char *const cases[][3] = {
        {"object a.matrix=1 0 0 0", NULL, "16 numbers"},
        {"object a.matrix=1 0 0 0 0 1 0 0 0 0 1 0 5 0 0 1", NULL, "row by row"},
        {"object a.matrix=1 1 0 0 1 1 0 0 0 0 1 0 0 0 0 1", NULL, "flattens"},
        {"pose a.scale=2", NULL, "and then a frame"},
        {"pose a 0.scale=2", NULL, "and then a frame"},
        {"pose b 1.scale=2", NULL, "undefined object 'b'"},
        {"pose a 1.scale=0", NULL, "scaled to zero"},
        {"pose a 1.scale=1", "pose a 2.scale=1 -1 1", "mirror it in all poses"},
        {"pose a 1.scale=1", "pose a 01.scale=2", "a second pose"},
        {"pose a 1.scale=1", "pose a 2.matrix=" UNIT, "only one has a 'matrix'"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        BUILD("object a.shape=cube");
        cr_assert(!(ini_read_assignment(&all, "", cases[i][0], &error) &&
                    (!cases[i][1] || ini_read_assignment(&all, "", cases[i][1], &error)) &&
                    scene_finish(&all, &(compile_options){.threads = 1}, &finished_keys, &built,
                                 &(uint32_t){0}, &error)));
        cr_assert(strstr(error.message, cases[i][2]), "%s", error.message);
    }
}
