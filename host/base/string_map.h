/* A hash map from text, which it copies and compares exactly, to indices. All zeros is an empty map. */
#ifndef HOST_BASE_STRING_MAP_H
#define HOST_BASE_STRING_MAP_H

#include "host/base/text.h"

#include <stdint.h>

typedef struct string_map {
    struct string_map_entry *entries;
    size_t count, capacity;
} string_map;

/* False if the key is absent. `value` may be NULL. For terminated text, pass span_of(text). */
bool string_map_get(const string_map *map, span key, uint32_t *value);

/* Adds or replaces. False when memory runs out. */
bool string_map_put(string_map *map, span key, uint32_t value);

void string_map_free(string_map *map);

#endif
