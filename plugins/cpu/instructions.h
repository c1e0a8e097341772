/* The code that is compiled once for each instruction set, and the choice among them. */
#ifndef CPU_INSTRUCTIONS_H
#define CPU_INSTRUCTIONS_H

#include "plugins/cpu/large_triangles/list.h"

/* Such a file is given the set as RS_INSTRUCTIONS, and ends what it exports with that name. */
#define RS_JOIN_NAMES(name, set) name##_##set
#define RS_NAME_FOR_SET(name, set) RS_JOIN_NAMES(name, set)
#define RS_FOR_INSTRUCTIONS(name) RS_NAME_FOR_SET(name, RS_INSTRUCTIONS)

/* After a launch's own buffers comes some memory of its stream, which starts as zeros and keeps what kernels
 * leave there. */
#define RS_SCRATCH_BUFFER 32
#define RS_SCRATCH_BYTES ((size_t)512 << 10)

/* Runs all of a launch's items on the calling thread. */
typedef struct rs_cpu_kernel {
    void (*run)(const void *values, void *const *buffers, uint32_t items);
} rs_cpu_kernel;

/* In the order of RS_KERNELS. They take one item at a time. */
extern const rs_cpu_kernel rs_cpu_kernels_baseline[], rs_cpu_kernels_avx2[];

typedef struct rs_instructions {
    const char *name;
    const rs_cpu_kernel *kernels;
    const rs_cpu_kernel *batched; /* Has only the kernels that gain from taking many items; may be NULL. */
    rs_first_pass *first_pass;
    const char *embree_settings;
} rs_instructions;

/* The widest that this processor has, with at most so many floats in a vector. */
const rs_instructions *rs_best_instructions(uint32_t most_lanes);

#endif
