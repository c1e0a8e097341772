#include "host/base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_BYTES = 64 * 1024
};

struct arena_block {
    struct arena_block *older;
    size_t used, capacity; /* In units of `storage`. */
    uint64_t storage[];
};

void *arena_allocate(arena *memory, size_t count, size_t element_size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, element_size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    const size_t unit = sizeof(uint64_t);
    const size_t units = (bytes + unit - 1) / unit;
    struct arena_block *block = memory->newest;
    if (!block || block->capacity - block->used < units) {
        const size_t capacity = bytes > BLOCK_BYTES ? units : BLOCK_BYTES / unit;
        block = calloc(1, sizeof *block + capacity * unit);
        if (!block)
            return NULL;
        block->older = memory->newest;
        block->capacity = capacity;
        memory->newest = block;
    }
    block->used += units;
    return block->storage + block->used - units;
}

void *arena_copy(arena *memory, const void *elements, size_t count, size_t element_size) {
    void *copy = arena_allocate(memory, count, element_size);
    if (copy && count)
        memcpy(copy, elements, count * element_size);
    return copy;
}

char *arena_text(arena *memory, const char *text) {
    return arena_copy(memory, text, strlen(text) + 1, 1);
}

char *arena_format(arena *memory, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return NULL;
    char *kept = arena_text(memory, text);
    free(text);
    return kept;
}

void arena_free(arena *memory) {
    while (memory->newest) {
        struct arena_block *older = memory->newest->older;
        free(memory->newest);
        memory->newest = older;
    }
}
