#include "plugins/opencl/stream.h"

#include <stdlib.h>

#define MOST_PENDING 512u

/* Every command keeps its event, since clFinish() need not report one that failed. */
struct rs_stream {
    rs_context *context;
    cl_command_queue queue;
    uint32_t pending;
    cl_event events[MOST_PENDING];
    double *seconds[MOST_PENDING];
};

bool opencl_create_stream(rs_context *context, rs_stream **stream, rs_error *error) {
    rs_stream *made = calloc(1, sizeof *made);
    if (!made)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory for a stream");
    cl_int status;
    made->context = context;
    made->queue = clCreateCommandQueue(context->context, context->device, CL_QUEUE_PROFILING_ENABLE, &status);
    if (status == CL_SUCCESS)
        *stream = made;
    else
        free(made);
    return opencl_check(status, "clCreateCommandQueue", error);
}

static double event_seconds(cl_event event) {
    cl_ulong start;
    cl_ulong end;
    const bool timed =
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ==
            CL_SUCCESS &&
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) == CL_SUCCESS;
    return timed && end > start ? (double)(end - start) * 1e-9 : 0;
}

bool opencl_wait(rs_stream *stream, rs_error *error) {
    bool ok = opencl_check(clFinish(stream->queue), "clFinish", error);
    for (uint32_t i = 0; i < stream->pending; i++) {
        cl_int state = CL_COMPLETE;
        (void)clGetEventInfo(stream->events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                             NULL);
        ok = ok && opencl_check(state < 0 ? state : CL_SUCCESS, "a command on the device", error);
        if (ok && stream->seconds[i])
            *stream->seconds[i] += event_seconds(stream->events[i]);
        (void)clReleaseEvent(stream->events[i]);
    }
    stream->pending = 0;
    return ok;
}

void opencl_destroy_stream(rs_stream *stream) {
    (void)opencl_wait(stream, &(rs_error){.size = sizeof(rs_error)});
    (void)clReleaseCommandQueue(stream->queue);
    free(stream);
}

/* Takes note of a command whose event went to the next free place, and leaves one free. */
static bool enqueued(rs_stream *stream, cl_int status, const char *call, double *seconds, rs_error *error) {
    if (!opencl_check(status, call, error))
        return false;
    stream->seconds[stream->pending++] = seconds;
    return stream->pending < MOST_PENDING ? opencl_check(clFlush(stream->queue), "clFlush", error)
                                          : opencl_wait(stream, error);
}

bool opencl_upload(rs_stream *stream, rs_buffer *to, uint64_t offset, const void *from, uint64_t bytes,
                   rs_error *error) {
    const cl_int status = clEnqueueWriteBuffer(stream->queue, memory_of(to), CL_FALSE, offset, bytes, from, 0,
                                               NULL, &stream->events[stream->pending]);
    return enqueued(stream, status, "clEnqueueWriteBuffer", NULL, error);
}

bool opencl_download(rs_stream *stream, void *to, rs_buffer *from, uint64_t offset, uint64_t bytes,
                     rs_error *error) {
    const cl_int status = clEnqueueReadBuffer(stream->queue, memory_of(from), CL_FALSE, offset, bytes, to, 0,
                                              NULL, &stream->events[stream->pending]);
    return enqueued(stream, status, "clEnqueueReadBuffer", NULL, error);
}

bool opencl_launch(rs_stream *stream, const rs_launch *launch, rs_error *error) {
    cl_kernel kernel = stream->context->kernels[launch->kernel];
    const bool in_runs = stream->context->items_in_runs && launch->kernel < RS_KERNEL_COUNT;
    const size_t items =
        in_runs ? (launch->items + RS_ITEM_GROUP_SIZE - 1) / RS_ITEM_GROUP_SIZE : launch->items;
    const size_t group_size = in_runs ? 1 : launch->group_size;
    pthread_mutex_lock(&stream->context->arguments);
    cl_int status = clSetKernelArg(kernel, 0, RS_LAUNCH_VALUE_BYTES, launch->values);
    for (cl_uint i = 0; status == CL_SUCCESS && i < RS_LAUNCH_BUFFERS; i++)
        status = clSetKernelArg(kernel, 1 + i, sizeof(cl_mem), &(cl_mem){memory_of(launch->buffers[i])});
    const char *call = status == CL_SUCCESS ? "clEnqueueNDRangeKernel" : "clSetKernelArg";
    if (status == CL_SUCCESS)
        status = clEnqueueNDRangeKernel(stream->queue, kernel, 1, NULL, &items, &group_size, 0, NULL,
                                        &stream->events[stream->pending]);
    pthread_mutex_unlock(&stream->context->arguments);
    return enqueued(stream, status, call, launch->seconds, error);
}
