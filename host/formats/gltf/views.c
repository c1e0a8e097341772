/* Opens a glTF document's buffers and buffer views, and checks each range against what is really there. */
#include "host/formats/gltf/data.h"

static bool open_file(gltf_data *data, gltf_value buffer, const char *uri, input_file *file) {
    importer *job = data->document.job;
    char *path;
    rs_error cause = NO_ERROR;
    const bool ok = gltf_open_uri(job->file->path, uri, &path, file, &cause);
    file->path = NULL;
    free(path);
    if (!ok)
        return gltf_allocated(&data->document, cause.kind != RS_ERROR_MEMORY) &&
               GLTF_FAIL(buffer, "%s", cause.message);
    data->bytes_allowed += GLTF_MAX_EXPANSION * file->size;
    return true;
}

static bool open_buffer(gltf_data *data, gltf_value buffer) {
    input_file *file = &data->buffers[buffer.index];
    if (file->data)
        return true;
    const char *uri = gltf_text(gltf_get(buffer, "uri"), NULL);
    const size_t size = gltf_size(gltf_need(buffer, "byteLength"), 0);
    if (data->document.failed || (uri && !open_file(data, buffer, uri, file)))
        return false;
    if (!uri && (buffer.index != 0 || !data->binary_chunk.at))
        return GLTF_FAIL(buffer, "has no 'uri', and is not the binary chunk of a GLB file");
    if (!uri)
        *file = (input_file){.data = data->binary_chunk.at, .size = cursor_left(&data->binary_chunk)};
    return size <= file->size ||
           GLTF_FAIL(buffer, "%.80s is cut off: it has %zu of its %zu bytes",
                     uri && strncmp(uri, "data:", 5) != 0 ? uri : "its data", file->size, size);
}

static bool open_range(gltf_data *data, gltf_value range, byte_cursor *bytes) {
    const gltf_value buffer = gltf_follow(gltf_need(range, "buffer"), GLTF_BUFFERS);
    const size_t offset = gltf_size(gltf_get(range, "byteOffset"), 0);
    const size_t size = gltf_size(gltf_need(range, "byteLength"), 0);
    if (data->document.failed || !open_buffer(data, buffer))
        return false;
    const input_file *file = &data->buffers[buffer.index];
    if (offset + size > file->size)
        return GLTF_FAIL(range, "ends at byte %zu of a buffer of %zu", offset + size, file->size);
    *bytes = cursor_over(file->data + offset, size);
    return true;
}

const gltf_view *gltf_open_view(gltf_data *data, gltf_value index) {
    const gltf_value source = gltf_follow(index, GLTF_VIEWS);
    if (!source.json || data->document.failed)
        return NULL;
    gltf_view *view = &data->views[source.index];
    if (view->bytes)
        return view;
    view->stride = gltf_size(gltf_get(source, "byteStride"), 0);
    if (view->stride > UINT8_MAX)
        gltf_fail(source, "'byteStride' must be at most 252");
    gltf_value packed = gltf_extension(source, "EXT_meshopt_compression");
    packed = packed.json ? packed : gltf_extension(source, "KHR_meshopt_compression");
    byte_cursor bytes;
    if (!open_range(data, packed.json ? packed : source, &bytes))
        return NULL;
    if (packed.json)
        return gltf_unpack_meshopt(data, packed, bytes, view) ? view : NULL;
    view->bytes = bytes.at;
    view->size = cursor_left(&bytes);
    return view;
}
