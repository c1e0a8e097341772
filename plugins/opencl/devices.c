#include "plugins/opencl/devices.h"

#include "plugins/opencl/speed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PLATFORMS 16u
#define MOST_DEVICES 64u

static opencl_device devices[MOST_DEVICES];
static cl_uint platform_count, device_count;

/* A query that fails leaves its field 0, which makes the device unusable or does without the ability. */
#define QUERY(device, what, field) (void)clGetDeviceInfo((device)->id, what, sizeof(field), &(field), NULL)

/* To free; NULL after a failure. */
static char *query_text(cl_device_id id, cl_device_info what) {
    size_t size = 0;
    (void)clGetDeviceInfo(id, what, 0, NULL, &size);
    char *text = calloc(size + 1, 1);
    if (text)
        (void)clGetDeviceInfo(id, what, size, text, NULL);
    return text;
}

static void copy_text(cl_device_id id, cl_device_info what, char *to, size_t size) {
    char *text = query_text(id, what);
    (void)snprintf(to, size, "%s", text ? text : "");
    free(text);
}

static const char *why_unusable(const opencl_device *device) {
    cl_bool available = CL_FALSE;
    cl_bool compiles = CL_FALSE;
    cl_bool little_endian = CL_FALSE;
    char language[64];
    QUERY(device, CL_DEVICE_AVAILABLE, available);
    QUERY(device, CL_DEVICE_COMPILER_AVAILABLE, compiles);
    QUERY(device, CL_DEVICE_ENDIAN_LITTLE, little_endian);
    copy_text(device->id, CL_DEVICE_OPENCL_C_VERSION, language, sizeof language);
    if (!available)
        return "the driver says that it is not available";
    if (!compiles)
        return "its driver has no compiler";
    if (strverscmp(language, "OpenCL C 1.2") < 0)
        return "it lacks OpenCL C 1.2";
    return little_endian ? NULL : "it is big-endian";
}

static void inspect(opencl_device *device) {
    (void)clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof device->platform_name - 1,
                            device->platform_name, NULL);
    copy_text(device->id, CL_DEVICE_NAME, device->name, sizeof device->name);
    copy_text(device->id, CL_DEVICE_VERSION, device->version, sizeof device->version);
    copy_text(device->id, CL_DRIVER_VERSION, device->driver, sizeof device->driver);
    QUERY(device, CL_DEVICE_TYPE, device->type);
    QUERY(device, CL_DEVICE_MAX_COMPUTE_UNITS, device->compute_units);
    QUERY(device, CL_DEVICE_VENDOR_ID, device->vendor);
    QUERY(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, device->megahertz);
    QUERY(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->memory_bytes);
    QUERY(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->max_allocation_bytes);
    QUERY(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group_size);
    QUERY(device, CL_DEVICE_HOST_UNIFIED_MEMORY, device->shares_host_memory);
    cl_device_fp_config floats = 0;
    QUERY(device, CL_DEVICE_SINGLE_FP_CONFIG, floats);
    device->exact_division = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    char *extensions = query_text(device->id, CL_DEVICE_EXTENSIONS);
    device->atomics_64 = extensions && strstr(extensions, "cl_khr_int64_base_atomics");
    free(extensions);
    device->unusable = why_unusable(device);
}

static void add_devices(cl_platform_id platform, bool gpus) {
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    /* A platform whose hardware is absent fails here, and hides no other. */
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MOST_DEVICES && device_count < MOST_DEVICES; i++) {
        opencl_device device = {.platform = platform, .id = ids[i]};
        inspect(&device);
        if (((device.type & CL_DEVICE_TYPE_GPU) != 0) == gpus)
            devices[device_count++] = device;
    }
}

static void find_devices(void) {
    cl_platform_id platforms[MOST_PLATFORMS];
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (int gpus = 1; gpus >= 0; gpus--)
        for (cl_uint i = 0; i < platform_count && i < MOST_PLATFORMS; i++)
            add_devices(platforms[i], gpus);
}

bool opencl_count_devices(uint32_t *count, rs_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_devices);
    *count = device_count;
    return device_count > 0 ||
           rs_fail(error, RS_ERROR_UNSUPPORTED,
                   platform_count == 0 ? "no OpenCL driver is installed; a GPU's comes from its maker, and "
                                         "PoCL (pocl-opencl-icd) runs on the CPU"
                                       : "the OpenCL drivers that are installed find no device");
}

const opencl_device *opencl_device_at(uint32_t index) {
    return &devices[index];
}

bool opencl_describe_device(uint32_t index, rs_device_info *info, rs_error *error) {
    (void)error;
    const opencl_device *device = opencl_device_at(index);
    info->kind = device->type & CL_DEVICE_TYPE_GPU   ? RS_DEVICE_GPU
                 : device->type & CL_DEVICE_TYPE_CPU ? RS_DEVICE_CPU
                                                     : RS_DEVICE_OTHER;
    info->memory_bytes = device->memory_bytes;
    info->speed = opencl_speed(device, devices, device_count);
    (void)snprintf(info->name, sizeof info->name, "%s", device->name);
    (void)snprintf(info->detail, sizeof info->detail, "%s, driver %s, %u compute units, %s-bit atomics",
                   device->platform_name, device->driver, device->compute_units,
                   device->atomics_64 ? "64" : "32");
    (void)snprintf(info->unusable, sizeof info->unusable, "%s", device->unusable ? device->unusable : "");
    return true;
}
