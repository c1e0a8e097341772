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

static bool read_pixels(j_decompress_ptr jpeg, const input_file *file, image *out, rs_error *error) {
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file->data, file->size);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
        return FAIL_INPUT(error, "CMYK JPEG images cannot be read; convert it to RGB");
    out->format = RS_FORMAT_U8;
    out->channels = jpeg->out_color_space == JCS_RGB ? 3 : 1;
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
    while (jpeg->output_scanline < out->height) {
        JSAMPROW row = (uint8_t *)out->pixels + jpeg->output_scanline * image_row_bytes(out);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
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
