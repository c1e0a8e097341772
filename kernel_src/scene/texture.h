/* Image textures: texels are decoded to linear values first, and then filtered bilinearly. */
#ifndef KERNEL_SCENE_TEXTURE_H
#define KERNEL_SCENE_TEXTURE_H

#include "kernel_src/film/srgb.h"
#include "kernel_src/scene/layout.h"

/* The two texels that a coordinate falls between, along one axis. */
typedef struct rs_texel_pair {
    uint32_t first, second;
    float share; /* Of the second. */
} rs_texel_pair;

RS_DEVICE rs_texel_pair texels_repeating(float coordinate, uint32_t size) {
    /* The clamp keeps NaN and infinity inside the image. */
    const float shifted = clamp_f(coordinate - floorf(coordinate), 0.0f, 1.0f) * (float)size + 0.5f;
    const uint32_t second = (uint32_t)(int32_t)shifted;
    const rs_texel_pair pair = {(second == 0 ? size : second) - 1, second >= size ? 0 : second,
                                shifted - (float)(int32_t)second};
    return pair;
}

RS_DEVICE rs_texel_pair texels_clamped(float coordinate, uint32_t size) {
    const float position = clamp_f(coordinate * (float)size - 0.5f, 0.0f, (float)(size - 1));
    const uint32_t first = (uint32_t)(int32_t)position;
    const rs_texel_pair pair = {first, min_u(first + 1, size - 1), position - (float)(int32_t)first};
    return pair;
}

/* Decodes red, green and blue from the low three bytes. */
RS_DEVICE rs_vec3 color_of_srgb_bytes(const RS_GLOBAL rs_scene_data *scene, uint32_t bytes) {
    return vec3(scene->srgb_to_linear[bytes & 255], scene->srgb_to_linear[(bytes >> 8) & 255],
                scene->srgb_to_linear[(bytes >> 16) & 255]);
}

RS_DEVICE_COLD rs_vec3 wide_texel(const RS_GLOBAL void *texels, rs_texture_data texture, uint64_t index) {
    if (texture.format == RS_TEXELS_FLOAT) {
        const RS_GLOBAL float *values = RS_OFFSET(float, texels, texture.texels) + 4 * index;
        return vec3(values[0], values[1], values[2]);
    }
    const RS_GLOBAL uint16_t *values = RS_OFFSET(uint16_t, texels, texture.texels) + 4 * index;
    const rs_vec3 color = scale3(vec3((float)values[0], (float)values[1], (float)values[2]), 1.0f / 65535.0f);
    return texture.srgb ? vec3(srgb_decode(color.x), srgb_decode(color.y), srgb_decode(color.z)) : color;
}

RS_DEVICE rs_vec3 texel_at(const RS_GLOBAL rs_scene_data *scene, const RS_GLOBAL void *texels,
                           rs_texture_data texture, uint32_t x, uint32_t y) {
    const uint64_t index = (uint64_t)y * texture.width + x;
    if (texture.format != RS_TEXELS_BYTE)
        return wide_texel(texels, texture, index);
    const uint32_t bytes = RS_OFFSET(uint32_t, texels, texture.texels)[index];
    if (texture.srgb)
        return color_of_srgb_bytes(scene, bytes);
    return scale3(vec3((float)(bytes & 255), (float)((bytes >> 8) & 255), (float)((bytes >> 16) & 255)),
                  1.0f / 255.0f);
}

/* (0, 0) is the image's bottom left corner. */
RS_DEVICE_COLD rs_vec3 texture_color(const RS_GLOBAL rs_scene_data *scene, const RS_GLOBAL void *texels,
                                     uint32_t index, rs_vec2 uv) {
    const rs_texture_data texture = RS_SCENE_TABLE(rs_texture_data, scene, textures)[index];
    const rs_texel_pair x = texels_repeating(uv.x, texture.width);
    const rs_texel_pair y = texels_repeating(1.0f - uv.y, texture.height);
    const rs_vec3 upper = mix3(texel_at(scene, texels, texture, x.first, y.first),
                               texel_at(scene, texels, texture, x.second, y.first), x.share);
    const rs_vec3 lower = mix3(texel_at(scene, texels, texture, x.first, y.second),
                               texel_at(scene, texels, texture, x.second, y.second), x.share);
    return mix3(upper, lower, y.share);
}

#endif
