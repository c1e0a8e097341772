/* Device memory, counted against the device's limits, and reused for as long as it is large enough. */
#ifndef SDK_DEVICE_MEMORY_H
#define SDK_DEVICE_MEMORY_H

#include "plugins/sdk/device/device.h"

/* Starts as all zeros. */
typedef struct rs_memory {
    rs_buffer *buffer;
    uint64_t bytes;
} rs_memory;

/* Makes room for at least `bytes`. The contents are lost if it has to grow; it then doubles, if it can.
 * `what` is for the error, such as "the film". After a failure it is empty. */
bool rs_memory_reserve(rs_device *device, rs_memory *memory, uint64_t bytes, const char *what,
                       rs_error *error);

/* Replaces the buffer by one of `bytes`, and of `extra` more if the device can well spare them. */
bool rs_memory_reserve_with_extra(rs_device *device, rs_memory *memory, uint64_t bytes, uint64_t extra,
                                  const char *what, rs_error *error);

void rs_memory_release(rs_device *device, rs_memory *memory);

/* What can still be allocated, in all. */
uint64_t rs_memory_available(const rs_device *device);

/* Makes room, copies, and waits, on the device's own stream. */
bool rs_memory_fill(rs_device *device, rs_memory *memory, const void *from, uint64_t bytes, const char *what,
                    rs_error *error);

/* Copies from the start and waits. */
bool rs_memory_read(rs_device *device, rs_stream *stream, const rs_memory *memory, void *to, uint64_t bytes,
                    rs_error *error);

#endif
