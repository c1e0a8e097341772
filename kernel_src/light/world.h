/* The world's latitude-longitude image. A sample picks a texel and spreads over it by the tent that bilinear
 * filtering uses, so its density is filtered exactly as the radiance is, and one look-up gives both. */
#ifndef KERNEL_LIGHT_WORLD_H
#define KERNEL_LIGHT_WORLD_H

#include "kernel_src/light/sample.h"
#include "kernel_src/scene/image.h"

RS_DEVICE rs_world_texel mix_world_texels(rs_world_texel a, rs_world_texel b, float share) {
    const rs_world_texel mixed = {mix3(a.radiance, b.radiance, share), mix_f(a.density, b.density, share)};
    return mixed;
}

/* Where a direction lies among the texels of the world's image. */
typedef struct rs_world_place {
    rs_texel_pair x, y;
    float sine; /* Of its angle from +Y. */
} rs_world_place;

/* At (u, v) from the image's top left. */
RS_DEVICE rs_world_place world_place(const RS_GLOBAL rs_world_data *world, rs_vec2 at, float sine) {
    const rs_world_place place = {texels_repeating(at.x, world->width), texels_clamped(at.y, world->height),
                                  sine};
    return place;
}

RS_DEVICE rs_world_place world_place_toward(const RS_GLOBAL rs_world_data *world, rs_vec3 direction) {
    if (world->turned)
        direction = frame_to_local(world->axes, direction);
    const float sine = sqrtf(square(direction.x) + square(direction.z));
    const rs_vec2 at = vec2(0.5f + angle_of(direction.x, direction.z) * (0.5f * RS_INV_PI),
                            angle_of(direction.y, sine) * RS_INV_PI);
    return world_place(world, at, sine);
}

/* The density is by solid angle. */
RS_DEVICE rs_world_texel world_at(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                  rs_world_place place) {
    const rs_texel_pair x = place.x;
    const RS_GLOBAL rs_world_texel *image = RS_OFFSET(rs_world_texel, texels, world->texels);
    const RS_GLOBAL rs_world_texel *upper = image + (uint64_t)place.y.first * world->width;
    const RS_GLOBAL rs_world_texel *lower = image + (uint64_t)place.y.second * world->width;
    rs_world_texel texel =
        mix_world_texels(mix_world_texels(upper[x.first], upper[x.second], x.share),
                         mix_world_texels(lower[x.first], lower[x.second], x.share), place.y.share);
    texel.density /= 2.0f * RS_PI * RS_PI * max_f(place.sine, 1e-8f);
    return texel;
}

/* The radiance from a direction, and the density of world_sample() there. */
RS_DEVICE rs_world_texel world_toward(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                      rs_vec3 direction) {
    const rs_world_texel even = {world->radiance, 0.0f};
    return world->width == 0 ? even : world_at(world, texels, world_place_toward(world, direction));
}

/* Inverts a distribution (see layout.h), and leaves in `random` where in the bin it fell. The guide narrows
 * the search to a few bins (Chen and Asau 1974). */
RS_DEVICE uint32_t distribution_pick(const RS_GLOBAL uint32_t *words, uint32_t bins, float *random) {
    const RS_GLOBAL uint32_t *guide = words + bins + 1 + (int32_t)(*random * RS_GUIDE_STEPS);
    uint32_t bin = guide[0];
    for (uint32_t candidates = guide[1] - bin + 1; candidates > 1;) {
        const uint32_t step = candidates / 2;
        bin += bits_to_float(words[bin + step]) <= *random ? step : 0;
        candidates -= step;
    }
    const float start = bits_to_float(words[bin]);
    *random = (*random - start) / (bits_to_float(words[bin + 1]) - start);
    return bin;
}

/* From -1 to 1, with density 1 - |x|. */
RS_DEVICE float sample_tent(float random) {
    const float centred = 2.0f * random - 1.0f;
    return times_sign(1.0f - safe_sqrt(1.0f - fabsf(centred)), centred);
}

RS_DEVICE uint32_t world_pick_row(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                  float *random) {
    return distribution_pick(RS_OFFSET(uint32_t, texels, world->distributions), world->height, random);
}

RS_DEVICE uint32_t world_pick_column(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                     uint32_t row, float *random) {
    return distribution_pick(RS_OFFSET(uint32_t, texels, world->distributions) +
                                 RS_DISTRIBUTION_WORDS(world->height) +
                                 (uint64_t)row * RS_DISTRIBUTION_WORDS(world->width),
                             world->width, random);
}

/* Spreads over a texel's tent, and gives the direction too. */
RS_DEVICE rs_world_place world_place_around(const RS_GLOBAL rs_world_data *world, uint32_t column,
                                            uint32_t row, rs_vec2 random, rs_vec3 *direction) {
    const float u = ((float)(int32_t)column + 0.5f + sample_tent(random.x)) / (float)(int32_t)world->width;
    const float unfolded =
        fabsf((float)(int32_t)row + 0.5f + sample_tent(random.y)) / (float)(int32_t)world->height;
    const float v = min_f(unfolded, 2.0f - unfolded); /* What spills over a pole folds back. */
    const rs_vec2 around = unit_circle(u - 0.5f);
    const rs_vec2 down = unit_circle(0.5f * v);
    const rs_vec3 in_image = vec3(down.y * around.x, down.x, down.y * around.y);
    *direction = world->turned ? frame_to_world(world->axes, in_image) : in_image;
    return world_place(world, vec2(u, v), down.y);
}

RS_DEVICE rs_light_sample world_light(rs_vec3 direction, rs_world_texel texel) {
    const rs_light_sample sample = {
        direction, RS_FAR, scale3(texel.radiance, texel.density > 0.0f ? 1.0f / texel.density : 0.0f),
        texel.density, true};
    return sample;
}

RS_DEVICE rs_light_sample world_sample(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                       rs_vec2 random) {
    const uint32_t row = world_pick_row(world, texels, &random.y);
    const uint32_t column = world_pick_column(world, texels, row, &random.x);
    rs_vec3 direction;
    const rs_world_place place = world_place_around(world, column, row, random, &direction);
    return world_light(direction, world_at(world, texels, place));
}

#endif
