/* Makes a CUDA kernel of each of the project's kernels. The call stays in constant memory. */
#include "plugins/cuda/compat.h"

#include "kernel_src/kernels.h"

/* Four groups to a multiprocessor leave a thread at most 128 registers, and a quarter of an H100's warps in flight however
 * large the kernel. Shading holds a whole vertex, and gets as many as it needs not to spill: 168 with three groups,
 * and 255 with two. */
#define LEAST_GROUPS(kernel) ((kernel) == RS_KERNEL_shade ? 2 : RS_IS_BUILD_OF(kernel, shade) ? 3 : 4)

#define ITEM_ENTRY(name)                                                         \
    extern "C" __global__ void __launch_bounds__(RS_ITEM_GROUP_SIZE, LEAST_GROUPS(RS_KERNEL_##name))          \
        rs_##name(const __grid_constant__ rs_call call) {                        \
        kernel_##name(&call, blockIdx.x *blockDim.x + threadIdx.x);              \
    }

#define GROUP_ENTRY(name)                                                             \
    extern "C" __global__ void __launch_bounds__(RS_GROUP_MOST)                       \
        rs_##name(const __grid_constant__ rs_call call) {                             \
        __shared__ rs_group_memory memory;                                            \
        kernel_##name(&call, group_of(&memory, blockIdx.x, blockDim.x, threadIdx.x)); \
    }

RS_KERNELS(ITEM_ENTRY)
RS_GROUP_KERNELS(GROUP_ENTRY)
