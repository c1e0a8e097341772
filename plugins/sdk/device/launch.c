#include "plugins/sdk/device/launch.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof(rs_values) == RS_LAUNCH_VALUE_BYTES, "a kernel's values must fill the launch's block");
static_assert(RS_CALL_BUFFERS == RS_LAUNCH_BUFFERS, "kernels and back ends must agree on the buffers");

/* Small enough to leave a GPU room for many groups when registers are short, and always the same, since
 * some OpenCL drivers compile a kernel anew for each size. */
#define USUAL_GROUP_SIZE 128u

bool rs_launch_kernel(rs_device *device, uint32_t kernel, uint32_t items, const rs_arguments *arguments,
                      rs_error *error) {
    if (items == 0)
        return true;
    const uint32_t most = device->kernel_group_sizes[kernel];
    rs_launch launch = {.size = sizeof launch,
                        .kernel = kernel,
                        .group_size = most < USUAL_GROUP_SIZE ? most : USUAL_GROUP_SIZE,
                        .values = &arguments->values,
                        .seconds = arguments->seconds};
    launch.items = ((items - 1) / launch.group_size + 1) * launch.group_size;
    memcpy(launch.buffers, arguments->buffers, sizeof launch.buffers);
    return device->backend->launch(arguments->stream, &launch, error);
}

bool rs_launch_clear(rs_device *device, rs_stream *stream, const rs_memory *memory, uint64_t bytes,
                     rs_error *error) {
    rs_arguments arguments = {.stream = stream, .buffers = {memory->buffer}};
    arguments.values.block.count = (uint32_t)(bytes / sizeof(uint32_t));
    return rs_launch_kernel(device, RS_KERNEL_data_init, arguments.values.block.count, &arguments, error);
}

bool rs_stream_finish(rs_device *device, rs_stream *stream, bool ok, rs_error *error) {
    rs_error later = {.size = sizeof later};
    return device->backend->wait(stream, ok ? error : &later) && ok;
}
