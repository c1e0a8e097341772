/* Whatever is written must read back in other programs. Seeded pictures of many sizes and kinds of content go
 * through each writer, and are read by tinyexr and stb_image, which share no code with the writers. */
#include "host/base/array.h"
#include "host/image/write.h"
#include "tests/unit/host/files.h"

#include <stb_image.h>
#include <tinyexr.h>

TestSuite(image_write, .init = enter_scratch, .fini = leave_scratch);

typedef enum content {
    CONTENT_FLAT,
    CONTENT_GRADIENT,
    CONTENT_NOISE,
    /* Noise with ever more flat values from strip to strip, so that the size of a compressed strip falls
     * through its raw size. A reader takes an EXR's chunk of exactly that size to be raw. */
    CONTENT_BARELY_COMPRESSIBLE,
    CONTENT_COUNT
} content;

enum {
    PICTURES = 120
};

static uint64_t random_state = 1;

/* Knuth's 64-bit linear congruential generator. */
static uint32_t random_bits(void) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(random_state >> 32);
}

/* Four values a pixel, of `value_bytes` each. */
typedef struct picture {
    uint32_t width, height;
    size_t value_bytes, row_bytes;
    uint8_t *bytes;
} picture;

static picture make_picture(uint32_t index, content kind, size_t value_bytes) {
    /* The first sizes are single pixels, single rows, and more rows than one batch of chunks. */
    static const uint32_t edge_sizes[][2] = {{1, 1}, {1, 33}, {67, 1}, {2, 1041}};
    const uint32_t *edge =
        index / CONTENT_COUNT < COUNT_OF(edge_sizes) ? edge_sizes[index / CONTENT_COUNT] : NULL;
    picture made = {.width = edge ? edge[0] : 1 + random_bits() % 24, .value_bytes = value_bytes};
    made.height = edge ? edge[1] : 1 + random_bits() % (kind == CONTENT_BARELY_COMPRESSIBLE ? 900 : 100);
    made.row_bytes = 4 * value_bytes * made.width;
    made.bytes = malloc(made.row_bytes * made.height);
    cr_assert(made.bytes);
    const uint32_t flat = random_bits();
    for (size_t y = 0; y < made.height; y++)
        for (size_t i = 0; i < made.row_bytes; i++) {
            const size_t byte_in_strip = y % 16 * made.row_bytes + i;
            const bool is_flat =
                kind == CONTENT_FLAT || (kind == CONTENT_BARELY_COMPRESSIBLE && byte_in_strip < y / 4);
            made.bytes[y * made.row_bytes + i] =
                (uint8_t)(is_flat                    ? flat
                          : kind == CONTENT_GRADIENT ? (y * 128 / made.height + i * 127 / made.row_bytes)
                                                     : random_bits());
        }
    return made;
}

static void expect_exr(const picture *source, uint32_t channel_count) {
    EXRVersion version;
    EXRHeader header;
    EXRImage read;
    const char *message = "";
    InitEXRHeader(&header);
    InitEXRImage(&read);
    cr_assert(ParseEXRVersionFromFile(&version, "a.exr") == 0 &&
                  ParseEXRHeaderFromFile(&header, &version, "a.exr", &message) == 0 &&
                  LoadEXRImageFromFile(&read, &header, "a.exr", &message) == 0,
              "%s", message);
    cr_assert(read.width == (int)source->width && read.height == (int)source->height &&
              read.num_channels == (int)channel_count);
    size_t wrong = 0;
    for (size_t c = 0; c < channel_count; c++)
        for (size_t i = 0; i < (size_t)source->width * source->height; i++)
            wrong += memcmp(read.images[c] + i * source->value_bytes,
                            source->bytes + (4 * i + c) * source->value_bytes, source->value_bytes) != 0;
    cr_expect(wrong == 0, "%zu values differ at %ux%u", wrong, source->width, source->height);
    FreeEXRImage(&read);
    FreeEXRHeader(&header);
}

Test(image_write, every_exr_reads_back_bit_for_bit) {
    static const char *const names[] = {"A", "B", "G", "R"}; /* In the order of the file. */
    for (uint32_t i = 0; i < PICTURES; i++) {
        const bool halves = random_bits() % 2;
        const picture source = make_picture(i, i % CONTENT_COUNT, halves ? 2 : 4);
        const uint32_t count = 1 + random_bits() % 4, left = random_bits() % 3, top = random_bits() % 20;
        exr_channel channels[4];
        for (size_t c = 0; c < count; c++)
            channels[c] = (exr_channel){names[c], halves ? RS_FORMAT_HALF : RS_FORMAT_FLOAT,
                                        source.bytes + c * source.value_bytes, 4 * source.value_bytes,
                                        source.row_bytes};
        const exr_request request = {
            source.width, source.height,       channels,           count, .left = left,
            top,          source.width + left, source.height + top};
        cr_assert(write_exr("a.exr", &request, 1 + i % 3, &NO_ERROR));
        expect_exr(&source, count);
        free(source.bytes);
    }
}

static png_request request_for(const picture *source, bool alpha) {
    return (png_request){
        source->width, source->height, source->value_bytes == 2 ? RS_FORMAT_U16 : RS_FORMAT_U8,
        alpha,         source->bytes,  source->row_bytes,
        "a comment"};
}

Test(image_write, every_png_reads_back_bit_for_bit) {
    for (uint32_t i = 0; i < PICTURES; i++) {
        const picture source = make_picture(i, i % CONTENT_COUNT, 1 + random_bits() % 2);
        const png_request request = request_for(&source, random_bits() % 2);
        cr_assert(write_png("a.png", &request, 1 + i % 3, &NO_ERROR));
        int width, height, channels;
        uint8_t *read = source.value_bytes == 2
                            ? (uint8_t *)stbi_load_16("a.png", &width, &height, &channels, 4)
                            : stbi_load("a.png", &width, &height, &channels, 4);
        cr_assert(read && width == (int)source.width && height == (int)source.height &&
                  channels == 3 + request.alpha);
        size_t wrong = 0;
        for (size_t at = 0; at < source.row_bytes * source.height; at += 4 * source.value_bytes)
            wrong += memcmp(read + at, source.bytes + at, (size_t)channels * source.value_bytes) != 0;
        cr_expect(wrong == 0, "%zu pixels differ at %dx%d", wrong, width, height);
        stbi_image_free(read);
        free(source.bytes);
    }
}

/* At quality 100 only rounding is lost: in the transform, and on the way to YCbCr and back. */
Test(image_write, every_jpeg_reads_back_over_white) {
    for (uint32_t i = 0; i < PICTURES; i++) {
        const picture source = make_picture(i, i % CONTENT_COUNT, 1);
        const png_request request = request_for(&source, random_bits() % 2);
        cr_assert(write_jpeg("a.jpg", &request, 100, &NO_ERROR));
        int width, height, channels;
        uint8_t *read = stbi_load("a.jpg", &width, &height, &channels, 4);
        cr_assert(read && width == (int)source.width && height == (int)source.height);
        double worst = 0;
        for (size_t at = 0; at < source.row_bytes * source.height; at++) {
            const double alpha = request.alpha ? source.bytes[at | 3] / 255.0 : 1;
            if (at % 4 < 3)
                worst = fmax(worst, fabs(read[at] - (alpha * source.bytes[at] + (1 - alpha) * 255)));
        }
        cr_expect(worst <= 5, "a value is off by %g at %dx%d", worst, width, height);
        stbi_image_free(read);
        free(source.bytes);
    }
}
