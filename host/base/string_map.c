#include "host/base/string_map.h"

#include "host/base/array.h"

#include <string.h>
#include <xxhash.h>

typedef struct string_map_entry {
    char *key; /* NULL in a free entry. */
    size_t length;
    uint32_t value;
} string_map_entry;

/* The key's entry, or the free one where it belongs. */
static string_map_entry *probe(const string_map *map, span key) {
    for (size_t i = XXH3_64bits(key.at, span_length(key));; i++) {
        string_map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key ||
            (entry->length == span_length(key) && memcmp(entry->key, key.at, entry->length) == 0))
            return entry;
    }
}

static bool grow(string_map *map) {
    string_map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        const string_map_entry entry = map->entries[i];
        if (entry.key)
            *probe(&grown, (span){entry.key, entry.key + entry.length}) = entry;
    }
    free(map->entries);
    *map = grown;
    return true;
}

bool string_map_get(const string_map *map, span key, uint32_t *value) {
    const string_map_entry *entry = map->count ? probe(map, key) : NULL;
    if (!entry || !entry->key)
        return false;
    if (value)
        *value = entry->value;
    return true;
}

bool string_map_put(string_map *map, span key, uint32_t value) {
    if (2 * map->count >= map->capacity && !grow(map))
        return false;
    string_map_entry *entry = probe(map, key);
    if (!entry->key) {
        entry->length = span_length(key);
        entry->key = allocate_array(entry->length, 1);
        if (!entry->key)
            return false;
        memcpy(entry->key, key.at, entry->length);
        map->count++;
    }
    entry->value = value;
    return true;
}

void string_map_free(string_map *map) {
    for (size_t i = 0; i < map->capacity; i++)
        free(map->entries[i].key);
    free(map->entries);
    *map = (string_map){0};
}
