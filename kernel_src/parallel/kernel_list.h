/* The kernels of the parallel building blocks. */
#ifndef KERNEL_PARALLEL_KERNEL_LIST_H
#define KERNEL_PARALLEL_KERNEL_LIST_H

#define RS_PARALLEL_KERNELS(X) X(sort_serial) X(scan_serial) X(compact_serial) X(reduce_serial)

#endif
