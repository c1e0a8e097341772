/* Reads PNG of any depth and palette with libpng. Gamma and colour profiles are only noted. */
#include "host/base/cursor.h"
#include "host/image/decoders.h"

#include <math.h>
#include <png.h>

static void on_error(png_structp png, png_const_charp message) {
    error_set(png_get_error_ptr(png), RS_ERROR_INPUT, "bad PNG: %s", message);
    png_longjmp(png, 1);
}

/* libpng warns only of chunks that do not affect the pixels. */
static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep destination, size_t size) {
    const uint8_t *bytes = cursor_take(png_get_io_ptr(png), size);
    if (!bytes)
        png_error(png, "the file is cut off");
    memcpy(destination, bytes, size);
}

/* Adds up the chunks that hold pixels, and fails unless the last chunk is there. */
static bool count_data_bytes(const input_file *file, size_t *bytes, rs_error *error) {
    byte_cursor cursor = cursor_over(file->data, file->size);
    cursor.big_endian = true;
    cursor_take(&cursor, 8); /* The signature. */
    for (*bytes = 0;;) {
        const uint64_t size = cursor_u32(&cursor);
        const uint8_t *type = cursor_take(&cursor, 4 + size + 4); /* With the data and its checksum. */
        if (cursor.overrun)
            return FAIL_INPUT(error, "bad PNG: the file is cut off");
        if (memcmp(type, "IEND", 4) == 0)
            return true;
        *bytes += memcmp(type, "IDAT", 4) == 0 ? size : 0;
    }
}

static bool has_other_profile(png_structp png, png_infop info) {
    png_charp name;
    png_bytep profile;
    png_uint_32 size;
    double gamma;
    if (png_get_valid(png, info, PNG_INFO_sRGB))
        return false;
    if (png_get_iCCP(png, info, &name, &(int){0}, &profile, &size))
        return !profile_is_srgb(profile, size);
    return png_get_gAMA(png, info, &gamma) && fabs(2.2 * gamma - 1) > 0.1;
}

static bool read_pixels(png_structp png, png_infop info, const input_file *file, image *out,
                        rs_error *error) {
    png_read_info(png, info);
    if (!image_set_size(out, png_get_image_width(png, info), png_get_image_height(png, info), error))
        return false;
    out->tags.has_other_profile = has_other_profile(png, info);
    const uint64_t stored_bytes = (uint64_t)png_get_rowbytes(png, info) * out->height;
    png_set_expand(png);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    out->format = png_get_bit_depth(png, info) == 16 ? RS_FORMAT_U16 : RS_FORMAT_U8;
    out->channels = png_get_channels(png, info);
    size_t data_bytes;
    if (!count_data_bytes(file, &data_bytes, error) ||
        !image_allocate(out, data_bytes, stored_bytes / DEFLATE_MAX_RATIO, error))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < out->height; y++)
            png_read_row(png, (uint8_t *)out->pixels + y * image_row_bytes(out), NULL);
    png_read_end(png, NULL);
    return true;
}

static bool read_guarded(png_structp png, png_infop info, const input_file *file, image *out,
                         rs_error *error) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_pixels(png, info, file, out, error);
}

bool decode_png(const input_file *file, uint32_t threads, image *out, rs_error *error) {
    (void)threads;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    byte_cursor cursor = cursor_over(file->data, file->size);
    png_set_read_fn(png, &cursor, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* Ours are lower, and say what they are. */
    const bool ok = info ? read_guarded(png, info, file, out, error) : FAIL_MEMORY(error, "the PNG reader");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
