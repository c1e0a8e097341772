#include "plugins/cuda/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#define LIBRARY "libcuda.so.1"
#define TEXT(name) #name

cuda_driver cuda;
static rs_error failure; /* Its kind stays 0 if the driver has started. */

bool cuda_check(CUresult result, const char *call, rs_error *error) {
    if (result == CUDA_SUCCESS)
        return true;
    const char *text = NULL;
    (void)cuda.cuGetErrorString(result, &text);
    return rs_fail(error, RS_ERROR_RUNTIME, "%s failed with error %d: %s", call, (int)result,
                   text ? text : "the driver has no text for it");
}

/* `pointer` is the address of a pointer to a function. */
static bool find(void *library, const char *name, void *pointer) {
    const void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address || rs_fail(&failure, RS_ERROR_UNSUPPORTED, "NVIDIA's driver lacks %s; update it", name);
}

static bool check_version(void *library) {
    __typeof__(cuDriverGetVersion) *get_version;
    if (!find(library, "cuDriverGetVersion", &get_version))
        return false;
    if (get_version(&cuda.version) != CUDA_SUCCESS)
        return rs_fail(&failure, RS_ERROR_UNSUPPORTED,
                       LIBRARY " gives no version; it may be the CUDA Toolkit's stub, not NVIDIA's driver");
    return cuda.version >= RAYSPLIT_CUDA_OLDEST_DRIVER ||
           rs_fail(
               &failure, RS_ERROR_UNSUPPORTED,
               "NVIDIA's driver is for CUDA %d.%d, but this plugin needs %d.%d or later; update the driver",
               cuda.version / 1000, cuda.version % 1000 / 10, RAYSPLIT_CUDA_OLDEST_DRIVER / 1000,
               RAYSPLIT_CUDA_OLDEST_DRIVER % 1000 / 10);
}

static void load(void) {
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        rs_fail(&failure, RS_ERROR_UNSUPPORTED, "NVIDIA's driver is not installed (%s)", dlerror());
        return;
    }
#define FIND(name) &&find(library, TEXT(name), &cuda.name)
    (void)(check_version(library) CUDA_FUNCTIONS(FIND) && CUDA_CALL(&failure, cuInit, 0));
}

bool cuda_load_driver(rs_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return failure.kind == 0 || rs_fail(error, RS_ERROR_UNSUPPORTED, "%s", failure.message);
}
