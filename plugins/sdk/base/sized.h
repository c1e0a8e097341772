/* Structs that start with their size, as raysplit/device.h and backend.h pass them between versions. */
#ifndef SDK_BASE_SIZED_H
#define SDK_BASE_SIZED_H

#include <raysplit/backend.h>

#include <string.h>

/* Copies the fields that both sides know, and zeroes the others. */
static inline void *rs_read_sized(void *own, size_t own_size, const void *theirs) {
    uint32_t their_size;
    memcpy(&their_size, theirs, sizeof their_size);
    memset(own, 0, own_size);
    return memcpy(own, theirs, their_size < own_size ? their_size : own_size);
}

/* A whole copy of another version's struct. */
#define RS_READ(type, theirs) (*(type *)rs_read_sized(&(type){0}, sizeof(type), theirs))
#define RS_READ_ELEMENT(type, array, index) RS_READ(type, RS_ELEMENT(type, array, index))

/* Fills in as much of their struct as its size allows, and leaves that size. */
static inline void rs_write_sized(void *theirs, const void *own, size_t own_size) {
    uint32_t their_size;
    memcpy(&their_size, theirs, sizeof their_size);
    memcpy(theirs, own, their_size < own_size ? their_size : own_size);
    memcpy(theirs, &their_size, sizeof their_size);
}

#define RS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
