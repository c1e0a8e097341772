#include "host/base/record_set.h"

#include "host/base/array.h"

#include <string.h>

/* Multiplies by 2^64 over the golden ratio (Knuth), four bytes at a time, and folds the high bits down. */
static size_t hash_record(const uint8_t *bytes, size_t size) {
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i += 4) {
        uint32_t word = 0;
        if (size - i >= 4)
            memcpy(&word, bytes + i, 4);
        else
            memcpy(&word, bytes + i, size - i);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return (size_t)hash;
}

/* The record's entry in the table, or the free one where it belongs. */
static uint32_t *probe(const record_set *set, const void *record) {
    for (size_t i = hash_record(record, set->record_size);; i++) {
        uint32_t *entry = &set->table[i & (set->table_capacity - 1)];
        if (!*entry || memcmp(record_at(set, *entry - 1), record, set->record_size) == 0)
            return entry;
    }
}

static bool grow_table(record_set *set) {
    record_set grown = *set;
    grown.table_capacity = set->table_capacity ? 2 * set->table_capacity : 64;
    grown.table = calloc(grown.table_capacity, sizeof *grown.table);
    if (!grown.table)
        return false;
    for (size_t i = 0; i < set->table_capacity; i++)
        if (set->table[i])
            *probe(&grown, record_at(set, set->table[i] - 1)) = set->table[i];
    free(set->table);
    *set = grown;
    return true;
}

bool record_set_append(record_set *set, const void *record) {
    if (set->count >= INT32_MAX)
        return false;
    if (set->count == set->capacity &&
        !array_grow((void *)&set->records, &set->capacity, set->count + 1, set->record_size))
        return false;
    memcpy(record_at(set, set->count++), record, set->record_size);
    return true;
}

bool record_set_intern(record_set *set, const void *record, uint32_t *index) {
    if (3 * set->table_count >= 2 * set->table_capacity && !grow_table(set))
        return false;
    uint32_t *entry = probe(set, record);
    if (!*entry) {
        if (!record_set_append(set, record))
            return false;
        *entry = (uint32_t)set->count;
        set->table_count++;
    }
    *index = *entry - 1;
    return true;
}

void *record_set_release(record_set *set) {
    void *records = shrink_block(set->records, set->count * set->record_size);
    free(set->table);
    *set = (record_set){.record_size = set->record_size};
    return records;
}

void record_set_free(record_set *set) {
    free(record_set_release(set));
}
