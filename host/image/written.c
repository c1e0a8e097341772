#include "host/image/written.h"

#include "host/base/cursor.h"
#include "host/image/exr_options.h"

#include <string.h>

#define PNG_MAGIC "\x89PNG\r\n\x1a\n"
#define JPEG_MAGIC "\xff\xd8\xff"
#define EXR_MAGIC "\x76\x2f\x31\x01"

/* Whether the file has these bytes at the offset, or ends before it can differ from them. */
#define AGREES(file, offset, literal) agrees(file, offset, literal, sizeof(literal) - 1)

static bool agrees(const input_file *file, size_t offset, const char *bytes, size_t size) {
    return offset >= file->size || memcmp(file->data + offset, bytes, MIN(size, file->size - offset)) == 0;
}

/* png_write.c follows the header with an sRGB chunk, perhaps the comment, and a chunk of data that holds
 * nothing but zlib's header. */
static bool is_our_png(const input_file *file) {
    enum {
        CHUNK_FRAME_BYTES = 12,
        SRGB_OFFSET = 8 + CHUNK_FRAME_BYTES + 13,
        COMMENT_OFFSET = SRGB_OFFSET + CHUNK_FRAME_BYTES + 1
    };
    size_t data_offset = COMMENT_OFFSET;
    if (file->size > COMMENT_OFFSET + 3 && AGREES(file, COMMENT_OFFSET + 4, "tEXtComment\0" IMAGE_MARK))
        data_offset += CHUNK_FRAME_BYTES + (size_t)file->data[COMMENT_OFFSET + 3];
    return AGREES(file, 0, PNG_MAGIC) && AGREES(file, SRGB_OFFSET, "\0\0\0\1sRGB") &&
           AGREES(file, data_offset, "\0\0\0\2IDAT\x78\x01");
}

/* Editors put the comment where we do, after the JFIF segment. But they halve the resolution of colour, or
 * fit the Huffman tables to the picture, where jpeg_write.c has the standard's. */
static bool is_our_jpeg(const input_file *file) {
    enum {
        COMMENT_OFFSET = 20,
        QUANTIZATION_BYTES = 2 * 69,
        FRAME_BYTES = 19,
        LUMA_SAMPLING_OFFSET = 11,
        DC_TABLE_BYTES = 33
    };
    const size_t comment_bytes = file->size > COMMENT_OFFSET + 3 ? 2U + file->data[COMMENT_OFFSET + 3] : 0;
    const size_t frame = COMMENT_OFFSET + comment_bytes + QUANTIZATION_BYTES;
    return AGREES(file, 0, JPEG_MAGIC) && AGREES(file, COMMENT_OFFSET, "\xff\xfe\0") &&
           AGREES(file, COMMENT_OFFSET + 4, IMAGE_MARK) &&
           AGREES(file, frame + LUMA_SAMPLING_OFFSET, "\x11") &&
           AGREES(file, frame + FRAME_BYTES + DC_TABLE_BYTES, "\xff\xc4\0\xb5");
}

/* Programs that copy our attributes add their name or the date. */
static bool is_our_exr(const input_file *file) {
    if (!file_starts_with(file, EXR_MAGIC))
        return false;
    byte_cursor cursor = cursor_over(file->data, file->size);
    cursor_take(&cursor, 8);
    bool is_marked = false;
    for (;;) {
        const char *name = (const char *)cursor.at;
        if (!cursor_take(&cursor, strnlen(name, cursor_left(&cursor)) + 1) || !*name)
            return is_marked || cursor.overrun;
        if (strcmp(name, "capDate") == 0 || strcasecmp(name, "software") == 0)
            return false;
        is_marked = is_marked || strncmp(name, IMAGE_MARK, strlen(IMAGE_MARK)) == 0;
        cursor_take(&cursor, strnlen((const char *)cursor.at, cursor_left(&cursor)) + 1);
        cursor_take(&cursor, cursor_u32(&cursor));
    }
}

bool image_is_ours(const input_file *file) {
    return is_our_png(file) || is_our_jpeg(file) || is_our_exr(file);
}

/* The library holds each chunk's place and size against the file's length. Either end may come last. */
static bool is_whole_exr(const input_file *file) {
    const exr_context_initializer_t options = quiet_exr_options(NULL);
    exr_context_t context = NULL;
    exr_attr_box2i_t window;
    exr_chunk_info_t top, bottom;
    const bool whole = exr_start_read(&context, file->path, &options) == EXR_ERR_SUCCESS &&
                       exr_get_data_window(context, 0, &window) == EXR_ERR_SUCCESS &&
                       exr_read_scanline_chunk_info(context, 0, window.min.y, &top) == EXR_ERR_SUCCESS &&
                       exr_read_scanline_chunk_info(context, 0, window.max.y, &bottom) == EXR_ERR_SUCCESS &&
                       top.data_offset + top.packed_size <= file->size &&
                       bottom.data_offset + bottom.packed_size <= file->size;
    exr_finish(&context);
    return whole;
}

static bool ends_with(const input_file *file, const char *bytes) {
    const size_t size = strlen(bytes);
    return file->size >= size && memcmp(file->data + file->size - size, bytes, size) == 0;
}

bool image_is_whole(const input_file *file) {
    return (file_starts_with(file, PNG_MAGIC) && ends_with(file, "IEND\xae\x42\x60\x82")) ||
           (file_starts_with(file, JPEG_MAGIC) && ends_with(file, "\xff\xd9")) ||
           (file_starts_with(file, EXR_MAGIC) && is_whole_exr(file));
}
