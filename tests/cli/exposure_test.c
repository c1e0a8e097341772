/* Light keeps its level on the way to a file: in an EXR at any brightness, and from frame to frame. */
#include "tests/support/program.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

static void set_up(void) {
    workspace_enter();
    put_text("sky.ini", "[render]\nwidth = 16\nheight = 16\nsamples = 1\n[world]\ncolor = 1\n");
    /* Each frame is filled by a panel that glows as 1, 2 or 4. */
    put_text("panels.ini",
             "[render]\nwidth = 100\nheight = 60\nsamples = 1\n"
             "[film]\nauto_exposure = true\nview_transform = standard\nbit_depth = 16\n"
             "[camera]\nposes = poses.txt\n"
             "[material a]\nemission = 1\n[material b]\nemission = 2\n[material c]\nemission = 4\n"
             "[object a]\nshape = cube\nscale = 8 8 1\nmaterial = a\n"
             "[object b]\nshape = cube\nscale = 8 8 1\nmaterial = b\ntranslate = 1000 0 0\n"
             "[object c]\nshape = cube\nscale = 8 8 1\nmaterial = c\ntranslate = 2000 0 0\n");
    put_text("poses.txt", "1 0 0 0     0 1 0 0  0 0 1 2  0 0 0 1\n"
                          "1 0 0 1000  0 1 0 0  0 0 1 2  0 0 0 1\n"
                          "1 0 0 2000  0 1 0 0  0 0 1 2  0 0 0 1\n");
}

TestSuite(exposure, .init = set_up, .fini = workspace_leave);

Test(exposure, an_exr_takes_floats_where_halves_would_lose_light) {
    static const double levels[] = {1e5, 1e12, 1e-7, 1e-12};
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        char strength[64];
        snprintf(strength, sizeof strength, "world.strength=%g", levels[i]);
        RENDER("sky.ini", "--set", strength, "--set", "film.passes=direct", "-o", "a.exr", "-o", "a.part");
        cr_expect_float_eq(image_mean("a.exr", 0) / levels[i], 1, 1e-5);
        size_t count;
        float *direct = read_channel("a.exr", "direct.R", &count);
        cr_expect_float_eq(direct[0] / levels[i], 1, 1e-5);
        free(direct);
        RENDER("merge", "a.part", "-o", "b.exr");
        cr_expect(same_bytes("a.exr", "b.exr"));
    }
    RENDER("sky.ini", "--set", "world.strength=60001", "-o", "a.exr");
    cr_expect(image_mean("a.exr", 0) == 60000, "what fits stays in halves");
}

static double light_shown(const char *path) {
    return pow((image_mean(path, 1) + 0.055) / 1.055, 2.4);
}

Test(exposure, an_animation_has_one_however_its_frames_are_shared_out) {
    RENDER("panels.ini", "-o", "all.png");
    /* The median frame is middle grey, to a fortieth of a stop. */
    cr_expect_float_eq(light_shown("all_0002.png") / 0.18, 1, 0.018);
    cr_expect_float_eq(light_shown("all_0002.png") / light_shown("all_0001.png"), 2, 0.002);
    cr_expect_float_eq(light_shown("all_0003.png") / light_shown("all_0001.png"), 4, 0.004);
    RENDER("panels.ini", "-o", "some.png", "--shard", "2/2");
    EXPECT(RUN("panels.ini", "-o", "some.png", "--frames", "2-", "--skip-existing", "--checkpoint", "c"), 0,
           "Skipped 1");
    cr_expect(same_bytes("some_0002.png", "all_0002.png") && same_bytes("some_0003.png", "all_0003.png"));
    RENDER("panels.ini", "-o", "more.png", "--frames", "3", "--checkpoint", "c_0003", "--samples", "2");
    cr_expect_float_eq(light_shown("more.png"), light_shown("all_0003.png"), 1e-4);
    RENDER("panels.ini", "--frames", "1", "--shard", "1/2", "-o", "1.part");
    RENDER("panels.ini", "--frames", "1", "--shard", "2/2", "-o", "2.part");
    RENDER("merge", "1.part", "2.part", "-o", "merged.png");
    cr_expect(same_bytes("merged.png", "all_0001.png"));
    RENDER("merge", "1.part", "2.part", "-o", "brighter.png", "--set", "film.exposure=1");
    cr_expect_float_eq(light_shown("brighter.png"), light_shown("all_0002.png"), 1e-4);
}
