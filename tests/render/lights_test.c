/* Each kind of light against the closed form of its irradiance, at the centre of a white floor. */
#include "tests/render/measure.h"

TestSuite(lights, .init = workspace_enter, .fini = workspace_leave);

#define FLOOR                                                \
    "[camera]\nposition=0.1 0.1 0\nlook_at=0 0 0\nfov=0.1\n" \
    "[object floor]\nshape=quad\nmaterial=floor\nscale=0.1\n[material floor]\nbase_color=1\n"
#define GLOW "[material glow]\nbase_color=0\nspecular=0\nemission=3\n"

static void expect_irradiance(const char *lights, double expected) {
    EXPECT_WITHIN(0.005, M_PI * mean_radiance(FLOOR "specular=0\n%s", lights), expected, "%s", lights);
}

/* Of radiance 1, under the centre of a parallel rectangle: Howell's catalogue, factor B-3, four times. */
static double under_rectangle(double width, double depth, double height) {
    const double x = hypot(width / 2, height);
    const double z = hypot(depth / 2, height);
    return width / x * atan(depth / 2 / x) + depth / z * atan(width / 2 / z);
}

static double under_disc(double radius, double height) {
    return M_PI * radius * radius / (radius * radius + height * height);
}

Test(lights, points_and_spheres_follow_the_inverse_square) {
    expect_irradiance("[light a]\ntype=point\nposition=3 4 0\nintensity=50\n", 50 * 0.8 / 25);
    expect_irradiance("[light a]\ntype=point\nposition=3 4 0\nintensity=50\nradius=3.5\n", 50 * 0.8 / 25);
    expect_irradiance("[light a]\ntype=sphere\nposition=3 4 0\nradiance=2\nradius=1\n", 2 * M_PI * 0.8 / 25);
}

Test(lights, a_spot_fades_between_its_angles) {
#define SPOT "[light a]\ntype=spot\nposition=3 4 0\nintensity=50\n"
    expect_irradiance(SPOT "inner_angle=40\nouter_angle=50\n", 1.6);
    expect_irradiance(SPOT "inner_angle=55\nouter_angle=60\nradius=1\n", 1.6);
    expect_irradiance(SPOT "outer_angle=60\n", 1.6 * pow((0.8 - 0.5) / (1 - 0.5), 2));
    expect_irradiance(SPOT "outer_angle=36\n", 0);
}

Test(lights, a_sun_of_any_size_gives_its_irradiance) {
#define SUN "[light a]\ntype=sun\ndirection=3 -4 0\nirradiance=2\n"
    expect_irradiance(SUN "angle=0\n", 1.6);
    expect_irradiance(SUN, 1.6);
    expect_irradiance(SUN "angle=70\n", 1.6);
}

Test(lights, panels_near_and_far_give_their_form_factors) {
#define RECTANGLE "[light a]\ntype=rectangle\nsize=2 1\nradiance=3\n"
#define DISC "[light a]\ntype=disc\nradius=0.7\nradiance=3\n"
    expect_irradiance(RECTANGLE "position=0 0.3 0\n", 3 * under_rectangle(2, 1, 0.3));
    expect_irradiance(RECTANGLE "position=0 5 0\n", 3 * under_rectangle(2, 1, 5));
    expect_irradiance(RECTANGLE "position=0 1 0\ndirection=0 1 0\n", 0);
    expect_irradiance(DISC "position=0 0.3 0\n", 3 * under_disc(0.7, 0.3));
    expect_irradiance(DISC "position=0 5 0\n", 3 * under_disc(0.7, 5));
    /* One that lies on a ceiling is not hidden by it. */
    expect_irradiance(RECTANGLE "position=0 0.3 0\n[material black]\nbase_color=0\nspecular=0\n"
                                "[object ceiling]\nshape=quad\nmaterial=black\nscale=9\ntranslate=0 0.3 0\n",
                      3 * under_rectangle(2, 1, 0.3));
}

Test(lights, emissive_meshes_give_their_form_factors) {
#define QUAD "[object a]\nshape=quad\nmaterial=glow\nscale=2 1 1\n"
    expect_irradiance(GLOW QUAD "translate=0 0.3 0\n", 3 * under_rectangle(2, 1, 0.3));
    expect_irradiance(GLOW QUAD "translate=0 5 0\nrotate=180 0 0\n", 3 * under_rectangle(2, 1, 5));
    expect_irradiance("[render]\nsamples=256\n" GLOW "alpha=0.4\n" QUAD "translate=0 0.6 0\n",
                      0.4 * 3 * under_rectangle(2, 1, 0.6));
    expect_irradiance(GLOW "emission_texture=squares\n[texture squares]\ntype=checker\nscale=2\n" QUAD
                           "translate=0 0.6 0\n",
                      1.5 * under_rectangle(2, 1, 0.6));
    expect_irradiance(GLOW "[object a]\nshape=cube\nmaterial=glow\ntranslate=0 1.5 0\n",
                      3 * under_rectangle(1, 1, 1));
    expect_irradiance(GLOW "[object a]\nshape=sphere\nmaterial=glow\nscale=2\ntranslate=3 4 0\n",
                      3 * M_PI * 0.8 / 25);
}

/* A Radiance picture that is 4 within 45 degrees of the zenith, and black elsewhere. */
static void put_skylight(const char *path) {
    enum {
        WIDTH = 4,
        HEIGHT = 64
    };
    unsigned char bytes[64 + WIDTH * HEIGHT * 4] = {0};
    const int start = snprintf((char *)bytes, 64, "#?RADIANCE\n\n-Y %d +X %d\n", HEIGHT, WIDTH);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        bytes[start + i] = i % 4 == 3 ? 131 : 128;
    put_bytes(path, bytes, (size_t)start + (size_t)WIDTH * HEIGHT * 4);
}

Test(lights, a_world_gives_the_integral_of_its_radiance) {
    put_skylight("sky.hdr");
    expect_irradiance("[world]\ncolor=2\nhidden=true\n", 2 * M_PI);
    expect_irradiance("[world]\nimage=sky.hdr\nrotation=70\n", 4 * M_PI / 2);
}

Test(lights, lights_of_all_kinds_add_up) {
    put_skylight("sky.hdr");
    expect_irradiance("[render]\nsamples=512\n[world]\nimage=sky.hdr\nstrength=0.1\n"
                      "[light a]\ntype=point\nposition=3 4 0\nintensity=50\nradius=2\n"
                      "[light b]\ntype=spot\nposition=0 2 0\nintensity=4\ninner_angle=5\nouter_angle=10\n"
                      "[light c]\ntype=rectangle\nposition=0 1 0\nsize=2 1\n"
                      "[light d]\ntype=disc\nposition=0 0.5 0\nradius=0.7\n"
                      "[light e]\ntype=sun\ndirection=3 -4 0\nangle=20\n"
                      "[light f]\ntype=sun\nirradiance=0.3\nangle=0\n",
                      0.2 * M_PI + 1.6 + 1 + under_rectangle(2, 1, 1) + under_disc(0.7, 0.5) + 0.8 + 0.3);
}

Test(lights, a_mirror_shows_lamps_and_the_camera_does_not) {
#define LAMPS                                                                        \
    "[light a]\ntype=disc\nposition=-1 1 0\nlook_at=0 0 0\nradius=0.2\nradiance=3\n" \
    "[light b]\ntype=sphere\nposition=-2 2 0\nradius=0.2\nradiance=2\n"
    EXPECT_WITHIN(1e-4, mean_radiance(FLOOR "metallic=1\nroughness=0\n" LAMPS), 5, "%s", "the mirror");
    cr_expect_eq(mean_radiance("[camera]\nposition=0 0 0\nlook_at=-1 1 0\n" LAMPS), 0);
}

/* The floor sees the lamp's back, which is dark, and its front in the mirror, at which it aims rays. */
Test(lights, a_caustic_is_the_light_of_the_lamps_mirror_image) {
    expect_irradiance("[render]\nsamples=1024\nmax_bounces=1\n"
                      "[light a]\ntype=disc\nposition=0 1.5 0\ndirection=0 1 0\nradius=0.5\nradiance=3\n"
                      "[material mirror]\nbase_color=1\nmetallic=1\nroughness=0\n"
                      "[object mirror]\nshape=quad\nmaterial=mirror\ntranslate=0 2 0\n",
                      3 * under_disc(0.5, 2.5));
}
