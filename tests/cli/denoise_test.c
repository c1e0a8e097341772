/* What denoising gains and keeps, and when `auto` does it. */
#include "tests/cli/long_render.h"

#include <math.h>
#include <string.h>

static void set_up(void) {
    workspace_enter();
    put_text("a.obj", "v -1 0 1\nv 1 0 1\nv 0 0 -1\nv 0 2 0\nf 1 2 4\nf 2 3 4\nf 3 1 4\nf 3 2 1\n");
}

TestSuite(denoise, .init = set_up, .fini = workspace_leave);

#define MODEL "a.obj", "--size", "48x40", "--set", "film.precision=float"
#define ALWAYS "--set", "film.denoise=true"
#define NEVER "--set", "film.denoise=false"

static bool has_denoiser(void) {
    return !strstr(RENDER("--version")->out, "left out");
}

static void need_denoiser(void) {
    if (!has_denoiser())
        cr_skip_test("the build has no Open Image Denoise");
}

static double squared_error(const char *path, const char *channel) {
    size_t count;
    float *values = read_channel(path, channel, &count), *right = read_channel("right.exr", channel, &count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pow(values[i] - right[i], 2);
    free(values);
    free(right);
    return sum;
}

Test(denoise, a_build_without_it_says_so) {
    if (has_denoiser())
        cr_skip_test("the build has Open Image Denoise");
    EXPECT(RUN(MODEL, "--samples", "1048576", ALWAYS), 2, "no Open Image Denoise");
    EXPECT(RUN(MODEL, "--samples", "1"), 0, "not denoised", "Wrote");
    RENDER(MODEL, "--samples", "1", ALWAYS, "-o", "a.part");
}

TEST_ON_DEVICES(denoise, it_cleans_the_shadow_in_colour_and_in_alpha) {
    need_denoiser();
    for (int is_cut_out = 0; is_cut_out < 2; is_cut_out++) {
        const char *mode = is_cut_out ? "film.transparent=true" : "film.transparent=false";
        const char *channel = is_cut_out ? "A" : "G";
        RENDER(MODEL, "--set", mode, "--samples", "128", "--seed", "1", "-o", "right.exr");
        RENDER(MODEL, "--set", mode, "--samples", "4", "--device", device, "-o", "a.part", "-o", "plain.exr");
        RENDER("merge", "a.part", ALWAYS, "-o", "clean.exr");
        cr_expect(squared_error("clean.exr", channel) < 0.7 * squared_error("plain.exr", channel), "%s",
                  mode);
    }
}

static double error_from_half(const char *path) {
    size_t count;
    float *alpha = read_channel(path, "A", &count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pow(alpha[i] - 0.5, 2);
    free(alpha);
    return sum;
}

/* Four faces let half of the rays pass, by chance, which leaves far more noise than an outline does. */
Test(denoise, it_cleans_the_alpha_of_half_transparent_layers) {
    need_denoiser();
    put_text("veil.ini", "[render]\nwidth=16\nheight=16\nsamples=256\n[film]\ntransparent=true\n"
                         "[camera]\ntype=orthographic\nposition=0 2 0\nlook_at=0 0 0\nview_height=0.2\n"
                         "[world]\ncolor=1\n[material m]\nalpha=0.1591\n[object a]\nshape=cube\nmaterial=m\n"
                         "[object b]\nshape=cube\nscale=0.5\nmaterial=m\n");
    RENDER("veil.ini", "-o", "plain.exr");
    RENDER("veil.ini", ALWAYS, "-o", "clean.exr");
    cr_expect(error_from_half("clean.exr") < 0.2 * error_from_half("plain.exr"), "%g, %g",
              error_from_half("clean.exr"), error_from_half("plain.exr"));
}

/* The squares are whole pixels, so the plain picture has next to no noise. They only glow, so no guide shows
 * them. One sample cannot tell its noise, and so shows what the denoiser would do alone. */
Test(denoise, detail_that_is_not_noise_is_kept) {
    need_denoiser();
    put_text("fine.ini", "[render]\nwidth=16\nheight=16\nsamples=16\n[film]\nfilter=box\nprecision=float\n"
                         "[camera]\ntype=orthographic\nposition=0 1 0\nlook_at=0 0 0\nview_height=1\n"
                         "[texture t]\ntype=checker\nscale=16\ncolor_a=0.5\n[material m]\nemission=1\n"
                         "emission_texture=t\n[object o]\nshape=quad\nmaterial=m\n");
    RENDER("fine.ini", "-o", "right.exr");
    RENDER("fine.ini", ALWAYS, "-o", "clean.exr");
    RENDER("fine.ini", ALWAYS, "--samples", "1", "-o", "unweighed.exr");
    const double error = squared_error("clean.exr", "G"), unweighed = squared_error("unweighed.exr", "G");
    cr_expect(sqrt(error / 256) < 0.01 && error < 0.01 * unweighed, "%g, %g", error, unweighed);
}

Test(denoise, auto_is_for_the_pictures_of_models_and_their_parts) {
    need_denoiser();
    RENDER(MODEL, "--samples", "2", "-o", "auto.exr", "-o", "auto.png", "-o", "auto.part");
    RENDER(MODEL, "--samples", "2", NEVER, "-o", "plain.exr", "-o", "plain.png");
    RENDER(MODEL, "--samples", "2", ALWAYS, "--threads", "1", "-o", "clean.png");
    RENDER("merge", "auto.part", "-o", "merged.png");
    cr_expect(same_pixels("auto.exr", "plain.exr") && !same_pixels("auto.png", "plain.png"));
    cr_expect(same_pixels("auto.png", "clean.png") && same_pixels("auto.png", "merged.png"));
}

Test(denoise, films_without_its_channels_go_on_and_merge_plain) {
    RENDER(MODEL, "--samples", "3", NEVER, "-o", "plain.png");
    RENDER(MODEL, "--samples", "2", NEVER, "--checkpoint", "kept", "-o", "a.exr");
    EXPECT(RUN(MODEL, "--samples", "3", ALWAYS, "--checkpoint", "kept", "-o", "a.part"), 2, "channels");
    EXPECT(RUN(MODEL, "--samples", "3", "--checkpoint", "kept", "-o", "resumed.png"), 0, "not denoised");
    cr_expect(same_pixels("plain.png", "resumed.png"));

    RENDER(MODEL, "--samples", "2", NEVER, "--shard", "1/2", "--checkpoint", "first", "-o", "1.part");
    RENDER(MODEL, "--samples", "3", "--shard", "1/2", "--checkpoint", "first", "-o", "1.part");
    RENDER(MODEL, "--samples", "3", "--shard", "2/2", "-o", "2.part");
    EXPECT(RUN("merge", "2.part", "1.part", "-o", "merged.png"), 0, "not denoised");
    cr_expect(same_pixels("plain.png", "merged.png"));
}
