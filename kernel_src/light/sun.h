/* Suns: discs of even radiance at infinity, or parallel light. */
#ifndef KERNEL_LIGHT_SUN_H
#define KERNEL_LIGHT_SUN_H

#include "kernel_src/light/sample.h"

/* The density of sun_sample() within the disc, and so also radiance over irradiance. */
RS_DEVICE float sun_pdf(const rs_sun *sun) {
    return sun->height > 0.0f ? 0.5f * RS_INV_PI / sun->height : 0.0f;
}

/* By the chord, since a cosine cannot resolve so small an angle. */
RS_DEVICE bool sun_covers(const rs_sun *sun, rs_vec3 direction) {
    const rs_vec3 chord = sub3(direction, sun->toward);
    return dot3(chord, chord) < 2.0f * sun->height;
}

RS_DEVICE rs_light_sample sun_sample(const rs_sun *sun, rs_vec2 random) {
    const rs_light_sample sample = {
        frame_to_world(frame_around(sun->toward), sample_cone(random, sun->height)), RS_FAR, sun->irradiance,
        sun_pdf(sun), false};
    return sample;
}

RS_DEVICE rs_sun suns_pick(const RS_GLOBAL rs_scene_data *scene, float pick) {
    const RS_GLOBAL rs_sun *suns = RS_SCENE_TABLE(rs_sun, scene, suns);
    uint32_t index = 0;
    for (; index + 1 < scene->sun_count && pick >= suns[index].chance; index++)
        pick -= suns[index].chance;
    return suns[index];
}

RS_DEVICE rs_light_sample suns_sample(const RS_GLOBAL rs_scene_data *scene, rs_vec2 random, float pick) {
    const rs_sun sun = suns_pick(scene, pick);
    return light_picked(sun_sample(&sun, random), sun.chance);
}

#endif
