/* The kernels, compiled once for each instruction set. */
#ifndef CPU_ENTRY_H
#define CPU_ENTRY_H

#include <raysplit/backend.h>

/* Runs all of a launch's items on the calling thread. `buffers` has RS_LAUNCH_BUFFERS addresses. */
typedef struct rs_cpu_kernel {
    void (*run)(const void *values, void *const *buffers, uint32_t items);
} rs_cpu_kernel;

/* In the order of RS_KERNELS. */
extern const rs_cpu_kernel rs_cpu_kernels_baseline[], rs_cpu_kernels_avx2[];

#endif
