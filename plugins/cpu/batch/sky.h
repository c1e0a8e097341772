/* Reads the world's image for a batch of directions. */
#ifndef CPU_BATCH_SKY_H
#define CPU_BATCH_SKY_H

#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/light/world.h"

typedef struct lanes_texel_pair {
    uint32_t first[BATCH_ITEMS], second[BATCH_ITEMS];
    float share[BATCH_ITEMS];
} lanes_texel_pair;

typedef struct lanes_sky {
    lanes_texel_pair x, y;
    float sine[BATCH_ITEMS];
    rs_world_texel texel[BATCH_ITEMS];
} lanes_sky;

RS_DEVICE void set_texel_pair(lanes_texel_pair *pairs, size_t lane, rs_texel_pair pair) {
    pairs->first[lane] = pair.first;
    pairs->second[lane] = pair.second;
    pairs->share[lane] = pair.share;
}

RS_DEVICE rs_texel_pair get_texel_pair(const lanes_texel_pair *pairs, size_t lane) {
    return (rs_texel_pair){pairs->first[lane], pairs->second[lane], pairs->share[lane]};
}

RS_DEVICE void set_sky_place(lanes_sky *sky, size_t lane, rs_world_place place) {
    set_texel_pair(&sky->x, lane, place.x);
    set_texel_pair(&sky->y, lane, place.y);
    sky->sine[lane] = place.sine;
}

RS_DEVICE void read_sky(const rs_world_data *world, const void *texels, uint32_t count, lanes_sky *sky) {
    for (uint32_t lane = 0; lane < count; lane++)
        sky->texel[lane] = world_at(
            world, texels,
            (rs_world_place){get_texel_pair(&sky->x, lane), get_texel_pair(&sky->y, lane), sky->sine[lane]});
}

/* world_toward() for each lane. */
RS_DEVICE void look_at_sky(const rs_world_data *world, const void *texels, const lanes_vec3 *directions,
                           uint32_t count, lanes_sky *sky) {
    if (world->width == 0) {
        for (uint32_t lane = 0; lane < count; lane++)
            sky->texel[lane] = world_toward(world, texels, get3(directions, lane));
        return;
    }
    IN_LANES(count, set_sky_place(sky, lane, world_place_toward(world, get3(directions, lane))));
    read_sky(world, texels, count, sky);
}

RS_DEVICE rs_world_texel sky_in_lane(const lanes_sky *sky, size_t lane) {
    const rs_world_texel *texel = &sky->texel[lane];
    return (rs_world_texel){vec3(texel->radiance.x, texel->radiance.y, texel->radiance.z), texel->density};
}

#endif
