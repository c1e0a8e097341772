/* An array of fixed-size records that can also find a record by its bytes, to share equal ones. */
#ifndef HOST_BASE_RECORD_SET_H
#define HOST_BASE_RECORD_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Set `record_size`, and leave the rest 0. Records must have no padding. */
typedef struct record_set {
    size_t record_size;
    void *records;
    size_t count, capacity;
    struct record_entry *table;
    size_t table_count, table_capacity;
} record_set;

static inline void *record_at(const record_set *set, size_t index) {
    return (char *)set->records + index * set->record_size;
}

/* These are false when memory or 32-bit indices run out. */

/* Adds a record that record_set_intern() will not find. */
bool record_set_append(record_set *set, const void *record);

/* Finds an equal record, or adds this one. */
bool record_set_intern(record_set *set, const void *record, uint32_t *index);

/* Starts to fetch the memory that interning this record will read. */
void record_set_prefetch(const record_set *set, const void *record);

/* Empties the set, and hands its records to the caller to free. */
void *record_set_release(record_set *set);

/* Empties it too. */
void record_set_free(record_set *set);

#endif
