/* Writes PNG. libpng compresses on one thread, so this deflates strips of rows with zlib side by side, and
 * joins them into one stream as pigz does. */
#include "host/base/array.h"
#include "host/base/output.h"
#include "host/base/system.h"
#include "host/image/write.h"

#include <string.h>
#include <zlib.h>

enum {
    STRIP_ROWS = 32, /* Enough that a strip's Huffman tables cost little. */
    FILTER_UP = 2,
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
    FLUSH_BYTES = 16 /* Room for the empty block that ends a strip on a byte boundary. */
};

typedef struct png_strip {
    uint8_t *deflated; /* NULL if memory ran out. */
    size_t deflated_bytes, filtered_bytes;
    uLong adler;
} png_strip;

typedef struct png_writer {
    const png_request *request;
    size_t row_bytes; /* Without the byte that names the filter. */
    png_strip *strips;
    size_t strip_count;
} png_writer;

static void put_big_endian(uint8_t *bytes, uint32_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * (size - 1 - i));
}

/* Stores each byte's difference from the one above it. */
static void filter_row(const png_request *request, size_t y, uint8_t *out) {
    static const uint8_t black[8];
    const size_t value_bytes = request->format == RS_FORMAT_U16 ? 2 : 1;
    const size_t kept_bytes = value_bytes * (request->alpha ? 4 : 3);
    const size_t swap = value_bytes == 2 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    const uint8_t *pixel = (const uint8_t *)request->pixels + y * request->row_stride;
    *out++ = FILTER_UP;
    for (size_t x = 0; x < request->width; x++, pixel += 4 * value_bytes) {
        const uint8_t *above = y ? pixel - request->row_stride : black;
        for (size_t i = 0; i < kept_bytes; i++)
            *out++ = (uint8_t)(pixel[i ^ swap] - above[i ^ swap]);
    }
}

/* Rendered noise has no long matches, so looking only for runs is several times as fast and no larger. */
static void deflate_strip(png_strip *strip, uint8_t *filtered, bool last) {
    z_stream stream = {0};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
        return;
    const size_t room = deflateBound(&stream, strip->filtered_bytes) + FLUSH_BYTES;
    stream.next_in = filtered;
    stream.avail_in = (uInt)strip->filtered_bytes;
    stream.next_out = strip->deflated = malloc(room);
    stream.avail_out = (uInt)room;
    if (strip->deflated) {
        deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
        strip->deflated_bytes = stream.total_out;
        strip->deflated = shrink_block(strip->deflated, strip->deflated_bytes);
    }
    deflateEnd(&stream);
}

static void compress_strip(void *context, size_t index) {
    const png_writer *writer = context;
    png_strip *strip = &writer->strips[index];
    const bool last = index + 1 == writer->strip_count;
    const size_t top = index * STRIP_ROWS, rows = last ? writer->request->height - top : STRIP_ROWS;
    strip->filtered_bytes = rows * (1 + writer->row_bytes);
    uint8_t *filtered = allocate_array(strip->filtered_bytes, 1);
    if (!filtered)
        return;
    for (size_t row = 0; row < rows; row++)
        filter_row(writer->request, top + row, filtered + row * (1 + writer->row_bytes));
    strip->adler = adler32_z(1, filtered, strip->filtered_bytes);
    deflate_strip(strip, filtered, last);
    free(filtered);
}

static void write_chunk(FILE *stream, const char *type, const void *data, size_t size) {
    uint8_t length[4], checksum[4];
    put_big_endian(length, (uint32_t)size, 4);
    put_big_endian(checksum, (uint32_t)crc32_z(crc32_z(0, (const Bytef *)type, 4), data, size), 4);
    fwrite(length, 1, 4, stream);
    fwrite(type, 1, 4, stream);
    fwrite(data, 1, size, stream);
    fwrite(checksum, 1, 4, stream);
}

static void write_chunks(FILE *stream, const png_writer *writer) {
    const png_request *request = writer->request;
    uint8_t header[13] = {
        [8] = request->format == RS_FORMAT_U16 ? 16 : 8, [9] = request->alpha ? COLOR_RGBA : COLOR_RGB};
    put_big_endian(header, request->width, 4);
    put_big_endian(header + 4, request->height, 4);
    fputs("\x89PNG\r\n\x1a\n", stream);
    write_chunk(stream, "IHDR", header, sizeof header);
    write_chunk(stream, "sRGB", &(uint8_t){0}, 1); /* The perceptual intent. */
    if (request->comment && *request->comment) {
        char text[256] = "Comment"; /* The keyword's terminator is part of the chunk. */
        const size_t start = strlen(text) + 1;
        snprintf(text + start, sizeof text - start, "%s", request->comment);
        write_chunk(stream, "tEXt", text, start + strlen(text + start));
    }
    write_chunk(stream, "IDAT", "\x78\x01", 2); /* The zlib header: a 32 KB window, fastest compression. */
    uLong adler = 1;
    for (size_t i = 0; i < writer->strip_count; i++) {
        const png_strip *strip = &writer->strips[i];
        write_chunk(stream, "IDAT", strip->deflated, strip->deflated_bytes);
        adler = adler32_combine(adler, strip->adler, (z_off_t)strip->filtered_bytes);
    }
    uint8_t trailer[4];
    put_big_endian(trailer, (uint32_t)adler, 4);
    write_chunk(stream, "IDAT", trailer, sizeof trailer);
    write_chunk(stream, "IEND", "", 0);
}

static bool compress_and_write(const char *path, png_writer *writer, uint32_t threads, rs_error *error) {
    parallel_for(threads, writer->strip_count, compress_strip, writer);
    for (size_t i = 0; i < writer->strip_count; i++)
        if (!writer->strips[i].deflated)
            return FAIL_MEMORY(error, path);
    output_file output;
    if (!output_open(path, &output, error))
        return false;
    write_chunks(output.stream, writer);
    return output_commit(&output, error);
}

bool write_png(const char *path, const png_request *request, uint32_t threads, rs_error *error) {
    png_writer writer = {
        .request = request,
        .row_bytes =
            (size_t)request->width * (request->alpha ? 4 : 3) * (request->format == RS_FORMAT_U16 ? 2 : 1),
        .strip_count = (request->height + STRIP_ROWS - 1) / STRIP_ROWS,
    };
    writer.strips = calloc(writer.strip_count, sizeof *writer.strips);
    if (!writer.strips)
        return FAIL_MEMORY(error, path);
    const bool ok = compress_and_write(path, &writer, threads, error);
    for (size_t i = 0; i < writer.strip_count; i++)
        free(writer.strips[i].deflated);
    free(writer.strips);
    return ok;
}
