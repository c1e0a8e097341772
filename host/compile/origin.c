/* Devices compute in floats, which are finest near zero. So a scene whose detail lies far from there gets an
 * origin of its own. */
#include "host/compile/builder.h"

/* A scene whose centre is this many of its radii from zero gets its own origin; floats there have lost three
 * bits. */
#define FAR_RADII 8.0

/* An instance this many times as large as the smallest is taken for the ground. */
#define GROUND_RATIO 1024.0
/* What stands on such a ground gets the origin once it lies this many of its own radii out, where shadows
 * suffer. */
#define FAR_RADII_ON_GROUND 256.0

box instances_bounds(const scene_builder *builder, bool with_catchers, double largest_radius) {
    const compiled_scene *out = builder->out;
    box bounds = EMPTY_BOX;
    for (size_t i = 0; i < out->instances.count; i++) {
        const box own = instance_bounds(out, &out->instances.data[i]);
        if ((with_catchers || !builder->placements.data[out->instances.data[i].object_id - 1].is_catcher) &&
            !(box_radius(own) > largest_radius))
            box_add_box(&bounds, own);
    }
    return box_is_empty(bounds) ? (box){{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}} : bounds;
}

/* The camera must be out there too, or the small things are only a far detail of what it sees. */
static bool find_far_subject(const scene_builder *builder, box *subject) {
    const compiled_scene *out = builder->out;
    const scene_value *eye = node_given(scene_single(builder->all, NODE_CAMERA), "position");
    if (!eye)
        return false;
    double smallest = INFINITY;
    for (size_t i = 0; i < out->instances.count; i++) {
        const double radius = box_radius(instance_bounds(out, &out->instances.data[i]));
        smallest = radius > 0 ? fmin(smallest, radius) : smallest;
    }
    *subject = instances_bounds(builder, false, GROUND_RATIO * smallest);
    const double out_there = vector_length(box_center(*subject));
    return out_there > FAR_RADII_ON_GROUND * box_radius(*subject) &&
           out_there >
               FAR_RADII * vector_length(vector_subtract(vector_of(eye->number), box_center(*subject)));
}

/* A catcher's wide floor holds no detail, so it has no say in the origin. */
bool choose_origin(scene_builder *builder) {
    box bounds = instances_bounds(builder, false, INFINITY);
    if (vector_length(box_center(bounds)) <= FAR_RADII * box_radius(bounds)) {
        if (!find_far_subject(builder, &bounds))
            return true;
        builder->origin_doubt = builder->camera_doubt = builder->objects_doubt = DOUBT_ALWAYS;
    }
    vector_store(box_center(bounds), builder->out->description.origin);
    return place_instances(builder);
}
