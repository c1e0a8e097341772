#include "host/voxelize/texture.h"

#include "host/octree/voxel.h"

#include <math.h>
#include <string.h>

#define RS_DEVICE static inline
#include "common/texels.h"

static inline float mix_f(float a, float b, float share) {
    return a + (b - a) * share;
}

static bool is_alpha(const mip_texture *map, uint32_t channel) {
    return map->channels % 2 == 0 && channel + 1 == map->channels;
}

static uint8_t encode(const mip_texture *map, const srgb_tables *srgb, uint32_t channel, float linear) {
    return map->srgb && !is_alpha(map, channel) ? srgb_encode(srgb, linear)
                                                : (uint8_t)lroundf(fminf(linear, 1) * 255);
}

static void read_settings(const scene_node *source, mip_texture *map) {
    const char *channel = node_given(source, "channel") ? node_text(source, "channel") : "rgb";
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t wanted = channel[1] ? i : (uint32_t)strcspn("rgba", channel);
        map->picks[i] = wanted == 3         ? map->channels - (map->channels + 1) % 2
                        : map->channels > 2 ? wanted
                                            : 0;
    }
    for (size_t axis = 0; axis < 2; axis++) {
        vector_store(node_vector(source, axis ? "v_row" : "u_row"), map->rows[axis]);
        map->wraps[axis] = (uint32_t)node_number(source, axis ? "wrap_v" : "wrap_u");
    }
    map->is_nearest = node_number(source, "filter") != 0;
    map->uv_set = (uint32_t)node_number(source, "uv_set");
    map->invert = node_number(source, "invert");
}

/* Voxels keep 8 bits, so deeper images are cut to that first. */
static bool make_first_level(const image *picture, mip_texture *map) {
    const size_t count = (size_t)picture->width * picture->height * picture->channels;
    map->levels[0] = (mip_level){{(int32_t)picture->width, (int32_t)picture->height}, picture->pixels};
    if (picture->format == RS_FORMAT_U8)
        return true;
    uint8_t *texels = map->owned[0] = malloc(count);
    const srgb_tables *srgb = srgb_get_tables();
    for (size_t i = 0; texels && i < count; i++)
        texels[i] =
            picture->format == RS_FORMAT_U16
                ? (uint8_t)((((const uint16_t *)picture->pixels)[i] + 128) / 257)
                : encode(map, srgb, (uint32_t)(i % map->channels), ((const float *)picture->pixels)[i]);
    map->levels[0].texels = texels;
    return texels != NULL;
}

/* Four texels around a point, row by row, and the shares of the right ones and of the lower row. */
typedef struct texel_square {
    const uint8_t *texels[4];
    float top, bottom, down;
} texel_square;

static inline texel_square weighed_by_alpha(const mip_texture *map, texel_square around) {
    float alpha[4];
    for (size_t i = 0; i < 4; i++)
        alpha[i] = around.texels[i][map->channels - 1];
    around.down = share_by_alpha(mix_f(alpha[0], alpha[1], around.top),
                                 mix_f(alpha[2], alpha[3], around.bottom), around.down);
    around.top = share_by_alpha(alpha[0], alpha[1], around.top);
    around.bottom = share_by_alpha(alpha[2], alpha[3], around.bottom);
    return around;
}

static inline float filter(const float *decoded, const texel_square *around, size_t channel) {
    const uint8_t *const *texels = around->texels;
    return mix_f(mix_f(decoded[texels[0][channel]], decoded[texels[1][channel]], around->top),
                 mix_f(decoded[texels[2][channel]], decoded[texels[3][channel]], around->bottom),
                 around->down);
}

static bool add_level(mip_texture *map) {
    const mip_level *above = &map->levels[map->level_count - 1];
    const size_t width = (size_t)above->size[0], height = (size_t)above->size[1], channels = map->channels;
    const size_t half_width = (width + 1) / 2, half_height = (height + 1) / 2;
    uint8_t *texel = map->owned[map->level_count] = allocate_array(half_width * half_height, channels);
    map->levels[map->level_count++] = (mip_level){{(int32_t)half_width, (int32_t)half_height}, texel};
    const srgb_tables *srgb = srgb_get_tables();
    for (size_t y = 0; texel && y < height; y += 2) {
        const size_t down = y + 1 < height ? width * channels : 0;
        for (size_t x = 0; x < width; x += 2) {
            const size_t right = x + 1 < width ? channels : 0;
            const uint8_t *first = above->texels + (y * width + x) * channels;
            const texel_square plain = {
                {first, first + right, first + down, first + down + right}, 0.5F, 0.5F, 0.5F};
            const texel_square colors = map->weighs_by_alpha ? weighed_by_alpha(map, plain) : plain;
            for (uint32_t c = 0; c < channels; c++)
                *texel++ =
                    encode(map, srgb, c,
                           filter(map->decoded[is_alpha(map, c)], is_alpha(map, c) ? &plain : &colors, c));
        }
    }
    return texel != NULL;
}

bool mip_make(const model *owner, uint32_t texture, bool weighs_by_alpha, mip_texture *out) {
    const scene_node *source = model_node(owner, NODE_TEXTURE, texture);
    const image *picture = &owner->images.data[(size_t)node_number(source, "image")];
    *out = (mip_texture){.level_count = 1,
                         .channels = picture->channels,
                         .weighs_by_alpha = weighs_by_alpha && picture->channels % 2 == 0,
                         .srgb = node_number(source, "srgb") != 0 || picture->format == RS_FORMAT_FLOAT};
    for (size_t i = 0; i < 256; i++) {
        out->decoded[1][i] = (float)i / 255;
        out->decoded[0][i] = out->srgb ? srgb_get_tables()->to_linear[i] : out->decoded[1][i];
    }
    read_settings(source, out);
    bool ok = make_first_level(picture, out);
    for (const mip_level *last = out->levels; ok && (last->size[0] > 1 || last->size[1] > 1); last++)
        ok = add_level(out);
    return ok;
}

void mip_free(mip_texture *map) {
    for (size_t level = 0; level < MIP_LEVELS; level++)
        free(map->owned[level]);
}

uint32_t mip_choose(const mip_texture *map, double uv_area) {
    const double texels = uv_area * map->levels[0].size[0] * map->levels[0].size[1];
    uint32_t level = 0;
    while (level + 1 < map->level_count && texels >= (double)((uint64_t)4 << (2 * level)))
        level++;
    return level;
}

void mip_sample(const mip_texture *map, uint32_t level, const float uv[2], float out[3]) {
    const mip_level *layer = &map->levels[level];
    const rs_texel_pair x = texels_wrapped(uv[0], (uint32_t)layer->size[0], map->wraps[0]);
    const rs_texel_pair y = texels_wrapped(1 - uv[1], (uint32_t)layer->size[1], map->wraps[1]);
    const bool is_nearest = map->is_nearest && level == 0;
    const float across = is_nearest ? roundf(x.share) : x.share,
                down = is_nearest ? roundf(y.share) : y.share;
    const size_t channels = map->channels, left = x.first * channels, right = x.second * channels;
    const uint8_t *upper = layer->texels + y.first * (size_t)layer->size[0] * channels;
    const uint8_t *lower = layer->texels + y.second * (size_t)layer->size[0] * channels;
    texel_square around = {{upper + left, upper + right, lower + left, lower + right}, across, across, down};
    if (map->weighs_by_alpha)
        around = weighed_by_alpha(map, around);
    const float *decoded = map->decoded[is_alpha(map, map->picks[0])];
    UNROLLED
    for (size_t i = 0; i < 3; i++)
        out[i] = map->picks[i] == channels ? 1 : filter(decoded, &around, map->picks[i]);
    for (size_t i = 0; i < 3 && map->invert != 0; i++)
        out[i] = 1 - (float)map->invert * out[i];
}
