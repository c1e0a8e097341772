/* The kernels that a device must be able to launch. A kernel's id is its position here. */
#ifndef KERNEL_KERNEL_LIST_H
#define KERNEL_KERNEL_LIST_H

/* X(name): kernels.h defines kernel_NAME(const rs_call *, uint32_t item). */
#define RS_KERNELS(X)        \
    X(data_init)             \
    X(enqueue_inactive)      \
    X(path_init)             \
    X(scene_intersect)       \
    X(shader_sort)           \
    X(shade)                 \
    X(shadow_intersect)      \
    X(shadow_blocked_dl)     \
    X(convert_to_byte)       \
    X(convert_to_half_float) \
    X(convert_to_float)      \
    X(sort_serial)           \
    X(scan_serial)           \
    X(compact_serial)        \
    X(reduce_serial)

#define RS_KERNEL_ID(name) RS_KERNEL_##name,
enum {
    RS_KERNELS(RS_KERNEL_ID) RS_KERNEL_COUNT
};

#endif
