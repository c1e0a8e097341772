/* Glass, mirrors and the shadow in a picture that is to be laid over a page. */
#include "tests/render/on_devices.h"

TestSuite(cut_out, .init = workspace_enter, .fini = workspace_leave);

/* The camera looks down at 45 degrees, and straight at a pane. The world is 1, and its backdrop 0.25. */
#define PANE                                                                                               \
    "[render]\nwidth=4\nheight=4\nsamples=256\n[film]\ntransparent_glass=true\n"                           \
    "[camera]\ntype=orthographic\nposition=0 3 3\nlook_at=0 0 0\nview_height=0.01\n"                       \
    "[world]\ncolor=1\nhidden=true\nbackdrop=0.25\n"                                                       \
    "[material pane]\nbase_color=1\ntransmission=1\nroughness=0\nthin=true\n"                              \
    "[object pane]\nshape=quad\nscale=0.02\nrotate=45 0 0\nmaterial=pane\n[material ground]\nspecular=0\n" \
    "base_color=0.6\n[object ground]\nshape=quad\nscale=100\ntranslate=0 -5 0\nshadow_catcher=true\n"      \
    "material=ground\n"
#define CUT_OUT "--set", "film.transparent=true"

static double mean_alpha(void) {
    size_t count;
    float *alpha = read_channel("measured.exr", "A", &count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += alpha[i];
    free(alpha);
    return sum / (double)count;
}

/* A thin pane reflects 0.04 of the world. */
TEST_EVERYWHERE(cut_out, clear_glass_shows_what_the_camera_would_see) {
    put_text("scene.ini", PANE);
    const char *const grounds[] = {"object ground.translate=0 -5 0", "object ground.translate=900 -5 0"};
    for (size_t i = 0; i < 2; i++) {
        EXPECT_WITHIN(0.02, RENDER_SCENE("--set", grounds[i]), 0.04 + 0.96 * 0.25, "%s", grounds[i]);
        RENDER_SCENE("--set", grounds[i], CUT_OUT, "--set", "material pane.base_color=1 0.5 0.5");
        EXPECT_WITHIN(0.02, image_mean("measured.exr", 0), 0.04 + 0.48 * 0.25, "%s", "the tint");
        EXPECT_WITHIN(0.02, mean_alpha(), 1 - 0.48, "%s", grounds[i]);
    }
    EXPECT_WITHIN(0.02, RENDER_SCENE("--set", "film.transparent_glass=false", CUT_OUT), 0.04 + 0.96 * 0.6,
                  "%s", "the lit ground");
    cr_expect(mean_alpha() == 1);
}

TEST_EVERYWHERE(cut_out, a_mirror_shows_the_world_where_the_ground_is) {
    put_text("scene.ini", PANE);
    put_text("mirror.ini", "[material pane]\nmetallic=1\ntransmission=0\n[object pane]\nrotate=90 0 0\n");
    EXPECT_WITHIN(0.01, RENDER_SCENE("mirror.ini"), 1, "%s", "hidden");
    EXPECT_WITHIN(0.02, RENDER_SCENE("mirror.ini", "--set", "film.transparent_glass=false"), 0.6, "%s",
                  "shown");
}

Test(cut_out, a_models_shadow_ends_inside_the_frame) {
    put_text("a.obj", "v -1 0 1\nv 1 0 1\nv 0 0 -1\nv 0 2 0\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 3 2 1\n");
    RENDER("a.obj", "--size", "40x40", "--samples", "16", CUT_OUT, "-o", "a.part", "-o", "measured.exr");
    const double faded = mean_alpha();
    size_t count;
    float *alpha = read_channel("measured.exr", "A", &count);
    for (size_t i = 0; i < 40; i++)
        cr_assert(alpha[i] + alpha[39 * 40 + i] + alpha[40 * i] + alpha[40 * i + 39] == 0);
    free(alpha);
    RENDER("merge", "a.part", "--set", "film.shadow_fade=0", "-o", "measured.exr");
    cr_expect(mean_alpha() > faded && mean_alpha() < 1.2 * faded, "%g, %g", mean_alpha(), faded);
}

/* A half-transparent roof shades the whole ground evenly. A seventh of the way into the picture, a deep
 * shadow is still nearly whole and a faint one nearly gone, so the outline of a real one follows its
 * contours. */
Test(cut_out, a_faint_shadow_fades_before_a_deep_one) {
    put_text("scene.ini",
             "[render]\nwidth=21\nheight=21\nsamples=256\n[film]\ntransparent=true\nshadow_fade=0.5\n"
             "[camera]\ntype=orthographic\nposition=0 1 0\nlook_at=0 0 0\nview_height=0.1\n"
             "[light sun]\ntype=sun\ndirection=0 -1 0\n[material roof]\n"
             "[object roof]\nshape=quad\ntranslate=0 2 0\nmaterial=roof\n"
             "[object ground]\nshape=quad\nshadow_catcher=true\n");
    for (int is_deep = 0; is_deep < 2; is_deep++) {
        RENDER("scene.ini", "--set", is_deep ? "material roof.alpha=0.95" : "material roof.alpha=0.25", "-o",
               "measured.exr");
        size_t count;
        float *alpha = read_channel("measured.exr", "A", &count);
        const float *row = alpha + count / 2 - 10;
        cr_expect_float_eq(row[10], is_deep ? 0.95 : 0.25, 0.08);
        cr_expect(is_deep ? row[3] > 0.8 : row[3] < 0.1, "%g", row[3]);
        cr_expect(row[0] == 0 && row[1] < row[3]);
        free(alpha);
    }
}
