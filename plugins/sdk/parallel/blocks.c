#include "plugins/sdk/parallel/blocks.h"

#include <math.h>

/* A lane's run is at least this long, and longer where there would otherwise be more tiles than one group can
 * scan at once. That many tiles fill the largest GPUs. */
#define LEAST_RUN 8u
#define MOST_TILES 1024u

/* A pass of a reduction adds few enough values for a float's precision; the host takes the last ones. */
#define REDUCE_GROUP_RUN 4096u
#define REDUCE_SERIAL_RUN 256u
#define REDUCE_HOST_COUNT 1024u

/* One building block's launches. */
typedef struct block {
    rs_workspace *space;
    rs_arguments arguments;
    uint32_t group_size; /* 1 on a device that has no work groups. */
    rs_error *error;
} block;

static uint32_t divide_up(uint32_t count, uint32_t divisor) {
    return count / divisor + (count % divisor != 0);
}

static block block_on(rs_workspace *space, rs_buffer *input, rs_count count, rs_buffer *output,
                      rs_error *error) {
    const rs_arguments arguments = {
        .stream = space->stream,
        .values.block = {.count = count.most,
                         .count_offset =
                             count.buffer ? count.offset_bytes / (uint32_t)sizeof(uint32_t) : RS_NONE},
        .buffers = {[RS_BLOCK_INPUT] = input, [RS_BLOCK_OUTPUT] = output, [RS_BLOCK_COUNT] = count.buffer},
        .seconds = space->seconds};
    return (block){space, arguments, 1, error};
}

static bool has_groups(const rs_workspace *space) {
    return space->device->limits.max_group_size > 1;
}

static bool reserve_scratch(block *b, uint64_t words) {
    rs_workspace *space = b->space;
    const uint64_t bytes = words * sizeof(uint32_t);
    const bool ok = bytes <= space->scratch.bytes || (space->device->backend->wait(space->stream, b->error) &&
                                                      rs_memory_reserve(space->device, &space->scratch, bytes,
                                                                        "sorting and reducing", b->error));
    b->arguments.buffers[RS_BLOCK_SCRATCH] = space->scratch.buffer;
    return ok;
}

static bool launch_serial(const block *b, uint32_t kernel, uint32_t items) {
    return rs_launch_kernel(b->space->device, kernel, items, &b->arguments, b->error);
}

static bool launch_tiles(const block *b, uint32_t kernel) {
    return rs_launch_groups(b->space->device, kernel, b->arguments.values.block.tiles, b->group_size,
                            &b->arguments, b->error);
}

/* Cuts the elements into tiles for two kernels, which must agree on them. */
static bool cut_tiles(block *b, uint32_t first_kernel, uint32_t second_kernel) {
    rs_device *device = b->space->device;
    if (!rs_fit_group(device, first_kernel, RS_GROUP_RANGE(RS_GROUP_LEAST, RS_GROUP_MOST), &b->group_size,
                      b->error) ||
        !rs_fit_group(device, second_kernel, RS_GROUP_RANGE(RS_GROUP_LEAST, b->group_size), &b->group_size,
                      b->error))
        return false;
    rs_block_values *values = &b->arguments.values.block;
    const uint32_t run = divide_up(values->count, b->group_size * MOST_TILES);
    values->run = run < LEAST_RUN ? LEAST_RUN : run;
    values->tiles = divide_up(values->count, b->group_size * values->run);
    return true;
}

/* Scans the scratch's first `count` words in place, and writes their total after them. */
static bool scan_scratch(const block *b, uint32_t count) {
    rs_buffer *scratch = b->space->scratch.buffer;
    block top = block_on(b->space, scratch, (rs_count){.most = count}, scratch, b->error);
    if (!rs_fit_group(b->space->device, RS_KERNEL_scan_tiles, RS_GROUP_RANGE(RS_GROUP_LEAST, RS_GROUP_MOST),
                      &top.group_size, b->error))
        return false;
    top.arguments.values.block.operation = RS_SCAN_TILES;
    top.arguments.values.block.run = divide_up(count, top.group_size);
    top.arguments.values.block.tiles = 1;
    return launch_tiles(&top, RS_KERNEL_scan_tiles);
}

static bool scan_in_groups(block *b, uint32_t operation) {
    rs_block_values *values = &b->arguments.values.block;
    values->operation = operation;
    return cut_tiles(b, RS_KERNEL_tile_sums, RS_KERNEL_scan_tiles) && reserve_scratch(b, values->tiles + 1) &&
           launch_tiles(b, RS_KERNEL_tile_sums) && scan_scratch(b, values->tiles) &&
           launch_tiles(b, RS_KERNEL_scan_tiles);
}

/* The order goes back and forth between the output and the scratch, and starts where it will end right. */
static bool sort_in_groups(block *b, uint32_t key_limit) {
    uint32_t passes = 1;
    while ((uint64_t)1 << passes * RS_DIGIT_BITS < key_limit)
        passes++;
    if (!cut_tiles(b, RS_KERNEL_sort_count, RS_KERNEL_sort_place))
        return false;
    rs_block_values *values = &b->arguments.values.block;
    rs_buffer **buffers = b->arguments.buffers;
    const uint32_t table = RS_DIGITS * values->tiles;
    if (!reserve_scratch(b, (uint64_t)table + 1 + (passes > 1 ? values->count : 0)))
        return false;
    rs_buffer *const order = buffers[RS_BLOCK_OUTPUT];
    for (uint32_t pass = 0; pass < passes; pass++) {
        const bool to_output = (passes - pass) % 2 == 1;
        buffers[RS_BLOCK_ORDER] = buffers[RS_BLOCK_OUTPUT];
        values->first = values->output_first;
        buffers[RS_BLOCK_OUTPUT] = to_output ? order : buffers[RS_BLOCK_SCRATCH];
        values->output_first = to_output ? 0 : table + 1;
        values->shift = pass * RS_DIGIT_BITS;
        if (!launch_tiles(b, RS_KERNEL_sort_count) || !scan_scratch(b, table) ||
            !launch_tiles(b, RS_KERNEL_sort_place))
            return false;
    }
    return true;
}

bool rs_sort(rs_workspace *space, rs_buffer *keys, rs_count count, uint32_t key_limit, rs_buffer *order,
             rs_error *error) {
    if (count.most == 0)
        return true;
    block b = block_on(space, keys, count, order, error);
    b.arguments.values.block.key_limit = key_limit;
    return has_groups(space) ? sort_in_groups(&b, key_limit)
                             : reserve_scratch(&b, key_limit) && launch_serial(&b, RS_KERNEL_sort_serial, 1);
}

bool rs_scan(rs_workspace *space, rs_buffer *values, rs_count count, rs_buffer *sums, rs_error *error) {
    if (count.most == 0)
        return true;
    block b = block_on(space, values, count, sums, error);
    return has_groups(space) ? scan_in_groups(&b, RS_SCAN_VALUES)
                             : launch_serial(&b, RS_KERNEL_scan_serial, 1);
}

static bool read_scratch(const block *b, uint32_t first, void *words, uint32_t count) {
    const rs_backend *backend = b->space->device->backend;
    return backend->download(b->space->stream, words, b->space->scratch.buffer,
                             (uint64_t)first * sizeof(uint32_t), (uint64_t)count * sizeof(uint32_t),
                             b->error) &&
           backend->wait(b->space->stream, b->error);
}

bool rs_compact(rs_workspace *space, rs_buffer *flags, rs_count count, rs_buffer *indices, uint32_t *kept,
                rs_error *error) {
    *kept = 0;
    if (count.most == 0)
        return true;
    block b = block_on(space, flags, count, indices, error);
    return (has_groups(space) ? scan_in_groups(&b, RS_SCAN_FLAGS)
                              : reserve_scratch(&b, 1) && launch_serial(&b, RS_KERNEL_compact_serial, 1)) &&
           read_scratch(&b, b.arguments.values.block.tiles, kept, 1);
}

double rs_reduce_identity(uint32_t operation) {
    return operation == RS_REDUCE_SUM ? 0 : operation == RS_REDUCE_MIN ? INFINITY : -INFINITY;
}

/* Reduces each run to one value, which goes in the scratch after those of the last pass. These values are
 * then the block's input. */
static bool reduce_pass(block *b) {
    rs_block_values *values = &b->arguments.values.block;
    rs_buffer **buffers = b->arguments.buffers;
    buffers[RS_BLOCK_OUTPUT] = buffers[RS_BLOCK_SCRATCH];
    values->tiles = divide_up(values->count, values->run);
    const bool ok = has_groups(b->space) ? rs_fit_group(b->space->device, RS_KERNEL_reduce_tiles,
                                                        RS_GROUP_RANGE(RS_GROUP_LEAST, RS_GROUP_MOST),
                                                        &b->group_size, b->error) &&
                                               launch_tiles(b, RS_KERNEL_reduce_tiles)
                                         : launch_serial(b, RS_KERNEL_reduce_serial, values->tiles);
    buffers[RS_BLOCK_INPUT] = buffers[RS_BLOCK_SCRATCH];
    values->first = values->output_first;
    values->count = values->tiles;
    values->output_first += values->tiles;
    return ok;
}

bool rs_reduce(rs_workspace *space, uint32_t operation, rs_buffer *values, uint32_t first, uint32_t count,
               double *result, rs_error *error) {
    if (count == 0)
        return true;
    block b = block_on(space, values, (rs_count){.most = count}, NULL, error);
    rs_block_values *left = &b.arguments.values.block;
    left->first = first;
    left->operation = operation;
    left->run = has_groups(space) ? REDUCE_GROUP_RUN : REDUCE_SERIAL_RUN;
    bool ok = reserve_scratch(&b, 2 * (uint64_t)divide_up(count, left->run)) && reduce_pass(&b);
    while (ok && left->count > REDUCE_HOST_COUNT)
        ok = reduce_pass(&b);
    float remainder[REDUCE_HOST_COUNT];
    if (!ok || !read_scratch(&b, left->first, remainder, left->count))
        return false;
    for (uint32_t i = 0; i < left->count; i++)
        *result = operation == RS_REDUCE_SUM   ? *result + remainder[i]
                  : operation == RS_REDUCE_MIN ? fmin(*result, remainder[i])
                                               : fmax(*result, remainder[i]);
    return true;
}

bool rs_reduce_each(rs_workspace *space, uint32_t operation, rs_buffer *values, uint32_t length,
                    uint32_t count, float *results, rs_error *error) {
    if (count == 0)
        return true;
    block b = block_on(space, values, (rs_count){.most = length * count}, NULL, error);
    b.arguments.values.block.operation = operation;
    b.arguments.values.block.run = length;
    return reserve_scratch(&b, count) && reduce_pass(&b) && read_scratch(&b, 0, results, count);
}

void rs_workspace_release(rs_workspace *space) {
    rs_memory_release(space->device, &space->scratch);
}
