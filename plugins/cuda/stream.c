#include "plugins/cuda/stream.h"

#include <raysplit/compat_c.h>

#include "kernel_src/base/call.h"

#include <assert.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define MOST_MARKS 512u

/* What a kernel of entry.cu takes. */
typedef struct kernel_parameter {
    uint64_t values[RS_LAUNCH_VALUE_BYTES / sizeof(uint64_t)];
    CUdeviceptr buffers[RS_LAUNCH_BUFFERS];
} kernel_parameter;

static_assert(sizeof(kernel_parameter) == sizeof(rs_call) &&
                  offsetof(kernel_parameter, buffers) == offsetof(rs_call, buffers),
              "a kernel's parameter is an rs_call");

/* A mark is an event. The time since the mark before it goes to its `seconds`, so that launches that follow
 * each other take one event each. */
struct rs_stream {
    rs_context *context;
    CUstream stream;
    CUevent events[MOST_MARKS]; /* Made at their first use. */
    double *seconds[MOST_MARKS];
    uint32_t marks;
    bool ends_with_mark;
};

bool cuda_create_stream(rs_context *context, rs_stream **stream, rs_error *error) {
    rs_stream *made = calloc(1, sizeof *made);
    if (!made)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory for a stream");
    made->context = context;
    if (!cuda_enter(context, error) ||
        !cuda_leave(CUDA_CALL(error, cuStreamCreate, &made->stream, CU_STREAM_NON_BLOCKING))) {
        free(made);
        return false;
    }
    *stream = made;
    return true;
}

void cuda_destroy_stream(rs_stream *stream) {
    if (cuda_enter(stream->context, IGNORED_ERROR)) {
        (void)cuda.cuStreamSynchronize(stream->stream);
        for (uint32_t i = 0; i < MOST_MARKS && stream->events[i]; i++)
            (void)cuda.cuEventDestroy(stream->events[i]);
        (void)cuda.cuStreamDestroy(stream->stream);
        cuda_leave(true);
    }
    free(stream);
}

static bool synchronize(rs_stream *stream, rs_error *error) {
    bool ok = CUDA_CALL(error, cuStreamSynchronize, stream->stream);
    for (uint32_t i = 1; ok && i < stream->marks; i++) {
        float milliseconds = 0;
        if (!stream->seconds[i])
            continue;
        ok = CUDA_CALL(error, cuEventElapsedTime, &milliseconds, stream->events[i - 1], stream->events[i]);
        *stream->seconds[i] += milliseconds * 1e-3;
    }
    stream->marks = 0;
    stream->ends_with_mark = false;
    return ok;
}

bool cuda_wait(rs_stream *stream, rs_error *error) {
    return cuda_enter(stream->context, error) && cuda_leave(synchronize(stream, error));
}

bool cuda_upload(rs_stream *stream, rs_buffer *to, uint64_t offset, const void *from, uint64_t bytes,
                 rs_error *error) {
    stream->ends_with_mark = false;
    return cuda_enter(stream->context, error) &&
           cuda_leave(CUDA_CALL(error, cuMemcpyHtoDAsync, to->address + offset, from, bytes, stream->stream));
}

bool cuda_download(rs_stream *stream, void *to, rs_buffer *from, uint64_t offset, uint64_t bytes,
                   rs_error *error) {
    stream->ends_with_mark = false;
    return cuda_enter(stream->context, error) &&
           cuda_leave(CUDA_CALL(error, cuMemcpyDtoHAsync, to, from->address + offset, bytes, stream->stream));
}

static bool mark(rs_stream *stream, double *seconds, rs_error *error) {
    CUevent event = stream->events[stream->marks];
    if (!event && !CUDA_CALL(error, cuEventCreate, &event, CU_EVENT_DEFAULT))
        return false;
    stream->events[stream->marks] = event;
    if (!CUDA_CALL(error, cuEventRecord, event, stream->stream))
        return false;
    stream->seconds[stream->marks++] = seconds;
    stream->ends_with_mark = true;
    return true;
}

static bool start_timing(rs_stream *stream, rs_error *error) {
    return (stream->marks + 2 <= MOST_MARKS || synchronize(stream, error)) &&
           (stream->ends_with_mark || mark(stream, NULL, error));
}

static bool launch_kernel(rs_stream *stream, const rs_launch *launch, rs_error *error) {
    kernel_parameter call;
    memcpy(call.values, launch->values, sizeof call.values);
    for (uint32_t i = 0; i < RS_LAUNCH_BUFFERS; i++)
        call.buffers[i] = launch->buffers[i] ? launch->buffers[i]->address : 0;
    stream->ends_with_mark = false;
    return CUDA_CALL(error, cuLaunchKernel, stream->context->kernels[launch->kernel],
                     launch->items / launch->group_size, 1, 1, launch->group_size, 1, 1, 0, stream->stream,
                     (void *[]){&call}, NULL);
}

bool cuda_launch(rs_stream *stream, const rs_launch *launch, rs_error *error) {
    return cuda_enter(stream->context, error) &&
           cuda_leave((!launch->seconds || start_timing(stream, error)) &&
                      launch_kernel(stream, launch, error) &&
                      (!launch->seconds || mark(stream, launch->seconds, error)));
}
