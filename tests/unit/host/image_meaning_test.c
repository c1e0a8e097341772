/* What an image's header says about its values: alpha, primaries, windows, inks and profiles. The files are
 * built here, from the formats' specifications or by their own libraries. */
#include "files.h"
#include "host/base/converter.h"
#include "host/base/scope.h"
#include "host/image/shared.h"

#include <jpeglib.h>

static image picture;
static uint8_t bytes[1024];
static size_t size;

static void leave(void) {
    image_free(&picture);
    leave_scratch();
}

TestSuite(image_meaning, .init = enter_scratch, .fini = leave);

static void put(const void *data, size_t count) {
    memcpy(bytes + size, data, count);
    size += count;
}

#define VALUES(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})

static void attribute(const char *name, const char *type, const void *value, size_t count) {
    put(name, strlen(name) + 1);
    put(type, strlen(type) + 1);
    put(VALUES(int32_t, (int32_t)count));
    put(value, count);
}

/* The header of an uncompressed file whose only pixel is at (0, 0). More attributes may follow. */
static void begin_exr(int32_t display_left) {
    size = 0;
    put("\x76\x2f\x31\x01\2\0\0\0", 8);
#define FLOAT_CHANNEL(name) name "\0\2\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0"
    const char channels[] = FLOAT_CHANNEL("A") FLOAT_CHANNEL("B") FLOAT_CHANNEL("G") FLOAT_CHANNEL("R");
    attribute("channels", "chlist", channels, sizeof channels);
    attribute("compression", "compression", "", 1);
    attribute("dataWindow", "box2i", VALUES(int32_t, 0, 0, 0, 0));
    attribute("displayWindow", "box2i", VALUES(int32_t, display_left, 0, 0, 0));
    attribute("lineOrder", "lineOrder", "", 1);
    attribute("pixelAspectRatio", "float", VALUES(float, 1));
    attribute("screenWindowCenter", "v2f", VALUES(float, 0, 0));
    attribute("screenWindowWidth", "float", VALUES(float, 1));
}

static void end_exr(float red, float green, float blue, float alpha) {
    put("", 1);
    put(VALUES(uint64_t, size + 8));
    put(VALUES(int32_t, 0, 16));
    put(VALUES(float, alpha, blue, green, red));
    put_bytes("a.exr", bytes, size);
}

static void load(const char *path, bool as_texture) {
    rs_error error = NO_ERROR;
    image_free(&picture);
    cr_assert(as_texture ? texture_load(path, 1, &picture, &error)
                         : image_load(path, 1, NULL, &picture, &error),
              "%s", error.message);
}

static void expect_pixel(size_t index, float red, float green, float blue, float alpha) {
    const float wanted[4] = {red, green, blue, alpha};
    float found[4];
    image_pixel(&picture, index, found);
    for (size_t c = 0; c < 4; c++)
        cr_assert(fabsf(found[c] - wanted[c]) < 0.006F, "%g %g %g %g", found[0], found[1], found[2],
                  found[3]);
}

Test(image_meaning, an_exr_is_premultiplied_which_only_a_texture_undoes) {
    begin_exr(0);
    end_exr(0.5F, 0.25F, 2, 0.5F);
    load("a.exr", true);
    expect_pixel(0, 1, 0.5F, 4, 0.5F);
    load("a.exr", false);
    expect_pixel(0, 0.5F, 0.25F, 2, 0.5F);
}

Test(image_meaning, textures_are_shared_within_one_cache_alone) {
    begin_exr(0);
    end_exr(1, 1, 1, 1);
    texture_cache caches[2] = {EMPTY_TEXTURE_CACHE, EMPTY_TEXTURE_CACHE};
    image loaded[3];
    for (size_t i = 0; i < 3; i++) {
        call_scope scope;
        scope_enter(&scope, NULL, (rs_text_list){0});
        scope.textures = &caches[i % 2];
        cr_assert(texture_load("a.exr", 1, &loaded[i], &NO_ERROR));
        scope_leave(&scope);
    }
    cr_assert(loaded[0].pixels == loaded[2].pixels && loaded[0].pixels != loaded[1].pixels);
    for (size_t i = 0; i < 3; i++)
        image_free(&loaded[i]);
    cr_assert(!caches[0].by_key && !caches[1].by_key);
}

Test(image_meaning, an_exr_lies_in_its_display_window) {
    begin_exr(-2);
    end_exr(1, 1, 1, 1);
    load("a.exr", true);
    cr_assert(picture.width == 3 && picture.height == 1);
    expect_pixel(1, 0, 0, 0, 0);
    expect_pixel(2, 1, 1, 1, 1);
}

Test(image_meaning, primaries_become_those_of_rec_709) {
    /* Rec. 709's red in Rec. 2020, from ITU-R BT.2087. */
    begin_exr(0);
    attribute("chromaticities", "chromaticities",
              VALUES(float, .708F, .292F, .17F, .797F, .131F, .046F, .3127F, .329F));
    end_exr(0.6274F, 0.0691F, 0.0164F, 1);
    load("a.exr", false);
    expect_pixel(0, 1, 0, 0, 1);
    /* D65 in CIE XYZ. */
    begin_exr(0);
    attribute("chromaticities", "chromaticities", VALUES(float, 1, 0, 0, 1, 0, 0, 1 / 3.F, 1 / 3.F));
    end_exr(0.9505F, 1, 1.089F, 1);
    load("a.exr", true);
    expect_pixel(0, 1, 1, 1, 1);
    /* The grey of ACES, with its own white as the neutral. */
    begin_exr(0);
    attribute("chromaticities", "chromaticities",
              VALUES(float, .7347F, .2653F, 0, 1, .0001F, -.077F, .32168F, .33767F));
    attribute("adoptedNeutral", "v2f", VALUES(float, .32168F, .33767F));
    end_exr(2, 2, 2, 1);
    load("a.exr", false);
    expect_pixel(0, 2, 2, 2, 1);
    put_text("a.hdr",
             "#?RADIANCE\nPRIMARIES= .708 .292 .17 .797 .131 .046 .3127 .329\n\n-Y 1 +X 1\n\xa1\x12\x04\x80");
    load("a.hdr", false);
    expect_pixel(0, 1.002F, 0.001F, 0, 1);
    put_text("a.hdr", "#?RADIANCE\nPRIMARIES= 0 0 0 0 0 0 0 0\n\n-Y 1 +X 1\n\x80\x40\x20\x80");
    load("a.hdr", false);
    expect_pixel(0, 0.5F, 0.25F, 0.125F, 1);
}

/* One RGBA pixel. `alpha_kind` is 1 for associated alpha and 2 for unassociated. */
static void put_tiff(uint16_t alpha_kind, const void *pixel, size_t pixel_bytes) {
    const uint16_t bits = (uint16_t)(2 * pixel_bytes), length = (uint16_t)pixel_bytes;
    const uint16_t tags[][2] = {{256, 1},      {257, 1},          {258, bits},
                                {262, 2},      {273, 8},          {277, 4},
                                {279, length}, {338, alpha_kind}, {339, bits == 32 ? 3 : 1}};
    size = 0;
    put(VALUES(uint16_t, 0x4949, 42, 8 + length, 0));
    put(pixel, pixel_bytes);
    put(VALUES(uint16_t, COUNT_OF(tags)));
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        put(VALUES(uint16_t, tags[i][0], 3, 1, 0, tags[i][1], 0));
    put(VALUES(uint32_t, 0));
    put_bytes("a.tif", bytes, size);
    load("a.tif", true);
}

Test(image_meaning, a_tiff_says_whether_it_is_premultiplied_and_keeps_its_floats) {
    if (!converter_is_installed("oiiotool"))
        cr_skip_test("oiiotool is not installed");
    put_tiff(1, VALUES(uint8_t, 102, 51, 0, 102));
    expect_pixel(0, 1, 0.5F, 0, 0.4F);
    put_tiff(2, VALUES(uint8_t, 102, 51, 0, 102));
    expect_pixel(0, 0.4F, 0.2F, 0, 0.4F);
    put_tiff(1, VALUES(uint16_t, 16384, 8192, 0, 16384));
    expect_pixel(0, 1, 0.5F, 0, 0.25F);
    put_tiff(1, VALUES(float, 4, 0.25F, 0, 0.5F));
    expect_pixel(0, 8, 0.5F, 0, 0.5F);
    put_tiff(2, VALUES(float, 4, 0.25F, 0, 0.5F));
    expect_pixel(0, 4, 0.25F, 0, 0.5F);
}

static void put_jpeg(J_COLOR_SPACE given, J_COLOR_SPACE stored, bool is_adobe, uint8_t *pixel,
                     size_t channels) {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr handlers;
    FILE *stream = fopen("a.jpg", "wb");
    jpeg.err = jpeg_std_error(&handlers);
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, stream);
    jpeg.image_width = jpeg.image_height = 1;
    jpeg.input_components = (int)channels;
    jpeg.in_color_space = given;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.write_Adobe_marker = is_adobe;
    jpeg_start_compress(&jpeg, TRUE);
    if (size)
        jpeg_write_marker(&jpeg, JPEG_APP0 + 2, bytes, (unsigned)size);
    jpeg_write_scanlines(&jpeg, &pixel, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(stream);
    load("a.jpg", true);
}

Test(image_meaning, the_inks_of_a_jpeg_become_rgb) {
    put_jpeg(JCS_CMYK, JCS_CMYK, false, VALUES(uint8_t, 0, 255, 127, 51));
    expect_pixel(0, 0.8F, 0, 0.4F, 1);
    put_jpeg(JCS_CMYK, JCS_CMYK, true, VALUES(uint8_t, 255, 0, 128, 204));
    expect_pixel(0, 0.8F, 0, 0.4F, 1);
    put_jpeg(JCS_CMYK, JCS_YCCK, true, VALUES(uint8_t, 255, 0, 128, 204));
    expect_pixel(0, 0.8F, 0, 0.4F, 1);
}

/* A JPEG with a profile that has only the X of its red and its green. */
static void put_profiled_jpeg(double red, double green) {
    size = 0;
    put("ICC_PROFILE\0\1\1", 14);
    put((uint8_t[128]){0}, 128);
    put("\0\0\0\2rXYZ\0\0\0\x9c\0\0\0\x0cgXYZ\0\0\0\xa8\0\0\0\x0c", 28);
    put(VALUES(uint32_t, 0, 0, __builtin_bswap32((uint32_t)(red * 65536)), 0, 0,
               __builtin_bswap32((uint32_t)(green * 65536))));
    put_jpeg(JCS_RGB, JCS_YCbCr, false, VALUES(uint8_t, 128, 128, 255));
}

Test(image_meaning, a_profile_other_than_srgb_warns_where_the_image_gives_colours) {
    put_text("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1 2 3\n");
    put_text("a.mtl", "newmtl m\nmap_Kd a.jpg\n");
    put_profiled_jpeg(0.43607, 0.38515);
    expect_shape("a.obj", 1, 0.5);
    cr_assert_str_empty(warned);
    put_profiled_jpeg(0.60974, 0.20528); /* Adobe RGB. */
    expect_shape("a.obj", 1, 0.5);
    cr_assert(strstr(warned, "a.jpg: its colour profile"));
    put_text("a.mtl", "newmtl m\nnorm a.jpg\n");
    expect_shape("a.obj", 1, 0.5);
    cr_assert_str_empty(warned);
}

Test(image_meaning, models_share_the_pixels_of_equal_files_until_the_last_is_freed) {
    call_scope scope;
    scope_enter(&scope, NULL, (rs_text_list){0});
    static texture_cache cache; /* It must outlast `picture`, which the suite frees. */
    cache = EMPTY_TEXTURE_CACHE;
    scope.textures = &cache;
    put_png("a.png", 2, PNG_FORMAT_GRAY, "ab");
    put_png("copy.png", 2, PNG_FORMAT_GRAY, "ab");
    put_png("other.png", 2, PNG_FORMAT_GRAY, "ac");
    put_text("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1 2 3\n");
    put_text("a.mtl", "newmtl m\nmap_Kd a.png\nbump a.png\n");
    model first = expect_model("a.obj", 1, 0.5), second = expect_model("a.obj", 1, 0.5);
    cr_assert(first.images.count == 2 && first.images.data[0].pixels != first.images.data[1].pixels);
    for (size_t i = 0; i < 2; i++)
        cr_assert_eq(first.images.data[i].pixels, second.images.data[i].pixels);
    load("other.png", true);
    cr_assert_neq(picture.pixels, first.images.data->pixels);
    load("copy.png", true);
    cr_assert_eq(picture.pixels, first.images.data->pixels);
    model_free(&first);
    model_free(&second);
    cr_assert_arr_eq(picture.pixels, "ab", 2);
    scope_leave(&scope);
}
