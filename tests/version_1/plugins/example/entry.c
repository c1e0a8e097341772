/* The entry file: a compatibility header, the kernels, and a way into each. This card runs C, so the SDK's
 * own header for C serves. Another language needs one of its own; kernel_src/base/compat.h lists what goes in
 * it. */
#include "entry.h"

#include <raysplit/compat_c.h>

#include "kernel_src/kernels.h"

#include <string.h>

#define DEFINE_LOOP(name)                                  \
    static void run_##name(rs_call call, uint32_t items) { \
        for (uint32_t item = 0; item < items; item++)      \
            kernel_##name(&call, item);                    \
    }
RS_KERNELS(DEFINE_LOOP)

#define TABLE_ROW(name) run_##name,
static void (*const loops[])(rs_call, uint32_t) = {RS_KERNELS(TABLE_ROW)};

void example_run_kernel(uint32_t kernel, const void *values, void *const *buffers, uint32_t items) {
    rs_call call;
    memcpy(&call.values, values, sizeof call.values);
    memcpy(call.buffers, buffers, sizeof call.buffers);
    loops[kernel](call, items);
}
