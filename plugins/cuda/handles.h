/* What the back end's opaque handles are in CUDA, and the rule for its context.
 *
 * Each thread has a current context of its own, and our calls come from any thread. So each entry
 * pushes the context and pops it again, which also leaves alone whatever else the host does with CUDA. */
#ifndef CUDA_HANDLES_H
#define CUDA_HANDLES_H

#include "kernel_src/kernel_list.h"
#include "plugins/cuda/driver.h"

struct rs_context {
    CUdevice device;
    CUcontext context; /* The device's primary one, which all who open it share. */
    CUmodule module;
    CUfunction kernels[RS_ALL_KERNEL_COUNT];
};

struct rs_buffer {
    CUdeviceptr address;
};

static inline bool cuda_enter(const rs_context *context, rs_error *error) {
    return CUDA_CALL(error, cuCtxPushCurrent, context->context);
}

/* Follows each cuda_enter() that succeeded, and passes `ok` on. */
static inline bool cuda_leave(bool ok) {
    CUcontext popped;
    (void)cuda.cuCtxPopCurrent(&popped);
    return ok;
}

/* For freeing, which cannot fail: what is left goes with the context. */
#define IGNORED_ERROR (&(rs_error){.size = sizeof(rs_error)})

#endif
