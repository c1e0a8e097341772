/* Reads still WebP images, lossy or lossless, with libwebp. */
#include "host/image/decoders.h"

#include <webp/decode.h>

static bool check(VP8StatusCode status, rs_error *error) {
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return FAIL_MEMORY(error, "the image");
    return status == VP8_STATUS_OK ||
           FAIL_INPUT(error, "bad WebP: the file is %s",
                      status == VP8_STATUS_NOT_ENOUGH_DATA ? "cut off" : "damaged");
}

bool decode_webp(const input_file *file, uint32_t threads, image *out, rs_error *error) {
    (void)threads;
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return FAIL_RUNTIME(error, "libwebp is not the version that this program was built for");
    if (!check(WebPGetFeatures(file->data, file->size, &config.input), error))
        return false;
    if (config.input.has_animation)
        return FAIL_INPUT(error, "animated WebP images cannot be read; save one frame");
    out->format = RS_FORMAT_U8;
    out->channels = config.input.has_alpha ? 4 : 3;
    /* A plain image of any size fits in a few bytes, so only the format's 16,383 a side bounds it. */
    if (!image_set_size(out, config.input.width, config.input.height, error) ||
        !image_allocate(out, file, 0, error))
        return false;
    config.output.colorspace = config.input.has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA =
        (WebPRGBABuffer){out->pixels, (int)image_row_bytes(out), image_row_bytes(out) * out->height};
    return check(WebPDecode(file->data, file->size, &config), error);
}
