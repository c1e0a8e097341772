/* Reads still WebP images, lossy or lossless, with libwebp. */
#include "host/base/cursor.h"
#include "host/image/decoders.h"

#include <webp/decode.h>

static bool check(VP8StatusCode status, const image *out, rs_error *error) {
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return image_fail_memory(out, error);
    return status == VP8_STATUS_OK ||
           FAIL_INPUT(error, "bad WebP: the file is %s",
                      status == VP8_STATUS_NOT_ENOUGH_DATA ? "cut off" : "damaged");
}

static bool is_whole(const input_file *file) {
    byte_cursor cursor = cursor_over(file->data, file->size);
    cursor_take(&cursor, 4);
    const uint32_t riff_bytes = cursor_u32(&cursor);
    return riff_bytes <= cursor_left(&cursor);
}

/* A profile is the chunk that follows the extended header. */
static bool has_other_profile(const input_file *file) {
    byte_cursor cursor = cursor_over(file->data, file->size);
    cursor_take(&cursor, 30);
    const uint8_t *name = cursor_take(&cursor, 4);
    const uint32_t size = cursor_u32(&cursor);
    const uint8_t *profile = cursor_take(&cursor, size);
    return name && profile && memcmp(name, "ICCP", 4) == 0 && !profile_is_srgb(profile, size);
}

/* Lossy coding spends over a bit on the modes of each block of 16x16 pixels, since their probabilities are
 * fixed (RFC 6386, section 11). Lossless coding has no such floor: an image of one colour takes some thirty
 * bytes. */
static uint64_t least_bytes(const WebPBitstreamFeatures *features) {
    const int lossy = 1;
    return features->format == lossy ? (uint64_t)features->width * (uint64_t)features->height / 256 / 8 : 0;
}

bool decode_webp(const input_file *file, uint32_t threads, image *out, rs_error *error) {
    (void)threads;
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return FAIL_RUNTIME(error, "libwebp is not the version that this program was built for");
    if (!check(WebPGetFeatures(file->data, file->size, &config.input), out, error))
        return false;
    if (config.input.has_animation)
        return FAIL_INPUT(error, "animated WebP images cannot be read; save one frame");
    out->format = RS_FORMAT_U8;
    out->channels = config.input.has_alpha ? 4 : 3;
    out->tags.has_other_profile = has_other_profile(file);
    if (!is_whole(file))
        return check(VP8_STATUS_NOT_ENOUGH_DATA, out, error);
    if (!image_set_size(out, config.input.width, config.input.height, error) ||
        !image_allocate(out, file->size, least_bytes(&config.input), error))
        return false;
    config.output.colorspace = config.input.has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA =
        (WebPRGBABuffer){out->pixels, (int)image_row_bytes(out), image_row_bytes(out) * out->height};
    return check(WebPDecode(file->data, file->size, &config), out, error);
}
