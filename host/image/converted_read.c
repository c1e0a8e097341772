/* Reads the images for which there is no reader here, by having another program make a PNG of them, or an EXR
 * of a TIFF that holds floats. */
#include "host/base/converter.h"
#include "host/base/cursor.h"
#include "host/image/decoders.h"

#include <stdio.h>

enum {
    TIFF_EXTRA_SAMPLES = 338,
    TIFF_ASSOCIATED_ALPHA = 1,
    TIFF_SAMPLE_FORMAT = 339,
    TIFF_FLOATS = 3
};

static uint64_t take_offset(byte_cursor *cursor, bool is_big) {
    return is_big ? cursor_u64(cursor) : cursor_u32(cursor);
}

/* The first value of a tag of 16-bit numbers, in the first directory of a TIFF or BigTIFF file; 0 if there is
 * none, or the file is of another format. */
static unsigned tiff_tag(const input_file *file, unsigned wanted) {
    byte_cursor start = cursor_over(file->data, file->size);
    start.big_endian = file_starts_with(file, "MM");
    if (!start.big_endian && !file_starts_with(file, "II"))
        return 0;
    byte_cursor header = start, directory = start;
    cursor_take(&header, 2);
    const bool is_big = cursor_u16(&header) == 43;
    const uint64_t field_bytes = is_big ? 8 : 4;
    cursor_take(&header, is_big ? 4 : 0);
    cursor_take(&directory, take_offset(&header, is_big));
    for (uint64_t left = is_big ? cursor_u64(&directory) : cursor_u16(&directory); left && !directory.overrun;
         left--) {
        const unsigned tag = cursor_u16(&directory);
        cursor_take(&directory, 2); /* The type. */
        const uint64_t count = take_offset(&directory, is_big);
        byte_cursor values = directory;
        const uint64_t offset = take_offset(&directory, is_big);
        if (tag != wanted)
            continue;
        if (count > field_bytes / 2) {
            values = start;
            cursor_take(&values, offset);
        }
        return cursor_u16(&values);
    }
    return 0;
}

bool decode_converted(const input_file *file, const char *name, const char *extension, image *out,
                      rs_error *error) {
    char input[16];
    snprintf(input, sizeof input, "in.%.*s", SPAN_FORMAT(span_before(span_of(extension), ' ')));
    const bool has_floats = tiff_tag(file, TIFF_SAMPLE_FORMAT) == TIFF_FLOATS;
    const char *output = has_floats ? "out.exr" : "out.png";
    /* With the two options, OpenImageIO neither multiplies colours by alpha nor divides them. */
    const char *const oiiotool[] = {
        "oiiotool", "--no-autopremult", input, "--attrib", "oiio:UnassociatedAlpha", "1", "-o", output, NULL};
    const char *const ktx[] = {"ktx", "extract", "--transcode", "rgba8", input, output, NULL};
    const bool is_ktx = file_starts_with(file, "\xabKTX");
    const conversion job = {is_ktx ? ktx : oiiotool, input, file->data, file->size, output, NULL};
    if (!converter_is_installed(job.command[0]))
        return FAIL_INPUT(error, "%s images need a converter; install %s", name,
                          is_ktx ? "Khronos' KTX-Software, or run 'ktx extract --transcode rgba8 IN OUT.png'"
                                 : "openimageio-tools, or run 'oiiotool IN -o OUT.png'");
    input_file result = {.path = file->path};
    const bool ok =
        converter_run(&job, &result, error) && (has_floats ? decode_exr : decode_png)(&result, 1, out, error);
    file_close(&result);
    out->tags = (image_tags){.is_premultiplied = tiff_tag(file, TIFF_EXTRA_SAMPLES) == TIFF_ASSOCIATED_ALPHA};
    return ok;
}
