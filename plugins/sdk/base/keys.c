#include "plugins/sdk/base/keys.h"

#include "plugins/sdk/base/blob.h"

#include <stdlib.h>
#include <string.h>

struct rs_key_entry {
    uint64_t key;
    uint32_t value;
    bool is_used;
};

/* The finaliser of SplitMix64 (Steele, Lea and Flood 2014). */
static uint64_t scramble(uint64_t word) {
    word += 0x9e3779b97f4a7c15u;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9u;
    word = (word ^ word >> 27) * 0x94d049bb133111ebu;
    return word ^ word >> 31;
}

uint64_t rs_mix_key(uint64_t key, const void *bytes, size_t size) {
    key = scramble(key);
    for (size_t at = 0; at < size; at += sizeof key) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        key = scramble(key ^ word);
    }
    return key;
}

/* The key's entry, or else the free one where it belongs. The capacity is a power of two. */
static struct rs_key_entry *entry_for(const rs_key_map *map, uint64_t key) {
    uint64_t place = scramble(key) & (map->capacity - 1);
    while (map->entries[place].is_used && map->entries[place].key != key)
        place = (place + 1) & (map->capacity - 1);
    return &map->entries[place];
}

uint32_t rs_key_map_get(const rs_key_map *map, uint64_t key) {
    const struct rs_key_entry *entry = map->count ? entry_for(map, key) : NULL;
    return entry && entry->is_used ? entry->value : RS_NONE;
}

bool rs_key_map_put(rs_key_map *map, uint64_t key, uint32_t value, rs_error *error) {
    if (4 * map->count >= 3 * map->capacity) {
        rs_key_map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
        grown.entries = rs_allocate(grown.capacity, sizeof *grown.entries, "the scene", error);
        if (!grown.entries)
            return false;
        for (uint64_t i = 0; i < map->capacity; i++)
            if (map->entries[i].is_used)
                *entry_for(&grown, map->entries[i].key) = map->entries[i];
        free(map->entries);
        *map = grown;
    }
    struct rs_key_entry *entry = entry_for(map, key);
    map->count += !entry->is_used;
    *entry = (struct rs_key_entry){key, value, true};
    return true;
}

void rs_key_map_free(rs_key_map *map) {
    free(map->entries);
    *map = (rs_key_map){0};
}
