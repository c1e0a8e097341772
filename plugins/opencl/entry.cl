/* Makes an OpenCL kernel of one of the project's kernels. Each is a program by itself, so that a scene waits
 * only for the compiler's work on those that it launches: the back end defines RS_ONLY as its entry, such
 * as ITEM_ENTRY(path_init). Without that, all are compiled. */
#include "plugins/opencl/compat.h"

#include "plugins/opencl/box_test.h"

#include "kernel_src/kernels.h"

/* clang-format off */
#define EACH_BUFFER(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) \
    X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)
/* clang-format on */
#define BUFFER_PARAMETER(index) , __global void *buffer_##index
#define STORE_BUFFER(index) call.buffers[index] = buffer_##index;

/* OpenCL C 1.2 has pointers only as parameters of their own. */
#define ENTRY(name, body)                                                      \
    __kernel void rs_##name(rs_values values EACH_BUFFER(BUFFER_PARAMETER)) { \
        rs_call call;                                                          \
        call.values = values;                                                  \
        EACH_BUFFER(STORE_BUFFER)                                              \
        body                                                                   \
    }

/* On a CPU, each work-item takes a run of items: see kernel_src/state/append.h. */
#ifdef RS_ITEMS_IN_RUNS
#define ITEM_ENTRY(name)                                                                    \
    ENTRY(name, rs_gathered gathered; start_run(&call, &gathered);                          \
          for (uint32_t i = 0; i < RS_ITEM_GROUP_SIZE; i++)                                 \
              kernel_##name(&call, (uint32_t)get_global_id(0) * RS_ITEM_GROUP_SIZE + i);    \
          finish_run(&call);)
#else
#define ITEM_ENTRY(name) ENTRY(name, kernel_##name(&call, (uint32_t)get_global_id(0));)
#endif

#define GROUP_ENTRY(name)                                                                                 \
    ENTRY(name, __local rs_group_memory memory;                                                           \
          kernel_##name(&call, group_of(&memory, (uint32_t)get_group_id(0), (uint32_t)get_local_size(0), \
                                        (uint32_t)get_local_id(0)));)

#if !defined(RS_ONLY)
RS_KERNELS(ITEM_ENTRY)
RS_GROUP_KERNELS(GROUP_ENTRY)
#else
RS_ONLY
#endif
