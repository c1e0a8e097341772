#include "plugins/sdk/parallel/entries.h"

#include "plugins/sdk/parallel/blocks.h"

typedef struct staging {
    rs_workspace space;
    rs_memory input, output;
} staging;

static bool stage(rs_device *device, const uint32_t *words, uint32_t count, staging *staged,
                  rs_error *error) {
    const uint64_t bytes = (uint64_t)count * sizeof *words;
    *staged = (staging){.space = {.device = device, .stream = device->stream}};
    return rs_memory_fill(device, &staged->input, words, bytes, "the input", error) &&
           rs_memory_reserve(device, &staged->output, bytes, "the output", error);
}

/* Reads `count` words of the output if all is well, and releases everything. */
static bool finish(staging *staged, bool ok, uint32_t *output, uint32_t count, rs_error *error) {
    rs_device *device = staged->space.device;
    ok = ok && rs_memory_read(device, device->stream, &staged->output, output,
                              (uint64_t)count * sizeof *output, error);
    ok = rs_stream_finish(device, device->stream, ok, error);
    rs_memory_release(device, &staged->input);
    rs_memory_release(device, &staged->output);
    rs_workspace_release(&staged->space);
    return ok;
}

bool rs_entry_sort(rs_device *device, const uint32_t *keys, uint32_t count, uint32_t key_limit,
                   uint32_t *order, rs_error *error) {
    for (uint32_t i = 0; i < count; i++)
        if (keys[i] >= key_limit)
            return rs_fail(error, RS_ERROR_INPUT, "key %u is not below the limit of %u", keys[i], key_limit);
    staging staged;
    const bool ok = stage(device, keys, count, &staged, error) &&
                    rs_sort(&staged.space, staged.input.buffer, (rs_count){.most = count}, key_limit,
                            staged.output.buffer, error);
    return finish(&staged, ok, order, count, error);
}

bool rs_entry_scan(rs_device *device, const uint32_t *values, uint32_t count, uint32_t *sums,
                   rs_error *error) {
    staging staged;
    const bool ok =
        stage(device, values, count, &staged, error) &&
        rs_scan(&staged.space, staged.input.buffer, (rs_count){.most = count}, staged.output.buffer, error);
    return finish(&staged, ok, sums, count, error);
}

bool rs_entry_compact(rs_device *device, const uint32_t *flags, uint32_t count, uint32_t *indices,
                      uint32_t *kept, rs_error *error) {
    staging staged;
    *kept = 0;
    const bool ok = stage(device, flags, count, &staged, error) &&
                    rs_compact(&staged.space, staged.input.buffer, (rs_count){.most = count},
                               staged.output.buffer, kept, error);
    return finish(&staged, ok, indices, *kept, error);
}

bool rs_entry_reduce(rs_device *device, uint32_t operation, const float *values, uint64_t first,
                     uint64_t count, double *result, rs_error *error) {
    if (operation < RS_REDUCE_SUM || operation > RS_REDUCE_MAX)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "this device has no reduction %u", operation);
    /* The array is cut into pieces that fit one buffer each, as one that lived on the device would be. */
    const uint64_t fitting = device->limits.max_allocation_bytes / sizeof *values;
    const uint64_t piece = fitting < 1 ? 1 : fitting < 1u << 28 ? fitting : 1u << 28;
    staging staged = {.space = {.device = device, .stream = device->stream}};
    *result = rs_reduce_identity(operation);
    bool ok = true;
    for (uint64_t next = first; ok && next < first + count;) {
        const uint64_t start = next / piece * piece;
        const uint64_t end = start + piece < first + count ? start + piece : first + count;
        ok = rs_memory_fill(device, &staged.input, values + start, (end - start) * sizeof *values,
                            "the input", error) &&
             rs_reduce(&staged.space, operation, staged.input.buffer, (uint32_t)(next - start),
                       (uint32_t)(end - next), result, error);
        next = end;
    }
    return finish(&staged, ok, NULL, 0, error);
}
