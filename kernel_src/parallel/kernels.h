/* The code of RS_PARALLEL_KERNELS. */
#ifndef KERNEL_PARALLEL_KERNELS_H
#define KERNEL_PARALLEL_KERNELS_H

#include "kernel_src/parallel/serial.h"

#endif
