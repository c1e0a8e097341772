/* Suns: discs of even radiance at infinity, or parallel light. */
#ifndef KERNEL_LIGHT_SUN_H
#define KERNEL_LIGHT_SUN_H

#include "kernel_src/light/sample.h"
#include "kernel_src/scene/attributes.h"

/* The density of sun_sample() within the disc, and so also radiance over irradiance. */
RS_DEVICE float sun_pdf(const RS_PRIVATE rs_sun *sun) {
    return sun->height > 0.0f ? 0.5f * RS_INV_PI / sun->height : 0.0f;
}

/* By the chord, since a cosine cannot resolve so small an angle. */
RS_DEVICE bool sun_covers(const RS_PRIVATE rs_sun *sun, rs_vec3 direction) {
    const rs_vec3 chord = sub3(direction, sun->toward);
    return dot3(chord, chord) < 2.0f * sun->height;
}

RS_DEVICE rs_light_sample sun_sample(const RS_PRIVATE rs_sun *sun, rs_vec2 random) {
    const rs_light_sample sample = {
        frame_to_world(frame_around(sun->toward), sample_cone(random, sun->height)), RS_FAR, sun->irradiance,
        sun_pdf(sun), false};
    return sample;
}

RS_DEVICE rs_sun sun_at(rs_scene_buffers buffers, uint32_t index) {
    rs_sun sun = RS_SCENE_TABLE(rs_sun, buffers.scene, suns)[index];
    if (buffers.time == 0.0f)
        return sun;
    const rs_keys keys = RS_SCENE_TABLE(rs_keys, buffers.scene, sun_keys)[index];
    if (keys.steps > 0) {
        const rs_key_place place = key_place(keys.steps, buffers.time);
        const RS_GLOBAL rs_vec3 *toward = RS_OFFSET(rs_vec3, buffers.scene, keys.offset) + place.key;
        sun.toward = direction_or(mix3(toward[0], toward[1], place.share), sun.toward);
    }
    return sun;
}

RS_DEVICE rs_sun suns_pick(rs_scene_buffers buffers, float pick) {
    const RS_GLOBAL rs_scene_data *scene = buffers.scene;
    const RS_GLOBAL rs_sun *suns = RS_SCENE_TABLE(rs_sun, scene, suns);
    uint32_t index = 0;
    for (; index + 1 < scene->sun_count && pick >= suns[index].chance; index++)
        pick -= suns[index].chance;
    return sun_at(buffers, index);
}

RS_DEVICE rs_light_sample suns_sample(rs_scene_buffers buffers, rs_vec2 random, float pick) {
    const rs_sun sun = suns_pick(buffers, pick);
    return light_picked(sun_sample(&sun, random), sun.chance);
}

#endif
