/* Reads JPEG with libjpeg. Where the library would fill in lost pixels and go on, this fails. */
#include "host/image/decoders.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

typedef struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    jmp_buf escape;
    const image *out;
    rs_error *error;
} jpeg_reader;

static void on_error(j_common_ptr jpeg) {
    jpeg_reader *reader = jpeg->client_data;
    char message[JMSG_LENGTH_MAX] = "the file is cut off";
    if (jpeg->err->msg_code != JWRN_JPEG_EOF)
        jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        image_fail_memory(reader->out, reader->error);
    else
        error_set(reader->error, RS_ERROR_INPUT, "bad JPEG: %s", message);
    longjmp(reader->escape, 1);
}

static void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                          code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless)
        on_error(jpeg);
}

/* A profile's table of tags and its primaries lie within the first of its markers. */
static bool has_other_profile(j_decompress_ptr jpeg) {
    static const char first_part[] = "ICC_PROFILE\0\1";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length > sizeof first_part &&
            memcmp(marker->data, first_part, sizeof first_part - 1) == 0)
            return !profile_is_srgb(marker->data + sizeof first_part,
                                    marker->data_length - sizeof first_part);
    return false;
}

/* Each ink takes away its share of one primary, and black of all three. Files with Adobe's marker store what
 * an ink leaves, and others what it takes. */
static void convert_inks(const uint8_t *inks, bool is_adobe, size_t width, uint8_t *rgb) {
    const unsigned flip = is_adobe ? 0 : UINT8_MAX;
    for (size_t x = 0; x < width; x++, inks += 4)
        for (size_t c = 0; c < 3; c++)
            *rgb++ = (uint8_t)(((inks[c] ^ flip) * (inks[3] ^ flip) + UINT8_MAX / 2) / UINT8_MAX);
}

static void read_rows(j_decompress_ptr jpeg, image *out) {
    JSAMPARRAY inks = jpeg->out_color_space == JCS_CMYK
                          ? jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * out->width, 1)
                          : NULL;
    while (jpeg->output_scanline < out->height) {
        JSAMPROW row = (uint8_t *)out->pixels + jpeg->output_scanline * image_row_bytes(out);
        jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
        if (inks)
            convert_inks(*inks, jpeg->saw_Adobe_marker, out->width, row);
    }
}

static bool read_pixels(j_decompress_ptr jpeg, const input_file *file, image *out, rs_error *error) {
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file->data, file->size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return FAIL_INPUT(error, "a JPEG of %d channels cannot be read; convert it to RGB",
                          jpeg->num_components);
    out->format = RS_FORMAT_U8;
    out->channels = jpeg->out_color_space == JCS_GRAYSCALE ? 1 : 3;
    out->tags.has_other_profile = has_other_profile(jpeg);
    /* A Huffman code takes at least a bit for each block of 64 pixels. Arithmetic codes have no such floor.
     */
    const uint64_t least_bytes =
        jpeg->arith_code ? 0 : (uint64_t)jpeg->image_width * jpeg->image_height / 64 / 8;
    if (!image_set_size(out, jpeg->image_width, jpeg->image_height, error))
        return false;
    const size_t scan_bytes = jpeg->src->bytes_in_buffer;
    if (!memmem(jpeg->src->next_input_byte, scan_bytes, "\xff\xd9", 2)) /* The mark of the image's end. */
        return FAIL_INPUT(error, "bad JPEG: the file is cut off");
    if (!image_allocate(out, scan_bytes, least_bytes, error))
        return false;
    jpeg_start_decompress(jpeg);
    read_rows(jpeg, out);
    jpeg_finish_decompress(jpeg);
    return true;
}

static bool read_guarded(jpeg_reader *reader, const input_file *file, image *out) {
    if (setjmp(reader->escape))
        return false;
    return read_pixels(&reader->jpeg, file, out, reader->error);
}

bool decode_jpeg(const input_file *file, uint32_t threads, image *out, rs_error *error) {
    (void)threads;
    jpeg_reader reader = {.out = out, .error = error};
    reader.jpeg.client_data = &reader;
    reader.jpeg.err = jpeg_std_error(&reader.handlers);
    reader.handlers.error_exit = on_error;
    reader.handlers.emit_message = on_message;
    const bool ok = read_guarded(&reader, file, out);
    jpeg_destroy_decompress(&reader.jpeg);
    return ok;
}
