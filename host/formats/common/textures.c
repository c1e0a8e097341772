#include "host/formats/common/textures.h"

#include "host/image/shared.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool import_texture(importer *job, const texture_settings *settings, uint32_t *texture) {
    static const char *const channels[] = {"rgb", "r", "g", "b", "a"};
    *texture = RS_NONE;
    if (settings->image == RS_NONE)
        return true;
    job->textures.record_size = sizeof *settings;
    if (!import_allocated(job, record_set_intern(&job->textures, settings, texture)))
        return false;
    return *texture < model_count(job->model, NODE_TEXTURE) ||
           (import_node(job, NODE_TEXTURE, span_of("")) &&
            import_vector(job, NODE_TEXTURE, "image", (double[3]){settings->image}) &&
            import_number(job, NODE_TEXTURE, "srgb",
                          settings->is_color &&
                              job->model->images.data[settings->image].format != RS_FORMAT_FLOAT) &&
            (settings->channel == CHANNEL_RGB ||
             import_word(job, NODE_TEXTURE, "channel", channels[settings->channel])) &&
            import_number(job, NODE_TEXTURE, "wrap_u", settings->wraps[0]) &&
            import_number(job, NODE_TEXTURE, "wrap_v", settings->wraps[1]) &&
            import_number(job, NODE_TEXTURE, "filter", settings->is_nearest) &&
            import_number(job, NODE_TEXTURE, "uv_set", settings->uv_set) &&
            import_number(job, NODE_TEXTURE, "invert", settings->invert) &&
            import_vector(job, NODE_TEXTURE, "u_row", settings->rows[0]) &&
            import_vector(job, NODE_TEXTURE, "v_row", settings->rows[1]));
}

bool import_add_image(importer *job, image *picture, uint32_t *image_index) {
    *image_index = (uint32_t)job->model->images.count;
    const bool ok = ARRAY_PUSH(&job->model->images, *picture);
    if (!ok)
        image_free(picture);
    *picture = (image){0};
    return import_allocated(job, ok);
}

bool import_load_image(importer *job, const char *referrer, size_t line, const input_file *file,
                       uint32_t *image_index) {
    image picture;
    rs_error cause = NO_ERROR;
    *image_index = RS_NONE;
    if (file->data ? texture_decode(file, job->threads, &picture, &cause)
                   : texture_load(file->path, job->threads, &picture, &cause)) {
        image_warn_of_values(&picture, file->path, job->sink);
        return import_add_image(job, &picture, image_index);
    }
    if (cause.kind != RS_ERROR_INPUT) {
        *job->error = cause;
        return false;
    }
    import_warn_once(job, referrer, line, "a texture is left out: %s", cause.message);
    return true;
}

bool import_image(importer *job, const char *referrer, size_t line, span name, texture_settings *settings) {
    uint32_t *image_index = &settings->image;
    char *path;
    if (!import_find_file(job, referrer, line, name, &path))
        return false;
    const bool ok =
        string_map_get(&job->images_by_path, span_of(path), image_index) ||
        (import_load_image(job, referrer, line, &(input_file){.path = path}, image_index) &&
         import_allocated(job, string_map_put(&job->images_by_path, span_of(path), *image_index)));
    if (ok && settings->is_color && *image_index != RS_NONE &&
        job->model->images.data[*image_index].tags.has_other_profile)
        import_warn_once(job, referrer, line, OTHER_PROFILE_MESSAGE, path);
    free(path);
    return ok;
}

/* A normal map is blue. Lossy compression tints a grey image a little. */
static bool is_grey(const image *picture) {
    const size_t count = (size_t)picture->width * picture->height, step = count / 1024 | 1;
    double tint = 0;
    size_t taken = 0;
    for (size_t i = 0; i < count; i += step, taken++) {
        float rgba[4];
        image_pixel(picture, i, rgba);
        tint += rgba[2] - (rgba[0] + rgba[1]) / 2;
    }
    return tint < 0.1 * (double)taken;
}

static double height_at(const image *heights, size_t x, size_t y) {
    float rgba[4];
    image_pixel(heights, y % heights->height * heights->width + x % heights->width, rgba);
    return rgba[0];
}

/* No format gives a height map a unit. With this one, a sharp edge from black to white leans 63 degrees. */
static bool make_normals(const image *heights, image *normals) {
    const double height_texels = 4;
    uint8_t *encoded = allocate_array((size_t)heights->width * heights->height, 3);
    if (!encoded)
        return false;
    *normals = (image){.width = heights->width,
                       .height = heights->height,
                       .format = RS_FORMAT_U8,
                       .channels = 3,
                       .pixels = encoded};
    for (size_t y = heights->height; y < 2 * (size_t)heights->height; y++) {
        for (size_t x = heights->width; x < 2 * (size_t)heights->width; x++) {
            const double right =
                height_texels * (height_at(heights, x - 1, y) - height_at(heights, x + 1, y));
            const double up = height_texels * (height_at(heights, x, y + 1) - height_at(heights, x, y - 1));
            const double normal[3] = {right, up, 2}, length = sqrt(right * right + up * up + 4);
            for (size_t c = 0; c < 3; c++)
                *encoded++ = (uint8_t)lround((normal[c] / length + 1) * (UINT8_MAX / 2.0));
        }
    }
    return true;
}

bool import_heights_as_normals(importer *job, uint32_t *image_index) {
    const image *heights = &job->model->images.data[*image_index];
    char key[32]; /* No path holds a zero byte. */
    const span name = {key, key + snprintf(key, sizeof key, "%c%u", 0, *image_index)};
    if (string_map_get(&job->images_by_path, name, image_index) || !is_grey(heights))
        return true;
    image normals;
    return import_allocated(job, texture_derive(heights, "normals", make_normals, &normals)) &&
           import_add_image(job, &normals, image_index) &&
           import_allocated(job, string_map_put(&job->images_by_path, name, *image_index));
}
