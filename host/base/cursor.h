/* The bounds-checked cursor through which every binary file is read. A read past the end gives zeros and
 * sets `overrun`, which stays set, so that a reader can check once for a whole record. */
#ifndef HOST_BASE_CURSOR_H
#define HOST_BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct byte_cursor {
    const uint8_t *at, *end;
    bool big_endian;
    bool overrun;
} byte_cursor;

/* A little-endian cursor. */
static inline byte_cursor cursor_over(const void *data, size_t size) {
    return (byte_cursor){.at = data, .end = (const uint8_t *)data + size};
}

static inline size_t cursor_left(const byte_cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

static inline bool cursor_starts_with(const byte_cursor *cursor, const char *magic) {
    return cursor_left(cursor) >= strlen(magic) && memcmp(cursor->at, magic, strlen(magic)) == 0;
}

/* Steps over `size` bytes and returns them, or NULL if there are fewer. */
static inline const uint8_t *cursor_take(byte_cursor *cursor, uint64_t size) {
    if (size > cursor_left(cursor)) {
        cursor->at = cursor->end;
        cursor->overrun = true;
        return NULL;
    }
    cursor->at += size;
    return cursor->at - size;
}

/* Copies the bytes of one number, and tells whether they are in the reverse of this machine's order. */
static inline bool cursor_copy_number(byte_cursor *cursor, void *number, size_t size) {
    const uint8_t *bytes = cursor_take(cursor, size);
    if (bytes)
        memcpy(number, bytes, size);
    return cursor->big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

static inline uint8_t cursor_u8(byte_cursor *cursor) {
    const uint8_t *byte = cursor_take(cursor, 1);
    return byte ? *byte : 0;
}

static inline uint16_t cursor_u16(byte_cursor *cursor) {
    uint16_t value = 0;
    return cursor_copy_number(cursor, &value, sizeof value) ? __builtin_bswap16(value) : value;
}

static inline uint32_t cursor_u32(byte_cursor *cursor) {
    uint32_t value = 0;
    return cursor_copy_number(cursor, &value, sizeof value) ? __builtin_bswap32(value) : value;
}

static inline uint64_t cursor_u64(byte_cursor *cursor) {
    uint64_t value = 0;
    return cursor_copy_number(cursor, &value, sizeof value) ? __builtin_bswap64(value) : value;
}

static inline float cursor_f32(byte_cursor *cursor) {
    const union {
        uint32_t bits;
        float value;
    } number = {cursor_u32(cursor)};
    return number.value;
}

static inline double cursor_f64(byte_cursor *cursor) {
    const union {
        uint64_t bits;
        double value;
    } number = {cursor_u64(cursor)};
    return number.value;
}

typedef enum number_type {
    NUMBER_NONE,
    NUMBER_I8,
    NUMBER_U8,
    NUMBER_I16,
    NUMBER_U16,
    NUMBER_I32,
    NUMBER_U32,
    NUMBER_I64,
    NUMBER_U64,
    NUMBER_F32,
    NUMBER_F64
} number_type;

static inline double cursor_number(byte_cursor *cursor, number_type type) {
    switch (type) {
    case NUMBER_I8:
        return (int8_t)cursor_u8(cursor);
    case NUMBER_U8:
        return cursor_u8(cursor);
    case NUMBER_I16:
        return (int16_t)cursor_u16(cursor);
    case NUMBER_U16:
        return cursor_u16(cursor);
    case NUMBER_I32:
        return (int32_t)cursor_u32(cursor);
    case NUMBER_U32:
        return cursor_u32(cursor);
    case NUMBER_I64:
        return (double)(int64_t)cursor_u64(cursor);
    case NUMBER_U64:
        return (double)cursor_u64(cursor);
    case NUMBER_F32:
        return cursor_f32(cursor);
    default:
        return cursor_f64(cursor);
    }
}

static inline size_t number_bytes(number_type type) {
    return type <= NUMBER_U8 ? 1 : type <= NUMBER_U16 ? 2 : type <= NUMBER_U32 || type == NUMBER_F32 ? 4 : 8;
}

#endif
