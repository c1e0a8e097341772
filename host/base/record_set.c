#include "host/base/record_set.h"

#include "host/base/array.h"

#include <string.h>
#include <xxhash.h>

/* With its hash at hand, neither a collision nor growth has to fetch a record from memory. */
typedef struct record_entry {
    uint32_t hash;
    uint32_t number; /* One more than the record's index, or 0. */
} record_entry;

static uint32_t hash_record(const void *bytes, size_t size) {
    return (uint32_t)XXH3_64bits(bytes, size);
}

/* The record's entry in the table, or the free one where it belongs. With no record, only the latter. */
static record_entry *probe(const record_set *set, uint32_t hash, const void *record) {
    for (size_t i = hash;; i++) {
        record_entry *entry = &set->table[i & (set->table_capacity - 1)];
        if (!entry->number || (record && entry->hash == hash &&
                               memcmp(record_at(set, entry->number - 1), record, set->record_size) == 0))
            return entry;
    }
}

static bool grow_table(record_set *set) {
    record_set grown = *set;
    grown.table_capacity = set->table_capacity ? 2 * set->table_capacity : 64;
    grown.table = allocate_array(grown.table_capacity, sizeof *grown.table);
    if (!grown.table)
        return false;
    /* Untouched pages would fault twice, on reading and then on writing. */
    explicit_bzero(grown.table, grown.table_capacity * sizeof *grown.table);
    for (size_t i = 0; i < set->table_capacity; i++)
        if (set->table[i].number)
            *probe(&grown, set->table[i].hash, NULL) = set->table[i];
    free(set->table);
    set->table = grown.table;
    set->table_capacity = grown.table_capacity;
    return true;
}

void record_set_prefetch(const record_set *set, const void *record) {
    if (set->table)
        __builtin_prefetch(&set->table[hash_record(record, set->record_size) & (set->table_capacity - 1)]);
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
    const uint32_t hash = hash_record(record, set->record_size);
    record_entry *entry = probe(set, hash, record);
    if (!entry->number) {
        if (!record_set_append(set, record))
            return false;
        *entry = (record_entry){hash, (uint32_t)set->count};
        set->table_count++;
    }
    *index = entry->number - 1;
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
