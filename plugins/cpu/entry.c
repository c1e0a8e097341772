/* Makes a loop of each kernel. The call is a local copy, so that the compiler knows that stores to buffers
 * leave it alone, and keeps what follows from it in registers. */
#include "plugins/cpu/instructions.h"

/* Large loops that never run would only slow the build. With AVX2, shading always runs in batches, which
 * leaves time to specialise the rest. Only the tests' stand-in for a GPU launches shadow_finish. */
#ifdef __AVX2__
#define RS_SPECIALISE
#define IS_NEEDED(kernel) (!RS_IS_BUILD_OF(kernel, shade) && !RS_IS_BUILD_OF(kernel, shadow_finish))
#else
#define IS_NEEDED(kernel) true
#endif

#include "plugins/cpu/compat.h"

/* With all of their checks inlined, the kernels would take minutes to compile. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#undef RS_DEVICE
#define RS_DEVICE static inline __attribute__((unused))
#endif

#include "kernel_src/kernels.h"

#include <string.h>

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
