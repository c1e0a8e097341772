/* What the back end's opaque handles are in OpenCL, and how its failures are told. */
#ifndef OPENCL_HANDLES_H
#define OPENCL_HANDLES_H

#include "kernel_src/kernel_list.h"

#include <raysplit/backend.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>

/* An rs_buffer is a cl_mem. */
static inline cl_mem memory_of(rs_buffer *buffer) {
    return (cl_mem)buffer;
}

struct rs_context {
    cl_device_id device;
    cl_context context;
    cl_command_queue housekeeping;
    char identity[1024]; /* Device, driver and platform: what a compiled program depends on. */
    char options[128];   /* For the compiler. */
    bool items_in_runs;  /* Whether the kernels are compiled with RS_ITEMS_IN_RUNS. */
    bool exact_division; /* Whether the compiler offers it. */
    cl_kernel kernels[RS_ALL_KERNEL_COUNT];
    pthread_mutex_t arguments; /* A kernel has one set of them, for all threads. */
    void (*log)(void *context, uint32_t level, const char *message);
    void *log_context;
    bool told_of_compiling, told_of_cache;
};

/* Returns whether a call succeeded, and otherwise fills in the error. */
bool opencl_check(cl_int status, const char *call, rs_error *error);

#endif
