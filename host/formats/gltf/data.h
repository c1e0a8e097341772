/* The binary data of a glTF document: buffers, their views and accessors, each opened and checked when it is
 * first wanted. What gives NULL or false has failed the document, unless it says otherwise. */
#ifndef HOST_FORMATS_GLTF_DATA_H
#define HOST_FORMATS_GLTF_DATA_H

#include "host/base/cursor.h"
#include "host/formats/gltf/json.h"

/* Indices let a small file ask for the same data again and again. What it unpacks to may take this much
 * memory, and that much more for each byte of the file and its buffers. */
#define GLTF_BASE_BYTES ((uint64_t)256 << 20)
#define GLTF_MAX_EXPANSION 1000

#define GLTF_DRACO "KHR_draco_mesh_compression"

typedef struct gltf_view {
    const uint8_t *bytes; /* NULL until it is opened. */
    size_t size, stride;  /* A stride of 0 leaves it to the accessor. */
} gltf_view;

enum {
    GLTF_I8 = 5120,
    GLTF_U8 = 5121,
    GLTF_I16 = 5122,
    GLTF_U16 = 5123,
    GLTF_U32 = 5125,
    GLTF_F32 = 5126
};

typedef struct gltf_accessor {
    const uint8_t *bytes; /* NULL until it is opened. */
    size_t count, stride, components, type;
    double full_scale; /* Divides normalized integers; else 0. */
} gltf_accessor;

typedef struct gltf_data {
    gltf_document document;
    byte_cursor binary_chunk; /* `at` is NULL if there is none. */
    uint64_t bytes_allowed;
    input_file *buffers;
    gltf_view *views;
    gltf_accessor *accessors;
    block_list blocks; /* What lasts as long as the document. */
} gltf_data;

/* Parses JSON or GLB, which must outlast `data`. Call gltf_close() whatever the result. */
bool gltf_open(importer *job, input_file *file, gltf_data *data);
void gltf_close(gltf_data *data);

/* Counts memory against the limit. */
bool gltf_spend(gltf_data *data, uint64_t count, size_t size);

/* The same, and gives that many zeros, which `owner` frees unless it is NULL. */
void *gltf_allocate(gltf_data *data, block_list *owner, uint64_t count, size_t size);

/* A URI's bytes, to free; NULL when memory runs out. A percent sign that starts no escape stands for itself.
 */
char *gltf_decode_percents(const char *text, size_t *size);

/* Opens a data URI, or a file beside the document, whose name is then put in `path` to free. A failure is
 * left in `error` alone. Any thread. */
bool gltf_open_uri(const char *referrer, const char *uri, char **path, input_file *file, rs_error *error);

const gltf_view *gltf_open_view(gltf_data *data, gltf_value index);

/* Unpacks a view's meshopt extension, whose bytes are `packed`. */
bool gltf_unpack_meshopt(gltf_data *data, gltf_value extension, byte_cursor packed, gltf_view *view);

/* Opens an accessor of from `least` to `most` components. An absent index gives NULL, and no failure. */
const gltf_accessor *gltf_open_accessor(gltf_data *data, gltf_value index, size_t least, size_t most);

/* Fills in the accessors of the primitives that only Draco holds. */
bool gltf_unpack_draco(gltf_data *data);

static inline size_t gltf_component_bytes(size_t type) {
    return type <= GLTF_U8 ? 1 : type <= GLTF_U16 ? 2 : 4;
}

static inline double gltf_component(const gltf_accessor *accessor, size_t element, size_t component) {
    const size_t size = gltf_component_bytes(accessor->type);
    byte_cursor cursor = cursor_over(accessor->bytes + element * accessor->stride + component * size, size);
    if (accessor->type == GLTF_F32)
        return cursor_f32(&cursor);
    const double value = accessor->type == GLTF_U32   ? (double)cursor_u32(&cursor)
                         : accessor->type == GLTF_U16 ? cursor_u16(&cursor)
                         : accessor->type == GLTF_I16 ? (int16_t)cursor_u16(&cursor)
                         : accessor->type == GLTF_U8  ? cursor_u8(&cursor)
                                                      : (int8_t)cursor_u8(&cursor);
    if (accessor->full_scale == 0)
        return value;
    return value < -accessor->full_scale ? -1 : value / accessor->full_scale;
}

/* Whether its values can serve as indices. */
static inline bool gltf_is_unsigned(const gltf_accessor *accessor) {
    return accessor->full_scale == 0 &&
           (accessor->type == GLTF_U8 || accessor->type == GLTF_U16 || accessor->type == GLTF_U32);
}

#endif
