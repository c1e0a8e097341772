/* Launching a kernel: fits its items into the work groups that the device can run. */
#ifndef SDK_DEVICE_LAUNCH_H
#define SDK_DEVICE_LAUNCH_H

#include "plugins/sdk/device/memory.h"

#include "kernel_src/base/call.h"

/* A kernel's parameters, and where it runs. */
typedef struct rs_arguments {
    rs_stream *stream;
    rs_values values;
    rs_buffer *buffers[RS_LAUNCH_BUFFERS];
    double *seconds; /* May be NULL. */
} rs_arguments;

/* The sizes of work group that a launch can run in. */
typedef struct rs_group_need {
    uint32_t least, most;
} rs_group_need;

#define RS_GROUP_RANGE(least, most) ((rs_group_need){least, most})

/* Gives the size of group to launch a kernel in: the largest power of two within the need that the device can
 * run, or else the least of the need. Fails if it cannot run that. Loads the kernel at its first use. */
bool rs_fit_group(rs_device *device, uint32_t kernel, rs_group_need need, uint32_t *size, rs_error *error);

/* Runs some groups of a size that rs_fit_group() gave. */
bool rs_launch_groups(rs_device *device, uint32_t kernel, uint32_t groups, uint32_t size,
                      const rs_arguments *arguments, rs_error *error);

/* Runs at least `items` items; a kernel ignores those past its own count. No items launch nothing. */
bool rs_launch_kernel(rs_device *device, uint32_t kernel, uint32_t items, const rs_arguments *arguments,
                      rs_error *error);

/* Zeroes the first `bytes` of a buffer: a multiple of 4, and under 16 GB. */
bool rs_launch_clear(rs_device *device, rs_stream *stream, const rs_memory *memory, uint64_t bytes,
                     rs_error *error);

/* Waits for the stream, also after a failure, so that its memory can be released. Keeps the first error. */
bool rs_stream_finish(rs_device *device, rs_stream *stream, bool ok, rs_error *error);

#endif
