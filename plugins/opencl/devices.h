/* The devices of all OpenCL platforms, as one list with the GPUs first. */
#ifndef OPENCL_DEVICES_H
#define OPENCL_DEVICES_H

#include "plugins/opencl/handles.h"

typedef struct opencl_device {
    cl_platform_id platform;
    cl_device_id id;
    cl_device_type type;
    char name[256], platform_name[96], version[128], driver[96];
    const char *unusable; /* NULL if it can run the kernels. */
    cl_uint vendor, compute_units, megahertz;
    cl_ulong memory_bytes, max_allocation_bytes;
    size_t max_group_size;
    cl_bool shares_host_memory;
    bool atomics_64, exact_division;
} opencl_device;

/* As in rs_backend. */
bool opencl_count_devices(uint32_t *count, rs_error *error);
bool opencl_describe_device(uint32_t index, rs_device_info *info, rs_error *error);

/* `index` is below the count. */
const opencl_device *opencl_device_at(uint32_t index);

#endif
