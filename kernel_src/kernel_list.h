/* The kernels that a device must be able to launch. A kernel's id is its position here. */
#ifndef KERNEL_KERNEL_LIST_H
#define KERNEL_KERNEL_LIST_H

#include "kernel_src/film/kernel_list.h"
#include "kernel_src/parallel/kernel_list.h"

/* A large kernel has three builds, in this order. scene/uses.h says which features each has code for. */
#define RS_BUILDS(X, name) X(name##_lean) X(name##_product) X(name)

/* X(name): kernels.h defines kernel_NAME(const rs_call *, uint32_t item). */
#define RS_KERNELS(X)            \
    X(data_init)                 \
    X(enqueue_inactive)          \
    RS_BUILDS(X, path_init)      \
    X(scene_intersect_lean)      \
    X(scene_intersect)           \
    X(octree_path_intersect)     \
    X(octree_path_resume)        \
    X(splat_intersect)           \
    X(subsurface_scatter)        \
    X(do_volume)                 \
    X(shader_sort)               \
    RS_BUILDS(X, shade)          \
    X(splat_shadow)              \
    X(shadow_intersect_lean)     \
    X(shadow_intersect)          \
    X(octree_shadow_intersect)   \
    X(octree_shadow_resume)      \
    RS_BUILDS(X, shadow_blocked) \
    RS_BUILDS(X, shadow_finish)  \
    X(retire_shadows)            \
    X(octree_wake)               \
    X(octree_gather)             \
    X(octree_map)                \
    X(self_test)                 \
    RS_FILM_KERNELS(X)           \
    RS_PARALLEL_KERNELS(X)

#define RS_KERNEL_ID(name) RS_KERNEL_##name,
enum {
    RS_KERNELS(RS_KERNEL_ID) RS_KERNEL_COUNT
};

/* The ids of the kernels that run in work groups. */
enum {
    RS_LAST_ITEM_KERNEL = RS_KERNEL_COUNT - 1,
    RS_GROUP_KERNELS(RS_KERNEL_ID) RS_ALL_KERNEL_COUNT
};

#define RS_IS_BUILD_OF(kernel, name) ((kernel) >= RS_KERNEL_##name##_lean && (kernel) <= RS_KERNEL_##name)

#endif
