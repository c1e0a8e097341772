/* Many small allocations that never move and are freed together. */
#ifndef HOST_BASE_ARENA_H
#define HOST_BASE_ARENA_H

#include "host/base/error.h"

#include <stddef.h>

/* All zeros is an empty arena. */
typedef struct arena {
    struct arena_block *newest;
} arena;

/* These return NULL when memory runs out. New memory is zeroed. */
void *arena_allocate(arena *memory, size_t count, size_t element_size);
void *arena_copy(arena *memory, const void *elements, size_t count, size_t element_size);
char *arena_text(arena *memory, const char *text);
char *arena_format(arena *memory, const char *format, ...) PRINTF_LIKE(2);

void arena_free(arena *memory);

#endif
