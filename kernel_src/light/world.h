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

RS_DEVICE const RS_GLOBAL rs_world_texel *world_row(const RS_GLOBAL rs_world_data *world,
                                                    const RS_GLOBAL void *texels, uint32_t row) {
    return RS_OFFSET(rs_world_texel, texels, world->texels) + (uint64_t)row * world->width;
}

/* The texels around a place. */
typedef struct rs_world_square {
    rs_world_texel upper_left, upper_right, lower_left, lower_right;
} rs_world_square;

/* The density is by solid angle. */
RS_DEVICE rs_world_texel world_between(const RS_PRIVATE rs_world_square *around, rs_world_place place) {
    rs_world_texel texel = mix_world_texels(
        mix_world_texels(around->upper_left, around->upper_right, place.x.share),
        mix_world_texels(around->lower_left, around->lower_right, place.x.share), place.y.share);
    texel.density /= 2.0f * RS_PI * RS_PI * max_f(place.sine, 1e-8f);
    return texel;
}

RS_DEVICE rs_world_texel world_at(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                  rs_world_place place) {
    const RS_GLOBAL rs_world_texel *upper = world_row(world, texels, place.y.first);
    const RS_GLOBAL rs_world_texel *lower = world_row(world, texels, place.y.second);
    const rs_world_square around = {upper[place.x.first], upper[place.x.second], lower[place.x.first],
                                    lower[place.x.second]};
    return world_between(&around, place);
}

RS_DEVICE const RS_GLOBAL uint32_t *distribution_guide(const RS_GLOBAL uint32_t *words, uint32_t bins,
                                                       float random) {
    return words + bins + 1 + (int32_t)(random * RS_GUIDE_STEPS);
}

/* Inverts a distribution (see layout.h), and leaves in `random` where in the bin it fell. The guide narrows
 * the search to a few bins (Chen and Asau 1974). */
RS_DEVICE uint32_t distribution_pick(const RS_GLOBAL uint32_t *words, uint32_t bins,
                                     RS_PRIVATE float *random) {
    const RS_GLOBAL uint32_t *guide = distribution_guide(words, bins, *random);
    uint32_t bin = guide[0];
    /* Three halvings nearly always do, and further ones change nothing. So a CPU can predict this loop. */
    uint32_t candidates = guide[1] - bin + 1;
    do {
        RS_UNROLLED
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t step = candidates / 2;
            bin += choose_u((uint32_t)(bits_to_float(words[bin + step]) <= *random), step, 0);
            candidates -= step;
        }
    } while (candidates > 1);
    const float start = bits_to_float(words[bin]);
    *random = (*random - start) / (bits_to_float(words[bin + 1]) - start);
    return bin;
}

/* From -1 to 1, with density 1 - |x|. */
RS_DEVICE float sample_tent(float random) {
    const float centred = 2.0f * random - 1.0f;
    return times_sign(1.0f - safe_sqrt(1.0f - fabsf(centred)), centred);
}

/* A texel, and the random numbers that are left for a place in its tent. */
typedef struct rs_world_pick {
    uint32_t column, row;
    rs_vec2 random;
} rs_world_pick;

/* Whether a light sample goes by the image. The share `evenness` of them goes evenly over the sphere. */
RS_DEVICE bool picks_by_image(float evenness, rs_vec2 random) {
    return random.y >= evenness;
}

RS_DEVICE const RS_GLOBAL uint32_t *row_distribution_at(const RS_GLOBAL rs_world_data *world,
                                                        const RS_GLOBAL void *texels, uint32_t row) {
    return RS_OFFSET(uint32_t, texels, world->distributions) + RS_DISTRIBUTION_WORDS(world->height) +
           (uint64_t)row * RS_DISTRIBUTION_WORDS(world->width);
}

RS_DEVICE rs_world_pick world_pick_row(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                       float evenness, rs_vec2 random) {
    rs_world_pick pick = {0, 0,
                          vec2(random.x, min_f((random.y - evenness) / (1.0f - evenness), RS_BELOW_ONE))};
    pick.row =
        distribution_pick(RS_OFFSET(uint32_t, texels, world->distributions), world->height, &pick.random.y);
    RS_PREFETCH(
        distribution_guide(row_distribution_at(world, texels, pick.row), world->width, pick.random.x));
    return pick;
}

RS_DEVICE rs_world_pick world_pick_column(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                          rs_world_pick pick) {
    pick.column =
        distribution_pick(row_distribution_at(world, texels, pick.row), world->width, &pick.random.x);
    return pick;
}

/* A direction, and where it lies in the image. */
typedef struct rs_world_look {
    rs_vec3 direction;
    rs_world_place place;
} rs_world_look;

RS_DEVICE rs_world_look world_look_along(const RS_GLOBAL rs_world_data *world, rs_vec3 direction) {
    const rs_world_look look = {direction, world_place_toward(world, direction)};
    return look;
}

/* Spreads over a texel's tent. */
RS_DEVICE rs_world_look world_look_at_pick(const RS_GLOBAL rs_world_data *world, rs_world_pick pick) {
    const float u =
        ((float)(int32_t)pick.column + 0.5f + sample_tent(pick.random.x)) / (float)(int32_t)world->width;
    const float unfolded =
        fabsf((float)(int32_t)pick.row + 0.5f + sample_tent(pick.random.y)) / (float)(int32_t)world->height;
    const float v = min_f(unfolded, 2.0f - unfolded); /* What spills over a pole folds back. */
    const rs_vec2 around = unit_circle(u - 0.5f);
    const rs_vec2 down = unit_circle(0.5f * v);
    const rs_vec3 in_image = vec3(down.y * around.x, down.x, down.y * around.y);
    const rs_world_look look = {world->turned ? frame_to_world(world->axes, in_image) : in_image,
                                world_place(world, vec2(u, v), down.y)};
    return look;
}

RS_DEVICE rs_world_look world_look_evenly(const RS_GLOBAL rs_world_data *world, float evenness,
                                          rs_vec2 random) {
    return world_look_along(world, sample_sphere(vec2(random.y / evenness, random.x)));
}

/* Gives a texel the density of world_sample(). */
RS_DEVICE rs_world_texel with_even_samples(rs_world_texel texel, float evenness) {
    texel.density = mix_f(texel.density, 0.25f * RS_INV_PI, evenness);
    return texel;
}

RS_DEVICE rs_world_texel world_seen(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                    float evenness, rs_world_place place) {
    const rs_world_texel plain = {world->radiance, 0.0f};
    return with_even_samples(world->width != 0 ? world_at(world, texels, place) : plain, evenness);
}

RS_DEVICE rs_world_texel world_toward(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                      float evenness, rs_vec3 direction) {
    rs_world_place place = RS_ZEROED;
    if (world->width != 0)
        place = world_place_toward(world, direction);
    return world_seen(world, texels, evenness, place);
}

RS_DEVICE rs_light_sample world_light(rs_vec3 direction, rs_world_texel texel) {
    const rs_light_sample sample = {
        direction, RS_FAR, scale3(texel.radiance, texel.density > 0.0f ? 1.0f / texel.density : 0.0f),
        texel.density, true};
    return sample;
}

RS_DEVICE rs_light_sample world_sample(const RS_GLOBAL rs_world_data *world, const RS_GLOBAL void *texels,
                                       float evenness, rs_vec2 random) {
    const rs_world_look look =
        picks_by_image(evenness, random)
            ? world_look_at_pick(
                  world, world_pick_column(world, texels, world_pick_row(world, texels, evenness, random)))
            : world_look_evenly(world, evenness, random);
    return world_light(look.direction, world_seen(world, texels, evenness, look.place));
}

#endif
