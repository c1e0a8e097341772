/* Keys: the values of something that moves, at equal steps from the shutter's opening to its closing. */
#ifndef KERNEL_BASE_KEYS_H
#define KERNEL_BASE_KEYS_H

#include "kernel_src/base/scalar.h"

/* RS_MOST_TRACK_KEYS of raysplit/device.h. */
#define RS_MOST_KEYS 129

typedef struct rs_keys {
    uint32_t offset;
    uint32_t steps; /* One less than their number; 0 if there are none. */
} rs_keys;

/* A time lies this share of the way from a key to the next. */
typedef struct rs_key_place {
    uint32_t key;
    float share;
} rs_key_place;

/* `time` is from -0.5 to 0.5. */
RS_DEVICE rs_key_place key_place(uint32_t steps, float time) {
    const float position = (time + 0.5f) * (float)(int32_t)steps;
    const uint32_t key = min_u((uint32_t)(int32_t)position, steps - 1);
    const rs_key_place place = {key, position - (float)(int32_t)key};
    return place;
}

#endif
