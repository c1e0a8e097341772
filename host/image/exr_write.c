/* Writes scanline OpenEXR with OpenEXRCore, compressing a batch of chunks side by side and then writing them
 * in order. */
#include "host/base/output.h"
#include "host/base/system.h"
#include "host/image/exr_options.h"
#include "host/image/write.h"

#include <errno.h>
#include <openexr.h>
#include <string.h>

enum {
    CHUNK_ROWS = 16,   /* Fixed by the format for ZIP. */
    BATCH_CHUNKS = 64, /* Keeps many threads busy without holding a second copy of a large image. */
    ZIP_LEVEL = 1,     /* Rendered noise hardly shrinks further at slower levels. */
    SHORT_NAME_BYTES = 31
};

typedef struct exr_writer {
    const exr_request *request;
    FILE *stream;
    int write_errno;
    exr_context_t context;
    exr_result_t result; /* The first failure. */
    exr_encode_pipeline_t pipelines[BATCH_CHUNKS];
    exr_result_t results[BATCH_CHUNKS];
} exr_writer;

static bool check(exr_writer *writer, exr_result_t result) {
    if (writer->result == EXR_ERR_SUCCESS)
        writer->result = result;
    return writer->result == EXR_ERR_SUCCESS;
}

static int64_t on_write(exr_const_context_t context, void *user_data, const void *buffer, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context;
    (void)report;
    exr_writer *writer = user_data;
    const bool in_place =
        ftello(writer->stream) == (off_t)offset || fseeko(writer->stream, (off_t)offset, SEEK_SET) == 0;
    if (in_place && fwrite(buffer, 1, size, writer->stream) == size)
        return (int64_t)size;
    writer->write_errno = errno;
    return -1;
}

static exr_pixel_type_t pixel_type(const exr_channel *channel) {
    return channel->format == RS_FORMAT_HALF ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
}

static void allow_name(exr_writer *writer, const char *name) {
    if (strlen(name) > SHORT_NAME_BYTES)
        check(writer, exr_set_longname_support(writer->context, 1));
}

static exr_attr_box2i_t window_of(uint32_t left, uint32_t top, uint32_t width, uint32_t height) {
    exr_attr_box2i_t window;
    window.min.x = (int32_t)left;
    window.min.y = (int32_t)top;
    window.max.x = (int32_t)(left + width - 1);
    window.max.y = (int32_t)(top + height - 1);
    return window;
}

static bool write_header(exr_writer *writer) {
    const exr_request *request = writer->request;
    exr_context_t context = writer->context;
    int part;
    if (!check(writer, exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part)))
        return false;
    const exr_attr_box2i_t data = window_of(request->left, request->top, request->width, request->height);
    const exr_attr_box2i_t display =
        request->whole_width ? window_of(0, 0, request->whole_width, request->whole_height) : data;
    check(writer, exr_initialize_required_attr(context, part, &display, &data, 1, &(exr_attr_v2f_t){0}, 1,
                                               EXR_LINEORDER_INCREASING_Y, EXR_COMPRESSION_ZIP));
    check(writer, exr_set_zip_compression_level(context, part, ZIP_LEVEL));
    for (size_t i = 0; i < request->channel_count; i++) {
        const exr_channel *channel = &request->channels[i];
        allow_name(writer, channel->name);
        check(writer, exr_add_channel(context, part, channel->name, pixel_type(channel),
                                      EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    for (size_t i = 0; i < request->attribute_count; i++) {
        allow_name(writer, request->attributes[i].name);
        check(writer,
              exr_attr_set_string(context, part, request->attributes[i].name, request->attributes[i].text));
    }
    return writer->result == EXR_ERR_SUCCESS && check(writer, exr_write_header(context));
}

/* The library has sorted the channels by name. */
static void attach_channels(const exr_request *request, exr_encode_pipeline_t *pipeline, size_t top) {
    for (int c = 0; c < pipeline->channel_count; c++) {
        exr_coding_channel_info_t *coded = &pipeline->channels[c];
        const exr_channel *source = request->channels;
        while (strcmp(source->name, coded->channel_name) != 0)
            source++;
        coded->user_data_type = coded->data_type;
        coded->user_bytes_per_element = (uint8_t)coded->bytes_per_element;
        coded->user_pixel_stride = (int32_t)source->pixel_stride;
        coded->user_line_stride = (int32_t)source->row_stride;
        coded->encode_from_ptr = (const uint8_t *)source->pixels + top * source->row_stride;
    }
}

static bool prepare_chunk(exr_writer *writer, exr_encode_pipeline_t *pipeline, uint32_t top) {
    exr_chunk_info_t chunk;
    if (!check(writer, exr_write_scanline_chunk_info(writer->context, 0, (int)(writer->request->top + top),
                                                     &chunk)) ||
        !check(writer, exr_encoding_initialize(writer->context, 0, &chunk, pipeline)))
        return false;
    attach_channels(writer->request, pipeline, top);
    check(writer, exr_encoding_choose_default_routines(writer->context, 0, pipeline));
    pipeline->yield_until_ready_fn = NULL;
    pipeline->write_fn = NULL;
    return true;
}

static void compress_chunk(void *context, size_t index) {
    exr_writer *writer = context;
    writer->results[index] = exr_encoding_run(writer->context, 0, &writer->pipelines[index]);
}

/* Readers take a chunk that is as long as its pixels to be raw. OpenEXRCore 3.1.5 falls back on the raw bytes
 * only when the compressed ones are longer, so the choice is made here. */
static exr_result_t write_chunk(exr_writer *writer, const exr_encode_pipeline_t *pipeline, uint32_t top) {
    const bool shrank = pipeline->compressed_bytes < pipeline->packed_bytes;
    return exr_write_scanline_chunk(writer->context, 0, (int)(writer->request->top + top),
                                    shrank ? pipeline->compressed_buffer : pipeline->packed_buffer,
                                    shrank ? pipeline->compressed_bytes : pipeline->packed_bytes);
}

static void write_batch(exr_writer *writer, uint32_t top, uint32_t threads) {
    uint32_t count = 0;
    while (count < BATCH_CHUNKS && top + count * CHUNK_ROWS < writer->request->height &&
           prepare_chunk(writer, &writer->pipelines[count], top + count * CHUNK_ROWS))
        count++;
    if (writer->result == EXR_ERR_SUCCESS)
        parallel_for(threads, count, compress_chunk, writer);
    for (uint32_t i = 0; i < count; i++) {
        exr_encode_pipeline_t *pipeline = &writer->pipelines[i];
        if (check(writer, writer->results[i]))
            check(writer, write_chunk(writer, pipeline, top + i * CHUNK_ROWS));
        exr_encoding_destroy(writer->context, pipeline);
    }
}

bool write_exr(const char *path, const exr_request *request, uint32_t threads, rs_error *error) {
    output_file output;
    if (!output_open(path, &output, error))
        return false;
    exr_writer writer = {.request = request, .stream = output.stream};
    exr_context_initializer_t options = quiet_exr_options(&writer);
    options.write_fn = on_write;
    if (check(&writer, exr_start_write(&writer.context, path, EXR_WRITE_FILE_DIRECTLY, &options)) &&
        write_header(&writer))
        for (uint32_t top = 0; top < request->height && writer.result == EXR_ERR_SUCCESS;
             top += BATCH_CHUNKS * CHUNK_ROWS)
            write_batch(&writer, top, threads);
    if (check(&writer, exr_finish(&writer.context)) && !writer.write_errno)
        return output_commit(&output, error);
    output_abandon(&output);
    return FAIL_RUNTIME(error, "%s: cannot write: %s", path,
                        writer.write_errno ? strerror(writer.write_errno)
                                           : exr_get_default_error_message(writer.result));
}
