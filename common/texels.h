/* Which texels a bilinear filter takes, and how much each counts.
 * The kernels and the host's voxelizer both use this. Whoever includes it defines RS_DEVICE first. */
#ifndef COMMON_TEXELS_H
#define COMMON_TEXELS_H

#define RS_WRAP_REPEAT 0u
#define RS_WRAP_CLAMP 1u
#define RS_WRAP_MIRROR 2u

/* The two texels that a coordinate falls between, along one axis. */
typedef struct rs_texel_pair {
    uint32_t first, second;
    float share; /* Of the second. */
} rs_texel_pair;

/* Between 0 and `last`; NaN gives 0. */
RS_DEVICE float texel_clamp(float position, float last) {
    const float above = position > 0.0f ? position : 0.0f;
    return above < last ? above : last;
}

RS_DEVICE rs_texel_pair texels_repeating(float coordinate, uint32_t size) {
    /* The clamp keeps NaN and infinity inside the image. */
    const float shifted = texel_clamp(coordinate - floorf(coordinate), 1.0f) * (float)(int32_t)size + 0.5f;
    const uint32_t second = (uint32_t)(int32_t)shifted;
    const rs_texel_pair pair = {(second == 0 ? size : second) - 1, second >= size ? 0 : second,
                                shifted - (float)(int32_t)second};
    return pair;
}

RS_DEVICE rs_texel_pair texels_clamped(float coordinate, uint32_t size) {
    const float position = texel_clamp(coordinate * (float)(int32_t)size - 0.5f, (float)(int32_t)(size - 1));
    const uint32_t first = (uint32_t)(int32_t)position;
    const rs_texel_pair pair = {first, first + 1 < size - 1 ? first + 1 : size - 1,
                                position - (float)(int32_t)first};
    return pair;
}

/* It chooses by arithmetic, which a compiler can put into the lanes of a vector. */
RS_DEVICE rs_texel_pair texels_wrapped(float coordinate, uint32_t size, uint32_t wrap) {
    const float mirrored = fabsf(coordinate - 2.0f * floorf(0.5f * coordinate + 0.5f));
    const rs_texel_pair bounded = texels_clamped(wrap == RS_WRAP_MIRROR ? mirrored : coordinate, size);
    const rs_texel_pair repeating = texels_repeating(coordinate, size);
    const uint32_t ends = (wrap + 1) / 2, repeats = 1 - ends;
    const rs_texel_pair pair = {
        ends * bounded.first + repeats * repeating.first, ends * bounded.second + repeats * repeating.second,
        (float)(int32_t)ends * bounded.share + (float)(int32_t)repeats * repeating.share};
    return pair;
}

/* The second one's share of a mix of two colours, once each counts by its alpha. */
RS_DEVICE float share_by_alpha(float first_alpha, float second_alpha, float share) {
    const float second = second_alpha * share, both = first_alpha * (1.0f - share) + second;
    return first_alpha == second_alpha || !(both > 0.0f) ? share : second / both;
}

#endif
