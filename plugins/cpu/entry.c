/* Makes a loop of each kernel. The call is a local copy, so that the compiler knows that stores to buffers
 * leave it alone, and keeps what follows from it in registers. */
#include "plugins/cpu/instructions.h"

#include "plugins/cpu/compat.h"

#include "kernel_src/kernels.h"

#include <string.h>

#define DEFINE_LOOP(name)                                                              \
    static void run_##name(const void *values, void *const *buffers, uint32_t items) { \
        rs_call call;                                                                  \
        memcpy(&call.values, values, sizeof call.values);                              \
        memcpy(call.buffers, buffers, sizeof call.buffers);                            \
        for (uint32_t item = 0; item < items; item++)                                  \
            kernel_##name(&call, item);                                                \
    }
RS_KERNELS(DEFINE_LOOP)

#define TABLE_ROW(name) {run_##name},
const rs_cpu_kernel RS_FOR_INSTRUCTIONS(rs_cpu_kernels)[] = {RS_KERNELS(TABLE_ROW)};
