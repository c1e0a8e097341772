/* An NVIDIA GPU as a back end, through the driver API: its context, kernels and memory. */
#include "plugins/cuda/devices.h"
#include "plugins/cuda/stream.h"

#include <stdio.h>
#include <stdlib.h>

/* Eight times the threads that a multiprocessor can hold, so that a launch's last groups are a small part of
 * it, and launches are few. */
#define POOL_PER_MULTIPROCESSOR 16384u
#define LEAST_POOL (1u << 20)

/* The driver finds room for kernels and their stacks only at their first launch. */
#define DRIVER_RESERVE_BYTES ((uint64_t)256 << 20)
#define STACK_RESERVE_PER_MULTIPROCESSOR ((uint64_t)2048 * 2048)

/* entry.cu, as a fat binary and as text. They are apart, since a driver that is older than the toolkit may
 * not even find its way through the first. */
extern const char cuda_machine_code[], cuda_ptx[];

static void close_context(rs_context *context) {
    if (context->module && cuda_enter(context, IGNORED_ERROR))
        cuda_leave(cuda.cuModuleUnload(context->module) == CUDA_SUCCESS);
    (void)cuda.cuDevicePrimaryCtxRelease(context->device);
    free(context);
}

/* In the context. */
static bool prepare(rs_context *context, const cuda_device *device, rs_limits *limits, rs_error *error) {
    CUmodule module;
    size_t free_bytes;
    size_t total_bytes;
    if (!CUDA_CALL(error, cuModuleLoadData, &module, device->has_machine_code ? cuda_machine_code : cuda_ptx))
        return false;
    context->module = module;
    if (!CUDA_CALL(error, cuMemGetInfo, &free_bytes, &total_bytes))
        return false;
    const uint32_t units = (uint32_t)device->multiprocessors;
    const uint64_t reserve = DRIVER_RESERVE_BYTES + units * STACK_RESERVE_PER_MULTIPROCESSOR;
    limits->queues = 1;
    limits->pool =
        units * POOL_PER_MULTIPROCESSOR < LEAST_POOL ? LEAST_POOL : units * POOL_PER_MULTIPROCESSOR;
    limits->max_group_size = 1024; /* On every GPU that the kernels run on. */
    limits->free_bytes = free_bytes > 2 * reserve ? free_bytes - reserve : free_bytes / 2;
    limits->max_allocation_bytes = total_bytes;
    limits->sorts = true;
    return true;
}

static bool open_context(const rs_open_request *request, rs_context **opened, rs_limits *limits,
                         rs_error *error) {
    if (request->options.count > 0)
        return rs_refuse_option(RS_ELEMENT(rs_option, request->options, 0), error);
    cuda_device device;
    if (!cuda_inspect_device(request->index, &device, error))
        return false;
    if (device.unusable[0])
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "%s", device.unusable);
    rs_context *context = calloc(1, sizeof *context);
    if (!context)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory for a device");
    context->device = device.handle;
    if (!CUDA_CALL(error, cuDevicePrimaryCtxRetain, &context->context, device.handle)) {
        free(context);
        return false;
    }
    if (!device.has_machine_code)
        request->log(request->log_context, RS_LOG_NOTE,
                     "the driver compiles kernels for this GPU, which the first time can take a minute");
    if (!cuda_enter(context, error) || !cuda_leave(prepare(context, &device, limits, error))) {
        close_context(context);
        return false;
    }
    *opened = context;
    return true;
}

static bool load_kernel(rs_context *context, uint32_t kernel, const char *name, uint32_t *max_group_size,
                        rs_error *error) {
    char symbol[96];
    (void)snprintf(symbol, sizeof symbol, "rs_%s", name);
    CUfunction *function = &context->kernels[kernel];
    int most = 0;
    const bool ok = cuda_enter(context, error) &&
                    cuda_leave(CUDA_CALL(error, cuModuleGetFunction, function, context->module, symbol) &&
                               CUDA_CALL(error, cuFuncGetAttribute, &most,
                                         CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, *function));
    *max_group_size = (uint32_t)most;
    return ok;
}

static bool allocate_in_context(uint64_t bytes, rs_buffer *buffer, rs_error *error) {
    const CUresult result = cuda.cuMemAlloc(&buffer->address, bytes);
    return result == CUDA_ERROR_OUT_OF_MEMORY ? rs_fail(error, RS_ERROR_MEMORY, "the GPU is out of memory")
                                              : cuda_check(result, "cuMemAlloc", error);
}

static bool allocate(rs_context *context, uint64_t bytes, rs_buffer **buffer, rs_error *error) {
    rs_buffer *made = malloc(sizeof *made);
    if (!made)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory");
    if (!cuda_enter(context, error) || !cuda_leave(allocate_in_context(bytes, made, error))) {
        free(made);
        return false;
    }
    *buffer = made;
    return true;
}

static void release(rs_context *context, rs_buffer *buffer) {
    if (cuda_enter(context, IGNORED_ERROR))
        cuda_leave(cuda.cuMemFree(buffer->address) == CUDA_SUCCESS);
    free(buffer);
}

static const rs_backend backend = {.size = sizeof backend,
                                   .name = "cuda",
                                   .description = "NVIDIA's GPUs, from Turing on",
                                   .count_devices = cuda_count_devices,
                                   .describe_device = cuda_describe_device,
                                   .open = open_context,
                                   .close = close_context,
                                   .load_kernel = load_kernel,
                                   .allocate = allocate,
                                   .release = release,
                                   .create_stream = cuda_create_stream,
                                   .destroy_stream = cuda_destroy_stream,
                                   .upload = cuda_upload,
                                   .download = cuda_download,
                                   .launch = cuda_launch,
                                   .wait = cuda_wait};

RS_DEFINE_PLUGIN(backend)
