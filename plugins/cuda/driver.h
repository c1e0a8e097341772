/* NVIDIA's driver, found at run time, so that the plugin loads on any machine and says why it cannot run. */
#ifndef CUDA_DRIVER_H
#define CUDA_DRIVER_H

#include <raysplit/backend.h>

#include <cuda.h>

/* Newer toolkits rename this to a version with the same parameters, which drivers before CUDA 12.8 lack. */
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);
#endif

/* cuda.h renames many of these to their current versions, such as cuMemAlloc_v2. The driver still exports the
 * old ones, which have other parameters, so a name must be expanded before it becomes text. */
#define CUDA_FUNCTIONS(X)        \
    X(cuInit)                    \
    X(cuGetErrorString)          \
    X(cuDeviceGetCount)          \
    X(cuDeviceGet)               \
    X(cuDeviceGetName)           \
    X(cuDeviceGetAttribute)      \
    X(cuDeviceTotalMem)          \
    X(cuDevicePrimaryCtxRetain)  \
    X(cuDevicePrimaryCtxRelease) \
    X(cuCtxPushCurrent)          \
    X(cuCtxPopCurrent)           \
    X(cuModuleLoadData)          \
    X(cuModuleUnload)            \
    X(cuModuleGetFunction)       \
    X(cuFuncGetAttribute)        \
    X(cuMemGetInfo)              \
    X(cuMemAlloc)                \
    X(cuMemFree)                 \
    X(cuMemcpyHtoDAsync)         \
    X(cuMemcpyDtoHAsync)         \
    X(cuStreamCreate)            \
    X(cuStreamDestroy)           \
    X(cuStreamSynchronize)       \
    X(cuEventCreate)             \
    X(cuEventDestroy)            \
    X(cuEventRecord)             \
    X(cuEventElapsedTime)        \
    X(cuLaunchKernel)

#define CUDA_POINTER(name) __typeof__(name) *name;

typedef struct cuda_driver {
    int version; /* 1000 times the major version, and 10 times the minor. */
    CUDA_FUNCTIONS(CUDA_POINTER)
} cuda_driver;

/* Valid once cuda_load_driver() has succeeded. */
extern cuda_driver cuda;

/* Loads and starts the driver at the first call, and gives that answer from then on. */
bool cuda_load_driver(rs_error *error);

/* Returns whether a call succeeded, and otherwise fills in the error. */
bool cuda_check(CUresult result, const char *call, rs_error *error);

#define CUDA_CALL(error, function, ...) cuda_check(cuda.function(__VA_ARGS__), #function, error)

#endif
