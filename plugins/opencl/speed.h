/* Guesses how fast OpenCL devices are, in CPU cores, so that `--device auto` can rank them. */
#ifndef OPENCL_SPEED_H
#define OPENCL_SPEED_H

#include "plugins/opencl/devices.h"

/* Of one device among all that are present. A CPU ranks below the CPU plugin, a card below the same card
 * under CUDA, and a built-in GPU below every usable card. */
float opencl_speed(const opencl_device *device, const opencl_device *all, size_t count);

#endif
