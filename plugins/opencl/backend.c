/* Any OpenCL 1.2 device as a back end: its context, limits and memory. */
#include "plugins/opencl/devices.h"
#include "plugins/opencl/program.h"
#include "plugins/opencl/stream.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A GPU hides latency behind many paths. A CPU wants them in its caches, and each launch worth its cost. */
#define GPU_POOL (1u << 20)
#define CPU_POOL_PER_UNIT 32768u

/* `atomics = 32` does without 64-bit atomics, as devices that lack them must. */
static bool read_options(rs_array options, bool *atomics_64, rs_error *error) {
    for (uint64_t i = 0; i < options.count; i++) {
        const rs_option *option = RS_ELEMENT(rs_option, options, i);
        if (strcmp(option->key, "atomics") != 0)
            return rs_refuse_option(option, error);
        if (strcmp(option->value, "32") == 0)
            *atomics_64 = false;
        else if (strcmp(option->value, "auto") != 0)
            return rs_fail(error, RS_ERROR_INPUT, "device.atomics is '%s', and must be auto or 32",
                           option->value);
    }
    return true;
}

static void close_context(rs_context *context) {
    for (uint32_t i = 0; i < RS_ALL_KERNEL_COUNT; i++)
        if (context->kernels[i])
            (void)clReleaseKernel(context->kernels[i]);
    if (context->housekeeping)
        (void)clReleaseCommandQueue(context->housekeeping);
    if (context->context)
        (void)clReleaseContext(context->context);
    pthread_mutex_destroy(&context->arguments);
    free(context);
}

static bool create_context(rs_context *context, const opencl_device *device, rs_error *error) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform,
                                                0};
    cl_int status;
    context->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &status);
    if (!opencl_check(status, "clCreateContext", error))
        return false;
    context->housekeeping = clCreateCommandQueue(context->context, device->id, 0, &status);
    return opencl_check(status, "clCreateCommandQueue", error);
}

static void set_limits(const opencl_device *device, rs_limits *limits) {
    const bool cpu = device->type & CL_DEVICE_TYPE_CPU;
    limits->queues = 1;
    limits->pool = cpu ? CPU_POOL_PER_UNIT * device->compute_units : GPU_POOL;
    limits->max_group_size = (uint32_t)device->max_group_size;
    /* OpenCL does not say what is free, and a desktop takes its share. */
    limits->free_bytes = device->memory_bytes / 8 * 7;
    limits->max_allocation_bytes = device->max_allocation_bytes;
    limits->sorts = !cpu;
}

static bool open_context(const rs_open_request *request, rs_context **opened, rs_limits *limits,
                         rs_error *error) {
    const opencl_device *device = opencl_device_at(request->index);
    bool atomics_64 = device->atomics_64;
    if (!read_options(request->options, &atomics_64, error))
        return false;
    if (device->unusable)
        return rs_fail(error, RS_ERROR_UNSUPPORTED, "%s", device->unusable);
    rs_context *context = malloc(sizeof *context);
    if (!context)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory for a device");
    *context = (rs_context){.device = device->id,
                            .arguments = PTHREAD_MUTEX_INITIALIZER,
                            .log = request->log,
                            .log_context = request->log_context};
    (void)snprintf(context->identity, sizeof context->identity, "%s\n%s\n%s\n%s", device->name,
                   device->version, device->driver, device->platform_name);
    context->items_in_runs = (device->type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
    (void)snprintf(context->options, sizeof context->options, "-cl-std=CL1.2 -w%s%s%s",
                   device->type & CL_DEVICE_TYPE_GPU ? " -DRS_ON_GPU" : "",
                   context->items_in_runs ? " -DRS_ITEMS_IN_RUNS" : "", atomics_64 ? " -DRS_ATOMICS_64" : "");
    context->exact_division = device->exact_division;
    if (!create_context(context, device, error)) {
        close_context(context);
        return false;
    }
    set_limits(device, limits);
    *opened = context;
    return true;
}

/* Drivers put off finding the memory until its first use, when it is too late to ask for less. */
static bool allocate(rs_context *context, uint64_t bytes, rs_buffer **buffer, rs_error *error) {
    cl_int status;
    cl_mem memory = clCreateBuffer(context->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    if (status == CL_SUCCESS)
        status = clEnqueueMigrateMemObjects(context->housekeeping, 1, &memory,
                                            CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = clFinish(context->housekeeping);
    if (opencl_check(status, "allocating a buffer", error)) {
        *buffer = (rs_buffer *)memory;
        return true;
    }
    if (memory)
        (void)clReleaseMemObject(memory);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
        status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE)
        error->kind = RS_ERROR_MEMORY;
    return false;
}

static void release(rs_context *context, rs_buffer *buffer) {
    (void)context;
    (void)clReleaseMemObject(memory_of(buffer));
}

static const rs_backend backend = {.size = sizeof backend,
                                   .name = "opencl",
                                   .description = "GPUs and CPUs with an OpenCL 1.2 driver",
                                   .count_devices = opencl_count_devices,
                                   .describe_device = opencl_describe_device,
                                   .open = open_context,
                                   .close = close_context,
                                   .load_kernel = opencl_load_kernel,
                                   .allocate = allocate,
                                   .release = release,
                                   .create_stream = opencl_create_stream,
                                   .destroy_stream = opencl_destroy_stream,
                                   .upload = opencl_upload,
                                   .download = opencl_download,
                                   .launch = opencl_launch,
                                   .wait = opencl_wait};

RS_DEFINE_PLUGIN(backend)
