#include "host/session/image_output.h"

#include "host/base/output.h"
#include "host/base/path.h"
#include "host/image/write.h"

#include <stdio.h>
#include <string.h>

static size_t component_bytes(uint32_t format) {
    return format == RS_FORMAT_U8 ? 1 : format == RS_FORMAT_FLOAT ? 4 : 2;
}

static bool save_png(const session *job, const rs_conversion *converted, const char *path, uint32_t threads,
                     rs_error *error) {
    const png_request request = {job->width, job->height,       converted->format,
                                 false,      converted->pixels, converted->row_stride};
    return write_png(path, &request, threads, error);
}

static bool save_exr(const session *job, const rs_conversion *converted, const char *path, uint32_t threads,
                     rs_error *error) {
    static const char *const names[] = {"R", "G", "B"};
    const size_t bytes = component_bytes(converted->format);
    exr_channel channels[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        channels[i] = (exr_channel){names[i], converted->format, (const char *)converted->pixels + i * bytes,
                                    4 * bytes, converted->row_stride};
    char samples[16];
    snprintf(samples, sizeof samples, "%u", job->samples_done);
    const exr_text attributes[] = {{"raysplit.samples", samples}};
    const exr_request request = {job->width,         job->height, channels,
                                 COUNT_OF(channels), attributes,  COUNT_OF(attributes)};
    return write_exr(path, &request, threads, error);
}

static const struct image_format {
    const char *extension;
    bool for_display;
    bool (*save)(const session *job, const rs_conversion *converted, const char *path, uint32_t threads,
                 rs_error *error);
} formats[] = {
    {"png", true, save_png},
    {"exr", false, save_exr},
};

static const struct image_format *find_format(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

bool image_output_check(const char *path, rs_error *error) {
    if (find_format(path))
        return output_check(path, error);
    char known[128] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s.%s", i ? " or " : "",
                 formats[i].extension);
    return FAIL_INPUT(error, "%s: unknown image format; end the name with %s", path, known);
}

bool image_output_is_for_display(const char *path) {
    return find_format(path)->for_display;
}

bool image_output_write(const session *job, const section *film, const char *path, uint32_t threads,
                        rs_error *error) {
    const struct image_format *format = find_format(path);
    const uint32_t linear =
        strcmp(section_text(film, "precision"), "float") == 0 ? RS_FORMAT_FLOAT : RS_FORMAT_HALF;
    rs_conversion conversion = {.size = sizeof conversion,
                                .format = format->for_display ? RS_FORMAT_U8 : linear,
                                .channels = {CHANNEL_RED, CHANNEL_GREEN, CHANNEL_BLUE, RS_NONE},
                                .rect = session_film(job).window,
                                .gain = (float)exp2(section_number(film, "exposure")),
                                .view_transform = section_text(film, "view_transform")};
    conversion.row_stride = 4 * component_bytes(conversion.format) * job->width;
    conversion.pixels = allocate_array(job->height, conversion.row_stride);
    if (!conversion.pixels)
        return FAIL_MEMORY(error, "the image");
    const device *target = job->target;
    const bool written =
        device_call(target, target->plugin.convert_film(target->handle, &conversion, error), error) &&
        format->save(job, &conversion, path, threads, error);
    free(conversion.pixels);
    return written;
}
