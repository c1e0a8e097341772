/* Reads the EXR files that OpenEXRCore cannot, through the C interface of the C++ library. That is loaded
 * only when needed, because it brings libstdc++, which slows start-up and can clash with a plugin's own. */
#include "host/base/array.h"
#include "host/base/system.h"
#include "host/image/decoders.h"

#include <ImfCRgbaFile.h>
#include <dlfcn.h>

#define RGBA_FUNCTIONS(X) \
    X(ImfOpenInputFile)   \
    X(ImfInputSetFrameBuffer) X(ImfInputReadPixels) X(ImfCloseInputFile) X(ImfHalfToFloat) X(ImfErrorMessage)

typedef struct rgba_library {
#define DECLARE(name) __typeof__(name) *(name);
    RGBA_FUNCTIONS(DECLARE)
} rgba_library;

/* The library stays loaded, since it keeps threads and static objects. */
static bool load_library(rgba_library *library, rs_error *error) {
    void *handle = dlopen(RAYSPLIT_OPENEXR_SONAME, RTLD_NOW | RTLD_LOCAL);
#define FIND(name) &&library_function(handle, #name, (void *)&library->name)
    if (handle RGBA_FUNCTIONS(FIND))
        return true;
    return FAIL_INPUT(
        error, "DWA compression and chroma channels need %s; install it, or save the image as RGB with ZIP",
        RAYSPLIT_OPENEXR_SONAME);
}

static bool read_rows(const rgba_library *library, ImfInputFile *file, ImfRgba *row, int left, int top,
                      image *out) {
    /* With no stride between rows, each lands in `row`. The base is where column 0 would be. */
    if (!library->ImfInputSetFrameBuffer(file, row - left, 1, 0))
        return false;
    float *value = out->pixels;
    for (int y = 0; y < (int)out->height; y++) {
        if (!library->ImfInputReadPixels(file, top + y, top + y))
            return false;
        for (size_t x = 0; x < out->width; x++) {
            const ImfHalf halves[] = {row[x].r, out->channels == 2 ? row[x].a : row[x].g, row[x].b, row[x].a};
            for (size_t c = 0; c < out->channels && c < COUNT_OF(halves); c++)
                *value++ = library->ImfHalfToFloat(halves[c]);
        }
    }
    return true;
}

bool decode_exr_as_halves(const char *path, int left, int top, image *out, rs_error *error) {
    rgba_library library;
    if (!load_library(&library, error))
        return false;
    ImfRgba *row = calloc(out->width, sizeof *row);
    if (!row)
        return image_fail_memory(out, error);
    ImfInputFile *file = library.ImfOpenInputFile(path);
    const bool ok = (file && read_rows(&library, file, row, left, top, out)) ||
                    FAIL_INPUT(error, "the EXR file is cut off or damaged (%s)", library.ImfErrorMessage());
    if (file)
        library.ImfCloseInputFile(file);
    free(row);
    return ok;
}
