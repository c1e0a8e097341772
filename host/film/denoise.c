/* Finds Open Image Denoise 2 at run time, and calls it. The few entries used are declared here, after its
 * manual, so that building needs nothing of it. */
#include "host/film/denoise.h"
#include "host/base/array.h"
#include "host/base/system.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define LIBRARY "libOpenImageDenoise.so.2"

enum {
    OIDN_DEVICE_CPU = 1,
    OIDN_FORMAT_FLOAT3 = 3
};

#define OIDN_FUNCTIONS(X)                                                                                    \
    X(void *, NewDevice, (int type))                                                                         \
    X(void, SetDeviceInt, (void *device, const char *name, int value))                                       \
    X(void, SetDeviceBool, (void *device, const char *name, bool value))                                     \
    X(void, CommitDevice, (void *device))                                                                    \
    X(int, GetDeviceError, (void *device, const char **message))                                             \
    X(void, ReleaseDevice, (void *device))                                                                   \
    X(void *, NewFilter, (void *device, const char *type))                                                   \
    X(void, SetSharedFilterImage,                                                                            \
      (void *filter, const char *name, void *pixels, int format, size_t width, size_t height, size_t offset, \
       size_t pixel_stride, size_t row_stride))                                                              \
    X(void, SetFilterBool, (void *filter, const char *name, bool value))                                     \
    X(void, CommitFilter, (void *filter))                                                                    \
    X(void, ExecuteFilter, (void *filter))                                                                   \
    X(void, ReleaseFilter, (void *filter))

typedef struct oidn_library {
#define DECLARE(result, name, parameters) result(*name) parameters; /* NOLINT(bugprone-macro-parentheses) */
    OIDN_FUNCTIONS(DECLARE)
} oidn_library;

static void *open_under(const char *prefix) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lib/" LIBRARY, prefix);
    return dlopen(path, RTLD_NOW);
}

/* A place that the user names is the only one tried. */
static void *open_library(void) {
    /* A device's driver may have loaded the system's C++ runtime, which is too old for the TBB that comes
     * with a conda package. The system's TBB works with it, and the denoiser takes that if it is loaded
     * first. */
    if (dlopen("libstdc++.so.6", RTLD_NOW | RTLD_NOLOAD))
        dlopen("libtbb.so.12", RTLD_NOW);
    const char *named = getenv("RAYSPLIT_OIDN"), *conda = getenv("CONDA_PREFIX");
    if (named && *named)
        return strstr(named, "libOpenImageDenoise") ? dlopen(named, RTLD_NOW) : open_under(named);
    void *library = dlopen(LIBRARY, RTLD_NOW);
    return library || !conda || !*conda ? library : open_under(conda);
}

static bool load_library(oidn_library *oidn, rs_error *error) {
    void *library = open_library();
#define FIND(result, name, parameters) &&library_function(library, "oidn" #name, (void *)&oidn->name)
    if (library OIDN_FUNCTIONS(FIND))
        return true;
    return FAIL_INPUT(
        error,
        "film.denoise needs Open Image Denoise 2 (%s). "
        "Install it, for instance with 'micromamba create -p ~/oidn -c conda-forge openimagedenoise', "
        "and set RAYSPLIT_OIDN=~/oidn; or set film.denoise=false",
        dlerror());
}

static bool is_sound(const oidn_library *oidn, void *device, rs_error *error) {
    const char *message = NULL;
    return (oidn->GetDeviceError(device, &message) == 0 && device) ||
           FAIL_RUNTIME(error, "Open Image Denoise failed: %s", message ? message : "it has no device");
}

/* Filters `inputs[first]` in place. The colour is guided by the other two, and each of those by nothing. */
static bool run_filter(const oidn_library *oidn, void *device, const denoise_request *request, size_t first,
                       rs_error *error) {
    static const char *const names[] = {"color", "albedo", "normal", "output"};
    void *filter = oidn->NewFilter(device, "RT");
    if (!is_sound(oidn, device, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (first == 0 || i == first || i == DENOISE_INPUTS)
            oidn->SetSharedFilterImage(filter, names[i], request->inputs[i < DENOISE_INPUTS ? i : first],
                                       OIDN_FORMAT_FLOAT3, request->width, request->height, 0,
                                       sizeof(float[4]), sizeof(float[4]) * request->width);
    oidn->SetFilterBool(filter, "hdr", first == 0);
    oidn->SetFilterBool(filter, "cleanAux", first == 0);
    oidn->CommitFilter(filter);
    oidn->ExecuteFilter(filter);
    oidn->ReleaseFilter(filter);
    return is_sound(oidn, device, error);
}

bool denoise(const denoise_request *request, rs_error *error) {
    oidn_library oidn;
    if (!load_library(&oidn, error))
        return false;
    void *device = oidn.NewDevice(OIDN_DEVICE_CPU);
    if (!is_sound(&oidn, device, error))
        return false;
    oidn.SetDeviceInt(device, "numThreads", (int)request->threads);
    oidn.SetDeviceBool(device, "setAffinity", false);
    oidn.CommitDevice(device);
    /* Guides that were cleaned first can be trusted more, which keeps edges and textures sharper. */
    bool done = is_sound(&oidn, device, error);
    for (size_t i = DENOISE_INPUTS; done && request->width && i-- > 0;)
        done = run_filter(&oidn, device, request, i, error);
    oidn.ReleaseDevice(device);
    return done;
}
