/* Images that ask for gigabytes, under a cap of a quarter of one. A bad file is refused for its own fault,
 * before anything is allocated; a sound one runs out of memory, and says so. */
#include "files.h"
#include "host/image/write.h"
#include "host/import/import.h"

#include <dlfcn.h>
#include <jpeglib.h>
#include <sys/resource.h>
#include <webp/encode.h>
#include <zlib.h>

static uint8_t bytes[1 << 21];

/* A sanitizer has already reserved far more than any cap. */
static bool can_cap(void) {
    return !dlsym(RTLD_DEFAULT, "__asan_init") && !dlsym(RTLD_DEFAULT, "__tsan_init");
}

static void start(void) {
    enter_scratch();
    if (can_cap())
        cr_assert_eq(setrlimit(RLIMIT_DATA, &(struct rlimit){1 << 28, 1 << 28}), 0);
}

TestSuite(image_limits, .init = start, .fini = leave_scratch);

static void expect_failure(size_t size, uint32_t kind, const char *cause) {
    image picture;
    rs_error error = NO_ERROR;
    cr_assert(
        !image_decode(&(input_file){.path = "large", .data = bytes, .size = size}, 1, &picture, &error));
    cr_assert(error.kind == kind && strncmp(error.message, "large: ", 7) == 0 && strstr(error.message, cause),
              "expected '%s', not '%s'", cause, error.message);
}

static void expect_refused(size_t size, const char *cause) {
    expect_failure(size, RS_ERROR_INPUT, cause);
}

static size_t fetch(const char *path) {
    FILE *stream = fopen(path, "rb");
    cr_assert(stream);
    const size_t size = fread(bytes, 1, sizeof bytes, stream);
    fclose(stream);
    return size;
}

static uint8_t *find(const char *mark) {
    uint8_t *found = memmem(bytes, sizeof bytes, mark, strlen(mark));
    cr_assert(found);
    return found;
}

static void put_big_endian(uint8_t *at, size_t size, uint64_t value) {
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(value >> 8 * (size - 1 - i));
}

static void set_png_side(uint32_t side) {
    uint8_t *header = find("IHDR");
    put_big_endian(header + 4, 8, (uint64_t)side << 32 | side);
    put_big_endian(header + 17, 4, crc32(0, header, 17));
}

Test(image_limits, png) {
    put_png("a", 1, PNG_FORMAT_RGB, "abc");
    const size_t size = fetch("a");
    set_png_side(65536);
    expect_refused(size, "past the limit");
    set_png_side(20000);
    expect_refused(size, "cannot hold");
    expect_refused(sizeof bytes, "cannot hold"); /* Only the chunks of pixels count. */
    put_big_endian(find("IDAT") - 4, 4, 2 * sizeof bytes);
    expect_refused(sizeof bytes, "the file is cut off");
}

Test(image_limits, jpeg) {
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&handlers)};
    unsigned long size = sizeof bytes;
    uint8_t *destination = bytes;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &destination, &size);
    jpeg.image_width = jpeg.image_height = 1;
    jpeg.input_components = 1;
    jpeg.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    jpeg_write_scanlines(&jpeg, &(JSAMPROW){(uint8_t[]){0}}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    uint8_t *sides = find("\xff\xc0") + 5;
    put_big_endian(sides, 4, 60000U << 16 | 60000U);
    expect_refused(size, "past the limit");
    put_big_endian(sides, 4, 20000U << 16 | 20000U);
    expect_refused(size, "cannot hold");
    bytes[size - 2] = 0; /* Long enough, but with no end. */
    expect_refused(sizeof bytes, "the file is cut off");
}

Test(image_limits, lossy_webp) {
    uint8_t *coded;
    const size_t size = WebPEncodeRGB((const uint8_t *)"abc", 1, 1, 3, 80, &coded);
    memcpy(bytes, coded, size);
    WebPFree(coded);
    put_big_endian(find("\x9d\x01\x2a") + 3, 4, 0xff3fff3f); /* 16,383 a side. */
    expect_refused(size, "cannot hold");
}

/* Black, at 16,383 pixels a side: each of its five codes has one symbol, which takes no bits. */
static const char black_webp[] = "RIFF\x18\0\0\0WEBPVP8L\x0c\0\0\0\x2f\xfe\xbf\xff\x0f\x88\x88\x08\0\0\0\0";

Test(image_limits, lossless_webp) {
    memcpy(bytes, black_webp, sizeof black_webp);
    expect_refused(sizeof black_webp - 2, "cut off");
    if (can_cap())
        expect_failure(sizeof black_webp - 1, RS_ERROR_MEMORY,
                       "out of memory for 16383x16383 pixels, which take 768 MiB");
}

Test(image_limits, a_texture_that_does_not_fit_fails_its_model) {
    if (!can_cap())
        cr_skip_test("memory cannot be capped under a sanitizer");
    put_bytes("a.webp", black_webp, sizeof black_webp - 1);
    put_text("a.mtl", "newmtl a\nmap_Kd a.webp\n");
    put_text("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
    put_text("a.gltf", "{\"asset\":{},\"nodes\":[{\"mesh\":0}],\"images\":[{\"uri\":\"a.webp\"}],"
                       "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
                       "\"materials\":[{\"emissiveTexture\":{\"index\":0}}],\"textures\":[{\"source\":0}]}");
    for (size_t i = 0; i < 2; i++) {
        model loaded;
        rs_error error = NO_ERROR;
        cr_assert(!model_load(i ? "a.gltf" : "a.obj", NULL, NULL, 1, NULL, &loaded, &error));
        cr_assert(error.kind == RS_ERROR_MEMORY && strstr(error.message, "a.webp: out of memory"), "%s",
                  error.message);
    }
}

Test(image_limits, hdr) {
    static const char header[] = "#?RADIANCE\n\n-Y 16000 +X 60000\n";
    memcpy(bytes, header, sizeof header);
    expect_refused(80000, "cut off");
}

Test(image_limits, tga) {
    static const char header[] = "\0\0\x0a\0\0\0\0\0\0\0\0\0\0\x24\0\x24\x18"; /* Coded, 9,216 a side. */
    memcpy(bytes, header, sizeof header);
    expect_refused(sizeof bytes, "cannot hold");
}

Test(image_limits, exr_without_its_chunks) {
    const exr_channel channel = {"Y", RS_FORMAT_FLOAT, &(float){1}, 4, 4};
    cr_assert(write_exr("a", &(exr_request){1, 1, &channel, .channel_count = 1}, 1, &NO_ERROR));
    fetch("a");
    uint8_t *window = find("dataWindow") + sizeof "dataWindow" + sizeof "box2i" + 4;
    memcpy(window, (int32_t[]){0, 0, 29999, 29999}, 16);
    expect_refused(80000, "cut off");
}

Test(image_limits, exr_whose_chunks_are_too_short) {
    const exr_channel channel = {"Y", RS_FORMAT_FLOAT, &(float){1}, 0, 0};
    cr_assert(write_exr("a", &(exr_request){1, 16384, &channel, .channel_count = 1}, 1, &NO_ERROR));
    const size_t size = fetch("a");
    uint8_t *window = find("dataWindow") + sizeof "dataWindow" + sizeof "box2i" + 4;
    memcpy(window, (int32_t[]){0, 0, 65535, 16383}, 16);
    expect_refused(size, "cannot hold");
}
