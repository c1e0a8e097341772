/* Writes PNG, JPEG and OpenEXR files through host/base/output.h. The bytes do not depend on the thread count.
 * written.c knows these files by their layout, and must follow any change to it.
 */
#ifndef HOST_IMAGE_WRITE_H
#define HOST_IMAGE_WRITE_H

#include "host/base/error.h"

#include <stddef.h>

typedef struct png_request {
    uint32_t width, height;
    uint32_t format;     /* RS_FORMAT_U8 or _U16, encoded as sRGB. */
    bool alpha;          /* Whether the fourth component is kept; colours are not multiplied by it. */
    const void *pixels;  /* Four components each, the top row first. */
    size_t row_stride;   /* Bytes. */
    const char *comment; /* May be NULL or empty. */
} png_request;

bool write_png(const char *path, const png_request *request, uint32_t threads, rs_error *error);

#define JPEG_LONGEST_SIDE 65500

/* Takes RS_FORMAT_U8 alone. `quality` is from 1 to 100. */
bool write_jpeg(const char *path, const png_request *request, int quality, rs_error *error);

typedef struct exr_channel {
    const char *name;
    uint32_t format;                 /* RS_FORMAT_HALF or _FLOAT, both in memory and in the file. */
    const void *pixels;              /* The top left value. */
    size_t pixel_stride, row_stride; /* Bytes. */
} exr_channel;

typedef struct exr_text {
    const char *name, *text;
} exr_text;

typedef struct exr_request {
    uint32_t width, height;
    const exr_channel *channels; /* In any order. */
    size_t channel_count;
    const exr_text *attributes;
    size_t attribute_count;
    /* Where the pixels lie in a larger image; all 0 if they are the whole of it. */
    uint32_t left, top, whole_width, whole_height;
} exr_request;

bool write_exr(const char *path, const exr_request *request, uint32_t threads, rs_error *error);

#endif
