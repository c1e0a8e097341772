/* Lights, colour temperature, the sky and the up axis, against geometry and published values. */
#include "host/procedural/blackbody.h"
#include "host/procedural/environment.h"
#include "tests/support/built_scene.h"

TestSuite(scene_light, .fini = free_built_scene);

/* Chromaticities of the Planckian locus; 2856 K is CIE illuminant A. */
Test(scene_light, temperatures_lie_on_the_planckian_locus_at_luminance_one) {
    static const double locus[][3] = {
        {2856, 0.4476, 0.4074}, {6500, 0.3135, 0.3237}, {10000, 0.2807, 0.2884}};
    static const affine to_xyz = {
        {{0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505}}};
    for (size_t i = 0; i < COUNT_OF(locus); i++) {
        const vector xyz = affine_direction(&to_xyz, blackbody_color(locus[i][0]));
        cr_assert_float_eq(xyz.y, 1, 1e-9);
        cr_assert_float_eq(xyz.x / (xyz.x + xyz.y + xyz.z), locus[i][1], 0.002);
        cr_assert_float_eq(xyz.y / (xyz.x + xyz.y + xyz.z), locus[i][2], 0.002);
    }
    BUILD("light a.type=sun", "light a.irradiance=2", "light a.temperature=2856");
    expect_near(parameter(&built.lights.data[0], "irradiance"), vector_scale(blackbody_color(2856), 2));
}

Test(scene_light, a_rectangle_faces_what_it_looks_at_with_its_width_level) {
    BUILD("light a.type=rectangle", "light a.position=1 2 3", "light a.look_at=3 0 4", "light a.size=4 0.5");
    const vector width = parameter(&built.lights.data[0], "edge_u");
    expect_near(vector_cross(width, parameter(&built.lights.data[0], "edge_v")),
                (vector){4 / 3.0, -4 / 3.0, 2 / 3.0});
    cr_assert(fabs(width.y) < 1e-12 && fabs(vector_length(width) - 4) < 1e-12);
    BUILD("light a.type=disc", "light a.radius=2");
    expect_near(
        vector_cross(parameter(&built.lights.data[0], "edge_u"), parameter(&built.lights.data[0], "edge_v")),
        (vector){0, -16, 0});
}

Test(scene_light, a_sphere_s_intensity_is_its_radiance_times_its_outline) {
    BUILD("light a.type=sphere", "light a.radius=2", "light a.radiance=1 2 0");
    expect_near(parameter(&built.lights.data[0], "intensity"), (vector){4 * M_PI, 8 * M_PI, 0});
}

Test(scene_light, a_later_type_lets_the_earlier_one_s_keys_lapse) {
    BUILD("light a.type=point", "light a.position=1", "light a.radius=1", "light a.type=sun");
    cr_assert(built.lights.data[0].parameters.count == 0);
}

Test(scene_light, with_z_up_shapes_defaults_and_the_world_turn_and_coordinates_do_not) {
    BUILD("scene.up=z", "object floor.shape=quad", "object floor.scale=4 2 1", "object floor.translate=0 0 1",
          "light a.type=sun", "world.preset=studio", "world.rotation=90", "camera.view=front");
    expect_near(built.bounds.low, (vector){-2, -1, 1});
    expect_near(built.bounds.high, (vector){2, 1, 1});
    expect_near(parameter(&built.lights.data[0], "direction"), (vector){0, 0, -1});
    expect_near(parameter(built.description.world, "y_axis"), (vector){0, 0, 1});
    expect_near(parameter(built.description.world, "x_axis"), (vector){0, 1, 0});
    expect_near(parameter(built.description.camera, "forward"), (vector){0, 1, 0});
    expect_near(parameter(built.description.camera, "up"), (vector){0, 0, 1});
}

/* Straight up, each layer's optical depth is its coefficient times its thickness. */
Test(scene_light, a_high_sun_is_dimmed_by_the_atmosphere_s_optical_depth) {
    BUILD("world.preset=sky", "world.sun_elevation=90", "world.haze=10");
    const double depth = 13.558e-3 * 8 + 10 * 4.44e-3 * 1.2 + 1.881e-3 * 15;
    cr_assert_float_eq(parameter(&built.lights.data[0], "irradiance").y / SOLAR_IRRADIANCE, exp(-depth),
                       0.005);
}

static vector sky_irradiance(void) {
    const rs_image *sky = &built.images.data[0];
    vector sum = {0};
    for (uint64_t y = 0; y < sky->rows.count / 2; y++) {
        const double polar = M_PI * ((double)y + 0.5) / (double)sky->rows.count;
        for (size_t x = 0; x < sky->width; x++)
            sum = vector_step(sum, vector_of_floats(&ABI_ELEMENT(float, sky->rows, y) + 3 * x),
                              sin(polar) * cos(polar));
    }
    return vector_scale(sum, 2 * M_PI * M_PI / (double)(sky->width * sky->rows.count));
}

/* Rayleigh scattering sends as much up as down, and haze sends most of its share down. */
Test(scene_light, the_sky_gives_back_about_half_of_what_clear_air_takes_from_the_sun) {
    BUILD("world.preset=sky", "world.sun_elevation=90", "world.haze=0", "world.ground_color=0");
    const vector sky = sky_irradiance();
    const double scattered = SOLAR_IRRADIANCE * (1 - exp(-33.1e-3 * 8));
    cr_assert_float_eq(sky.z / scattered, 0.5, 0.05, "%g", sky.z / scattered);
    cr_assert(sky.z > sky.y && sky.y > sky.x);
}

Test(scene_light, the_sky_is_brightest_beside_its_sun_which_reddens_as_it_sets) {
    BUILD("world.preset=sky", "world.sun_elevation=5", "world.sun_azimuth=90");
    const vector sun = parameter(&built.lights.data[0], "irradiance");
    expect_near(parameter(&built.lights.data[0], "direction"),
                (vector){-cos(radians(5)), -sin(radians(5)), 0});
    cr_assert(sun.x > 1.5 * sun.y && sun.y > 2 * sun.z);
    const rs_image *sky = &built.images.data[0];
    const float *row = &ABI_ELEMENT(float, sky->rows, sky->rows.count * 85 / 180);
    for (size_t x = 0; x < sky->width; x++)
        cr_assert(row[3 * x] <= 1.0001F * row[3 * (size_t)(sky->width / 2)]);
    BUILD("world.preset=sky", "world.sun_elevation=-4");
    cr_assert(built.lights.count == 0 && sky_irradiance().z > 0);
}

Test(scene_light, a_map_s_white_level_is_that_of_a_surface_which_faces_its_light) {
    cr_assert_float_eq(
        environment_white_level(&(image){1, 1, RS_FORMAT_FLOAT, 3, .pixels = (float[]){1, 3, 2}}), 3, 1e-6);
    cr_assert_float_eq(environment_white_level(&(image){2, 1, RS_FORMAT_FLOAT, 1, .pixels = (float[]){0, 5}}),
                       5, 0.01);
    static float sun[64][128];
    sun[20][77] = 1000;
    const double irradiance = 1000 * 2 * M_PI / 128 * (cos(M_PI * 20 / 64) - cos(M_PI * 21 / 64));
    cr_assert_float_eq(environment_white_level(&(image){128, 64, RS_FORMAT_FLOAT, 1, .pixels = sun}),
                       0.75 * irradiance / M_PI, 1e-6);
}
