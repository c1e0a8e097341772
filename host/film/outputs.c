#include "host/film/outputs.h"

#include "host/base/output.h"
#include "host/base/path.h"
#include "host/film/film_file.h"
#include "host/film/labels.h"
#include "host/film/stamp.h"
#include "host/image/write.h"

#include <string.h>

static bool save_display(developer *state, const char *path, bool is_jpeg, rs_error *error) {
    const film_layout *layout = &state->sums->layout;
    const rs_rect crop = layout->shape.crop;
    const uint32_t format = is_jpeg ? RS_FORMAT_U8 : state->options->png_format;
    const stamp note = stamp_of(state->sums);
    void *pixels;
    bool saved = develop_layer(state, &picture_pass, format, &pixels, error);
    const png_request request = {crop.width, crop.height,
                                 format,     layout_has(layout, GROUP_transparency),
                                 pixels,     4 * format_bytes(format) * crop.width,
                                 note.text};
    saved = saved && (is_jpeg ? write_jpeg(path, &request, state->options->jpeg_quality, error)
                              : write_png(path, &request, state->threads, error));
    free(pixels);
    return saved;
}

static bool save_png(developer *state, const char *path, rs_error *error) {
    return save_display(state, path, false, error);
}

static bool save_jpeg(developer *state, const char *path, rs_error *error) {
    return save_display(state, path, true, error);
}

typedef struct exr_layers {
    void *pixels[PASS_COUNT + 1];
    size_t count;
    exr_channel channels[4 * (PASS_COUNT + 1) + CRYPTOMATTE_COMPONENTS];
    size_t channel_count;
    arena memory;
} exr_layers;

static bool add_layer(developer *state, const film_pass *pass, exr_layers *layers, rs_error *error) {
    const film_layout *layout = &state->sums->layout;
    uint32_t format = pass_needs_floats(pass) ? RS_FORMAT_FLOAT : state->options->exr_format;
    void **pixels = &layers->pixels[layers->count++];
    if (!develop_layer(state, pass, format, pixels, error))
        return false;
    if (format == RS_FORMAT_HALF && state->halves_lose_light) {
        free(*pixels);
        format = RS_FORMAT_FLOAT;
        if (!develop_layer(state, pass, format, pixels, error))
            return false;
    }
    const size_t bytes = format_bytes(format);
    const char *alpha = pass == &picture_pass && layout_has(layout, GROUP_transparency) ? "A" : "";
    const size_t stride = pass_stride(pass) * bytes;
    for (size_t i = 0; i < pass_stride(pass); i++) {
        const char *name = pass == &film_passes[PASS_cryptomatte] ? cryptomatte_channel(i, &layers->memory)
                           : i < 3                                ? pass->exr_channels[i]
                                                                  : alpha;
        if (!name)
            return FAIL_MEMORY(error, "the image");
        if (*name)
            layers->channels[layers->channel_count++] = (exr_channel){
                name, format, (char *)*pixels + i * bytes, stride, stride * layout->shape.crop.width};
    }
    return true;
}

enum {
    NAME_TABLES = 3
};

/* Adds the names behind the ids of the passes that are written. False when memory runs out. */
static bool add_names(const developer *state, arena *memory, exr_text *attributes, size_t *count) {
    const film *sums = state->sums;
    const struct {
        size_t pass;
        const char *attribute;
        const text_array *names;
    } tables[NAME_TABLES] = {{PASS_object_id, "raysplit.objects", &sums->object_names},
                             {PASS_material_id, "raysplit.materials", &sums->material_names},
                             {PASS_part_id, "raysplit.parts", &sums->part_names}};
    for (size_t i = 0; i < NAME_TABLES; i++) {
        if (!(state->options->passes >> tables[i].pass & 1))
            continue;
        attributes[*count] = (exr_text){tables[i].attribute, names_as_json(tables[i].names, memory)};
        if (!attributes[(*count)++].text)
            return false;
    }
    if (!(state->options->passes >> PASS_cryptomatte & 1))
        return true;
    *count += CRYPTOMATTE_ATTRIBUTES;
    return cryptomatte_attributes(sums, memory, attributes + *count - CRYPTOMATTE_ATTRIBUTES);
}

static bool write_layers(const developer *state, exr_layers *layers, const char *path, rs_error *error) {
    const film *sums = state->sums;
    const film_shape *shape = &sums->layout.shape;
    const stamp note = stamp_of(sums);
    char samples[16];
    snprintf(samples, sizeof samples, "%u", sums->samples_done);
    exr_text attributes[2 + NAME_TABLES + CRYPTOMATTE_ATTRIBUTES] = {{"comments", note.text},
                                                                     {"raysplit.samples", samples}};
    size_t count = 2;
    if (!add_names(state, &layers->memory, attributes, &count))
        return FAIL_MEMORY(error, path);
    const exr_request request = {
        shape->crop.width, shape->crop.height, layers->channels, layers->channel_count, attributes, count,
        shape->crop.x,     shape->crop.y,      shape->width,     shape->height};
    return write_exr(path, &request, state->threads, error);
}

static bool save_exr(developer *state, const char *path, rs_error *error) {
    exr_layers layers = {0};
    bool saved = add_layer(state, &picture_pass, &layers, error);
    for (size_t i = 0; saved && i < PASS_COUNT; i++)
        saved = !(state->options->passes >> i & 1) || add_layer(state, &film_passes[i], &layers, error);
    saved = saved && write_layers(state, &layers, path, error);
    for (size_t i = 0; i < layers.count; i++)
        free(layers.pixels[i]);
    arena_free(&layers.memory);
    return saved;
}

static bool save_part(developer *state, const char *path, rs_error *error) {
    return film_file_write(path, state->sums, error);
}

static const struct output_format {
    const char *extension;
    output_kind kind;
    bool (*save)(developer *state, const char *path, rs_error *error);
} formats[] = {
    {"png", OUTPUT_DISPLAY, save_png},   {"jpg", OUTPUT_DISPLAY, save_jpeg},
    {"jpeg", OUTPUT_DISPLAY, save_jpeg}, {"exr", OUTPUT_LINEAR, save_exr},
    {"part", OUTPUT_PART, save_part},
};

static const struct output_format *find_format(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

output_kind film_output_kind(const char *path) {
    const struct output_format *format = find_format(path);
    return format ? format->kind : OUTPUT_UNKNOWN;
}

bool film_output_check(const char *path, rs_rect crop, rs_error *error) {
    const struct output_format *format = find_format(path);
    if (format && format->save == save_jpeg &&
        (crop.width > JPEG_LONGEST_SIDE || crop.height > JPEG_LONGEST_SIDE))
        return FAIL_INPUT(error, "%s: a JPEG's sides are at most %d pixels; write a PNG", path,
                          JPEG_LONGEST_SIDE);
    if (format)
        return output_check_spares_inputs(path, error);
    char known[128] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s.%s",
                 i == 0                      ? ""
                 : i + 1 < COUNT_OF(formats) ? ", "
                                             : " or ",
                 formats[i].extension);
    return FAIL_INPUT(error, "%s: unknown image format; end the name with %s", path, known);
}

bool film_output_write(developer *state, const char *output, const char *path, rs_error *error) {
    state->device_failed = false;
    return find_format(output)->save(state, path, error);
}
