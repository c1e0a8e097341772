/* Picks an image's decoder, and holds every decoder to the same limits. */
#include "host/image/image.h"

#include "host/base/array.h"
#include "host/base/path.h"
#include "host/image/decoders.h"

#include <inttypes.h>
#include <math.h>

typedef struct image_format {
    const char *name;
    const char *magic;
    const char *extensions; /* Separated by spaces; a converter is given the first. */
    image_decoder *decode;  /* NULL if another program converts it. */
} image_format;

static const image_format formats[] = {
    {"PNG", "\x89PNG", "png", decode_png},
    {"JPEG", "\xff\xd8\xff", "jpg jpeg", decode_jpeg},
    {"Radiance HDR", "#?", "hdr", decode_hdr},
    {"OpenEXR", "\x76\x2f\x31\x01", "exr", decode_exr},
    {"WebP", "RIFF", "webp", decode_webp},
    {"BMP", "BM", "bmp", NULL},
    {"DDS", "DDS ", "dds", NULL},
    {"GIF", "GIF8", "gif", NULL},
    {"KTX2", "\xabKTX", "ktx2", NULL},
    {"Photoshop", "8BPS", "psd", NULL},
    {"TIFF", "II*", "tif tiff", NULL},
    {"TIFF", "II+", "tif", NULL},
    {"TIFF", "MM", "tif", NULL},
    {"TGA", NULL, "tga", decode_tga}, /* Has no mark, so it comes last. */
};

static const image_format *find_format(const input_file *file) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].magic ? file_starts_with(file, formats[i].magic) : is_tga(file))
            return &formats[i];
    return NULL;
}

static bool discard(image *picture, const char *path, rs_error *error) {
    image_free(picture);
    return error_locate(error, path, 0);
}

bool image_decode(const input_file *file, uint32_t threads, image *out, rs_error *error) {
    *out = (image){0};
    const image_format *format = find_format(file);
    if (!format)
        return FAIL_INPUT(error, "%s: %s", file->path,
                          file->size ? "not a PNG, JPEG, WebP, TGA, HDR or EXR image" : "the file is empty");
    const bool ok = format->decode ? format->decode(file, threads, out, error)
                                   : decode_converted(file, format->name, format->extensions, out, error);
    return ok || discard(out, file->path, error);
}

bool image_open(const char *path, image_decoder *decode, uint32_t threads, image *out, rs_error *error) {
    *out = (image){0};
    input_file file;
    const bool ok = file_open(path, &file, error) && decode(&file, threads, out, error);
    file_close(&file);
    return ok;
}

bool image_load_raw(const char *path, uint32_t threads, image *out, rs_error *error) {
    return image_open(path, image_decode, threads, out, error);
}

bool image_decode_prepared(const input_file *file, uint32_t threads, image *out, rs_error *error) {
    return image_decode(file, threads, out, error) &&
           (image_prepare(out, error) || discard(out, file->path, error));
}

bool image_load(const char *path, uint32_t threads, const warnings *sink, image *out, rs_error *error) {
    const bool ok = image_open(path, image_decode_prepared, threads, out, error);
    image_warn_of_values(out, path, sink);
    return ok;
}

bool image_load_exr_channel(const char *path, const char *channel, image *out, rs_error *error) {
    *out = (image){0};
    input_file file;
    const bool ok = file_open(path, &file, error) &&
                    (decode_exr_channel(&file, channel, out, error) || discard(out, path, error));
    file_close(&file);
    return ok;
}

bool image_is_known(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (span_place(span_of(path_extension(path)), formats[i].extensions))
            return true;
    input_file file;
    const image_format *format = file_open(path, &file, &NO_ERROR) ? find_format(&file) : NULL;
    file_close(&file);
    return format && format->decode;
}

bool image_set_size(image *picture, int64_t width, int64_t height, rs_error *error) {
    if (width < 1 || height < 1)
        return FAIL_INPUT(error, "the image has no pixels");
    if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE || (uint64_t)(width * height) > IMAGE_MAX_PIXELS)
        return FAIL_INPUT(
            error, "%" PRId64 "x%" PRId64 " pixels is past the limit of %u a side and %" PRIu64 " in all",
            width, height, IMAGE_MAX_SIDE, IMAGE_MAX_PIXELS);
    picture->width = (uint32_t)width;
    picture->height = (uint32_t)height;
    return true;
}

bool image_allocate(image *picture, size_t data_bytes, uint64_t least_bytes, rs_error *error) {
    if (data_bytes < least_bytes)
        return FAIL_INPUT(error, "the file is cut off: %zu bytes cannot hold %ux%u pixels", data_bytes,
                          picture->width, picture->height);
    picture->pixels = allocate_array(picture->height, image_row_bytes(picture));
    return picture->pixels || image_fail_memory(picture, error);
}

bool image_fail_memory(const image *picture, rs_error *error) {
    error_set(error, RS_ERROR_MEMORY, "out of memory for %ux%u pixels, which take %.0f MiB once decoded",
              picture->width, picture->height,
              ceil((double)image_row_bytes(picture) * picture->height / (1 << 20)));
    return false;
}

size_t image_row_bytes(const image *picture) {
    return format_bytes(picture->format) * picture->channels * picture->width;
}

rs_image image_view(const image *picture) {
    return (rs_image){.size = sizeof(rs_image),
                      .format = picture->format,
                      .channels = picture->channels,
                      .width = picture->width,
                      .rows = {picture->pixels, picture->height, image_row_bytes(picture)}};
}

void image_free(image *picture) {
    if (picture->shared)
        image_release_shared(picture->shared);
    else
        free(picture->pixels);
    *picture = (image){0};
}
