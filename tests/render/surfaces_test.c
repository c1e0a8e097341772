/* Smooth shading, normal maps, coats, and surfaces that some rays do not meet, against closed forms. */
#include "tests/render/measure.h"

TestSuite(surfaces, .init = workspace_enter, .fini = workspace_leave);

#define WHITE "[material white]\nbase_color=1\nspecular=0\n"
#define BLACK "[material black]\nbase_color=0\nspecular=0\n"
#define FROM_ABOVE "[camera]\ntype=orthographic\nview_height=0.01\nposition=0 5 0\nlook_at=0 0 0\n"
#define FLOOR WHITE "[object floor]\nshape=quad\nscale=0.02\nmaterial=white\n"
#define SUN "[light sun]\ntype=sun\nirradiance=3.14159265\n"

/* A prism of eight sides around the Y axis, with the normals of a cylinder. */
static void put_column(void) {
    FILE *file = fopen("column.obj", "w");
    for (int i = 0; i < 8; i++) {
        const double x = sin(i * M_PI / 4), z = cos(i * M_PI / 4);
        fprintf(file, "v %f -1 %f\nv %f 1 %f\nvn %f 0 %f\n", x, z, x, z, x, z);
    }
    for (int i = 0; i < 8; i++) {
        const int next = (i + 1) % 8;
        fprintf(file, "f %d//%d %d//%d %d//%d %d//%d\n", 2 * i + 1, i + 1, 2 * next + 1, next + 1,
                2 * next + 2, next + 1, 2 * i + 2, i + 1);
    }
    cr_assert_eq(fclose(file), 0);
}

/* The point is a quarter of the way along a side that faces away from the sun, though its smooth normal does
 * not. */
TEST_ON_DEVICES(surfaces, light_follows_the_smooth_normal_past_the_edge) {
    put_column();
    const double x = 0.25 * sin(M_PI / 4), z = 0.75 + 0.25 * cos(M_PI / 4), sun = -70 * M_PI / 180;
    EXPECT_WITHIN(
        0.002,
        mean_radiance(
            "[camera]\ntype=orthographic\nview_height=0.001\nposition=%f 0 5\nlook_at=%f 0 0\n" WHITE
            "[object column]\nfile=column.obj\nmaterial=white\n[render]\nmax_bounces=0\n" SUN
            "direction=%f 0 %f\n",
            x, x, -sin(sun), -cos(sun)),
        cos(atan2(x, z) - sun), "%s", "the sun");
    EXPECT_WITHIN(
        0.001,
        mean_radiance("[camera]\ntype=orthographic\nview_height=0.5\nposition=0 0 5\nlook_at=0 0 0\n" WHITE
                      "[object column]\nfile=column.obj\nmaterial=white\n[world]\ncolor=1\n"),
        1, "%s", "a furnace");
}

TEST_ON_DEVICES(surfaces, normal_maps_keep_all_light) {
    const char *const materials[] = {"specular=0", "metallic=1\nroughness=0.3", "metallic=1\nroughness=0.8",
                                     "transmission=1\nthin=true\nroughness=0.4"};
    const char *const furnaces[] = {"[world]\ncolor=1\n",
                                    "[material wall]\nbase_color=0\nspecular=0\nemission=1\n"
                                    "[object room]\nshape=cube\nscale=20\nmaterial=wall\n"};
    for (int i = 0; i < 8; i++)
        EXPECT_WITHIN(
            0.012,
            mean_radiance(
                "[camera]\nposition=0 1 3\nlook_at=0 0 0\nfov=2\n%s[object floor]\nshape=quad\nmaterial=m\n"
                "[texture tilt]\ntype=checker\ncolor_a=0.5 0.85 0.85\ncolor_b=0.7 0.2 0.85\nscale=40\n"
                "[material m]\nbase_color=1\nnormal_texture=tilt\n%s\n",
                furnaces[i % 2], materials[i / 2]),
            1, "%s, furnace %d", materials[i / 2], i % 2);
}

TEST_ON_DEVICES(surfaces, a_coat_dims_the_light_under_it) {
    const char *lamp = "[material lamp]\nbase_color=0\nspecular=0\nemission=1\nclearcoat=1\n[object "
                       "lamp]\nshape=quad\nmaterial=lamp\n";
    EXPECT_WITHIN(1e-3, mean_radiance(FROM_ABOVE "%s", lamp), 0.96, "%s", "seen");
    /* Over a hemisphere, by the cosine, Schlick's weight has a mean of 1/21. */
    EXPECT_WITHIN(
        0.004,
        mean_radiance("[render]\nmax_bounces=0\n[camera]\nfov=1\nposition=0 0.1 0\nlook_at=0 0 0\n" FLOOR
                      "%sscale=2000\ntranslate=0 1 0\n",
                      lamp),
        0.96 * (1 - 1.0 / 21), "%s", "as a light");
}

TEST_ON_DEVICES(surfaces, each_kind_of_ray_meets_what_is_visible_to_it) {
    /* The lid glows with 0.25, and fills the floor's sky. */
    const char *lid = "[material lid]\nunlit=true\nbase_color=0.25\n[object lid]\nshape=quad\nscale=2000\n"
                      "translate=0 1 0\nmaterial=lid\n";
    const struct {
        const char *visible;
        double radiance;
    } cases[] = {{"all", 0.25},  {"camera", 0.25},           {"none", 1},
                 {"shadows", 0}, {"Shadows, bounces", 0.25}, {"bounces", 1.25}};
    const char *const lights[] = {SUN, SUN "angle=120\n", "[world]\ncolor=1\n"};
    for (size_t i = 0; i < 3 * sizeof cases / sizeof *cases; i++)
        EXPECT_WITHIN(
            0.01,
            1 + mean_radiance(FROM_ABOVE FLOOR "%s%svisible=%s\n", lights[i % 3], lid, cases[i / 3].visible),
            1 + cases[i / 3].radiance, "%s, and %s", cases[i / 3].visible, lights[i % 3]);
}

TEST_ON_DEVICES(surfaces, a_face_that_the_camera_looks_through_casts_no_shadow) {
    const char *lid =
        BLACK "single_sided=true\n[object lid]\nshape=quad\nscale=50\nmaterial=black\nrotate=180 0 0\n";
    const char *const heights[] = {"0.01", "4"};
    for (int i = 0; i < 2; i++)
        EXPECT_WITHIN(
            1e-3,
            mean_radiance(FROM_ABOVE FLOOR SUN "[world]\ncolor=1\n%stranslate=0 %s 0\n", lid, heights[i]), 2,
            "at %s", heights[i]);
    cr_expect_eq(mean_radiance(FROM_ABOVE FLOOR SUN "%stranslate=0 6 0\n", lid), 0, "over the camera");
}
