/* Reads the images, the materials and the world of USD's answer. */
#include "host/formats/common/textures.h"
#include "host/formats/usd/answer.h"

typedef struct usd_image {
    const cJSON *record;
    bool is_decoded;
    uint32_t index; /* Into model.images, or RS_NONE. */
} usd_image;

typedef ARRAY(usd_image) usd_images;

/* Gives the settings the image that a record names, or RS_NONE if it cannot be read. */
static bool find_image(usd_answer *answer, const usd_images *images, const cJSON *user,
                       texture_settings *settings) {
    const double number = usd_number(user, "image");
    if (!usd_fits(answer, number >= 0 && number < (double)images->count))
        return false;
    usd_image *source = &images->data[(size_t)number];
    importer *job = answer->job;
    const rs_array bytes = usd_array(answer, source->record, "bytes", 1);
    const input_file file = {
        .path = usd_text(source->record, "name"), .data = bytes.data, .size = bytes.count};
    if (!file.data)
        return import_image(job, job->file->path, 0, span_of(file.path), settings);
    const bool ok = source->is_decoded || import_load_image(job, job->file->path, 0, &file, &source->index);
    source->is_decoded = true;
    settings->image = source->index;
    return ok;
}

/* An input whose image is missing keeps the renderer's default. */
static bool add_textured(usd_answer *answer, const usd_images *images, const cJSON *input,
                         const cJSON *texture) {
    double value[3], wraps[2], rows[6];
    usd_numbers(input, value, 3);
    usd_numbers(usd_get(texture, "wraps"), wraps, 2);
    usd_numbers(usd_get(texture, "rows"), rows, 6);
    texture_settings settings = {.is_color = usd_number(texture, "is_color") != 0,
                                 .channel = (uint16_t)usd_number(texture, "channel"),
                                 .uv_set = (uint16_t)usd_number(texture, "uv_set"),
                                 .wraps = {(uint16_t)wraps[0], (uint16_t)wraps[1]},
                                 .invert = usd_number(texture, "invert")};
    memcpy(settings.rows, rows, sizeof rows);
    uint32_t index;
    return usd_fits(answer,
                    settings.channel <= CHANNEL_ALPHA && schema_find_key(NODE_MATERIAL, input->string)) &&
           find_image(answer, images, texture, &settings) && import_texture(answer->job, &settings, &index) &&
           (index == RS_NONE || import_input(answer->job, input->string, value, index));
}

static bool add_material(usd_answer *answer, const usd_images *images, const cJSON *material) {
    if (!import_node(answer->job, NODE_MATERIAL, span_of(usd_text(material, "name"))))
        return false;
    USD_EACH(input, material, "values") {
        const cJSON *texture = usd_get(usd_get(material, "textures"), input->string);
        /* A normal is nothing without its texture. */
        if (texture ? !add_textured(answer, images, input, texture)
                    : strcmp(input->string, "normal") != 0 && !usd_put(answer, NODE_MATERIAL, input))
            return false;
    }
    return true;
}

/* A texture's pixels are shared, so the world gets its own, in linear floats and tinted. */
static bool add_map(importer *job, uint32_t source, const double color[3]) {
    const image *texture = &job->model->images.data[source];
    const size_t count = (size_t)texture->width * texture->height;
    float *pixels = allocate_array(count, sizeof(float[3]));
    for (size_t i = 0; pixels && i < count; i++) {
        float rgba[4];
        image_pixel(texture, i, rgba);
        for (size_t c = 0; c < 3; c++)
            pixels[3 * i + c] = (float)fmin(
                color[c] * (texture->format == RS_FORMAT_FLOAT ? rgba[c] : srgb_to_linear(rgba[c])), 1e30);
    }
    image map = {texture->width, texture->height, RS_FORMAT_FLOAT, 3, .pixels = pixels};
    uint32_t index;
    return import_allocated(job, pixels) && import_add_image(job, &map, &index) &&
           import_vector(job, NODE_WORLD, "image", (double[3]){index});
}

static bool add_world(usd_answer *answer, const usd_images *images, const cJSON *world) {
    importer *job = answer->job;
    texture_settings settings = plain_texture(RS_NONE, true);
    double color[3];
    usd_numbers(usd_get(world, "color"), color, 3);
    if ((usd_get(world, "image") && !find_image(answer, images, world, &settings)) ||
        !import_node(job, NODE_WORLD, span_of("")))
        return false;
    if (settings.image == RS_NONE)
        return import_vector(job, NODE_WORLD, "color", color);
    return add_map(job, settings.image, color) && usd_put(answer, NODE_WORLD, usd_get(world, "x_axis")) &&
           usd_put(answer, NODE_WORLD, usd_get(world, "y_axis"));
}

bool usd_read_looks(usd_answer *answer) {
    usd_images images = {0};
    bool ok = true;
    USD_EACH(record, answer->root, "images")
    ok = ok && import_allocated(answer->job, ARRAY_PUSH(&images, (usd_image){record, false, RS_NONE}));
    USD_EACH(material, answer->root, "materials")
    ok = ok && add_material(answer, &images, material);
    USD_EACH(world, answer->root, "worlds")
    ok = ok && add_world(answer, &images, world);
    ARRAY_FREE(&images);
    return ok;
}
