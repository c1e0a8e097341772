#include "plugins/cpu/instructions.h"

#include <stddef.h>

#ifdef RAYSPLIT_AVX2
#include "plugins/cpu/batch/kernels.h"

#include <raysplit/compat_c.h>

#include "kernel_src/kernel_list.h"

/* Some of these gain from sixteen lanes. They give the same bits as with eight. */
/* clang-format off */
#define BATCHED_KERNELS(set) {                                                \
    [RS_KERNEL_path_init_lean] = {rs_batched_path_init_##set},                \
    [RS_KERNEL_path_init_product] = {rs_batched_path_init_##set},             \
    [RS_KERNEL_path_init] = {rs_batched_path_init_##set},                     \
    [RS_KERNEL_octree_path_intersect] = {rs_batched_octree_paths},            \
    [RS_KERNEL_scene_intersect_lean] = {rs_batched_scene_intersect_##set},    \
    [RS_KERNEL_scene_intersect] = {rs_batched_scene_intersect_##set},         \
    [RS_KERNEL_shadow_intersect_lean] = {rs_batched_shadow_intersect_##set},  \
    [RS_KERNEL_shadow_intersect] = {rs_batched_shadow_intersect_##set},       \
    [RS_KERNEL_shade_lean] = {rs_batched_shade_##set},                        \
    [RS_KERNEL_shade_product] = {rs_batched_shade_##set},                     \
    [RS_KERNEL_shade] = {rs_batched_shade_##set},                             \
    [RS_KERNEL_octree_shadow_intersect] = {rs_batched_octree_shadows}}
/* clang-format on */
static const rs_cpu_kernel batched_avx2[RS_KERNEL_COUNT] = BATCHED_KERNELS(avx2);
static const rs_cpu_kernel batched_avx512[RS_KERNEL_COUNT] = BATCHED_KERNELS(avx512);

/* Embree's hits differ between its instruction sets, of which it would choose the widest. */
#define EMBREE_BASELINE ",max_isa=sse2"
#else
#define EMBREE_BASELINE ""
#endif

static const rs_instructions baseline = {"baseline", rs_cpu_kernels_baseline, NULL, rs_first_pass_baseline,
                                         EMBREE_BASELINE};

const rs_instructions *rs_best_instructions(uint32_t most_lanes) {
#ifdef RAYSPLIT_AVX2
    static const rs_instructions avx2 = {"AVX2", rs_cpu_kernels_avx2, batched_avx2, rs_first_pass_avx2, ""};
    static const rs_instructions avx512 = {"AVX-512", rs_cpu_kernels_avx2, batched_avx512,
                                           rs_first_pass_avx512, ""};
    const bool has_avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    if (most_lanes >= 16 && has_avx2 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        return &avx512;
    if (most_lanes >= 8 && has_avx2)
        return &avx2;
#else
    (void)most_lanes;
#endif
    return &baseline;
}
