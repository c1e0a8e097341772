/* A stand-in for NVIDIA's driver, built against the real cuda.h. It holds its caller to the documented rules,
 * and aborts with the one that was broken. Work waits in its stream until a synchronisation, and then runs on
 * the CPU, so a missing wait gives a wrong picture. It says nothing of the machine code, which it never runs.
 */
#ifndef TESTS_CUDA_STAND_IN_H
#define TESTS_CUDA_STAND_IN_H

#include <cuda.h>
#include <stdbool.h>

typedef struct stand_in_state {
    /* What the machine is like. */
    int driver_version, device_count, major, minor, compute_mode;
    size_t memory_bytes;
    size_t hidden_bytes; /* Taken by another program after cuMemGetInfo(). */

    /* Call number `failing_call`, from 1, of the function of that name fails with `failure`. */
    const char *failing_function;
    long failing_call;
    CUresult failure;
    bool has_failed;

    /* Retained contexts, modules, buffers, streams and events; and pushes that were not popped. */
    long live_objects, pushed_contexts;
} stand_in_state;

extern stand_in_state stand_in;

/* The functions that have been called so far, and then NULL. */
const char *stand_in_called(size_t index);

/* From kernels.c. An id is -1 if there is no such kernel. */
int stand_in_kernel_id(const char *symbol);
unsigned stand_in_most_threads(int kernel);
void stand_in_run(int kernel, const void *parameter, unsigned blocks, unsigned threads);

#endif
