/* The film's outputs against closed forms: alpha, passes, exposure, formats, cropping and `render diff`. */
#include "tests/cli/long_render.h"

#include <math.h>
#include <string.h>

enum {
    SIDE = 40,
    ON_CUBE = 20 * SIDE + 20,
    ON_SKY = 0
};

/* The face of a cube, 3.5 away, under an even sky. */
static void set_up(void) {
    workspace_enter();
    put_text("cube.ini", "[render]\nwidth = 40\nheight = 40\nsamples = 8\n[film]\nprecision = "
                         "float\nview_transform = standard\n"
                         "[camera]\nposition = 0 0 4\nlook_at = 0 0 0\n[world]\ncolor = 0.25\n"
                         "[material clay]\nbase_color = 0.8 0.4 0.2\nspecular = 0\n"
                         "[object far \"away\"]\nshape = cube\ntranslate = 0 0 -9\nscale = 0.1\n[object "
                         "box]\nshape = cube\nmaterial = clay\n");
    put_text("floor.ini", "[camera]\nposition = 0 6 0\nlook_at = 0 0 0\n[object floor]\nshape = quad\nscale "
                          "= 20\ntranslate = 0 -0.5 0\n");
    put_text("sky.ini", "[render]\nwidth = 40\nheight = 40\nsamples = 1\n[world]\ncolor = "
                        "0.2\n[film]\nview_transform = standard\n");
}

TestSuite(film, .init = set_up, .fini = workspace_leave);

static float channel_at(const char *path, const char *channel, size_t pixel) {
    size_t count;
    float *values = read_channel(path, channel, &count);
    const float value = values[pixel];
    free(values);
    return value;
}

static float component_at(const char *path, size_t pixel, int component) {
    image picture = read_image(path);
    float rgba[4];
    image_pixel(&picture, pixel, rgba);
    image_free(&picture);
    return rgba[component];
}

static double srgb(double linear) {
    return 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

TEST_ON_DEVICES(film, passes_hold_what_their_names_say) {
    RENDER("cube.ini", "--device", device, "--set", "film.passes=all", "-o", "a.exr");
    cr_assert_float_eq(channel_at("a.exr", "albedo.G", ON_CUBE), 0.4, 1e-5);
    cr_assert_float_eq(channel_at("a.exr", "normal.Z", ON_CUBE), 1, 1e-5);
    cr_assert_float_eq(channel_at("a.exr", "depth.Z", ON_CUBE + 5), 3.5, 1e-5);
    cr_assert(channel_at("a.exr", "depth.Z", ON_SKY) == 0 && channel_at("a.exr", "object_id.X", ON_SKY) == 0);
    cr_assert(channel_at("a.exr", "object_id.X", ON_CUBE) == 2 &&
              channel_at("a.exr", "samples.X", ON_CUBE) == 8);
    cr_assert(channel_at("a.exr", "occlusion.Y", ON_CUBE) == 1 &&
              channel_at("a.exr", "indirect.R", ON_CUBE) == 0);
    rs_error error = NO_ERROR;
    input_file file;
    const char *table = "\"1\": \"far \\\"away\\\"\",\n\t\"2\": \"box\"";
    cr_assert(file_open("a.exr", &file, &error) && memmem(file.data, file.size, table, strlen(table)));
    file_close(&file);
    RENDER("cube.ini", "--device", device, "-o", "b.exr");
    cr_assert(same_pixels("a.exr", "b.exr"), "passes leave the picture as it is");
}

static void expect_light_passes_to_add_up(const char *path, bool has_indirect) {
    size_t count;
    float *whole = read_channel(path, "G", &count), *direct = read_channel(path, "direct.G", &count);
    float *indirect = read_channel(path, "indirect.G", &count);
    double indirect_sum = 0;
    for (size_t i = 0; i < count; i++) {
        cr_assert(indirect[i] >= 0 && fabsf(direct[i] + indirect[i] - whole[i]) <= 3e-7 * whole[i]);
        indirect_sum += indirect[i];
    }
    cr_assert((indirect_sum > 0) == has_indirect);
    free(whole);
    free(direct);
    free(indirect);
}

Test(film, the_light_passes_add_up_and_direct_is_the_image_without_bounces) {
    RENDER("cube.ini", "floor.ini", "--set", "camera.position=3 2 4", "--set", "film.passes=direct, indirect",
           "-o", "a.exr");
    expect_light_passes_to_add_up("a.exr", true);
    RENDER("cube.ini", "floor.ini", "--set", "camera.position=3 2 4", "--set", "film.passes=direct, indirect",
           "--set", "render.max_bounces=0", "-o", "b.exr");
    expect_light_passes_to_add_up("b.exr", false);
    const cJSON *figures =
        parse_json(RENDER("diff", "a.exr", "b.exr", "--channel", "direct.G", "--json")->out);
    cr_assert_float_eq(json_at(figures, "mean_ratio"), 1, 0.002);
    EXPECT(RUN("cube.ini", "--set", "film.passes=albedo dpeth"), 2,
           "unknown pass 'dpeth'; did you mean 'depth'?");
}

Test(film, alpha_is_premultiplied_in_exr_straight_in_png_and_over_white_in_jpeg) {
    put_text("glow.ini", "[film]\ntransparent = true\n[render]\nsamples = 64\n[material clay]\nbase_color = "
                         "0\nemission = 0.5\n");
    RENDER("cube.ini", "glow.ini", "-o", "a.exr", "-o", "a.png", "-o", "a.jpg");
    const size_t edge = ON_CUBE + 7; /* The face ends 7.85 pixels from the centre. */
    const float alpha = channel_at("a.exr", "A", edge);
    cr_assert(alpha > 0.5 && alpha < 0.95 && channel_at("a.exr", "A", ON_CUBE) == 1);
    cr_assert(channel_at("a.exr", "A", ON_SKY) == 0 && channel_at("a.exr", "R", ON_SKY) == 0);
    cr_assert_float_eq(channel_at("a.exr", "R", edge), 0.5 * alpha, 1e-5);
    cr_assert_float_eq(component_at("a.png", edge, 0), srgb(0.5), 1 / 255.0);
    cr_assert_float_eq(component_at("a.png", edge, 3), alpha, 0.5 / 255);
    cr_assert_float_eq(component_at("a.jpg", ON_SKY, 0), 1, 1 / 255.0);
    cr_assert_float_eq(component_at("a.jpg", ON_CUBE, 0), srgb(0.5), 3 / 255.0);
    RENDER("cube.ini", "--set", "object box.holdout=true", "-o", "b.exr");
    cr_assert(channel_at("b.exr", "A", ON_CUBE) == 0 && channel_at("b.exr", "A", ON_SKY) == 1);
}

/* Two suns light the floor as 3 to 1, and to its right the cube shades it from the stronger. */
TEST_ON_DEVICES(film, a_caught_shadow_darkens_the_world_or_goes_into_alpha) {
    put_text("catch.ini", "[object floor]\nshadow_catcher = true\n[world]\ncolor = 0\nhidden = "
                          "true\nbackdrop = 0.5\n[film]\npasses = direct indirect\n"
                          "[light key]\ntype = sun\ndirection = 1 -1 0\nangle = 0\nirradiance = 4.24264\n"
                          "[light fill]\ntype = sun\ndirection = 0 -1 0\nangle = 0\nirradiance = "
                          "1\n[render]\nsamples = 64\nmax_bounces = 0\n");
    const size_t shaded = ON_CUBE + 8, lit = ON_CUBE - 10;
    RENDER("cube.ini", "floor.ini", "catch.ini", "--device", device, "-o", "a.exr");
    cr_assert_float_eq(channel_at("a.exr", "R", lit), 0.5, 1e-6);
    cr_assert_float_eq(channel_at("a.exr", "R", shaded), 0.5 / 4, 0.015);
    expect_light_passes_to_add_up("a.exr", false);
    RENDER("cube.ini", "floor.ini", "catch.ini", "--device", device, "--set", "film.transparent=true", "-o",
           "b.exr");
    cr_assert(channel_at("b.exr", "A", lit) == 0 && channel_at("b.exr", "A", ON_CUBE) == 1 &&
              channel_at("b.exr", "R", shaded) == 0);
    cr_assert_float_eq(channel_at("b.exr", "A", shaded), 0.75, 0.03);
}

Test(film, automatic_exposure_brings_what_is_lit_to_middle_grey) {
    static const char *const levels[] = {"material clay.emission=1e-6", "material clay.emission=3e5"};
    for (size_t i = 0; i < 2; i++) {
        RENDER("cube.ini", "--set", "material clay.base_color=0", "--set", levels[i], "--set",
               "world.color=0", "--set", "film.transparent=true", "--set", "film.auto_exposure=true", "--set",
               "film.exposure=1", "--set", "film.bit_depth=16", "-o", "a.png");
        cr_assert_float_eq(component_at("a.png", ON_CUBE, 1), srgb(0.36), 1e-4);
    }
}

Test(film, dithering_keeps_the_mean_that_rounding_loses) {
    RENDER("sky.ini", "-o", "a.png");
    RENDER("sky.ini", "--set", "film.dither=false", "-o", "b.png");
    cr_assert_float_eq(255 * image_mean("a.png", 0), 255 * srgb(0.2), 0.02);
    cr_assert_float_eq(255 * image_mean("b.png", 0), round(255 * srgb(0.2)), 1e-4);
}

Test(film, a_crop_has_the_bits_of_the_whole) {
    RENDER("cube.ini", "--size", "100x70", "-o", "a.exr", "-o", "a.png");
    RENDER("cube.ini", "--size", "100x70", "--set", "film.crop=37 33 40 21", "-o", "b.exr", "-o", "b.png");
    for (int format = 0; format < 2; format++) {
        image whole = read_image(format ? "a.png" : "a.exr"), part = read_image(format ? "b.png" : "b.exr");
        const size_t bytes = whole.channels * format_bytes(whole.format);
        cr_assert(part.width == 40 && part.height == 21);
        for (size_t y = 0; y < 21; y++)
            cr_assert(!memcmp((char *)whole.pixels + ((33 + y) * 100 + 37) * bytes,
                              (char *)part.pixels + y * 40 * bytes, 40 * bytes));
        image_free(&whole);
        image_free(&part);
    }
    EXPECT(RUN("cube.ini", "--set", "film.crop=30 0 11 5"), 2, "leaves the image of 40x40");
    EXPECT(RUN("cube.ini", "--set", "film.crop=0.1 0.1 0.5 0.5"), 2, "whole pixels");
}

Test(film, adaptive_sampling_stops_clean_tiles_at_any_level_of_light) {
    put_text("adapt.ini", "[render]\nwidth = 64\nheight = 8\nsamples = 64\nnoise_threshold = "
                          "0.001\n[film]\npasses = samples\n[camera]\nlook_at = 4 0 0\n");
    RENDER("cube.ini", "adapt.ini", "-o", "a.exr");
    cr_assert(channel_at("a.exr", "samples.X", 0) == 64 && channel_at("a.exr", "samples.X", 63) == 32);
    RENDER("cube.ini", "adapt.ini", "--set", "world.strength=1048576", "-o", "b.exr");
    RENDER("diff", "a.exr", "b.exr", "--channel", "samples.X", "--tolerance", "0");
    RENDER("cube.ini", "adapt.ini", "--set", "render.noise_threshold=0", "-o", "c.exr");
    for (size_t x = 0; x < 32; x++)
        cr_assert(channel_at("a.exr", "R", 4 * 64 + x) == channel_at("c.exr", "R", 4 * 64 + x));
}

Test(film, diff_gives_figures_a_map_and_a_verdict) {
    RENDER("sky.ini", "--set", "world.color=0.25", "-o", "a.exr");
    RENDER("sky.ini", "--set", "world.color=0.5", "-o", "b.exr", "-o", "b.png");
    const cJSON *figures = parse_json(RENDER("diff", "a.exr", "b.exr", "--json", "-o", "map.png")->out);
    cr_assert(json_at(figures, "rmse") == 0.25 && json_at(figures, "mean_ratio") == 0.5 &&
              json_at(figures, "differing_pixels") == SIDE * SIDE);
    cr_assert_float_eq(json_at(figures, "relative_mse"), 0.0625 / 0.26, 1e-9);
    cr_assert_float_eq(json_at(figures, "psnr"), 12.0412, 1e-4);
    cr_assert(image_mean("map.png", 0) == 1);
    RENDER("diff", "a.exr", "a.exr", "--tolerance", "0", "-o", "map.png");
    cr_assert(image_mean("map.png", 2) == 0);
    RENDER("diff", "b.png", "b.exr", "--tolerance", "0.005");
    EXPECT(RUN("diff", "a.exr", "b.exr", "--tolerance", "0.2"), 1, "differs");
    RENDER("sky.ini", "--size", "8x8", "-o", "c.exr");
    EXPECT(RUN("diff", "a.exr", "c.exr"), 2, "40x40", "8x8");
}
