/* The code of RS_PARALLEL_KERNELS and, on devices with work groups, of RS_GROUP_KERNELS. */
#ifndef KERNEL_PARALLEL_KERNELS_H
#define KERNEL_PARALLEL_KERNELS_H

#include "kernel_src/parallel/reduce.h"
#include "kernel_src/parallel/scan.h"
#include "kernel_src/parallel/serial.h"
#include "kernel_src/parallel/sort.h"

#endif
