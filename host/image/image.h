/* Images in memory, read from files whose formats are told apart by content. */
#ifndef HOST_IMAGE_IMAGE_H
#define HOST_IMAGE_IMAGE_H

#include "host/base/error.h"
#include "host/base/file.h"

#define IMAGE_MAX_SIDE 65536U
#define IMAGE_MAX_PIXELS ((uint64_t)1 << 30)

/* Holds the values that the file stores: nothing is decoded from sRGB or multiplied by alpha. */
typedef struct image {
    uint32_t width, height;
    uint32_t format;   /* RS_FORMAT_U8, _U16 or _FLOAT */
    uint32_t channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGB and alpha */
    void *pixels;      /* Packed, the top row first. */
} image;

/* Reads an image to render with: floats that are negative or not finite are replaced, the latter with a
 * warning. After a failure here and below, `out` is empty and the message starts with the path. */
bool image_load(const char *path, uint32_t threads, const warnings *sink, image *out, rs_error *error);

/* Reads an image with its values as they are, for image_summarize() and for comparisons. */
bool image_load_raw(const char *path, uint32_t threads, image *out, rs_error *error);

/* The two halves of image_load(), for an image within another file. */
bool image_decode(const input_file *file, uint32_t threads, image *out, rs_error *error);
void image_clean(image *picture, const char *path, const warnings *sink);

/* Reads the EXR channel of that name, such as "R" or "normal.X", as it is, into one channel of floats. */
bool image_load_exr_channel(const char *path, const char *channel, image *out, rs_error *error);

/* Whether the file starts as an image does, or failing that has an image's extension. */
bool image_is_known(const char *path);

void image_free(image *picture);

/* The size of one value in an RS_FORMAT_... */
static inline size_t format_bytes(uint32_t format) {
    return format == RS_FORMAT_U8 ? 1 : format == RS_FORMAT_FLOAT ? 4 : 2;
}

/* Borrows the pixels. */
rs_image image_view(const image *picture);

/* One pixel as RGBA, with integers scaled to 0 to 1, grey repeated, and alpha 1 where there is none. */
void image_pixel(const image *picture, size_t index, float rgba[4]);

/* Whether any pixel has an alpha below 1. */
bool image_has_transparency(const image *picture);

/* Makes an image RS_FORMAT_FLOAT, taking integer colours as sRGB. Floats stay as they are. `path` serves
 * messages. */
bool image_to_linear_float(image *picture, const char *path, rs_error *error);

/* The sRGB decoding curve of IEC 61966-2-1. */
float srgb_to_linear(float encoded);

typedef struct image_summary {
    double size[2];     /* Width and height. */
    double mean_rgb[3]; /* Of image_pixel(), with what is not finite as 0. */
    uint64_t non_finite_values;
} image_summary;

image_summary image_summarize(const image *picture);

#endif
