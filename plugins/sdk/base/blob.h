/* A growing block of bytes that will become a device buffer, and whose parts are found by offset. */
#ifndef SDK_BASE_BLOB_H
#define SDK_BASE_BLOB_H

#include <raysplit/backend.h>

#include <stddef.h>

typedef struct rs_blob {
    unsigned char *bytes;
    uint64_t size, capacity;
    struct rs_blob_parts *parts; /* NULL unless it outlasts a load: see parts.h. */
} rs_blob;

/* Appends room for `bytes`, which may move the block. `offset` is in units of RS_OFFSET_UNIT. */
bool rs_blob_reserve(rs_blob *blob, uint64_t bytes, uint32_t *offset, rs_error *error);

/* The same, with a copy of `from`. */
bool rs_blob_append(rs_blob *blob, const void *from, uint64_t bytes, uint32_t *offset, rs_error *error);

void *rs_blob_at(const rs_blob *blob, uint32_t offset);

void rs_blob_free(rs_blob *blob);

/* Of bytes. A blob of them is an array. */
typedef struct rs_range {
    uint64_t start, bytes;
} rs_range;

/* Appends a range to such a blob, or lengthens the last one. */
bool rs_ranges_add(rs_blob *ranges, uint64_t start, uint64_t bytes, rs_error *error);

/* calloc() that gives memory for a count of 0 too, and says what was lacking. */
void *rs_allocate(uint64_t count, size_t size, const char *what, rs_error *error);

#endif
