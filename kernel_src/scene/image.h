/* Image textures: texels are decoded to linear values first, and then filtered bilinearly. */
#ifndef KERNEL_SCENE_IMAGE_H
#define KERNEL_SCENE_IMAGE_H

#include "common/texels.h"
#include "kernel_src/film/srgb.h"
#include "kernel_src/scene/attributes.h"

/* One component of a texel of 16 or 32 bits. */
RS_DEVICE_COLD float wide_component(const RS_GLOBAL void *texels, const RS_GLOBAL rs_texture_data *texture,
                                    uint64_t index, bool srgb) {
    if (texture->image.format == RS_TEXELS_FLOAT)
        return RS_OFFSET(float, texels, texture->image.texels)[index];
    const float value = (float)RS_OFFSET(uint16_t, texels, texture->image.texels)[index] / 65535.0f;
    return srgb ? srgb_decode(value) : value;
}

RS_DEVICE float texel_component(rs_scene_buffers buffers, const RS_GLOBAL rs_texture_data *texture,
                                uint64_t index, bool srgb) {
    if (texture->image.format != RS_TEXELS_BYTE)
        return wide_component(buffers.texels, texture, index, srgb);
    const uint8_t value = RS_OFFSET(uint8_t, buffers.texels, texture->image.texels)[index];
    return srgb ? buffers.scene->srgb_to_linear[value] : (float)value / 255.0f;
}

/* The four texels around a point, by the index of their first component. */
typedef struct rs_texel_square {
    uint64_t top_left, top_right, bottom_left, bottom_right;
    float top_share, bottom_share; /* Of the right texel within each row. */
    float row_share;               /* Of the bottom row. */
} rs_texel_square;

RS_DEVICE float filter_values(const RS_PRIVATE rs_texel_square *around, float top_left, float top_right,
                              float bottom_left, float bottom_right) {
    return mix_f(mix_f(top_left, top_right, around->top_share),
                 mix_f(bottom_left, bottom_right, around->bottom_share), around->row_share);
}

/* Bytes are by far the commonest, so the format is asked only once for them. */
RS_DEVICE float filter_channel(rs_scene_buffers buffers, const RS_GLOBAL rs_texture_data *texture,
                               const RS_PRIVATE rs_texel_square *around, uint32_t channel) {
    const bool srgb = texture->srgb != 0;
    if (texture->image.format != RS_TEXELS_BYTE)
        return filter_values(around,
                             wide_component(buffers.texels, texture, around->top_left + channel, srgb),
                             wide_component(buffers.texels, texture, around->top_right + channel, srgb),
                             wide_component(buffers.texels, texture, around->bottom_left + channel, srgb),
                             wide_component(buffers.texels, texture, around->bottom_right + channel, srgb));
    const RS_GLOBAL uint8_t *bytes = RS_OFFSET(uint8_t, buffers.texels, texture->image.texels) + channel;
    const uint8_t a = bytes[around->top_left], b = bytes[around->top_right];
    const uint8_t c = bytes[around->bottom_left], d = bytes[around->bottom_right];
    const RS_GLOBAL float *linear = buffers.scene->srgb_to_linear;
    return srgb ? filter_values(around, linear[a], linear[b], linear[c], linear[d])
                : filter_values(around, (float)a, (float)b, (float)c, (float)d) / 255.0f;
}

/* Filters as if the colours were premultiplied, so that a transparent texel, which is often black, adds no
 * rim to its neighbours. */
RS_DEVICE void weigh_by_alpha(rs_scene_buffers buffers, const RS_GLOBAL rs_texture_data *texture,
                              RS_PRIVATE rs_texel_square *around) {
    const float top_left = texel_component(buffers, texture, around->top_left + RS_TEXTURE_ALPHA, false);
    const float top_right = texel_component(buffers, texture, around->top_right + RS_TEXTURE_ALPHA, false);
    const float bottom_left =
        texel_component(buffers, texture, around->bottom_left + RS_TEXTURE_ALPHA, false);
    const float bottom_right =
        texel_component(buffers, texture, around->bottom_right + RS_TEXTURE_ALPHA, false);
    around->row_share =
        share_by_alpha(mix_f(top_left, top_right, around->top_share),
                       mix_f(bottom_left, bottom_right, around->bottom_share), around->row_share);
    around->top_share = share_by_alpha(top_left, top_right, around->top_share);
    around->bottom_share = share_by_alpha(bottom_left, bottom_right, around->bottom_share);
}

/* Where a point lies among an image's texels. */
typedef struct rs_texel_place {
    rs_texel_pair x, y;
} rs_texel_place;

RS_DEVICE rs_texel_pair texels_taken(float coordinate, uint32_t size, uint32_t wrap, uint32_t nearest) {
    const rs_texel_pair around = texels_wrapped(coordinate, size, wrap);
    const uint32_t nearer = choose_u(float_to_bits(around.share - 0.5f) >> 31, around.first, around.second);
    const rs_texel_pair taken = {choose_u(nearest, nearer, around.first),
                                 choose_u(nearest, nearer, around.second), around.share};
    return taken;
}

/* (0, 0) is the image's bottom left corner. */
RS_DEVICE rs_texel_place texel_place(const RS_PRIVATE rs_texture_mapping *mapping, rs_vec2 uv) {
    const rs_texel_place place = {
        texels_taken(uv.x, mapping->image.width, mapping->wrap_u, mapping->nearest),
        texels_taken(1.0f - uv.y, mapping->image.height, mapping->wrap_v, mapping->nearest)};
    return place;
}

RS_DEVICE_SHARED rs_vec3 image_color(rs_scene_buffers buffers, const RS_GLOBAL rs_texture_data *texture,
                                     rs_texel_pair x, rs_texel_pair y) {
    const uint64_t width = texture->image.width;
    rs_texel_square around = {4 * (y.first * width + x.first),
                              4 * (y.first * width + x.second),
                              4 * (y.second * width + x.first),
                              4 * (y.second * width + x.second),
                              x.share,
                              x.share,
                              y.share};
    if (texture->weighs_by_alpha)
        weigh_by_alpha(buffers, texture, &around);
    const bool colored = texture->channel == RS_TEXTURE_RGB;
    rs_vec3 color = splat3(filter_channel(buffers, texture, &around, colored ? 0 : texture->channel));
    if (colored) {
        color.y = filter_channel(buffers, texture, &around, 1);
        color.z = filter_channel(buffers, texture, &around, 2);
    }
    return texture->invert == 0.0f ? color
                                   : max3(add_scaled3(splat3(1.0f), color, -texture->invert), splat3(0.0f));
}

#endif
