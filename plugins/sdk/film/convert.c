/* Film conversion: runs the kernel on bands of rows, and copies each band to the host's rectangle. */
#include "plugins/sdk/film/film.h"

#include "kernel_src/film/view_transform.h"
#include "plugins/sdk/base/sized.h"

/* Enough pixels to fill a GPU, in a small buffer. */
#define BAND_PIXELS (1u << 20)

static const struct output_format {
    uint32_t format, kernel, pixel_bytes;
} formats[] = {{RS_FORMAT_U8, RS_KERNEL_convert_to_byte, 4},
               {RS_FORMAT_U16, RS_KERNEL_convert_to_short, 8},
               {RS_FORMAT_HALF, RS_KERNEL_convert_to_half_float, 8},
               {RS_FORMAT_FLOAT, RS_KERNEL_convert_to_float, 16}};

#define VIEW_NAME(constant, name) name,
static const char *const view_names[] = {RS_VIEW_TRANSFORMS(VIEW_NAME)};

static bool read_values(const rs_device_film *film, const rs_conversion *conversion,
                        rs_convert_values *values, rs_error *error) {
    for (int i = 0; i < 4; i++) {
        const uint32_t channel = values->channels[i] = conversion->channels[i];
        if (channel != RS_NONE && channel >= film->view.channels)
            return rs_fail(error, RS_ERROR_INPUT, "the film has no channel %u", channel);
        values->units[i] = channel == RS_NONE ? 1 : ldexpf(1, -film->exponents[channel]);
    }
    if (conversion->format != RS_FORMAT_U8 && conversion->format != RS_FORMAT_U16)
        return true;
    values->gain = conversion->gain;
    values->dither = conversion->dither;
    const char *name = conversion->view_transform ? conversion->view_transform : "";
    for (values->view_transform = 0; values->view_transform < RS_VIEW_COUNT; values->view_transform++)
        if (strcmp(view_names[values->view_transform], name) == 0)
            return true;
    return rs_fail(error, RS_ERROR_UNSUPPORTED, "this device has no view transform '%s'", name);
}

static bool download_band(rs_device *device, const rs_memory *band, uint32_t rows, uint64_t row_bytes,
                          char *to, uint64_t row_stride, rs_error *error) {
    if (row_stride == row_bytes)
        return device->backend->download(device->stream, to, band->buffer, 0, rows * row_bytes, error);
    for (uint32_t row = 0; row < rows; row++)
        if (!device->backend->download(device->stream, to + row * row_stride, band->buffer, row * row_bytes,
                                       row_bytes, error))
            return false;
    return true;
}

static bool convert_bands(rs_device *device, const rs_conversion *conversion,
                          const struct output_format *format, rs_arguments *arguments, rs_error *error) {
    const rs_rect rect = conversion->rect;
    const uint64_t row_bytes = (uint64_t)rect.width * format->pixel_bytes;
    /* Converted pixels are smaller than sums, so a band that is within a slab fits one buffer. */
    const uint32_t band_rows = min_u(min_u(BAND_PIXELS / rect.width, rect.height), device->film->slab_rows);
    rs_memory band = {0};
    bool ok = rs_memory_reserve(device, &band, band_rows * row_bytes, "converted pixels", error);
    rs_convert_values *values = &arguments->values.convert;
    values->x = rect.x;
    values->width = rect.width;
    for (values->y = rect.y; ok && values->y < rect.y + rect.height; values->y += values->height) {
        const uint32_t slab = rs_film_slab(device->film, values->y);
        values->film = rs_film_slab_view(device->film, slab);
        values->height = min_u(
            band_rows, min_u(rect.y + rect.height, values->film.y + device->film->slab_rows) - values->y);
        arguments->buffers[0] = device->film->slabs[slab].buffer;
        arguments->buffers[1] = band.buffer;
        ok = rs_launch_kernel(device, format->kernel, values->width * values->height, arguments, error) &&
             download_band(device, &band, values->height, row_bytes,
                           (char *)conversion->pixels + (values->y - rect.y) * conversion->row_stride,
                           conversion->row_stride, error);
    }
    ok = rs_stream_finish(device, device->stream, ok, error);
    rs_memory_release(device, &band);
    return ok;
}

bool rs_film_convert(rs_device *device, const rs_conversion *conversion, rs_error *error) {
    const rs_conversion whole = RS_READ(rs_conversion, conversion);
    rs_arguments arguments = {.stream = device->stream};
    if (!rs_film_check_rect(device, whole.rect, error) ||
        !read_values(device->film, &whole, &arguments.values.convert, error))
        return false;
    for (size_t i = 0; i < RS_COUNT(formats); i++)
        if (formats[i].format == whole.format)
            return whole.rect.width == 0 || convert_bands(device, &whole, &formats[i], &arguments, error);
    return rs_fail(error, RS_ERROR_UNSUPPORTED, "this device cannot convert the film to format %u",
                   whole.format);
}
