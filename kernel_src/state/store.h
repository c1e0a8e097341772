/* Stores: dense arrays of paths or shadow rays, one array for each field.
 *
 * A path is a value, with no slot of its own. Each stage reads a store from the start, and what goes on is
 * appended to another, so there are no holes and no free list, and leaving the pool is one more append. */
#ifndef KERNEL_STATE_STORE_H
#define KERNEL_STATE_STORE_H

#include "kernel_src/state/fields.h"

#define RS_FIELD_USED(uses, need) ((need) == RS_USES_ALWAYS || ((uses) & (need)) != 0)

/* A field's type cannot stand in brackets. NOLINTBEGIN(bugprone-macro-parentheses) */
#define RS_FIELD_VALUE(type, name, need, when) type name;
#define RS_FIELD_ARRAY(type, name, need, when) RS_GLOBAL type *name;
#define RS_FIELD_BYTES(type, name, need, when) \
    bytes += RS_FIELD_USED(uses, need) ? (uint32_t)sizeof(type) : 0;
#define RS_FIELD_PLACE(type, name, need, when) \
    store.name = RS_AT(type, buffer, offset);  \
    offset += RS_FIELD_USED(uses, need) ? (uint64_t)capacity * sizeof(type) : 0;
#define RS_FIELD_LOAD(type, name, need, when)             \
    if (RS_FIELD_USED(store.uses, need)) {                \
        if ((when) == 0 || (record.flags & (when)))       \
            record.name = RS_AT(type, array, 0)[index];   \
        array += (uint64_t)store.capacity * sizeof(type); \
    }
#define RS_FIELD_SAVE(type, name, need, when)             \
    if (RS_FIELD_USED(store.uses, need)) {                \
        if ((when) == 0 || (record->flags & (when)))      \
            RS_AT(type, array, 0)[index] = record->name;  \
        array += (uint64_t)store.capacity * sizeof(type); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Defines rs_KIND, rs_KIND_store, and KIND_bytes, KIND_store, KIND_load and KIND_save.
 * A capacity is a multiple of 4, which keeps every array aligned. */
#define RS_DEFINE_STORE(kind, FIELDS)                                                                    \
    typedef struct rs_##kind {                                                                           \
        FIELDS(RS_FIELD_VALUE)                                                                           \
    } rs_##kind;                                                                                         \
    typedef struct rs_##kind##_store {                                                                   \
        FIELDS(RS_FIELD_ARRAY)                                                                           \
        uint32_t capacity, uses;                                                                         \
    } rs_##kind##_store;                                                                                 \
    RS_DEVICE uint32_t kind##_bytes(uint32_t uses) {                                                     \
        uint32_t bytes = 0;                                                                              \
        FIELDS(RS_FIELD_BYTES)                                                                           \
        return bytes;                                                                                    \
    }                                                                                                    \
    RS_DEVICE rs_##kind##_store kind##_store(RS_GLOBAL void *buffer, uint32_t capacity, uint32_t uses) { \
        rs_##kind##_store store;                                                                         \
        uint64_t offset = 0;                                                                             \
        FIELDS(RS_FIELD_PLACE)                                                                           \
        (void)offset;                                                                                    \
        store.capacity = capacity;                                                                       \
        store.uses = uses;                                                                               \
        return store;                                                                                    \
    }                                                                                                    \
    RS_DEVICE rs_##kind kind##_load(rs_##kind##_store store, uint32_t index) {                           \
        index = rs_anew(index);                                                                          \
        rs_##kind record = RS_ZEROED;                                                                    \
        RS_GLOBAL char *array = (RS_GLOBAL char *)store.ray;                                             \
        FIELDS(RS_FIELD_LOAD)(void) array;                                                               \
        return record;                                                                                   \
    }                                                                                                    \
    RS_DEVICE void kind##_save(rs_##kind##_store store, uint32_t index,                                  \
                               const RS_PRIVATE rs_##kind *record) {                                     \
        RS_GLOBAL char *array = (RS_GLOBAL char *)store.ray;                                             \
        FIELDS(RS_FIELD_SAVE)(void) array;                                                               \
    }

RS_DEFINE_STORE(path, RS_PATH_FIELDS)
RS_DEFINE_STORE(shadow, RS_SHADOW_FIELDS)

#endif
