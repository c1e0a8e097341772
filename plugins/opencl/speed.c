#include "plugins/opencl/speed.h"

#include <math.h>

/* The makers' numbers on the PCI bus, which their drivers give as CL_DEVICE_VENDOR_ID. */
#define VENDOR_NVIDIA 0x10de
#define VENDOR_INTEL 0x8086

/* A GPU's lanes, times its gigahertz, that do the work of one core. That puts an H100 at half its guess under
 * CUDA. */
#define LANE_GIGAHERTZ_PER_CORE 200.0f
#define CORES_PER_CPU_UNIT 0.25f

/* A built-in GPU shares the host's slow memory, and its power. */
#define BUILT_IN_SHARE 0.5f

/* Each maker means something else by a compute unit. */
static float lanes_per_unit(const opencl_device *device) {
    return device->vendor == VENDOR_NVIDIA ? 128.0f : device->vendor == VENDOR_INTEL ? 8.0f : 64.0f;
}

static bool is_gpu(const opencl_device *device) {
    return (device->type & CL_DEVICE_TYPE_GPU) != 0;
}

static float card_speed(const opencl_device *device) {
    const float gigahertz = device->megahertz > 0 ? (float)device->megahertz / 1000 : 1;
    return (float)device->compute_units * lanes_per_unit(device) * gigahertz / LANE_GIGAHERTZ_PER_CORE;
}

float opencl_speed(const opencl_device *device, const opencl_device *all, size_t count) {
    if (!is_gpu(device))
        return (float)device->compute_units * CORES_PER_CPU_UNIT;
    float speed = card_speed(device);
    if (!device->shares_host_memory)
        return speed;
    for (size_t i = 0; i < count; i++)
        if (is_gpu(&all[i]) && !all[i].shares_host_memory && !all[i].unusable)
            speed = fminf(speed, card_speed(&all[i]));
    return speed * BUILT_IN_SHARE;
}
