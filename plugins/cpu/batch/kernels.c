#include "plugins/cpu/batch/kernels.h"

#include "kernel_src/kernel_list.h"

const rs_cpu_kernel RS_FOR_INSTRUCTIONS(rs_cpu_batched)[RS_KERNEL_COUNT] = {
    [RS_KERNEL_path_init_lean] = {RS_FOR_INSTRUCTIONS(rs_batched_path_init)},
    [RS_KERNEL_shade_lean] = {RS_FOR_INSTRUCTIONS(rs_batched_shade)},
};
