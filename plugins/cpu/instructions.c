#include "plugins/cpu/instructions.h"

#include <stddef.h>

#ifdef RAYSPLIT_AVX2
#include "plugins/cpu/batch/kernels.h"

#include <raysplit/compat_c.h>

#include "kernel_src/kernel_list.h"

static const rs_cpu_kernel batched[RS_KERNEL_COUNT] = {
    [RS_KERNEL_path_init_lean] = {rs_batched_path_init},
    [RS_KERNEL_path_init] = {rs_batched_path_init},
    [RS_KERNEL_octree_path_intersect] = {rs_batched_octree_paths},
    [RS_KERNEL_scene_intersect_lean] = {rs_batched_scene_intersect_avx2},
    [RS_KERNEL_scene_intersect] = {rs_batched_scene_intersect_avx2},
    [RS_KERNEL_shadow_intersect_lean] = {rs_batched_shadow_intersect_avx2},
    [RS_KERNEL_shadow_intersect] = {rs_batched_shadow_intersect_avx2},
    [RS_KERNEL_shade_lean] = {rs_batched_shade_lean},
    [RS_KERNEL_shade] = {rs_batched_shade},
    [RS_KERNEL_octree_shadow_intersect] = {rs_batched_octree_shadows},
};

/* Embree's hits differ between its instruction sets, of which it would choose the widest. */
#define EMBREE_BASELINE ",max_isa=sse2"
#else
#define EMBREE_BASELINE ""
#endif

const rs_instructions rs_baseline_instructions = {"baseline", rs_cpu_kernels_baseline, NULL, rs_sift_baseline,
                                                  EMBREE_BASELINE};

const rs_instructions *rs_best_instructions(void) {
#ifdef RAYSPLIT_AVX2
    static const rs_instructions avx2 = {"AVX2", rs_cpu_kernels_avx2, batched, rs_sift_avx2, ""};
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return &avx2;
#endif
    return &rs_baseline_instructions;
}
