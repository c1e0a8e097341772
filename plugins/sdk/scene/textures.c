/* Packs image textures. Texels keep their number format, and textures of one image share them. */
#include "plugins/sdk/scene/pack.h"

#include "kernel_src/scene/texture.h"

#include <stdlib.h>

typedef struct image_texture {
    uint32_t image, srgb;
} image_texture;

static const rs_parameter_spec image_parameters[] = {
    {"image", RS_PARAMETER_UINT, offsetof(image_texture, image), {0}, RS_INDEX, 0},
    {"srgb", RS_PARAMETER_UINT, offsetof(image_texture, srgb), {0}, RS_UNIT, 0},
    {0}};
const rs_node_kind rs_texture_nodes = {"texture", (const rs_node_type[]){{"image", image_parameters}, {0}}};

bool rs_scene_image(const rs_scene *scene, uint32_t index, rs_image *image, rs_error *error) {
    if (index >= scene->images.count)
        return rs_fail(error, RS_ERROR_INPUT, "the scene has no image %u", index);
    *image = RS_READ_ELEMENT(rs_image, scene->images, index);
    const uint32_t longest = 1u << 20;
    if (image->width == 0 || image->width > longest || image->rows.count == 0 ||
        image->rows.count > longest || image->channels == 0 || image->channels > 4 ||
        (image->format != RS_FORMAT_U8 && image->format != RS_FORMAT_U16 && image->format != RS_FORMAT_FLOAT))
        return rs_fail(error, RS_ERROR_INPUT, "image %u has a size or format that this device cannot take",
                       index);
    return true;
}

/* Spreads grey over three components, and adds an opaque alpha. */
static inline void widen_row(const unsigned char *from, const rs_image *image, size_t bytes,
                             const void *opaque, unsigned char *to) {
    const size_t color_step = image->channels >= 3 ? bytes : 0;
    const bool has_alpha = image->channels % 2 == 0;
    for (uint32_t x = 0; x < image->width; x++, from += image->channels * bytes, to += 4 * bytes) {
        for (size_t i = 0; i < 3; i++)
            memcpy(to + i * bytes, from + i * color_step, bytes);
        memcpy(to + 3 * bytes, has_alpha ? from + (image->channels - 1) * bytes : opaque, bytes);
    }
}

static bool pack_texels(rs_blob *texels, const rs_image *image, rs_texture_data *texture, rs_error *error) {
    texture->width = image->width;
    texture->height = (uint32_t)image->rows.count;
    texture->format = image->format == RS_FORMAT_U8    ? RS_TEXELS_BYTE
                      : image->format == RS_FORMAT_U16 ? RS_TEXELS_SHORT
                                                       : RS_TEXELS_FLOAT;
    const uint64_t row_bytes = (uint64_t)image->width * 4 << texture->format;
    if (!rs_blob_reserve(texels, row_bytes * texture->height, &texture->texels, error))
        return false;
    unsigned char *to = rs_blob_at(texels, texture->texels);
    for (uint32_t y = 0; y < texture->height; y++, to += row_bytes) {
        const unsigned char *from = RS_ELEMENT(unsigned char, image->rows, y);
        if (texture->format == RS_TEXELS_BYTE)
            widen_row(from, image, sizeof(uint8_t), &(uint8_t){UINT8_MAX}, to);
        else if (texture->format == RS_TEXELS_SHORT)
            widen_row(from, image, sizeof(uint16_t), &(uint16_t){UINT16_MAX}, to);
        else
            widen_row(from, image, sizeof(float), &(float){1}, to);
    }
    return true;
}

/* From a grid of texels. It only steers light sampling, but must not be 0 for a texture that is not black. */
static float estimate_mean(const rs_packed_scene *packed, rs_texture_data texture) {
    const uint32_t grid = 32;
    float sum = 0;
    for (uint32_t y = 0; y < grid; y++)
        for (uint32_t x = 0; x < grid; x++)
            sum += mean3(texel_at(&packed->header, packed->texels.bytes, texture, x * texture.width / grid,
                                  y * texture.height / grid));
    return max_f(sum / (float)(grid * grid), 1e-3f);
}

static bool pack_texture(rs_packed_scene *packed, uint64_t index, rs_texture_data *of_images,
                         rs_error *error) {
    image_texture read;
    rs_image image;
    if (!rs_node_read(&rs_texture_nodes, RS_ELEMENT(rs_node, packed->source.textures, index), 0, &read, NULL,
                      error) ||
        !rs_scene_image(&packed->source, read.image, &image, error))
        return false;
    if (of_images[read.image].width == 0 &&
        !pack_texels(&packed->texels, &image, &of_images[read.image], error))
        return false;
    rs_texture_data *texture =
        (rs_texture_data *)rs_blob_at(&packed->tables, packed->header.textures) + index;
    *texture = of_images[read.image];
    texture->srgb = read.srgb;
    packed->texture_means[index] = estimate_mean(packed, *texture);
    return true;
}

bool rs_pack_textures(rs_packed_scene *packed, rs_error *error) {
    for (int byte = 0; byte < 256; byte++)
        packed->header.srgb_to_linear[byte] = srgb_decode((float)byte / 255);
    const uint64_t count = packed->source.textures.count;
    rs_texture_data *of_images =
        rs_allocate(packed->source.images.count, sizeof *of_images, "textures", error);
    packed->texture_means = rs_allocate(count, sizeof(float), "textures", error);
    bool ok =
        of_images && packed->texture_means &&
        rs_blob_reserve(&packed->tables, count * sizeof(rs_texture_data), &packed->header.textures, error);
    for (uint64_t i = 0; ok && i < count; i++)
        ok = pack_texture(packed, i, of_images, error);
    free(of_images);
    return ok;
}
