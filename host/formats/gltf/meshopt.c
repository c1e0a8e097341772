/* Unpacks meshopt-compressed buffer views with the meshoptimizer library. That is loaded only when needed,
 * because it brings libstdc++. It asserts on sizes that the format forbids, so they are checked here. */
#include "host/base/system.h"
#include "host/formats/gltf/data.h"

#include <dlfcn.h>
#include <meshoptimizer.h>

#define MESHOPT_FUNCTIONS(X)       \
    X(meshopt_decodeVertexBuffer)  \
    X(meshopt_decodeIndexBuffer)   \
    X(meshopt_decodeIndexSequence) \
    X(meshopt_decodeFilterOct) X(meshopt_decodeFilterQuat) X(meshopt_decodeFilterExp)

typedef struct meshopt_library {
#define DECLARE(name) __typeof__(name) *(name);
    MESHOPT_FUNCTIONS(DECLARE)
} meshopt_library;

enum {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES
};

enum {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL
};

static bool load_library(meshopt_library *library, gltf_value place) {
    void *handle = dlopen(RAYSPLIT_MESHOPT_SONAME, RTLD_NOW | RTLD_LOCAL);
#define FIND(name) &&library_function(handle, #name, (void *)&library->name)
    return (handle MESHOPT_FUNCTIONS(FIND)) ||
           GLTF_FAIL(place, "meshopt compression needs %s; install it", RAYSPLIT_MESHOPT_SONAME);
}

static bool is_allowed(uint32_t mode, uint32_t filter, size_t count, size_t stride) {
    if (mode != MODE_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (mode == MODE_INDICES || count % 3 == 0);
    if (filter == FILTER_OCTAHEDRAL || filter == FILTER_QUATERNION)
        return stride == 8 || (stride == 4 && filter == FILTER_OCTAHEDRAL);
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

bool gltf_unpack_meshopt(gltf_data *data, gltf_value extension, byte_cursor packed, gltf_view *view) {
    const uint32_t mode = gltf_choice(gltf_need(extension, "mode"), "ATTRIBUTES TRIANGLES INDICES");
    const uint32_t filter =
        gltf_choice(gltf_get(extension, "filter"), "NONE OCTAHEDRAL QUATERNION EXPONENTIAL");
    const size_t count = gltf_size(gltf_need(extension, "count"), 0);
    const size_t stride = gltf_size(gltf_need(extension, "byteStride"), 0);
    if (!is_allowed(mode, filter, count, stride))
        return GLTF_FAIL(extension, "meshopt's 'byteStride' or 'count' does not suit its mode and filter");
    meshopt_library library;
    void *bytes = gltf_allocate(data, &data->blocks, count, stride);
    if (!bytes || !load_library(&library, extension))
        return false;
    __typeof__(meshopt_decodeVertexBuffer) *const decoders[] = {library.meshopt_decodeVertexBuffer,
                                                                library.meshopt_decodeIndexBuffer,
                                                                library.meshopt_decodeIndexSequence};
    __typeof__(meshopt_decodeFilterOct) *const filters[] = {NULL, library.meshopt_decodeFilterOct,
                                                            library.meshopt_decodeFilterQuat,
                                                            library.meshopt_decodeFilterExp};
    if (decoders[mode](bytes, count, stride, packed.at, cursor_left(&packed)) != 0)
        return GLTF_FAIL(extension, "the meshopt data is damaged, or newer than %s", RAYSPLIT_MESHOPT_SONAME);
    if (filter != FILTER_NONE)
        filters[filter](bytes, count, stride);
    view->bytes = bytes;
    view->size = count * stride;
    return true;
}
