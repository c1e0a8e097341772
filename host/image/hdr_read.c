/* Reads Radiance RGBE pictures (Ward 1991), flat or run-length coded. A value is mantissa * 2^(exponent -
 * 136), and EXPOSURE lines are not applied, both as in Blender. */
#include "host/base/array.h"
#include "host/base/cursor.h"
#include "host/base/number.h"
#include "host/image/decoders.h"

#include <math.h>

enum {
    LONGEST_RUN = 127
};

typedef struct hdr_layout {
    bool bottom_up, right_to_left;
} hdr_layout;

/* Radiance's RGB is relative to its white. */
static void read_primaries(span numbers, image *out) {
    float chromaticities[8];
    for (size_t i = 0; i < COUNT_OF(chromaticities); i++) {
        double value;
        if (!next_double(&numbers, &value) || !(fabs(value) < 10))
            return;
        chromaticities[i] = (float)value;
    }
    image_set_primaries(out, chromaticities, chromaticities + 6);
}

static bool read_header(line_scanner *scanner, image *out, hdr_layout *layout, rs_error *error) {
    span line = {0};
    while (scanner_next_line(scanner, &line) && !span_is_empty(line)) {
        span value = line;
        const span key = span_take_before(&value, '=');
        if (span_is(key, "PRIMARIES"))
            read_primaries(value, out);
        if (span_is(key, "FORMAT") && key.end < line.end && !span_is(span_trim(value), "32-bit_rle_rgbe"))
            return FAIL_INPUT(error, "%.*s cannot be read; only 32-bit_rle_rgbe can", SPAN_FORMAT(line));
    }
    if (!scanner_next_line(scanner, &line) || span_is_empty(scanner->rest))
        return FAIL_INPUT(error, "the file is cut off before its pixels");
    span rest = line;
    int64_t width = 0, height = 0;
    const span rows = span_next_word(&rest);
    const bool has_height = next_integer(&rest, &height);
    const span columns = span_next_word(&rest);
    layout->bottom_up = span_is(rows, "+Y");
    layout->right_to_left = span_is(columns, "-X");
    if (!has_height || !next_integer(&rest, &width) || !(layout->bottom_up || span_is(rows, "-Y")) ||
        !(layout->right_to_left || span_is(columns, "+X")))
        return FAIL_INPUT(error, "expected a size such as '-Y 512 +X 1024', not '%.*s'", SPAN_FORMAT(line));
    return image_set_size(out, width, height, error);
}

static bool starts_coded_row(byte_cursor cursor, size_t width) {
    const uint8_t *mark = cursor_take(&cursor, 4);
    return width >= 8 && width < 0x8000 && mark && mark[0] == 2 && mark[1] == 2 && mark[2] < 0x80;
}

/* These fill in `planes`: a row's red, green, blue and exponent bytes, one kind after the other. */
static bool read_coded_row(byte_cursor *cursor, size_t width, uint8_t *planes) {
    const uint8_t *mark = cursor_take(cursor, 4);
    if ((size_t)(mark[2] << 8 | mark[3]) != width)
        return false;
    for (size_t at = 0; at < 4 * width;) {
        const size_t code = cursor_u8(cursor);
        const bool is_run = code > 128;
        const size_t count = is_run ? code - 128 : code;
        const uint8_t *bytes = cursor_take(cursor, is_run ? 1 : count);
        if (!bytes || count == 0 || count > 4 * width - at)
            return false;
        if (is_run)
            memset(planes + at, *bytes, count);
        else
            memcpy(planes + at, bytes, count);
        at += count;
    }
    return true;
}

/* In the oldest files, a pixel of (1, 1, 1, n) repeats the one before, with n as the next base-256 digit. */
static bool read_flat_row(byte_cursor *cursor, size_t width, uint8_t *planes) {
    const uint8_t *previous = NULL;
    unsigned shift = 0;
    for (size_t x = 0; x < width;) {
        const uint8_t *pixel = cursor_take(cursor, 4);
        if (!pixel)
            return false;
        const bool repeats = previous && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1;
        const size_t count = repeats ? (size_t)pixel[3] << shift : 1;
        if (count > width - x || shift > 16)
            return false;
        shift = repeats ? shift + 8 : 0;
        previous = repeats ? previous : pixel;
        for (const size_t end = x + count; x < end; x++)
            for (size_t c = 0; c < 4; c++)
                planes[c * width + x] = previous[c];
    }
    return true;
}

/* Only checks them, if the image has no pixels yet. */
static bool read_rows(byte_cursor *cursor, hdr_layout layout, uint8_t *planes, image *out, rs_error *error) {
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = ldexpf(1, exponent - 136);
    const size_t width = out->width;
    for (size_t y = 0; y < out->height; y++) {
        if (!(starts_coded_row(*cursor, width) ? read_coded_row : read_flat_row)(cursor, width, planes))
            return FAIL_INPUT(error, "the file is %s in row %zu of %u",
                              cursor->overrun ? "cut off" : "damaged", y + 1, out->height);
        if (!out->pixels)
            continue;
        float *row = (float *)out->pixels + 3 * width * (layout.bottom_up ? out->height - 1 - y : y);
        for (size_t x = 0; x < width; x++) {
            float *pixel = row + 3 * (layout.right_to_left ? width - 1 - x : x);
            const float scale = scales[planes[3 * width + x]];
            pixel[0] = scale * (float)planes[x];
            pixel[1] = scale * (float)planes[width + x];
            pixel[2] = scale * (float)planes[2 * width + x];
        }
    }
    return true;
}

bool decode_hdr(const input_file *file, uint32_t threads, image *out, rs_error *error) {
    (void)threads;
    line_scanner scanner = scanner_over(file->data, file->size);
    hdr_layout layout;
    if (!read_header(&scanner, out, &layout, error))
        return false;
    byte_cursor cursor = cursor_over(scanner.rest.at, span_length(scanner.rest));
    out->format = RS_FORMAT_FLOAT;
    out->channels = 3;
    /* Only the oldest coding packs rows tighter than this, and then a trial shows whether they are there. */
    const bool is_short = file->size < (uint64_t)out->height * (4 + 8 * (out->width / LONGEST_RUN));
    byte_cursor trial = cursor;
    uint8_t *planes = calloc(out->width, 4);
    const bool ok = planes ? (!is_short || read_rows(&trial, layout, planes, out, error)) &&
                                 image_allocate(out, file->size, 0, error) &&
                                 read_rows(&cursor, layout, planes, out, error)
                           : image_fail_memory(out, error);
    free(planes);
    return ok;
}
