#include "plugins/sdk/base/blob.h"

#include <raysplit/compat_c.h>

#include "kernel_src/scene/layout.h"
#include "plugins/sdk/base/parts.h"

#include <stdlib.h>
#include <string.h>

static bool lack_host_memory(double bytes, const char *what, rs_error *error) {
    return rs_fail(error, RS_ERROR_MEMORY, "out of host memory: %.1f MB are needed for %s", bytes / 1048576,
                   what);
}

bool rs_blob_reserve(rs_blob *blob, uint64_t bytes, uint32_t *offset, rs_error *error) {
    const uint64_t padded = (bytes + RS_OFFSET_UNIT - 1) / RS_OFFSET_UNIT * RS_OFFSET_UNIT;
    if ((blob->size + padded) / RS_OFFSET_UNIT >= RS_NO_INDEX)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "the scene has over 64 GB of geometry or of textures");
    *offset = (uint32_t)(blob->size / RS_OFFSET_UNIT);
    if (blob->parts && padded > 0 &&
        !rs_parts_take(blob->parts, (uint32_t)(padded / RS_OFFSET_UNIT), *offset, offset, error))
        return false;
    const uint64_t start = (uint64_t)*offset * RS_OFFSET_UNIT;
    const uint64_t size = start + padded > blob->size ? start + padded : blob->size;
    if (size > blob->capacity || !blob->bytes) {
        const uint64_t capacity = size + size / 2 + RS_OFFSET_UNIT;
        unsigned char *grown = realloc(blob->bytes, capacity);
        if (!grown)
            return lack_host_memory((double)capacity, "the scene", error);
        blob->bytes = grown;
        blob->capacity = capacity;
    }
    memset(blob->bytes + start + bytes, 0, padded - bytes);
    blob->size = size;
    return true;
}

bool rs_blob_append(rs_blob *blob, const void *from, uint64_t bytes, uint32_t *offset, rs_error *error) {
    if (!rs_blob_reserve(blob, bytes, offset, error))
        return false;
    if (bytes > 0)
        memcpy(rs_blob_at(blob, *offset), from, bytes);
    return true;
}

void *rs_blob_at(const rs_blob *blob, uint32_t offset) {
    return blob->bytes + (uint64_t)offset * RS_OFFSET_UNIT;
}

void rs_blob_free(rs_blob *blob) {
    free(blob->bytes);
    rs_parts_free(blob->parts);
    *blob = (rs_blob){0};
}

bool rs_ranges_add(rs_blob *ranges, uint64_t start, uint64_t bytes, rs_error *error) {
    rs_range *last = ranges->size > 0 ? (rs_range *)(void *)(ranges->bytes + ranges->size) - 1 : NULL;
    if (last && last->start + last->bytes == start) {
        last->bytes += bytes;
        return true;
    }
    return bytes == 0 ||
           rs_blob_append(ranges, &(rs_range){start, bytes}, sizeof(rs_range), &(uint32_t){0}, error);
}

void *rs_allocate(uint64_t count, size_t size, const char *what, rs_error *error) {
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory)
        lack_host_memory((double)count * (double)size, what, error);
    return memory;
}
