/* Makes a loop of each kernel. The call is a local copy, so that the compiler knows that stores to buffers
 * leave it alone, and keeps what follows from it in registers. */
#include "plugins/cpu/instructions.h"

#include "plugins/cpu/compat.h"

#include "kernel_src/kernels.h"

#include <string.h>

/* Large loops that never run would only slow the build. A CPU's streams are synchronous, and so never launch
 * shadow_finish. With AVX2, shading always runs in batches. */
#ifdef __AVX2__
#define IS_NEEDED(kernel) (!RS_IS_BUILD_OF(kernel, shadow_finish) && !RS_IS_BUILD_OF(kernel, shade))
#else
#define IS_NEEDED(kernel) !RS_IS_BUILD_OF(kernel, shadow_finish)
#endif

#define DEFINE_LOOP(name)                                                              \
    static void run_##name(const void *values, void *const *buffers, uint32_t items) { \
        rs_call call;                                                                  \
        memcpy(&call.values, values, sizeof call.values);                              \
        memcpy(call.buffers, buffers, sizeof call.buffers);                            \
        for (uint32_t item = 0; IS_NEEDED(RS_KERNEL_##name) && item < items; item++)   \
            kernel_##name(&call, item);                                                \
    }
RS_KERNELS(DEFINE_LOOP)

#define TABLE_ROW(name) {run_##name},
const rs_cpu_kernel RS_FOR_INSTRUCTIONS(rs_cpu_kernels)[] = {RS_KERNELS(TABLE_ROW)};
