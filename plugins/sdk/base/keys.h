/* Keys of 64 bits, which stand for data from one load of a scene to the next, and a map from them. */
#ifndef SDK_BASE_KEYS_H
#define SDK_BASE_KEYS_H

#include <raysplit/backend.h>

#include <stddef.h>

/* The key of what follows from `key` and these bytes, which must have no padding. */
uint64_t rs_mix_key(uint64_t key, const void *bytes, size_t size);
#define RS_MIX(key, value) rs_mix_key(key, &(value), sizeof(value))
#define RS_MIX_TEXT(key, text) rs_mix_key(key, text, sizeof(text))

/* All zeros is an empty map. */
typedef struct rs_key_map {
    struct rs_key_entry *entries;
    uint64_t count, capacity;
} rs_key_map;

/* RS_NONE if the key is absent. */
uint32_t rs_key_map_get(const rs_key_map *map, uint64_t key);

/* Adds or replaces. */
bool rs_key_map_put(rs_key_map *map, uint64_t key, uint32_t value, rs_error *error);

void rs_key_map_free(rs_key_map *map);

#endif
