/* The cameras against geometry, and the lens and the pixel filters against their densities. */
#include "tests/unit/kernel/chi_square.h"

#include "kernel_src/camera/camera.h"

TestSuite(camera, .fini = fixture_free);

static const rs_vec2 size = {200, 100};

static rs_ray ray_of(rs_node camera, float x, float y) {
    return camera_ray(&fixture_pack((rs_scene){.camera = &camera}).scene->view.camera, vec2(x, y), size,
                      uniform2());
}

/* Where a ray crosses the plane at a distance of 1 along -Z. */
static rs_vec3 on_screen(rs_ray ray) {
    return add_scaled3(ray.origin, ray.direction, -1 / ray.direction.z);
}

Test(camera, perspective_spans_its_field_of_view) {
    EXPECT_VEC3(on_screen(ray_of((rs_node)NODE(perspective, SET(fov, 90)), 0, 0)), -2, 1, -1, 1e-5f);
    const rs_node shifted = NODE(perspective, SET(fov, 90), SET(pixel_aspect, 2), SET(shift, 0.1, 0.25));
    EXPECT_VEC3(on_screen(ray_of(shifted, 100, 50)), 0.4f, 0.5f, -1, 1e-5f);
    EXPECT_VEC3(on_screen(ray_of(shifted, 90, 75)), 0, 0, -1, 1e-5f);
}

Test(camera, orthographic_rays_are_parallel) {
    const rs_ray ray = ray_of((rs_node)NODE(orthographic, SET(height, 4), SET(position, 0, 0, 7)), 200, 75);
    EXPECT_VEC3(ray.origin, 4, -1, 7, 1e-6f);
    EXPECT_VEC3(ray.direction, 0, 0, -1, 0);
}

Test(camera, latlong_along_x_sees_what_a_world_image_holds) {
    const rs_node latlong = NODE(latlong, SET(forward, 1, 0, 0));
    for (int i = 0; i < 20; i++) {
        const rs_vec2 at = uniform2();
        const rs_vec3 seen = ray_of(latlong, at.x * size.x, at.y * size.y).direction;
        cr_expect_float_eq(0.5 + atan2f(seen.z, seen.x) / (2 * M_PI), at.x, 1e-5);
        cr_expect_float_eq(seen.y, cos(M_PI * at.y), 1e-5);
    }
}

Test(camera, a_lens_is_sampled_evenly_and_its_rays_meet_at_the_focus) {
    const rs_node lens = NODE(perspective, SET(fov, 90), SET(aperture_radius, 0.5), SET(focus_distance, 3));
    const rs_camera_data *camera = &fixture_pack((rs_scene){.camera = &lens}).scene->view.camera;
    double found[64] = {0};
    double expected[64] = {0};
    for (int i = 0; i < 64 * 400; i++) {
        const rs_ray ray = camera_ray(camera, vec2(150, 25), size, uniform2());
        if (!near3(add_scaled3(ray.origin, ray.direction, -3 / ray.direction.z), vec3(3, 1.5f, -3), 1e-5f))
            cr_assert_fail("a ray misses the focus");
        const int ring = (int)(8 * dot3(ray.origin, ray.origin) / 0.25001f);
        found[8 * ring + (int)(8 + 4 * atan2f(ray.origin.y, ray.origin.x) / RS_PI) % 8]++;
        expected[i % 64]++;
    }
    EXPECT_FIT(chi_square_score(found, expected, 64), "%s", "the lens");
}

/* Up to a factor, at a distance in pixels. */
static double filter_weight(int filter, double x) {
    const double phase = 2 * M_PI * (x / 3 + 0.5);
    const double window =
        0.35875 - 0.48829 * cos(phase) + 0.14128 * cos(2 * phase) - 0.01168 * cos(3 * phase);
    return filter == 0 ? fabs(x) < 0.5 : filter == 1 ? exp(-2 * x * x) : fabs(x) < 1.5 ? window : 0;
}

Test(camera, pixel_filters_are_sampled_by_their_weights) {
    const char *const names[] = {"box", "gaussian", "blackman_harris"};
    for (int filter = 0; filter < 3; filter++) {
        const rs_node node = {.size = sizeof node, .type = names[filter]};
        const rs_view_data *view = &fixture_pack((rs_scene){.filter = &node}).scene->view;
        double found[16] = {0};
        double expected[16] = {0};
        double total = 0;
        for (int i = 0; i < 1600; i++)
            total += filter_weight(filter, (i + 0.5) / 400 - 2);
        for (int i = 0; i < 1600; i++)
            expected[i / 100] += filter_weight(filter, (i + 0.5) / 400 - 2) * CHI_SAMPLES / total;
        for (int i = 0; i < CHI_SAMPLES; i++)
            found[(int)(4 * (sample_filter(view, uniform()) + 2))]++;
        EXPECT_FIT(chi_square_score(found, expected, 16), "the filter %s", names[filter]);
    }
}
