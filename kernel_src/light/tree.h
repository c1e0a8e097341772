/* Picks an emitter by what it may give a point (Conty Estevez and Kulla 2018), in a tree of eight-way nodes.
 * A child's importance is zero only if nothing under it can light the point. */
#ifndef KERNEL_LIGHT_TREE_H
#define KERNEL_LIGHT_TREE_H

#include "kernel_src/light/layout.h"

typedef struct rs_light_choice {
    uint32_t emitter;
    float chance; /* 0 if no emitter can light the point. */
} rs_light_choice;

/* What is to be lit: a point, or a stretch of a ray in a medium. */
typedef struct rs_receiver {
    rs_vec3 point;
    rs_vec3 direction; /* A point's normal, which is zero if it receives from all sides; or the ray's. */
    float length;      /* Negative for a point. */
} rs_receiver;

RS_DEVICE rs_receiver receiver_at(rs_vec3 point, rs_vec3 normal) {
    const rs_receiver receiver = {point, normal, -1.0f};
    return receiver;
}

RS_DEVICE rs_receiver receiver_along(rs_vec3 origin, rs_vec3 direction, float length) {
    const rs_receiver receiver = {origin, direction, clamp_f(length, 1e-12f, 1e12f)};
    return receiver;
}

/* cos(max(a - b, 0)), and at least 0, for angles up to pi. */
RS_DEVICE float cosine_within(float cos_a, float sin_a, float cos_b, float sin_b) {
    return cos_a >= cos_b ? 1.0f : max_f(cos_a * cos_b + sin_a * sin_b, 0.0f);
}

RS_DEVICE void weigh_for_point(const RS_GLOBAL rs_light_node *node, rs_vec3 point, rs_vec3 normal,
                               float *importance) {
    const float least_received = dot3(normal, normal) > 0.0f ? 0.0f : 1.0f;
    RS_VECTOR_LOOP
    for (uint32_t i = 0; i < RS_LIGHT_CHILDREN; i++) {
        const float x = node->x[i] - point.x;
        const float y = node->y[i] - point.y;
        const float z = node->z[i] - point.z;
        const float radius = node->radius[i];
        const float inverse_distance = 1.0f / sqrtf(max_f(x * x + y * y + z * z, 1e-30f));
        /* The half angle that the child's sphere fills. */
        const float sin_view = min_f(radius * inverse_distance, 1.0f);
        const float cos_view = sqrtf(1.0f - sin_view * sin_view);

        const float cos_in = (x * normal.x + y * normal.y + z * normal.z) * inverse_distance;
        const float received = max_f(
            cosine_within(cos_in, safe_sqrt(1.0f - cos_in * cos_in), cos_view, sin_view), least_received);

        const float cos_spread = node->cos_spread[i];
        const float sin_spread = node->sin_spread[i];
        const float sin_both = sin_spread * cos_view + cos_spread * sin_view;
        const float cos_both = sin_both < 0.0f ? -2.0f : cos_spread * cos_view - sin_spread * sin_view;
        const float cos_out =
            -(x * node->axis_x[i] + y * node->axis_y[i] + z * node->axis_z[i]) * inverse_distance;
        const float sin_out = safe_sqrt(1.0f - cos_out * cos_out);
        const float sent = max_f(cosine_within(cos_out, sin_out, cos_both, sin_both),
                                 cosine_within(-cos_out, sin_out, cos_both, sin_both) * node->back_share[i]);

        /* From inside a sphere no direction is ruled out, and the distance to its centre says little. */
        const float cosines = sin_view < 1.0f ? (sent > node->cos_cone[i] ? received * sent : 0.0f) : 1.0f;
        importance[i] =
            node->power[i] * cosines / max_f(x * x + y * y + z * z + 0.25f * radius * radius, 1e-30f);
    }
}

/* The integral of power over squared distance along the ray, whichever way the emitters face. */
RS_DEVICE void weigh_for_segment(const RS_GLOBAL rs_light_node *node, rs_receiver ray, float *importance) {
    RS_VECTOR_LOOP
    for (uint32_t i = 0; i < RS_LIGHT_CHILDREN; i++) {
        const rs_vec3 to_centre = sub3(vec3(node->x[i], node->y[i], node->z[i]), ray.point);
        const float along = dot3(to_centre, ray.direction);
        const rs_vec3 across = add_scaled3(to_centre, ray.direction, -along);
        const float miss_squared =
            max_f(dot3(across, across) + 0.25f * square(node->radius[i]), 1e-8f * square(along) + 1e-20f);
        const float miss = sqrtf(miss_squared);
        const float angle = angle_of(miss_squared + along * (along - ray.length), miss * ray.length);
        importance[i] = node->power[i] * max_f(angle, 1e-12f) / miss;
    }
}

/* Writes each child's importance, and returns their sum. */
RS_DEVICE float weigh_light_children(const RS_GLOBAL rs_light_node *node, rs_receiver receiver,
                                     float *importance) {
    if (receiver.length < 0.0f)
        weigh_for_point(node, receiver.point, receiver.direction, importance);
    else
        weigh_for_segment(node, receiver, importance);
    float total = 0.0f;
    for (uint32_t i = 0; i < RS_LIGHT_CHILDREN; i++)
        total += importance[i];
    return total;
}

RS_DEVICE rs_light_choice light_tree_pick(const RS_GLOBAL rs_light_node *nodes, rs_receiver receiver,
                                          float random) {
    rs_light_choice choice = {0, 1.0f};
    uint32_t link = 0;
    while (!(link & RS_LIGHT_LEAF)) {
        float importance[RS_LIGHT_CHILDREN];
        const float total = weigh_light_children(&nodes[link], receiver, importance);
        const float target = random * total;
        uint32_t child = 0;
        float sum = 0.0f;
        float before = 0.0f;
        for (uint32_t i = 0; i + 1 < RS_LIGHT_CHILDREN; i++) {
            sum += importance[i];
            child += (uint32_t)(sum <= target);
            before = max_f(before, sum <= target ? sum : 0.0f);
        }
        const float own = importance[child];
        if (!(own > 0.0f)) {
            choice.chance = 0.0f;
            return choice;
        }
        choice.chance *= own / total;
        random = min_f((target - before) / own, RS_BELOW_ONE);
        link = nodes[link].child[child];
    }
    choice.emitter = link & ~RS_LIGHT_LEAF;
    return choice;
}

/* The chance that light_tree_pick() gives the emitter at `leaf`. */
RS_DEVICE_COLD float light_tree_chance(const RS_GLOBAL rs_light_node *nodes, rs_receiver receiver,
                                       uint32_t leaf) {
    float chance = 1.0f;
    for (uint32_t place = leaf; place != RS_NO_INDEX; place = nodes[place / RS_LIGHT_CHILDREN].parent) {
        float importance[RS_LIGHT_CHILDREN];
        const float total = weigh_light_children(&nodes[place / RS_LIGHT_CHILDREN], receiver, importance);
        chance *= total > 0.0f ? importance[place % RS_LIGHT_CHILDREN] / total : 0.0f;
    }
    return chance;
}

#endif
