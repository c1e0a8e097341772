/* Image readers and writers. Inputs are built by hand or by the formats' own libraries. */
#include "files.h"
#include "host/image/write.h"

#include <jpeglib.h>
#include <png.h>
#include <webp/encode.h>

TestSuite(image, .init = enter_scratch, .fini = leave_scratch);

static image load(const char *path) {
    image picture;
    rs_error error = NO_ERROR;
    cr_assert(image_load(path, 2, fresh_warnings(), &picture, &error), "%s", error.message);
    return picture;
}

static void expect_image_cuts_refused(const char *path) {
    input_file file;
    cr_assert(file_open(path, &file, &NO_ERROR));
    for (size_t size = 0; size < file.size; size++) {
        uint8_t *copy = memcpy(allocate_array(size, 1), file.data, size);
        image picture;
        cr_assert(
            !image_decode(&(input_file){.path = path, .data = copy, .size = size}, 1, &picture, &NO_ERROR),
            "%s cut to %zu", path, size);
        free(copy);
    }
    file_close(&file);
}

Test(image, written_png_reads_back_through_libpng) {
    enum {
        WIDTH = 5,
        HEIGHT = 70,
        STRIDE = 48
    };
    _Alignas(2) uint8_t bytes[HEIGHT * STRIDE];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i * i / 7);
    for (uint32_t kind = 0; kind < 4; kind++) {
        const png_request request = {WIDTH,  HEIGHT, kind / 2 ? RS_FORMAT_U16 : RS_FORMAT_U8, kind % 2, bytes,
                                     STRIDE, NULL};
        cr_assert(write_png("a.jpg", &request, 2, &NO_ERROR));
        image picture = load("a.jpg");
        cr_assert(picture.format == request.format && picture.channels == 3 + kind % 2 &&
                  picture.height == HEIGHT);
        const size_t value = format_bytes(picture.format), pixel = value * picture.channels;
        for (size_t i = 0; i < WIDTH * HEIGHT; i++)
            cr_assert_arr_eq((uint8_t *)picture.pixels + i * pixel,
                             bytes + i / WIDTH * STRIDE + i % WIDTH * 4 * value, pixel);
        image_free(&picture);
    }
    expect_image_cuts_refused("a.jpg");
}

Test(image, png_palette_with_alpha) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = 2,
                     .height = 1,
                     .format = PNG_FORMAT_RGBA_COLORMAP,
                     .colormap_entries = 2};
    cr_assert(png_image_write_to_file(&png, "a.png", 0, "\1\0", 0, "abcdefgh"));
    image picture = load("a.png");
    cr_assert(picture.format == RS_FORMAT_U8 && picture.channels == 4 &&
              memcmp(picture.pixels, "efghabcd", 8) == 0);
    image_free(&picture);
}

Test(image, jpeg) {
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&handlers)};
    FILE *stream = fopen("a.jpg", "wb");
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, stream);
    jpeg.image_width = jpeg.image_height = 1;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    jpeg_write_scanlines(&jpeg, &(JSAMPROW){(uint8_t[]){204, 102, 51}}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(stream);
    image picture = load("a.jpg");
    for (size_t c = 0; c < 3; c++)
        cr_assert(fabs(image_summarize(&picture).mean_rgb[c] - 0.8 / (1 << c)) < 0.02);
    image_free(&picture);
    expect_image_cuts_refused("a.jpg");
}

Test(image, hdr_coded_and_flat_rows) {
    const char bytes[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+Y 2 +X 8\n"
                         "\2\2\0\10"
                         "\x88\x80"
                         "\x86\x40\2\1\2"
                         "\x88\0"
                         "\x88\x81"
                         "\x0a\x20\x30\x98"
                         "\1\1\1\7";
    put_bytes("a.hdr", bytes, sizeof bytes - 1);
    image picture = load("a.hdr");
    const float *values = picture.pixels;
    cr_assert_arr_eq(values + 21, ((float[]){10 * 65536, 32 * 65536, 48 * 65536, 1, 0.5F, 0}), 24);
    cr_assert_eq(values[46], 2.0F / 128);
    image_free(&picture);
    expect_image_cuts_refused("a.hdr");
    put_text("a.hdr", "#?RADIANCE\n\n-Y 70000 +X 8\nabcd");
    rs_error error = NO_ERROR;
    cr_assert(!image_load("a.hdr", 1, NULL, &picture, &error) && strstr(error.message, "limit"));
}

Test(image, exr_rgba_halves_keep_their_order) {
    const uint16_t halves[] = {0x3c00, 0x4000, 0x4200, 0x3800};
    const exr_channel channels[] = {{"R", RS_FORMAT_HALF, halves, 8, 8},
                                    {"G", RS_FORMAT_HALF, halves + 1, 8, 8},
                                    {"B", RS_FORMAT_HALF, halves + 2, 8, 8},
                                    {"A", RS_FORMAT_HALF, halves + 3, 8, 8}};
    const exr_text note = {"an attribute whose name is past 31 bytes", "text"};
    rs_error error = NO_ERROR;
    cr_assert(write_exr("a.exr", &(exr_request){1, 1, channels, 4, &note, .attribute_count = 1}, 1, &error),
              "%s", error.message);
    image picture = load("a.exr");
    cr_assert_arr_eq(picture.pixels, ((float[]){1, 2, 3, 0.5F}), 16);
    image_free(&picture);
    expect_image_cuts_refused("a.exr");
}

Test(image, exr_floats_over_many_chunks_and_their_cleaning) {
    enum {
        WIDTH = 9,
        HEIGHT = 1100
    };
    static float values[WIDTH * HEIGHT][2];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i][1] = (float)i / 3;
    const float odd[] = {200000, INFINITY, NAN, -1}, cleaned[] = {200000, 200000, 0, 0};
    for (size_t i = 0; i < 4; i++)
        values[i][0] = odd[i];
    const exr_channel channels[] = {{"depth.Z", RS_FORMAT_FLOAT, &values[0][1], 8, 8 * WIDTH},
                                    {"Y", RS_FORMAT_FLOAT, values, 8, 8 * WIDTH}};
    cr_assert(write_exr("a.exr", &(exr_request){WIDTH, HEIGHT, channels, .channel_count = 2}, 3, &NO_ERROR));
    image picture = load("a.exr");
    cr_assert_arr_eq(picture.pixels, cleaned, sizeof cleaned);
    cr_assert(strstr(warned, "2 values are not finite"));
    image_free(&picture);
    cr_assert(image_load_exr_channel("a.exr", "depth.Z", &picture, &NO_ERROR));
    size_t wrong = 0;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        wrong += ((float *)picture.pixels)[i] != values[i][1];
    cr_assert_eq(wrong, 0);
    image_free(&picture);
    cr_assert(!image_load_exr_channel("a.exr", "Z", &picture, &NO_ERROR));
}

Test(image, webp) {
    uint8_t *bytes;
    const size_t size = WebPEncodeLosslessRGBA((const uint8_t *)"abcdefgh", 2, 1, 8, &bytes);
    put_bytes("a.png", bytes, size);
    WebPFree(bytes);
    image picture = load("a.png");
    cr_assert(picture.width == 2 && picture.channels == 4 && memcmp(picture.pixels, "abcdefgh", 8) == 0);
    image_free(&picture);
    cr_assert(truncate("a.png", (off_t)size / 2) == 0 && !image_load("a.png", 1, NULL, &picture, &NO_ERROR));
}

#define TGA(bytes, pixels) \
    { bytes, sizeof(bytes) - 1, pixels, sizeof(pixels) - 1 }

Test(image, tga_of_each_kind) {
    const struct {
        const char *bytes;
        size_t size;
        const char *pixels;
        size_t pixel_bytes;
    } cases[] = {TGA("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x18\0"
                     "abcdef",
                     "fedcba"), /* From the bottom up. */
                 TGA("\0\0\x0a\0\0\0\0\0\0\0\0\0\1\0\3\0\x20\x28"
                     "\x81wxyz\0ABCD",
                     "yxwzyxwzCBAD"),
                 TGA("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\0"
                     "xyz\0",
                     "zyx\xff"),
                 TGA("\0\0\3\0\0\0\0\0\0\0\0\0\2\0\1\0\x08\x10"
                     "xy",
                     "yx"),
                 TGA("\1\1\1\5\0\2\0\x10\0\0\0\0\2\0\1\0\x08\0"
                     "n\x1f\0\0\x7c\6\5",
                     "\xff\0\0\0\0\xff")};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_bytes("a.tga", cases[i].bytes, cases[i].size);
        image picture = load("a.tga");
        cr_assert_eq(picture.width * picture.height * picture.channels, cases[i].pixel_bytes);
        cr_assert_arr_eq(picture.pixels, cases[i].pixels, cases[i].pixel_bytes, "case %zu", i);
        image_free(&picture);
        expect_image_cuts_refused("a.tga");
    }
}

/* From oiiotool: 16 by 16 halves of (0.25, 0.5, 2), in the DWAB compression that OpenEXRCore 3.1 lacks. */
static const char dwa_image[] =
    "v/1\1\2\0\0\0capDate\0string\0\23\0\0\0002026:12:25 15:22:27channels\0chlist\0007\0\0\0B\0\1\0\0"
    "\0\0\0\0\0\1\0\0\0\1\0\0\0G\0\1\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0R\0\1\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0"
    "\0compression\0compression\0\1\0\0\0\11dataWindow\0box2i\0\20\0\0\0\0\0\0\0\0\0\0\0\17\0\0\0\17"
    "\0\0\0displayWindow\0box2i\0\20\0\0\0\0\0\0\0\0\0\0\0\17\0\0\0\17\0\0\0dwaCompressionLevel\0flo"
    "at\0\4\0\0\0\0\0004BlineOrder\0lineOrder\0\1\0\0\0\0pixelAspectRatio\0float\0\4\0\0\0\0\0\200\77"
    "screenWindowCenter\0v2f\0\10\0\0\0\0\0\0\0\0\0\0\0screenWindowWidth\0float\0\4\0\0\0\0\0\200\77"
    "\0\211\1\0\0\0\0\0\0\0\0\0\0\227\0\0\0\2\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\30\0\0\0"
    "\0\0\0\0\31\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\14\0\0\0\0\0\0\0\14\0"
    "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\16\0R\0\24\1G\0$\1B\0004\1\0\377\0\0\1\377\0\0\2\0\0\0\12\0\0\0\0\0"
    "\0\0\4\20B\300x^\273\321\320\320\260\5\210+\200\370 \20\327\0\361o \6\0\246\300\15=";

Test(image, exr_with_dwa_compression) {
    put_bytes("a.exr", dwa_image, sizeof dwa_image - 1);
    image picture = load("a.exr");
    const image_summary summary = image_summarize(&picture);
    cr_assert(fabs(summary.mean_rgb[0] - 0.25) < 0.01 && fabs(summary.mean_rgb[2] - 2) < 0.02);
    image_free(&picture);
    expect_image_cuts_refused("a.exr");
}
