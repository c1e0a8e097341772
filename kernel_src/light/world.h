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

/* At (u, v) from the image's top left; `sine` is that of the angle from +Y. The density is by solid angle. */
RS_DEVICE rs_world_texel world_at(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                  rs_vec2 at, float sine) {
    const rs_texel_pair x = texels_repeating(at.x, world->width);
    const rs_texel_pair y = texels_clamped(at.y, world->height);
    const RS_GLOBAL rs_world_texel *image = RS_OFFSET(rs_world_texel, texels, world->texels);
    const RS_GLOBAL rs_world_texel *upper = image + (uint64_t)y.first * world->width;
    const RS_GLOBAL rs_world_texel *lower = image + (uint64_t)y.second * world->width;
    rs_world_texel texel =
        mix_world_texels(mix_world_texels(upper[x.first], upper[x.second], x.share),
                         mix_world_texels(lower[x.first], lower[x.second], x.share), y.share);
    texel.density /= 2.0f * RS_PI * RS_PI * max_f(sine, 1e-8f);
    return texel;
}

/* The radiance from a direction, and the density of world_sample() there. */
RS_DEVICE rs_world_texel world_toward(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                      rs_vec3 direction) {
    if (world->width == 0) {
        const rs_world_texel even = {world->radiance, 0.0f};
        return even;
    }
    if (world->turned)
        direction = frame_to_local(world->axes, direction);
    const float sine = sqrtf(square(direction.x) + square(direction.z));
    const rs_vec2 at = vec2(0.5f + angle_of(direction.x, direction.z) * (0.5f * RS_INV_PI),
                            angle_of(direction.y, sine) * RS_INV_PI);
    return world_at(world, texels, at, sine);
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

RS_DEVICE rs_light_sample world_sample(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                       rs_vec2 random) {
    const RS_GLOBAL uint32_t *rows = RS_OFFSET(uint32_t, texels, world->distributions);
    const uint32_t row = distribution_pick(rows, world->height, &random.y);
    const RS_GLOBAL uint32_t *columns =
        rows + RS_DISTRIBUTION_WORDS(world->height) + (uint64_t)row * RS_DISTRIBUTION_WORDS(world->width);
    const uint32_t column = distribution_pick(columns, world->width, &random.x);

    const float u = ((float)column + 0.5f + sample_tent(random.x)) / (float)world->width;
    const float unfolded = fabsf((float)row + 0.5f + sample_tent(random.y)) / (float)world->height;
    const float v = min_f(unfolded, 2.0f - unfolded); /* What spills over a pole folds back. */
    const rs_vec2 around = unit_circle(u - 0.5f);
    const rs_vec2 down = unit_circle(0.5f * v);
    const rs_world_texel texel = world_at(world, texels, vec2(u, v), down.y);
    const rs_vec3 direction = vec3(down.y * around.x, down.x, down.y * around.y);
    const rs_light_sample sample = {
        world->turned ? frame_to_world(world->axes, direction) : direction, RS_FAR,
        scale3(texel.radiance, texel.density > 0.0f ? 1.0f / texel.density : 0.0f), texel.density, true};
    return sample;
}

#endif
