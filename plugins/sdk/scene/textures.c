/* Packs textures. Texels keep their number format, and textures of the same pixels share them. Each texture
 * has a twin in the second half of the table, which filters by alpha. */
#include "plugins/sdk/scene/pack.h"

#include "kernel_src/scene/texture.h"

#include <stdlib.h>

typedef struct texture_node {
    rs_texture_data data;
    uint32_t image;
} texture_node;

_Static_assert(RS_UV_SETS == 4, "the table of parameters gives the range of uv_set");

#define RS_NODE texture_node
/* The types are in the order of RS_TEXTURE_... */
const rs_node_kind rs_texture_nodes = {"texture", RS_WORDS("image", "checker", "noise"),
                                       RS_PARAMETERS(RS_TEXTURE_PARAMETERS)};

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

static uint64_t row_bytes(const rs_image_data *texture) {
    return (uint64_t)texture->width * 4 << texture->format;
}

static bool reserve_texels(rs_blob *texels, const rs_image *image, rs_image_data *texture, rs_error *error) {
    texture->width = image->width;
    texture->height = (uint32_t)image->rows.count;
    texture->format = image->format == RS_FORMAT_U8    ? RS_TEXELS_BYTE
                      : image->format == RS_FORMAT_U16 ? RS_TEXELS_SHORT
                                                       : RS_TEXELS_FLOAT;
    return rs_blob_reserve(texels, row_bytes(texture) * texture->height, &texture->texels, error);
}

/* Brings an image's texels into the host's memory, once in a load. `written` is a set of their offsets. */
static bool write_texels(rs_blob *texels, const rs_image *image, const rs_image_data *texture,
                         rs_key_map *written, rs_error *error) {
    if (rs_key_map_get(written, texture->texels) != RS_NONE)
        return true;
    if (!rs_blob_reserve(texels, 0, &(uint32_t){0}, error) ||
        !rs_key_map_put(written, texture->texels, 0, error))
        return false;
    unsigned char *to = rs_blob_at(texels, texture->texels);
    for (uint32_t y = 0; y < texture->height; y++, to += row_bytes(texture)) {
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
static float estimate_mean(const rs_packed_scene *packed, const rs_texture_data *texture) {
    const rs_scene_buffers buffers = {.scene = &packed->header, .texels = packed->texels.bytes};
    const int grid = 16;
    float sum = 0;
    for (int y = 0; y < grid; y++)
        for (int x = 0; x < grid; x++) {
            const rs_texel_place place = texel_place(
                mapping_of(texture), vec2(((float)x + 0.5f) / (float)grid, ((float)y + 0.5f) / (float)grid));
            sum += mean3(image_color(buffers, texture, place.x, place.y));
        }
    return max_f(sum / (float)(grid * grid), 1e-3f);
}

/* With no hash, images are the same if they are views of the same pixels. */
uint64_t rs_image_key(const rs_packed_scene *packed, const rs_image *image) {
    const uint64_t view[] = {(uintptr_t)image->rows.data,
                             image->rows.count,
                             image->rows.stride,
                             image->width,
                             image->channels,
                             image->format};
    return rs_content_key(packed, image->hash, RS_MIX(0, view));
}

/* `mean` is a part with no bytes, which spares reading the texels again. */
static bool attach_image(rs_packed_scene *packed, texture_node *node, rs_key_map *written, float *mean,
                         rs_error *error) {
    rs_image image = {0};
    if (!rs_scene_image(&packed->source, node->image, &image, error))
        return false;
    rs_blob *texels = &packed->texels;
    rs_texture_data *texture = &node->data;
    texture->srgb = texture->srgb && texture->channel != RS_TEXTURE_ALPHA;
    const uint64_t key = rs_image_key(packed, &image), mean_key = RS_MIX(key, *texture);
    if (!(rs_parts_recall(texels, key, &texture->image, sizeof texture->image) ||
          (reserve_texels(texels, &image, &texture->image, error) &&
           write_texels(texels, &image, &texture->image, written, error))) ||
        !rs_parts_remember(texels, key, &texture->image, sizeof texture->image, error))
        return false;
    if (!rs_parts_recall(texels, mean_key, mean, sizeof *mean)) {
        if (!write_texels(texels, &image, &texture->image, written, error))
            return false;
        *mean = estimate_mean(packed, texture);
    }
    return rs_parts_remember(texels, mean_key, mean, sizeof *mean, error);
}

/* A pattern stays where it is in the user's coordinates, whichever origin the scene is given. */
static rs_vec3 pattern_shift(const double *origin, double scale) {
    return vec3((float)fmod(origin[0] * scale, RS_PATTERN_PERIOD),
                (float)fmod(origin[1] * scale, RS_PATTERN_PERIOD),
                (float)fmod(origin[2] * scale, RS_PATTERN_PERIOD));
}

static bool pack_texture(rs_packed_scene *packed, uint64_t index, rs_key_map *written, rs_error *error) {
    texture_node node;
    memset(&node, 0, sizeof node); /* Its padding too, for the sake of its key. */
    rs_texture_data *texture = &node.data;
    if (!rs_node_read(&rs_texture_nodes, RS_ELEMENT(rs_node, packed->source.textures, index), 0, &node,
                      &texture->kind, error) ||
        (texture->kind == RS_TEXTURE_IMAGE &&
         !attach_image(packed, &node, written, &packed->texture_means[index], error)))
        return false;
    texture->shift = pattern_shift(packed->source.origin, texture->scale);
    texture->scale /= texture->in_world ? packed->scale : 1;
    if (texture->kind != RS_TEXTURE_IMAGE)
        packed->texture_means[index] = mean3(mix3(texture->color_a, texture->color_b, 0.5f));
    rs_texture_data *table = rs_blob_at(&packed->tables, packed->header.textures);
    const uint64_t twin = packed->source.textures.count + index;
    table[index] = table[twin] = *texture;
    table[twin].weighs_by_alpha = 1;
    packed->texture_means[twin] = packed->texture_means[index];
    return true;
}

uint32_t rs_texture_under_alpha(const rs_packed_scene *packed, uint32_t color, uint32_t alpha) {
    if (color == RS_NONE || alpha == RS_NONE)
        return color;
    const rs_texture_data *table = rs_blob_at(&packed->tables, packed->header.textures);
    const bool is_own_alpha = table[color].kind == RS_TEXTURE_IMAGE &&
                              table[alpha].kind == RS_TEXTURE_IMAGE &&
                              table[color].image.texels == table[alpha].image.texels &&
                              table[alpha].channel == RS_TEXTURE_ALPHA && table[alpha].invert == 0;
    return is_own_alpha ? color + (uint32_t)packed->source.textures.count : color;
}

bool rs_pack_textures(rs_packed_scene *packed, rs_error *error) {
    for (int byte = 0; byte < 256; byte++)
        packed->header.srgb_to_linear[byte] = srgb_decode((float)byte / 255);
    const uint64_t count = packed->source.textures.count;
    rs_key_map written = {0};
    packed->texture_means = rs_allocate(2 * count, sizeof(float), "textures", error);
    bool ok = packed->texture_means && rs_blob_reserve(&packed->tables, 2 * count * sizeof(rs_texture_data),
                                                       &packed->header.textures, error);
    for (uint64_t i = 0; ok && i < count; i++)
        ok = pack_texture(packed, i, &written, error);
    rs_key_map_free(&written);
    return ok;
}
