/* The kernels of the parallel building blocks, and the sizes of work groups. */
#ifndef KERNEL_PARALLEL_KERNEL_LIST_H
#define KERNEL_PARALLEL_KERNEL_LIST_H

#define RS_PARALLEL_KERNELS(X) X(sort_serial) X(scan_serial) X(compact_serial) X(reduce_serial)

/* The kernels of RS_KERNELS are launched in groups of at most this many items: few enough to leave a GPU room
 * for many groups when registers are short. */
#define RS_ITEM_GROUP_SIZE 128u

/* Only devices with work groups have these, whose ids follow those of RS_KERNELS.
 * X(name): kernels.h defines kernel_NAME(const rs_call *, rs_group), for groups of the sizes below. */
#define RS_GROUP_KERNELS(X) \
    X(tile_sums) X(scan_tiles) X(sort_count) X(sort_place) X(reduce_tiles) X(self_test_group)

#define RS_GROUP_LEAST 16u
#define RS_GROUP_MOST 256u

#endif
