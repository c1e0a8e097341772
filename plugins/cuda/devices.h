/* The GPUs that the driver shows, and whether the plugin's kernels can run on them. */
#ifndef CUDA_DEVICES_H
#define CUDA_DEVICES_H

#include "plugins/cuda/driver.h"

typedef struct cuda_device {
    CUdevice handle;
    int major, minor; /* Its compute capability. */
    int multiprocessors;
    bool has_machine_code; /* Otherwise the driver must compile the plugin's PTX. */
    char unusable[256];    /* Empty if it can be used. */
} cuda_device;

bool cuda_inspect_device(uint32_t index, cuda_device *device, rs_error *error);

/* As in rs_backend. */
bool cuda_count_devices(uint32_t *count, rs_error *error);
bool cuda_describe_device(uint32_t index, rs_device_info *info, rs_error *error);

#endif
