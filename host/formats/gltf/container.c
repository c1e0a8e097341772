/* Opens a .gltf or .glb file, whichever its content shows it to be, and keeps account of its memory. */
#include "host/formats/gltf/data.h"

#include <inttypes.h>

enum {
    CHUNK_JSON = 0x4e4f534a,
    CHUNK_BINARY = 0x004e4942
};

#define VERSION_MESSAGE "only version 2 can be read; 'gltf-pipeline -i IN -o OUT.glb' upgrades version 1"

static bool split_glb(const importer *job, const input_file *file, span *text, byte_cursor *binary) {
    byte_cursor cursor = cursor_over(file->data, file->size);
    cursor_take(&cursor, 4);
    const uint32_t version = cursor_u32(&cursor), length = cursor_u32(&cursor);
    if (cursor.overrun || length > file->size)
        return FAIL_IN_FILE(job->error, job->file->path, 0, "the file is cut off after %zu bytes",
                            file->size);
    if (version != 2)
        return FAIL_IN_FILE(job->error, job->file->path, 0, "is GLB version %u: " VERSION_MESSAGE, version);
    /* Some exporters get the whole length wrong; the chunks' own are what matters. */
    while (cursor_left(&cursor) >= 8 && !binary->at) {
        const uint32_t size = cursor_u32(&cursor), type = cursor_u32(&cursor);
        const uint8_t *bytes = cursor_take(&cursor, size);
        if (!bytes && (type == CHUNK_JSON || type == CHUNK_BINARY))
            return FAIL_IN_FILE(job->error, job->file->path, 0, "the file is cut off within a chunk");
        if (type == CHUNK_JSON && !text->at)
            *text = (span){(const char *)bytes, (const char *)bytes + size};
        if (type == CHUNK_BINARY)
            *binary = cursor_over(bytes, size);
    }
    return text->at || FAIL_IN_FILE(job->error, job->file->path, 0, "the file has no chunk of JSON");
}

bool gltf_open(importer *job, input_file *file, gltf_data *data) {
    *data =
        (gltf_data){.document.job = job, .bytes_allowed = GLTF_BASE_BYTES + GLTF_MAX_EXPANSION * file->size};
    gltf_document *document = &data->document;
    span text = {0};
    if (file_starts_with(file, "glTF")) {
        if (!split_glb(job, file, &text, &data->binary_chunk))
            return false;
    } else {
        if (!file_decode_text(file, job->error))
            return false;
        text = file_text(file);
    }
    /* The lists of version 1 are objects, so that its failure to parse would mislead. */
    const bool parsed = gltf_parse(document, span_after_byte_order_marks(text));
    const cJSON *version = cJSON_GetObjectItem(cJSON_GetObjectItem(document->root, "asset"), "version");
    if (cJSON_IsString(version) && version->valuestring[0] != '2')
        return FAIL_IN_FILE(job->error, job->file->path, 0, "is glTF version %.20s: " VERSION_MESSAGE,
                            version->valuestring);
    if (!parsed)
        return false;
    gltf_need(gltf_root(document), "asset");
    data->buffers =
        gltf_allocate(data, &data->blocks, document->lists[GLTF_BUFFERS].count, sizeof *data->buffers);
    data->views = gltf_allocate(data, &data->blocks, document->lists[GLTF_VIEWS].count, sizeof *data->views);
    data->accessors =
        gltf_allocate(data, &data->blocks, document->lists[GLTF_ACCESSORS].count, sizeof *data->accessors);
    return !document->failed;
}

void gltf_close(gltf_data *data) {
    gltf_document *document = &data->document;
    for (size_t i = 0; data->buffers && i < document->lists[GLTF_BUFFERS].count; i++)
        file_close(&data->buffers[i]);
    blocks_free(&data->blocks);
    gltf_document_free(document);
}

bool gltf_spend(gltf_data *data, uint64_t count, size_t size) {
    if (size && count > data->bytes_allowed / size)
        return GLTF_FAIL(gltf_root(&data->document),
                         "unpacks past the limit of %" PRIu64 " MiB and %d times its own size",
                         GLTF_BASE_BYTES >> 20, GLTF_MAX_EXPANSION);
    data->bytes_allowed -= count * size;
    return !data->document.failed;
}

void *gltf_allocate(gltf_data *data, block_list *owner, uint64_t count, size_t size) {
    if (!gltf_spend(data, count, size))
        return NULL;
    void *block = calloc(count && size ? count * size : 1, 1);
    block = owner ? blocks_keep(owner, block) : block;
    gltf_allocated(&data->document, block != NULL);
    return block;
}
