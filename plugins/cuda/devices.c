#include "plugins/cuda/devices.h"

#include <stdio.h>

/* A guess, which puts an H100's 132 multiprocessors at 20 times 16 cores. */
#define CORES_PER_MULTIPROCESSOR 2.4f

/* What the build embedded, each as 10 times the major version plus the minor. */
static const int machine_codes[] = {RAYSPLIT_CUDA_ARCHITECTURES};

bool cuda_count_devices(uint32_t *count, rs_error *error) {
    int found = 0;
    if (!cuda_load_driver(error) || !CUDA_CALL(error, cuDeviceGetCount, &found))
        return false;
    *count = (uint32_t)found;
    return found > 0 || rs_fail(error, RS_ERROR_UNSUPPORTED, "NVIDIA's driver finds no GPU");
}

static bool attribute(const cuda_device *device, CUdevice_attribute which, int *value, rs_error *error) {
    return CUDA_CALL(error, cuDeviceGetAttribute, value, which, device->handle);
}

bool cuda_inspect_device(uint32_t index, cuda_device *device, rs_error *error) {
    *device = (cuda_device){0};
    int mode;
    if (!CUDA_CALL(error, cuDeviceGet, &device->handle, (int)index) ||
        !attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &device->major, error) ||
        !attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &device->minor, error) ||
        !attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &device->multiprocessors, error) ||
        !attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, &mode, error))
        return false;
    /* Machine code runs on later GPUs of the same major version, under any driver of the toolkit's major
     * version or a later one. */
    const bool driver_takes_it = cuda.version / 1000 >= CUDA_VERSION / 1000;
    for (size_t i = 0; driver_takes_it && i < sizeof machine_codes / sizeof machine_codes[0]; i++)
        device->has_machine_code |=
            machine_codes[i] / 10 == device->major && machine_codes[i] % 10 <= device->minor;
    char *reason = device->unusable;
    if (mode == CU_COMPUTEMODE_PROHIBITED)
        (void)snprintf(reason, sizeof device->unusable, "its compute mode is set to 'prohibited'");
    else if (device->major * 10 + device->minor < RAYSPLIT_CUDA_OLDEST)
        (void)snprintf(reason, sizeof device->unusable,
                       "its compute capability is below %d.%d; the opencl device may serve",
                       RAYSPLIT_CUDA_OLDEST / 10, RAYSPLIT_CUDA_OLDEST % 10);
    return true;
}

bool cuda_describe_device(uint32_t index, rs_device_info *info, rs_error *error) {
    cuda_device device;
    size_t bytes;
    if (!cuda_inspect_device(index, &device, error) ||
        !CUDA_CALL(error, cuDeviceGetName, info->name, (int)sizeof info->name, device.handle) ||
        !CUDA_CALL(error, cuDeviceTotalMem, &bytes, device.handle))
        return false;
    info->kind = RS_DEVICE_GPU;
    info->memory_bytes = bytes;
    info->speed = (float)device.multiprocessors * CORES_PER_MULTIPROCESSOR;
    (void)snprintf(info->detail, sizeof info->detail,
                   "compute capability %d.%d, %d multiprocessors, driver for CUDA %d.%d, kernels as %s",
                   device.major, device.minor, device.multiprocessors, cuda.version / 1000,
                   cuda.version % 1000 / 10, device.has_machine_code ? "machine code" : "PTX");
    (void)snprintf(info->unusable, sizeof info->unusable, "%s", device.unusable);
    return true;
}
