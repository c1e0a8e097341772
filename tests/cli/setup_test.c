/* What a model with no scene gets, as the scene file that --write-scene gives and the picture show. */
#include "tests/support/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

TestSuite(setup, .init = workspace_enter, .fini = workspace_leave);

#define SMALL "--size", "48x27", "--samples", "8"

/* A pyramid with its tip towards +Y. */
static void put_pyramid(const char *path, double size, double x) {
    char text[512];
    snprintf(text, sizeof text,
             "v %.17g 0 %g\nv %.17g 0 %g\nv %.17g 0 %g\nv %.17g %g 0\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 3 2 1\n",
             x - size, size, x + size, size, x, -size, x, 2 * size);
    put_text(path, text);
}

/* Lasts until the next call. */
static const char *written_scene(const char *const *arguments) {
    static char scene[4096];
    remove("out.ini");
    EXPECT(program_finish(program_start(arguments)), 0, "");
    char *text = read_text("out.ini");
    snprintf(scene, sizeof scene, "%s", text);
    free(text);
    return scene;
}

#define SCENE_OF(...) \
    written_scene((const char *const[]){"info", "--write-scene", "out.ini", __VA_ARGS__, NULL})

Test(setup, the_picture_is_the_same_at_any_scale_and_place) {
    put_pyramid("a.obj", 1, 0);
    RENDER("a.obj", SMALL, "--strict");
    const double mean = image_mean("a.png", 1);
    cr_assert(mean > 0.35 && mean < 0.7, "%g", mean);
    static const double cases[][2] = {{1e-4, 0}, {1e5, 0}, {2, 6e6}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_pyramid("b.obj", cases[i][0], cases[i][1]);
        RENDER("b.obj", SMALL, "--up", "y");
        cr_assert_float_eq(image_mean("b.png", 1), mean, 0.002);
    }
}

Test(setup, the_ground_only_darkens_the_backdrop) {
    put_pyramid("a.obj", 1, 0);
    RENDER("a.obj", SMALL, "-o", "with.exr");
    RENDER("a.obj", SMALL, "-o", "without.exr", "--no-ground");
    image with = read_image("with.exr");
    image without = read_image("without.exr");
    int shadowed = 0;
    for (size_t i = 0; i < (size_t)with.width * with.height; i++) {
        float a[4], b[4];
        image_pixel(&with, i, a);
        image_pixel(&without, i, b);
        shadowed += a[1] < 0.7 * b[1];
        cr_assert(i > 0 || (a[1] > 0.85 * b[1] && a[1] <= b[1]));
    }
    cr_assert(shadowed > 10);
    image_free(&with);
    image_free(&without);
}

Test(setup, the_written_scene_renders_the_same_bits_from_another_folder) {
    cr_assert(mkdir("my #1 parts", 0700) == 0 && mkdir("out", 0700) == 0);
    put_pyramid("my #1 parts/a.obj", 0.37, 5e6);
    put_text("sky.ini", "[world]\npreset = sky\nhaze = 9\n[camera]\nfov = 50\n");
    RENDER("my #1 parts/a.obj", "sky.ini", SMALL, "--view", "100,35", "--set", "world.color=1", "--set",
           "camera.fx=70", "--write-scene", "out/a.ini", "-o", "a.exr");
    RENDER("out/a.ini", "--strict", "-o", "b.exr");
    cr_assert(same_pixels("a.exr", "b.exr"));
    char *text = read_text("out/a.ini");
    cr_assert(strstr(text, "file = \"../my #1 parts/a.obj\""), "%s", text);
    free(text);
    EXPECT(RUN("my #1 parts/a.obj", "--write-scene", "sky.ini"), 2, "sky.ini: exists");
    EXPECT(RUN("sky.ini", "--write-scene", "my #1 parts/a.obj"), 2, ".ini");
}

Test(setup, it_adds_only_what_is_left_open) {
    put_pyramid("a.obj", 1, 0);
    const char *scene = SCENE_OF("a.obj");
    cr_assert(strstr(scene, "preset = studio") && strstr(scene, "[object ground]") &&
              strstr(scene, "position = "));
    scene = SCENE_OF("a.obj", "--set", "light l.type=sun", "--set", "camera.position=0 1 9");
    cr_assert(!strstr(scene, "[world]") && !strstr(scene, "ground") && !strstr(scene, "fov"), "%s", scene);
    cr_assert_null(strstr(SCENE_OF("a.obj", "--view", "bottom"), "ground"));
    cr_assert_null(strstr(SCENE_OF("a.obj", "--set", "object floor.shape=quad"), "ground"));
    cr_assert(strstr(SCENE_OF("a.obj", "--environment", "sky"), "preset = sky"));
}

Test(setup, a_model_is_exposed_for_the_light_of_a_map_and_not_for_its_floor) {
    put_pyramid("a.obj", 1, 0);
    /* A radiance of 16 above, and a thousandth of that below. */
    put_text("map.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\x80\x80\x80\x85\x80\x80\x80\x7b");
    const char *scene = SCENE_OF("a.obj", "--environment", "map.hdr", "--set", "world.strength=2");
    const char *exposure = strstr(scene, "\nexposure = ");
    cr_assert(exposure && !strstr(scene, "auto_exposure") && !strstr(scene, "hidden"), "%s", scene);
    cr_assert_float_eq(strtod(strchr(exposure, '=') + 1, NULL), -5, 0.01);
    cr_assert(
        strstr(SCENE_OF("a.obj", "--environment", "map.hdr", "--set", "film.exposure=1"), "exposure = 1\n"));
    cr_assert_null(strstr(SCENE_OF("a.obj", "--environment", "map.hdr", "--set", "film.auto_exposure=true"),
                          "\nexposure"));
    /* A camera that is placed by hand may be indoors. */
    cr_assert(strstr(SCENE_OF("a.obj", "--environment", "map.hdr", "--set", "camera.position=0 1 9"),
                     "auto_exposure = true"));
}

Test(setup, a_wrong_choice_is_answered_with_the_right_ones) {
    put_pyramid("a.obj", 1, 0);
    EXPECT(RUN("a.obj", "--up", "w"), 2, "known: y, z");
    EXPECT(RUN("a.obj", "--camera", "1"), 2, "have none; choose a view");
    EXPECT(RUN("a.blend"), 2, "such as glTF");
    EXPECT(RUN("a.obj", "a.blend", SMALL), 2, "such as glTF");
}

Test(setup, an_stl_is_z_up_unless_told_otherwise) {
    put_text("a.stl", "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
                      "1\nendloop\nendfacet\nendsolid\n");
    cr_assert(strstr(SCENE_OF("a.stl"), "[scene]\nup = z"));
    cr_assert(strstr(SCENE_OF("a.stl", "--up", "-y"), "[scene]\nup = -y"));
    cr_assert_null(strstr(SCENE_OF("a.stl", "--set", "camera.position=0 0 9"), "up = "));
    const char *scene = SCENE_OF("a.stl", "--set", "object floor.shape=quad");
    cr_assert(strstr(scene, "up = z") && !strstr(scene, "[scene]"), "%s", scene);
}
