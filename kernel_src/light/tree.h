/* Picks an emitter by what it may give a point, in a tree of eight-way nodes (after Conty Estevez and Kulla
 * 2018). A child's importance is an estimate of its light and not a bound, which would favour far clusters;
 * yet it is zero only if nothing under it can light the point. */
#ifndef KERNEL_LIGHT_TREE_H
#define KERNEL_LIGHT_TREE_H

#include "kernel_src/light/layout.h"

/* The least squared distance to a box, as a share of its squared radius. More starves the nearest cluster. */
#define RS_LIGHT_NEAREST 1e-3f

typedef struct rs_light_choice {
    uint32_t emitter;
    float chance;        /* 0 if no emitter can light the point. */
    uint32_t member;     /* If the emitter is a group. */
    float unused_random; /* What is left of the random number, from 0 to 1 again. */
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

/* The mean of max(x, 0) for x spread evenly within `reach` of `middle`. */
RS_DEVICE float mean_above_zero(float middle, float reach) {
    return square(clamp_f(middle + reach, 0.0f, 2.0f * reach)) / (4.0f * reach) + max_f(middle - reach, 0.0f);
}

RS_DEVICE void weigh_for_point(const RS_GLOBAL rs_light_node *node, rs_vec3 point, rs_vec3 normal,
                               RS_PRIVATE float *importance) {
    const float least_received = dot3(normal, normal) > 0.0f ? 0.0f : 1.0f;
    RS_VECTOR_LOOP
    for (uint32_t i = 0; i < RS_LIGHT_CHILDREN; i++) {
        const rs_vec3 to_centre = sub3(vec3(node->x[i], node->y[i], node->z[i]), point);
        const rs_vec3 half_sides = vec3(node->half_x[i], node->half_y[i], node->half_z[i]);
        const rs_vec3 to_box = max3(sub3(abs3(to_centre), half_sides), splat3(0.0f));
        const float radius_squared = square(node->radius[i]) + 1e-30f;
        /* Most light comes from the nearest emitters, so heights become cosines by the distance to the box.
         */
        const float nearness = 1.0f / sqrtf(dot3(to_box, to_box) + RS_LIGHT_NEAREST * radius_squared);

        const float received = clamp_f(mean_above_zero(dot3(to_centre, normal) * nearness,
                                                       dot3(half_sides, abs3(normal)) * nearness + 1e-3f),
                                       least_received, 1.0f);

        const float ahead = -dot3(to_centre, vec3(node->axis_x[i], node->axis_y[i], node->axis_z[i]));
        const float forward = mean_above_zero(ahead * nearness, node->depth[i] * nearness + node->spread[i]);
        const float backward = max_f(forward - ahead * nearness, 0.0f);
        const float sent = min_f(forward + backward * node->back_share[i], 1.0f) + node->even_share[i];
        const bool in_beam =
            square(max_f(ahead + node->depth[i], 0.0f)) >= node->beam[i] * dot3(to_box, to_box);

        const float falloff = node->power[i] / (dot3(to_centre, to_centre) + 0.25f * radius_squared);
        importance[i] = (in_beam ? falloff : 0.0f) * received * sent;
    }
}

/* The integral of power over squared distance along the ray, whichever way the emitters face. */
RS_DEVICE void weigh_for_segment(const RS_GLOBAL rs_light_node *node, rs_receiver ray,
                                 RS_PRIVATE float *importance) {
    RS_VECTOR_LOOP
    for (uint32_t i = 0; i < RS_LIGHT_CHILDREN; i++) {
        const rs_vec3 to_centre = sub3(vec3(node->x[i], node->y[i], node->z[i]), ray.point);
        const float along = dot3(to_centre, ray.direction);
        const rs_vec3 across = add_scaled3(to_centre, ray.direction, -along);
        const float miss_squared =
            max_f(dot3(across, across) + 0.25f * square(node->radius[i]), 1e-8f * square(along) + 1e-20f);
        const float miss = sqrtf(miss_squared);
        const float angle = angle_of(miss_squared + along * (along - ray.length), miss * ray.length);
        importance[i] = node->power[i] * (0.25f + node->even_share[i]) * max_f(angle, 1e-12f) / miss;
    }
}

typedef struct rs_light_weights {
    float importance[RS_LIGHT_CHILDREN];
} rs_light_weights;

RS_DEVICE rs_light_weights weigh_light_children(const RS_GLOBAL rs_light_node *node, rs_receiver receiver) {
    rs_light_weights weights;
    if (receiver.length < 0.0f)
        weigh_for_point(node, receiver.point, receiver.direction, weights.importance);
    else
        weigh_for_segment(node, receiver, weights.importance);
    return weights;
}

RS_DEVICE float total_importance(const RS_PRIVATE rs_light_weights *weights) {
    float total = 0.0f;
    RS_UNROLLED
    for (uint32_t i = 0; i < RS_LIGHT_CHILDREN; i++)
        total += weights->importance[i];
    return total;
}

/* How far a choice has come down the tree. */
typedef struct rs_light_descent {
    uint32_t link;
    float chance, random;
} rs_light_descent;

/* The link that it gives is the child's place, like an emitter's `leaf`. */
RS_DEVICE rs_light_descent choose_light_child(const RS_PRIVATE rs_light_weights *weights,
                                              rs_light_descent at) {
    const float total = total_importance(weights);
    const float target = at.random * total;
    uint32_t child = 0;
    float sum = 0.0f, before = 0.0f, own = weights->importance[0];
    RS_UNROLLED
    for (uint32_t i = 1; i < RS_LIGHT_CHILDREN; i++) {
        sum += weights->importance[i - 1];
        const uint32_t passed = sum <= target ? 1 : 0;
        child += passed;
        before = choose_f(passed, sum, before);
        own = choose_f(passed, weights->importance[i], own);
    }
    const rs_light_descent below = {at.link * RS_LIGHT_CHILDREN + child,
                                    max_f(at.chance * (own / total), 0.0f),
                                    min_f((target - before) / own, RS_BELOW_ONE)};
    return below;
}

/* What lies at the place that a descent has chosen. One with no chance ends at the first emitter. */
RS_DEVICE uint32_t light_child_link(const RS_GLOBAL rs_light_node *nodes, rs_light_descent at) {
    return at.chance > 0.0f ? nodes[at.link / RS_LIGHT_CHILDREN].child[at.link % RS_LIGHT_CHILDREN]
                            : RS_LIGHT_LEAF;
}

/* For a descent that has come to a leaf. */
RS_DEVICE rs_light_choice light_tree_choice(rs_light_descent at) {
    const rs_light_choice choice = {at.link & ~RS_LIGHT_LEAF, at.chance, 0, at.random};
    return choice;
}

RS_DEVICE rs_light_choice light_tree_pick(const RS_GLOBAL rs_light_node *nodes, rs_receiver receiver,
                                          float random) {
    rs_light_descent at = {0, 1.0f, random};
    while (!(at.link & RS_LIGHT_LEAF)) {
        const rs_light_weights weights = weigh_light_children(&nodes[at.link], receiver);
        at = choose_light_child(&weights, at);
        at.link = light_child_link(nodes, at);
    }
    return light_tree_choice(at);
}

/* The chance that light_tree_pick() gives the emitter at `leaf`. */
RS_DEVICE_COLD float light_tree_chance(const RS_GLOBAL rs_light_node *nodes, rs_receiver receiver,
                                       uint32_t leaf) {
    float chance = 1.0f;
    for (uint32_t place = leaf; place != RS_NO_INDEX; place = nodes[place / RS_LIGHT_CHILDREN].parent) {
        const rs_light_weights weights = weigh_light_children(&nodes[place / RS_LIGHT_CHILDREN], receiver);
        const float total = total_importance(&weights);
        chance *= total > 0.0f ? weights.importance[place % RS_LIGHT_CHILDREN] / total : 0.0f;
    }
    return chance;
}

#endif
