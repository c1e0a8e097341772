/* Aims some of a diffuse surface's rays at the objects that cast caustics. No light sample can see through a
 * mirror or a lens, so only scattered rays find that light, and by the cosine alone too few of them do.
 * The directions are those of the objects' bounding spheres, mixed with those of the cosine, so any choice of
 * spheres is free of bias. */
#ifndef KERNEL_LIGHT_CAUSTIC_TARGETS_H
#define KERNEL_LIGHT_CAUSTIC_TARGETS_H

#include "kernel_src/base/warp.h"
#include "kernel_src/light/layout.h"

/* A target that fills much of the view is found often enough anyway. */
#define RS_MOST_AIM_ODDS 0.5f

/* The targets as seen from one point. */
typedef struct rs_aim {
    float x[RS_CAUSTIC_TARGETS], y[RS_CAUSTIC_TARGETS], z[RS_CAUSTIC_TARGETS]; /* Unit vectors. */
    float height[RS_CAUSTIC_TARGETS]; /* 1 - cos of the half angle that each fills. */
    float odds[RS_CAUSTIC_TARGETS];   /* Of aiming at each, to 1 for sampling the cosine. */
    float total_odds;
} rs_aim;

/* 1 - cos, by the start of its series, with a last term that makes it 1 at a right angle. */
RS_DEVICE float cone_height(float sine_squared) {
    return max_f(sine_squared * (0.5f + sine_squared * (0.125f + 0.375f * square(sine_squared))), 1e-12f);
}

RS_DEVICE void aim_from(const RS_GLOBAL rs_caustic_targets *targets, rs_vec3 point, rs_vec3 normal,
                        RS_PRIVATE rs_aim *aim) {
    RS_SHORT_LOOP
    for (uint32_t i = 0; i < RS_CAUSTIC_TARGETS; i++) {
        const rs_vec3 to_centre = sub3(vec3(targets->x[i], targets->y[i], targets->z[i]), point);
        const float nearness = 1.0f / sqrtf(max_f(dot3(to_centre, to_centre), 1e-30f));
        const float sine = min_f(targets->radius[i] * nearness, 1.0f);
        const float cosine = dot3(to_centre, normal) * nearness;
        aim->x[i] = to_centre.x * nearness;
        aim->y[i] = to_centre.y * nearness;
        aim->z[i] = to_centre.z * nearness;
        aim->height[i] = cone_height(sine * sine);
        /* The share of the cosine's rays that would meet the sphere. */
        const float share = sine < 1.0f ? sine * sine * max_f(cosine, 0.0f) : 0.0f;
        aim->odds[i] = min_f(targets->boost[i] * share, RS_MOST_AIM_ODDS);
    }
    aim->total_odds = 0.0f;
    for (uint32_t i = 0; i < RS_CAUSTIC_TARGETS; i++)
        aim->total_odds += aim->odds[i];
}

/* `pick` is uniform below the total odds. */
RS_DEVICE rs_vec3 aim_sample(const RS_PRIVATE rs_aim *aim, float pick, float random) {
    rs_vec3 toward = vec3(aim->x[0], aim->y[0], aim->z[0]);
    float height = aim->height[0];
    float odds = aim->odds[0];
    RS_SHORT_LOOP
    for (uint32_t i = 1; i < RS_CAUSTIC_TARGETS; i++)
        if (pick >= odds) {
            pick -= odds;
            toward = vec3(aim->x[i], aim->y[i], aim->z[i]);
            height = aim->height[i];
            odds = aim->odds[i];
        }
    const rs_vec2 in_disc = vec2(min_f(pick / odds, RS_BELOW_ONE), random);
    return frame_to_world(frame_around(toward), sample_cone(in_disc, height));
}

/* The density of aim_sample(), times the total odds. */
RS_DEVICE float aim_density(const RS_PRIVATE rs_aim *aim, rs_vec3 direction) {
    float densities[RS_CAUSTIC_TARGETS];
    RS_SHORT_LOOP
    for (uint32_t i = 0; i < RS_CAUSTIC_TARGETS; i++) {
        const rs_vec3 chord = sub3(vec3(aim->x[i], aim->y[i], aim->z[i]), direction);
        densities[i] = dot3(chord, chord) <= 2.0f * aim->height[i] ? aim->odds[i] / aim->height[i] : 0.0f;
    }
    float sum = 0.0f;
    for (uint32_t i = 0; i < RS_CAUSTIC_TARGETS; i++)
        sum += densities[i];
    return sum * (0.5f * RS_INV_PI);
}

/* A direction for the diffuse lobe. */
typedef struct rs_aimed_direction {
    rs_vec3 direction;
    float thinning; /* The cosine's density over the true one. */
} rs_aimed_direction;

RS_DEVICE rs_aimed_direction aimed_direction(const RS_GLOBAL rs_caustic_targets *targets, rs_vec3 point,
                                             rs_vec3 normal, rs_vec2 random) {
    rs_aim aim;
    aim_from(targets, point, normal, &aim);
    const float stretched = random.x * (1.0f + aim.total_odds);
    const rs_vec3 direction = stretched >= 1.0f ? aim_sample(&aim, stretched - 1.0f, random.y)
                                                : sample_cosine_around(normal, vec2(stretched, random.y));
    const float by_cosine = max_f(dot3(direction, normal), 1e-20f) * RS_INV_PI;
    const rs_aimed_direction aimed = {direction, by_cosine * (1.0f + aim.total_odds) /
                                                     (by_cosine + aim_density(&aim, direction))};
    return aimed;
}

#endif
