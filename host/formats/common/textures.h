/* Adds images and textures to a model, each once however often a file uses it. */
#ifndef HOST_FORMATS_COMMON_TEXTURES_H
#define HOST_FORMATS_COMMON_TEXTURES_H

#include "host/formats/common/importer.h"

enum {
    CHANNEL_RGB,
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_ALPHA
};

enum {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR
};

/* How to sample an image, as docs/device-abi.md has it. There is no padding, so that bytes can be compared.
 */
typedef struct texture_settings {
    uint32_t image; /* Into model.images; RS_NONE gives the texture RS_NONE. */
    uint16_t is_color, channel, uv_set, is_nearest, wraps[2];
    double invert;
    double rows[2][3];
} texture_settings;

static inline texture_settings plain_texture(uint32_t image_index, bool is_color) {
    return (texture_settings){.image = image_index, .is_color = is_color, .rows = {{1}, {0, 1}}};
}

bool import_texture(importer *job, const texture_settings *settings, uint32_t *texture);

/* Takes over the picture, whatever the result. */
bool import_add_image(importer *job, image *picture, uint32_t *image_index);

/* Adds the image in the file's data, or if it has none, at its path. One that cannot be read only warns, for
 * line `line` of the file `referrer`, and gives RS_NONE. */
bool import_load_image(importer *job, const char *referrer, size_t line, const input_file *file,
                       uint32_t *image_index);

/* Likewise, gives the settings the image that this line names. */
bool import_image(importer *job, const char *referrer, size_t line, span name, texture_settings *settings);

/* If the image is grey, and so holds heights, replaces the index with that of a normal map made of it. */
bool import_heights_as_normals(importer *job, uint32_t *image_index);

#endif
