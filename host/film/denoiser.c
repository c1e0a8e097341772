#include "host/film/denoiser.h"

#ifdef RAYSPLIT_OIDN

#include <OpenImageDenoise/oidn.h>

const char *denoiser_version(void) {
    return OIDN_VERSION_STRING;
}

static bool is_sound(OIDNDevice device, rs_error *error) {
    const char *message = NULL;
    return (oidnGetDeviceError(device, &message) == OIDN_ERROR_NONE && device) ||
           FAIL_RUNTIME(error, "Open Image Denoise failed: %s", message ? message : "it has no device");
}

static void set_image(OIDNFilter filter, const char *name, const denoiser_request *request, float *pixels) {
    oidnSetSharedFilterImage(filter, name, pixels, OIDN_FORMAT_FLOAT3, request->width, request->height, 0,
                             request->pixel_bytes, 0);
}

static bool run_filter(OIDNDevice device, const denoiser_request *request, rs_error *error) {
    OIDNFilter filter = oidnNewFilter(device, "RT");
    if (!is_sound(device, error))
        return false;
    if (request->input == DENOISER_ALBEDO) {
        set_image(filter, "albedo", request, request->values);
        oidnSetFilterInt(filter, "quality", OIDN_QUALITY_BALANCED); /* The best takes far longer. */
    } else {
        set_image(filter, "color", request, request->values);
        set_image(filter, "albedo", request, request->albedo);
        set_image(filter, "normal", request, request->normal);
        oidnSetFilterBool(filter, "hdr", request->input == DENOISER_LIGHT);
    }
    set_image(filter, "output", request, request->values);
    oidnCommitFilter(filter);
    oidnExecuteFilter(filter);
    oidnReleaseFilter(filter);
    return is_sound(device, error);
}

bool denoiser_run(const denoiser_request *request, rs_error *error) {
    OIDNDevice device = oidnNewDevice(OIDN_DEVICE_TYPE_CPU);
    if (!is_sound(device, error))
        return false;
    oidnSetDeviceInt(device, "numThreads", (int)request->threads);
    oidnSetDeviceBool(device, "setAffinity", false);
    oidnCommitDevice(device);
    const bool done = is_sound(device, error) && (!request->width || run_filter(device, request, error));
    oidnReleaseDevice(device);
    return done;
}

#else

const char *denoiser_version(void) {
    return NULL;
}

bool denoiser_run(const denoiser_request *request, rs_error *error) {
    (void)request;
    return FAIL_INPUT(error, "this build of raysplit has no Open Image Denoise, which film.denoise needs");
}

#endif
