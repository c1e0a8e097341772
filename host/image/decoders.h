/* What image.c and the reader of each format share. A decoder's messages leave out the path, and its caller
 * frees the image after a failure. */
#ifndef HOST_IMAGE_DECODERS_H
#define HOST_IMAGE_DECODERS_H

#include "host/image/image.h"

/* No deflate stream expands further (zlib's technical notes). */
#define DEFLATE_MAX_RATIO 1032U

typedef bool image_decoder(const input_file *file, uint32_t threads, image *out, rs_error *error);
image_decoder decode_png, decode_jpeg, decode_webp, decode_tga, decode_hdr, decode_exr;
bool image_open(const char *path, image_decoder *decode, uint32_t threads, image *out, rs_error *error);
bool decode_exr_channel(const input_file *file, const char *channel, image *out, rs_error *error);

/* Whether the header is one that decode_tga() takes. */
bool is_tga(const input_file *file);

/* Through another program, which tells the format by `extension`. */
bool decode_converted(const input_file *file, const char *name, const char *extension, image *out,
                      rs_error *error);

/* Fills in an allocated image of floats through OpenEXR's C++ library. `left` and `top` are those of the data
 * window. */
bool decode_exr_as_halves(const char *path, int left, int top, image *out, rs_error *error);

/* Sets the size if it is within the limits. */
bool image_set_size(image *picture, int64_t width, int64_t height, rs_error *error);

/* Allocates the pixels, unless the file's data is shorter than `least_bytes`, the least that could hold them.
 * A decoder makes every check that it can beforehand, so that a bad file is not mistaken for a lack of
 * memory. */
bool image_allocate(image *picture, size_t data_bytes, uint64_t least_bytes, rs_error *error);

/* False, with an error that gives the image's size. */
bool image_fail_memory(const image *picture, rs_error *error);

size_t image_row_bytes(const image *picture);

/* Notes the x and y of red, green, blue and white, unless they make no sense. A `neutral` that is not NULL is
 * the colour that is to become Rec. 709's white; without one, colours keep their XYZ. */
void image_set_primaries(image *picture, const float chromaticities[8], const float neutral[2]);

/* Whether an ICC profile has sRGB's primaries, or is for grey. */
bool profile_is_srgb(const void *bytes, size_t size);

/* The steps that make an image ready for image_load(), and after that for use as a texture. */
bool image_prepare(image *picture, rs_error *error);
bool image_decode_prepared(const input_file *file, uint32_t threads, image *out, rs_error *error);
void image_unpremultiply(image *picture);

void image_release_shared(struct shared_image *entry);

#endif
