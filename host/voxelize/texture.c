#include "host/voxelize/texture.h"

#include "host/octree/voxel.h"

#include <string.h>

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
        map->wraps[axis] = *node_text(source, axis ? "wrap_v" : "wrap_u");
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

/* The mean of four values of one channel, each of which counts by its texel's alpha, `to_alpha` bytes on. */
static float mean_by_alpha(const mip_texture *map, const uint8_t *const values[4], size_t to_alpha,
                           const float shares[4], float plain) {
    float sum = 0, weight = 0;
    for (size_t i = 0; i < 4; i++) {
        sum += shares[i] * (float)values[i][to_alpha] * map->decoded[0][*values[i]];
        weight += shares[i] * (float)values[i][to_alpha];
    }
    return weight > 0 ? sum / weight : plain;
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
            for (uint32_t c = 0; c < channels; c++) {
                const uint8_t *first = above->texels + (y * width + x) * channels + c;
                const float *decoded = map->decoded[is_alpha(map, c)];
                const float sum = decoded[*first] + decoded[first[right]] + decoded[first[down]] +
                                  decoded[first[down + right]];
                const uint8_t *const four[] = {first, first + right, first + down, first + down + right};
                *texel++ =
                    encode(map, srgb, c,
                           map->weighs_by_alpha && !is_alpha(map, c)
                               ? mean_by_alpha(map, four, channels - 1 - c, (float[4]){1, 1, 1, 1}, sum / 4)
                               : sum / 4);
            }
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

/* Gives the two texels on either side of a coordinate, and returns the second one's share. */
static inline float straddle(float coordinate, int32_t size, char wrap, size_t texels[2]) {
    float unit = fabsf(coordinate) < 1e6F ? coordinate : 0;
    if (wrap == 'r') {
        unit -= (float)((int32_t)unit - (unit < 0));
    } else {
        unit = wrap == 'c' ? fminf(fmaxf(unit, 0), 1) : fabsf(remainderf(unit, 2));
    }
    const float raised = unit * (float)size + 0.5F;
    const int32_t second = (int32_t)raised;
    texels[0] = (size_t)(second > 0 ? second - 1 : wrap == 'r' ? size - 1 : 0);
    texels[1] = (size_t)(second < size ? second : wrap == 'r' ? 0 : size - 1);
    return raised - (float)second;
}

void mip_sample(const mip_texture *map, uint32_t level, const float uv[2], float out[3]) {
    const mip_level *layer = &map->levels[level];
    size_t columns[2], rows[2];
    float across = straddle(uv[0], layer->size[0], map->wraps[0], columns);
    float down = straddle(1 - uv[1], layer->size[1], map->wraps[1], rows);
    if (map->is_nearest && level == 0) {
        across = roundf(across);
        down = roundf(down);
    }
    const size_t channels = map->channels, left = columns[0] * channels, right = columns[1] * channels;
    const uint8_t *upper = layer->texels + rows[0] * (size_t)layer->size[0] * channels;
    const uint8_t *lower = layer->texels + rows[1] * (size_t)layer->size[0] * channels;
    const float *decoded = map->decoded[is_alpha(map, map->picks[0])];
    UNROLLED
    for (size_t i = 0; i < 3; i++) {
        const size_t c = map->picks[i];
        if (c == channels) {
            out[i] = 1;
            continue;
        }
        const float top =
            decoded[upper[left + c]] + across * (decoded[upper[right + c]] - decoded[upper[left + c]]);
        const float bottom =
            decoded[lower[left + c]] + across * (decoded[lower[right + c]] - decoded[lower[left + c]]);
        out[i] = top + down * (bottom - top);
        if (map->weighs_by_alpha) {
            const uint8_t *const four[] = {upper + left + c, upper + right + c, lower + left + c,
                                           lower + right + c};
            const float shares[] = {(1 - across) * (1 - down), across * (1 - down), (1 - across) * down,
                                    across * down};
            out[i] = mean_by_alpha(map, four, channels - 1 - c, shares, out[i]);
        }
    }
    for (size_t i = 0; i < 3 && map->invert != 0; i++)
        out[i] = 1 - (float)map->invert * out[i];
}
