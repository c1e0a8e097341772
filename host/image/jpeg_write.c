/* Writes baseline JPEG with libjpeg, with colour at full resolution. What is transparent is laid over white.
 */
#include "host/base/array.h"
#include "host/base/output.h"
#include "host/image/write.h"

#include <errno.h>
#include <jerror.h>
#include <jpeglib.h>
#include <setjmp.h>
#include <string.h>

typedef struct jpeg_writer {
    struct jpeg_error_mgr errors; /* First, so that the handler finds the rest. */
    jmp_buf escape;
    struct jpeg_compress_struct codec;
    JSAMPLE *row;
} jpeg_writer;

static void escape(j_common_ptr codec) {
    longjmp(((jpeg_writer *)codec->err)->escape, 1);
}

static void flatten_row(const png_request *request, size_t y, JSAMPLE *out) {
    const uint8_t *pixel = (const uint8_t *)request->pixels + y * request->row_stride;
    for (size_t x = 0; x < request->width; x++, pixel += 4) {
        const unsigned alpha = request->alpha ? pixel[3] : 255;
        for (size_t i = 0; i < 3; i++)
            *out++ = (JSAMPLE)((pixel[i] * alpha + 255 * (255 - alpha) + 127) / 255);
    }
}

static bool compress(jpeg_writer *writer, const png_request *request, int quality, FILE *stream) {
    j_compress_ptr codec = &writer->codec;
    if (setjmp(writer->escape))
        return false;
    jpeg_create_compress(codec);
    jpeg_stdio_dest(codec, stream);
    codec->image_width = request->width;
    codec->image_height = request->height;
    codec->input_components = 3;
    codec->in_color_space = JCS_RGB;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, quality, TRUE);
    codec->comp_info[0].h_samp_factor = codec->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(codec, TRUE);
    if (request->comment && *request->comment)
        jpeg_write_marker(codec, JPEG_COM, (const JOCTET *)request->comment,
                          (unsigned)strlen(request->comment));
    while (codec->next_scanline < request->height) {
        flatten_row(request, codec->next_scanline, writer->row);
        jpeg_write_scanlines(codec, &writer->row, 1);
    }
    jpeg_finish_compress(codec);
    return true;
}

bool write_jpeg(const char *path, const png_request *request, int quality, rs_error *error) {
    output_file output;
    if (!output_open(path, &output, error))
        return false;
    jpeg_writer writer = {.row = allocate_array(request->width, 3)};
    writer.codec.err = jpeg_std_error(&writer.errors);
    writer.errors.error_exit = escape;
    const bool compressed = writer.row && compress(&writer, request, quality, output.stream);
    char cause[JMSG_LENGTH_MAX] = "out of memory";
    if (writer.errors.msg_code == JERR_FILE_WRITE)
        snprintf(cause, sizeof cause, "%s", strerror(errno));
    else if (writer.row)
        writer.errors.format_message((j_common_ptr)&writer.codec, cause);
    jpeg_destroy_compress(&writer.codec);
    free(writer.row);
    if (compressed)
        return output_commit(&output, error);
    output_abandon(&output);
    return FAIL_RUNTIME(error, "%s: cannot write: %s", path, cause);
}
