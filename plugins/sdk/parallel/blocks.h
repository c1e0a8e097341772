/* Sort, scan, compaction and reduction of arrays that are on the device. */
#ifndef SDK_PARALLEL_BLOCKS_H
#define SDK_PARALLEL_BLOCKS_H

#include "plugins/sdk/device/launch.h"

/* Where the building blocks run, and the scratch memory that they reuse there. */
typedef struct rs_workspace {
    rs_device *device;
    rs_stream *stream;
    double *seconds; /* May be NULL. */
    rs_memory scratch;
} rs_workspace;

/* A number of elements: `most`, or if there is a buffer the uint32_t in it, which is no larger. */
typedef struct rs_count {
    uint32_t most;
    rs_buffer *buffer;
    uint32_t offset_bytes;
} rs_count;

/* These do what the entries of raysplit/device.h do. They return without waiting, unless they give a result.
 */
bool rs_sort(rs_workspace *space, rs_buffer *keys, rs_count count, uint32_t key_limit, rs_buffer *order,
             rs_error *error);
bool rs_scan(rs_workspace *space, rs_buffer *values, rs_count count, rs_buffer *sums, rs_error *error);
bool rs_compact(rs_workspace *space, rs_buffer *flags, rs_count count, rs_buffer *indices, uint32_t *kept,
                rs_error *error);

/* Combines `result`, which starts as rs_reduce_identity(), with the values. */
bool rs_reduce(rs_workspace *space, uint32_t operation, rs_buffer *values, uint32_t first, uint32_t count,
               double *result, rs_error *error);
double rs_reduce_identity(uint32_t operation);

/* Reduces each of `count` consecutive segments of `length` values, a few thousand at most, in one launch. A
 * segment's result does not depend on where it lies. */
bool rs_reduce_each(rs_workspace *space, uint32_t operation, rs_buffer *values, uint32_t length,
                    uint32_t count, float *results, rs_error *error);

/* The stream must be idle. */
void rs_workspace_release(rs_workspace *space);

#endif
