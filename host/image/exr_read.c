/* Reads the data window of an OpenEXR file's first part and top level, with OpenEXRCore. */
#include "host/base/array.h"
#include "host/base/cursor.h"
#include "host/base/system.h"
#include "host/image/decoders.h"
#include "host/image/exr_options.h"

#include <openexr.h>
#include <stdatomic.h>

typedef struct exr_reader {
    const input_file *file;
    image *out;
    exr_context_t context;
    const exr_attr_chlist_t *channels;
    exr_attr_box2i_t window;
    exr_compression_t compression;
    exr_storage_t storage;
    int32_t chunk_width, chunk_height;
    size_t chunks_across;
    int sources[4]; /* The file's channel for each of the image's. */
    atomic_int failure;
} exr_reader;

static int64_t on_read(exr_const_context_t context, void *user_data, void *buffer, uint64_t size,
                       uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context;
    (void)report;
    const exr_reader *reader = user_data;
    byte_cursor cursor = cursor_over(reader->file->data, reader->file->size);
    cursor_take(&cursor, offset);
    const size_t count = MIN(size, cursor_left(&cursor));
    if (count)
        memcpy(buffer, cursor.at, count);
    return (int64_t)count;
}

static int64_t on_size(exr_const_context_t context, void *user_data) {
    (void)context;
    return (int64_t)((const exr_reader *)user_data)->file->size;
}

static bool succeeded(exr_result_t result, rs_error *error) {
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return FAIL_INPUT(error, "DWA compression can be read only for plain R, G and B; save it with ZIP");
    return result == EXR_ERR_SUCCESS || FAIL_INPUT(error, "the EXR file is cut off or damaged (%s)",
                                                   exr_get_default_error_message(result));
}

static bool read_header(exr_reader *reader, rs_error *error) {
    exr_context_initializer_t options = quiet_exr_options(reader);
    options.read_fn = on_read;
    options.size_fn = on_size;
    if (!succeeded(exr_start_read(&reader->context, reader->file->path, &options), error) ||
        !succeeded(exr_get_channels(reader->context, 0, &reader->channels), error) ||
        !succeeded(exr_get_data_window(reader->context, 0, &reader->window), error) ||
        !succeeded(exr_get_compression(reader->context, 0, &reader->compression), error) ||
        !succeeded(exr_get_storage(reader->context, 0, &reader->storage), error))
        return false;
    const exr_attr_box2i_t box = reader->window;
    if (!image_set_size(reader->out, (int64_t)box.max.x - box.min.x + 1, (int64_t)box.max.y - box.min.y + 1,
                        error))
        return false;
    reader->out->format = RS_FORMAT_FLOAT;
    reader->chunk_width = (int32_t)reader->out->width;
    if (reader->storage == EXR_STORAGE_SCANLINE)
        return succeeded(exr_get_scanlines_per_chunk(reader->context, 0, &reader->chunk_height), error);
    if (reader->storage == EXR_STORAGE_TILED)
        return succeeded(
            exr_get_tile_sizes(reader->context, 0, 0, 0, &reader->chunk_width, &reader->chunk_height), error);
    return FAIL_INPUT(error, "deep EXR images cannot be read; flatten it first");
}

/* Appends the channel whose name is the first `prefix_length` bytes of `prefix`, then `name`, if there is
 * one. */
static bool select_channel(exr_reader *reader, const char *prefix, size_t prefix_length, const char *name) {
    for (int i = 0; i < reader->channels->num_channels; i++) {
        const char *candidate = reader->channels->entries[i].name.str;
        if (strncmp(candidate, prefix, prefix_length) == 0 && strcmp(candidate + prefix_length, name) == 0) {
            reader->sources[reader->out->channels++] = i;
            return true;
        }
    }
    return false;
}

static bool select_layer(exr_reader *reader, const char *prefix, size_t length) {
    reader->out->channels = 0;
    if (!select_channel(reader, prefix, length, "R") || !select_channel(reader, prefix, length, "G") ||
        !select_channel(reader, prefix, length, "B")) {
        reader->out->channels = 0;
        return false;
    }
    select_channel(reader, prefix, length, "A");
    return true;
}

/* Whether the image's channels have the plain names that OpenEXR's RGBA interface looks for. */
static bool select_plain_colors(exr_reader *reader) {
    if (select_layer(reader, "", 0))
        return true;
    if (!select_channel(reader, "", 0, "Y"))
        return false;
    select_channel(reader, "", 0, "A");
    return true;
}

/* Takes Blender's "Combined" layer, or the only layer with colours, or the only channel. */
static bool select_other_colors(exr_reader *reader, rs_error *error) {
    const char *only = NULL;
    size_t layers = 0;
    for (int i = 0; i < reader->channels->num_channels; i++) {
        const char *name = reader->channels->entries[i].name.str;
        const char *dot = strrchr(name, '.');
        if (!dot || strcmp(dot, ".R") != 0 || !select_layer(reader, name, strlen(name) - 1))
            continue;
        if (strstr(name, "Combined."))
            return true;
        only = name;
        layers++;
    }
    if (layers == 1)
        return select_layer(reader, only, strlen(only) - 1);
    if (reader->channels->num_channels == 1)
        return select_channel(reader, "", 0, reader->channels->entries[0].name.str);
    return FAIL_INPUT(error, "the EXR file has no channels R, G and B, or Y, and %s layer with them",
                      layers ? "more than one" : "no");
}

/* Gives each channel a plane of its own: OpenEXRCore 3.1 reverses RGBA halves that it interleaves itself. */
static float *attach_planes(exr_decode_pipeline_t *pipeline, size_t width, size_t height) {
    float *planes = allocate_array(width * height, (size_t)pipeline->channel_count * sizeof *planes);
    for (int c = 0; planes && c < pipeline->channel_count; c++) {
        exr_coding_channel_info_t *channel = &pipeline->channels[c];
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = (int32_t)(width * sizeof(float));
        channel->decode_to_ptr = (uint8_t *)(planes + (size_t)c * width * height);
    }
    return planes;
}

static void interleave(const exr_reader *reader, const float *planes, rs_rect rect) {
    const image *out = reader->out;
    for (size_t c = 0; c < out->channels; c++) {
        const float *value = planes + (size_t)reader->sources[c] * rect.width * rect.height;
        for (size_t y = rect.y; y < rect.y + rect.height; y++)
            for (size_t x = rect.x; x < rect.x + rect.width; x++)
                ((float *)out->pixels)[(y * out->width + x) * out->channels + c] = *value++;
    }
}

static exr_result_t decode_chunk(const exr_reader *reader, const exr_chunk_info_t *chunk, rs_rect rect) {
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_decoding_initialize(reader->context, 0, chunk, &pipeline);
    if (result != EXR_ERR_SUCCESS)
        return result;
    float *planes = attach_planes(&pipeline, rect.width, rect.height);
    result =
        planes ? exr_decoding_choose_default_routines(reader->context, 0, &pipeline) : EXR_ERR_OUT_OF_MEMORY;
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_run(reader->context, 0, &pipeline);
    if (result == EXR_ERR_SUCCESS)
        interleave(reader, planes, rect);
    exr_decoding_destroy(reader->context, &pipeline);
    free(planes);
    return result;
}

/* Fails unless all of the chunk is in the file. */
static exr_result_t find_chunk(const exr_reader *reader, size_t index, exr_chunk_info_t *chunk,
                               rs_rect *rect) {
    const int column = (int)(index % reader->chunks_across), row = (int)(index / reader->chunks_across);
    *rect =
        (rs_rect){.x = (uint32_t)(column * reader->chunk_width), .y = (uint32_t)(row * reader->chunk_height)};
    rect->width = MIN((uint32_t)reader->chunk_width, reader->out->width - rect->x);
    rect->height = MIN((uint32_t)reader->chunk_height, reader->out->height - rect->y);
    const exr_result_t result =
        reader->storage == EXR_STORAGE_TILED
            ? exr_read_tile_chunk_info(reader->context, 0, column, row, 0, 0, chunk)
            : exr_read_scanline_chunk_info(reader->context, 0, reader->window.min.y + (int)rect->y, chunk);
    if (result != EXR_ERR_SUCCESS)
        return result;
    /* The library leaves the rest of a short uncompressed chunk unwritten, and reports nothing. */
    const bool whole =
        chunk->packed_size >= (reader->compression == EXR_COMPRESSION_NONE ? chunk->unpacked_size : 1);
    const bool fits = (uint32_t)chunk->width == rect->width && (uint32_t)chunk->height == rect->height &&
                      chunk->data_offset + chunk->packed_size <= reader->file->size;
    return whole && fits ? EXR_ERR_SUCCESS : EXR_ERR_BAD_CHUNK_LEADER;
}

static void read_chunk(void *context, size_t index) {
    exr_reader *reader = context;
    exr_chunk_info_t chunk;
    rs_rect rect;
    exr_result_t result = reader->failure;
    result = result == EXR_ERR_SUCCESS ? find_chunk(reader, index, &chunk, &rect) : result;
    result = result == EXR_ERR_SUCCESS ? decode_chunk(reader, &chunk, rect) : result;
    if (result != EXR_ERR_SUCCESS)
        reader->failure = result;
}

static bool check_channels(const exr_reader *reader, rs_error *error) {
    const bool b44 =
        reader->compression == EXR_COMPRESSION_B44 || reader->compression == EXR_COMPRESSION_B44A;
    for (int i = 0; i < reader->channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &reader->channels->entries[i];
        if (channel->x_sampling != 1 || channel->y_sampling != 1)
            return FAIL_INPUT(error, "channel '%s' is subsampled; save the image as RGB", channel->name.str);
        if (b44 && channel->pixel_type != EXR_PIXEL_HALF) /* OpenEXRCore 3.1 gives wrong pixels. */
            return FAIL_INPUT(error, "B44 compression can be read only for halves; save the image with ZIP");
    }
    return true;
}

/* How many times its stored size a chunk can unpack to. PXR24 drops a byte of each float before deflating.
 * DWA deflates as little as one half for 64 floats. */
static uint64_t largest_ratio(exr_compression_t compression) {
    return compression >= EXR_COMPRESSION_DWAA    ? DEFLATE_MAX_RATIO * 128
           : compression == EXR_COMPRESSION_PXR24 ? DEFLATE_MAX_RATIO * 4 / 3
                                                  : DEFLATE_MAX_RATIO;
}

static bool allocate_pixels(const exr_reader *reader, size_t chunks, rs_error *error) {
    uint64_t unpacked_bytes = 0;
    for (size_t i = 0; i < chunks; i++) {
        exr_chunk_info_t chunk;
        if (!succeeded(find_chunk(reader, i, &chunk, &(rs_rect){0}), error))
            return false;
        unpacked_bytes += chunk.unpacked_size;
    }
    return image_allocate(reader->out, reader->file->size,
                          unpacked_bytes / largest_ratio(reader->compression), error);
}

static bool read_pixels(exr_reader *reader, bool as_halves, uint32_t threads, rs_error *error) {
    image *out = reader->out;
    if (reader->chunk_width < 1 || reader->chunk_height < 1)
        return succeeded(EXR_ERR_FILE_BAD_HEADER, error);
    reader->chunks_across = (out->width - 1) / (uint32_t)reader->chunk_width + 1;
    const size_t chunks = reader->chunks_across * ((out->height - 1) / (uint32_t)reader->chunk_height + 1);
    if ((!as_halves && !check_channels(reader, error)) || !allocate_pixels(reader, chunks, error))
        return false;
    if (as_halves)
        return decode_exr_as_halves(reader->file->path, reader->window.min.x, reader->window.min.y, out,
                                    error);
    parallel_for(threads, chunks, read_chunk, reader);
    return reader->failure == EXR_ERR_OUT_OF_MEMORY ? image_fail_memory(out, error)
                                                    : succeeded(reader->failure, error);
}

static bool read_colors(exr_reader *reader, uint32_t threads, rs_error *error) {
    if (select_channel(reader, "", 0, "RY")) { /* Luminance and chroma, which are always halves. */
        reader->out->channels = select_channel(reader, "", 0, "A") ? 4 : 3;
        return read_pixels(reader, true, threads, error);
    }
    /* DWA, which OpenEXRCore 3.1 lacks, stores colours as halves whatever their type. */
    if (select_plain_colors(reader))
        return read_pixels(reader, reader->compression >= EXR_COMPRESSION_DWAA, threads, error);
    return select_other_colors(reader, error) && read_pixels(reader, false, threads, error);
}

static void read_tags(const exr_reader *reader) {
    image *out = reader->out;
    out->tags.is_premultiplied = true;
    exr_attr_box2i_t display;
    if (exr_get_display_window(reader->context, 0, &display) == EXR_ERR_SUCCESS &&
        memcmp(&display, &reader->window, sizeof display) != 0) {
        out->tags.display_size[0] = (int64_t)display.max.x - display.min.x + 1;
        out->tags.display_size[1] = (int64_t)display.max.y - display.min.y + 1;
        out->tags.data_offset[0] = (int64_t)reader->window.min.x - display.min.x;
        out->tags.data_offset[1] = (int64_t)reader->window.min.y - display.min.y;
    }
    exr_attr_chromaticities_t c;
    exr_attr_v2f_t neutral = {0};
    const bool has_neutral =
        exr_attr_get_v2f(reader->context, 0, "adoptedNeutral", &neutral) == EXR_ERR_SUCCESS;
    if (exr_attr_get_chromaticities(reader->context, 0, "chromaticities", &c) == EXR_ERR_SUCCESS)
        image_set_primaries(
            out, (float[8]){c.red_x, c.red_y, c.green_x, c.green_y, c.blue_x, c.blue_y, c.white_x, c.white_y},
            has_neutral ? (float[2]){neutral.x, neutral.y} : NULL);
}

bool decode_exr(const input_file *file, uint32_t threads, image *out, rs_error *error) {
    exr_reader reader = {.file = file, .out = out};
    const bool ok = read_header(&reader, error) && read_colors(&reader, threads, error);
    if (ok)
        read_tags(&reader);
    exr_finish(&reader.context);
    return ok;
}

bool decode_exr_channel(const input_file *file, const char *channel, image *out, rs_error *error) {
    exr_reader reader = {.file = file, .out = out};
    const bool ok =
        read_header(&reader, error) &&
        (select_channel(&reader, "", 0, channel) || FAIL_INPUT(error, "there is no channel '%s'", channel)) &&
        read_pixels(&reader, false, 1, error);
    exr_finish(&reader.context);
    return ok;
}
