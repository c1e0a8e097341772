/* Reads Truevision TGA images, which many OBJ files use as textures: grey, true colour or with a palette,
 * plain or run-length coded. */
#include "host/base/cursor.h"
#include "host/image/decoders.h"

enum {
    KIND_PALETTE = 1,
    KIND_COLOR = 2,
    KIND_GREY = 3,
    KIND_CODED = 8,
    RIGHT_TO_LEFT = 0x10,
    TOP_DOWN = 0x20,
    LONGEST_RUN = 128
};

typedef struct tga_header {
    unsigned has_palette, kind, first_entry, entry_count, width, height, descriptor;
    size_t entry_bytes, pixel_bytes;
    bool is_coded;
    const uint8_t *palette;
} tga_header;

static tga_header read_header(byte_cursor *cursor) {
    tga_header header;
    const size_t name_bytes = cursor_u8(cursor);
    header.has_palette = cursor_u8(cursor);
    header.kind = cursor_u8(cursor);
    header.is_coded = header.kind & KIND_CODED;
    header.kind &= ~(unsigned)KIND_CODED;
    header.first_entry = cursor_u16(cursor);
    header.entry_count = cursor_u16(cursor);
    header.entry_bytes = (cursor_u8(cursor) + 7U) / 8;
    cursor_take(cursor, 4); /* Where a display should put it. */
    header.width = cursor_u16(cursor);
    header.height = cursor_u16(cursor);
    const unsigned bits = cursor_u8(cursor);
    header.pixel_bytes = bits % 8 == 0 || bits == 15 ? (bits + 7) / 8 : 0;
    header.descriptor = cursor_u8(cursor);
    cursor_take(cursor, name_bytes);
    header.palette = cursor_take(cursor, header.has_palette * header.entry_count * header.entry_bytes);
    return header;
}

static size_t color_bytes(const tga_header *header) {
    return header->kind == KIND_PALETTE ? header->entry_bytes : header->pixel_bytes;
}

bool is_tga(const input_file *file) {
    byte_cursor cursor = cursor_over(file->data, file->size);
    const tga_header header = read_header(&cursor);
    const bool is_color = color_bytes(&header) >= 2 && color_bytes(&header) <= 4;
    if (header.has_palette > 1 || header.descriptor > 0x3f)
        return false;
    if (header.kind == KIND_PALETTE)
        return header.has_palette && header.pixel_bytes == 1 && is_color;
    return header.kind == KIND_GREY ? header.pixel_bytes == 1 || header.pixel_bytes == 2
                                    : header.kind == KIND_COLOR && is_color;
}

/* False if the palette lacks the pixel's entry. */
static bool store_pixel(const tga_header *header, const uint8_t *stored, uint8_t *pixel) {
    if (header->kind == KIND_PALETTE) {
        if (*stored - header->first_entry >= header->entry_count)
            return false;
        stored = header->palette + (*stored - header->first_entry) * header->entry_bytes;
    }
    for (size_t c = 0; c < color_bytes(header); c++)
        pixel[c] = stored[header->kind == KIND_GREY || c == 3 || color_bytes(header) == 2 ? c : 2 - c];
    if (header->kind != KIND_GREY && color_bytes(header) == 2)
        for (size_t c = 0; c < 3; c++)
            pixel[c] = (uint8_t)((((stored[1] << 8 | stored[0]) >> (10 - 5 * c) & 31) * 255 + 15) / 31);
    return true;
}

/* Some programs fill the spare byte of a pixel with zeros, and mean no alpha by it. */
static void mend_empty_alpha(image *out) {
    uint8_t *values = out->pixels;
    const size_t count = image_row_bytes(out) * out->height;
    for (size_t i = 3; i < count; i += 4)
        if (values[i])
            return;
    for (size_t i = 3; i < count; i += 4)
        values[i] = UINT8_MAX;
}

static bool read_pixels(byte_cursor *cursor, const tga_header *header, image *out, rs_error *error) {
    const uint8_t *stored = NULL;
    bool repeats = false;
    size_t left = header->is_coded ? 0 : SIZE_MAX;
    for (size_t y = 0; y < out->height; y++) {
        const size_t row = header->descriptor & TOP_DOWN ? y : out->height - 1 - y;
        for (size_t x = 0; x < out->width; x++, left--) {
            if (left == 0) {
                const uint8_t code = cursor_u8(cursor);
                left = code % LONGEST_RUN + 1U;
                repeats = code >= LONGEST_RUN;
                stored = NULL;
            }
            if (!repeats || !stored)
                stored = cursor_take(cursor, header->pixel_bytes);
            if (cursor->overrun)
                return FAIL_INPUT(error, "the file is cut off in row %zu of %u", y + 1, out->height);
            const size_t column = header->descriptor & RIGHT_TO_LEFT ? out->width - 1 - x : x;
            if (!store_pixel(header, stored,
                             (uint8_t *)out->pixels + (row * out->width + column) * out->channels))
                return FAIL_INPUT(error, "bad TGA: a pixel is not in the palette");
        }
    }
    return true;
}

bool decode_tga(const input_file *file, uint32_t threads, image *out, rs_error *error) {
    (void)threads;
    byte_cursor cursor = cursor_over(file->data, file->size);
    const tga_header header = read_header(&cursor);
    out->format = RS_FORMAT_U8;
    out->channels =
        header.kind != KIND_GREY && color_bytes(&header) == 2 ? 3 : (uint32_t)color_bytes(&header);
    const uint64_t count = (uint64_t)header.width * header.height;
    const uint64_t least_bytes =
        header.is_coded ? count / LONGEST_RUN * (1 + header.pixel_bytes) : count * header.pixel_bytes;
    if (!image_set_size(out, header.width, header.height, error) ||
        !image_allocate(out, cursor_left(&cursor), least_bytes, error) ||
        !read_pixels(&cursor, &header, out, error))
        return false;
    if (out->channels == 4)
        mend_empty_alpha(out);
    return true;
}
