/* The kernels that have a batched form, for AVX2; lanes.h says what that is. */
#ifndef CPU_BATCH_KERNELS_H
#define CPU_BATCH_KERNELS_H

#include "plugins/cpu/instructions.h"

void rs_batched_scene_intersect_avx2(const void *values, void *const *buffers, uint32_t items);
void rs_batched_shadow_intersect_avx2(const void *values, void *const *buffers, uint32_t items);
void rs_batched_scene_intersect_avx512(const void *values, void *const *buffers, uint32_t items);
void rs_batched_shadow_intersect_avx512(const void *values, void *const *buffers, uint32_t items);
void rs_batched_path_init_avx2(const void *values, void *const *buffers, uint32_t items);
void rs_batched_path_init_avx512(const void *values, void *const *buffers, uint32_t items);
void rs_batched_shade_avx2(const void *values, void *const *buffers, uint32_t items);
void rs_batched_shade_avx512(const void *values, void *const *buffers, uint32_t items);
void rs_batched_octree_paths(const void *values, void *const *buffers, uint32_t items);
void rs_batched_octree_shadows(const void *values, void *const *buffers, uint32_t items);

#endif
