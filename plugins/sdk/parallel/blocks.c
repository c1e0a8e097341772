#include "plugins/sdk/parallel/blocks.h"

#include "kernel_src/parallel/serial.h"
#include "plugins/sdk/base/blob.h"

#include <stdlib.h>

static bool reserve_scratch(rs_workspace *space, uint64_t words, rs_error *error) {
    const uint64_t bytes = words * sizeof(uint32_t);
    return bytes <= space->scratch.bytes ||
           (space->device->backend->wait(space->stream, error) &&
            rs_memory_reserve(space->device, &space->scratch, bytes, "sorting and reducing", error));
}

static rs_arguments block_arguments(const rs_workspace *space, rs_buffer *input, rs_count count,
                                    rs_buffer *output) {
    rs_arguments arguments = {.stream = space->stream,
                              .buffers = {input, output, space->scratch.buffer, count.buffer},
                              .seconds = space->seconds};
    arguments.values.block.count = count.most;
    arguments.values.block.count_offset =
        count.buffer ? count.offset_bytes / (uint32_t)sizeof(uint32_t) : RS_NONE;
    return arguments;
}

bool rs_sort(rs_workspace *space, rs_buffer *keys, rs_count count, uint32_t key_limit, rs_buffer *order,
             rs_error *error) {
    if (!reserve_scratch(space, key_limit, error))
        return false;
    rs_arguments arguments = block_arguments(space, keys, count, order);
    arguments.values.block.key_limit = key_limit;
    return rs_launch_kernel(space->device, RS_KERNEL_sort_serial, 1, &arguments, error);
}

bool rs_scan(rs_workspace *space, rs_buffer *values, rs_count count, rs_buffer *sums, rs_error *error) {
    const rs_arguments arguments = block_arguments(space, values, count, sums);
    return rs_launch_kernel(space->device, RS_KERNEL_scan_serial, 1, &arguments, error);
}

bool rs_compact(rs_workspace *space, rs_buffer *flags, rs_count count, rs_buffer *indices, uint32_t *kept,
                rs_error *error) {
    if (!reserve_scratch(space, 1, error))
        return false;
    const rs_arguments arguments = block_arguments(space, flags, count, indices);
    return rs_launch_kernel(space->device, RS_KERNEL_compact_serial, 1, &arguments, error) &&
           rs_memory_read(space->device, space->stream, &space->scratch, kept, sizeof *kept, error);
}

double rs_reduce_identity(uint32_t operation) {
    return operation == RS_REDUCE_SUM ? 0 : operation == RS_REDUCE_MIN ? INFINITY : -INFINITY;
}

bool rs_reduce(rs_workspace *space, uint32_t operation, rs_buffer *values, uint32_t first, uint32_t count,
               double *result, rs_error *error) {
    const uint32_t runs = (uint32_t)(((uint64_t)count + RS_REDUCE_RUN - 1) / RS_REDUCE_RUN);
    float *partial = rs_allocate(runs, sizeof *partial, "a reduction", error);
    bool ok = partial && reserve_scratch(space, runs, error);
    rs_arguments arguments = block_arguments(space, values, (rs_count){.most = count}, space->scratch.buffer);
    arguments.values.block.first = first;
    arguments.values.block.operation = operation;
    ok =
        ok && rs_launch_kernel(space->device, RS_KERNEL_reduce_serial, runs, &arguments, error) &&
        rs_memory_read(space->device, space->stream, &space->scratch, partial, runs * sizeof *partial, error);
    for (uint32_t i = 0; ok && i < runs; i++)
        *result = operation == RS_REDUCE_SUM   ? *result + partial[i]
                  : operation == RS_REDUCE_MIN ? fmin(*result, partial[i])
                                               : fmax(*result, partial[i]);
    free(partial);
    return ok;
}

void rs_workspace_release(rs_workspace *space) {
    rs_memory_release(space->device, &space->scratch);
}
