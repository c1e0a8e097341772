#include "plugins/sdk/device/launch.h"

#include "common/threads.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof(rs_values) == RS_LAUNCH_VALUE_BYTES, "a kernel's values must fill the launch's block");
static_assert(RS_CALL_BUFFERS == RS_LAUNCH_BUFFERS, "kernels and back ends must agree on the buffers");

#define KERNEL_NAME(name) #name,
static const char *const kernel_names[] = {RS_KERNELS(KERNEL_NAME) RS_GROUP_KERNELS(KERNEL_NAME)};

/* A device may have to compile it, so a scene pays only for the kernels that it launches. */
static bool load_kernel(rs_device *device, uint32_t kernel, rs_error *error) {
    pthread_mutex_lock(&device->loading);
    const double start = rs_seconds();
    uint32_t most = device->kernel_group_sizes[kernel];
    const bool ok = most != 0 ||
                    device->backend->load_kernel(device->context, kernel, kernel_names[kernel], &most, error);
    if (ok)
        device->kernel_group_sizes[kernel] =
            most < device->limits.max_group_size ? most : device->limits.max_group_size;
    device->loading_seconds += rs_seconds() - start;
    pthread_mutex_unlock(&device->loading);
    return ok;
}

bool rs_fit_group(rs_device *device, uint32_t kernel, rs_group_need need, uint32_t *size, rs_error *error) {
    if (device->kernel_group_sizes[kernel] == 0 && !load_kernel(device, kernel, error))
        return false;
    const uint32_t most = device->kernel_group_sizes[kernel];
    if (most < need.least)
        return rs_fail(error, RS_ERROR_UNSUPPORTED,
                       "kernel %s needs work groups of %u items, but the device runs it in at most %u",
                       kernel_names[kernel], need.least, most);
    const uint32_t power = 0x80000000u >> rs_leading_zeros(most < need.most ? most : need.most);
    *size = power < need.least ? need.least : power;
    return true;
}

bool rs_launch_groups(rs_device *device, uint32_t kernel, uint32_t groups, uint32_t size,
                      const rs_arguments *arguments, rs_error *error) {
    rs_launch launch = {.size = sizeof launch,
                        .kernel = kernel,
                        .items = groups * size,
                        .group_size = size,
                        .values = &arguments->values,
                        .seconds = arguments->seconds};
    memcpy(launch.buffers, arguments->buffers, sizeof launch.buffers);
    return device->backend->launch(arguments->stream, &launch, error);
}

/* The size of a group does not follow the items, since some OpenCL drivers compile anew for each size. */
bool rs_launch_kernel(rs_device *device, uint32_t kernel, uint32_t items, const rs_arguments *arguments,
                      rs_error *error) {
    uint32_t size = 1;
    return items == 0 || (rs_fit_group(device, kernel, RS_GROUP_RANGE(1, RS_ITEM_GROUP_SIZE), &size, error) &&
                          rs_launch_groups(device, kernel, (items - 1) / size + 1, size, arguments, error));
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
