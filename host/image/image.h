/* Images in memory, read from files whose formats are told apart by content. */
#ifndef HOST_IMAGE_IMAGE_H
#define HOST_IMAGE_IMAGE_H

#include "host/base/error.h"
#include "host/base/file.h"

#define IMAGE_MAX_SIDE 65536U
#define IMAGE_MAX_PIXELS ((uint64_t)1 << 30)

/* What a file says about the meaning of its values. All zeros means that they stand for themselves. */
typedef struct image_tags {
    bool is_premultiplied;
    bool has_primaries; /* Other than those of Rec. 709, to which the matrix converts. */
    float to_rec709[3][3];
    bool has_other_profile;                  /* An ICC profile or a gamma that is not sRGB's. */
    int64_t display_size[2], data_offset[2]; /* Where an EXR's pixels lie in its picture, if they differ. */
    size_t non_finite_count;                 /* Of the values that have been replaced. */
} image_tags;

/* Nothing in it is decoded from sRGB. */
typedef struct image {
    uint32_t width, height;
    uint32_t format;   /* RS_FORMAT_U8, _U16 or _FLOAT */
    uint32_t channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGB and alpha */
    void *pixels;      /* Packed, the top row first. */
    image_tags tags;
    struct shared_image *shared; /* NULL unless the pixels are shared: see shared.h. */
} image;

/* For warnings about an image whose `has_other_profile` is set and that gives colours; takes its path. */
#define OTHER_PROFILE_MESSAGE \
    "%s: its colour profile or gamma is left out, and it is read as sRGB; convert it to that"

/* Reads an image to render with: it fills its display window, its primaries are those of Rec. 709, and floats
 * that are negative or not finite are replaced, the latter with a warning. After a failure here and below,
 * `out` is empty and the message starts with the path. */
bool image_load(const char *path, uint32_t threads, const warnings *sink, image *out, rs_error *error);

/* Reads an image with its values as they are, for image_summarize() and for comparisons. */
bool image_load_raw(const char *path, uint32_t threads, image *out, rs_error *error);

/* The same for a file in memory. */
bool image_decode(const input_file *file, uint32_t threads, image *out, rs_error *error);

/* Tells of the values that were not finite. */
void image_warn_of_values(const image *picture, const char *path, const warnings *sink);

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
