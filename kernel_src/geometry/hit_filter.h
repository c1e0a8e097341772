/* Decides, inside traversal, whether a ray stops at a primitive that is only partly there.
 *
 * The answer is a function of the ray's filter and of the hit alone. A search may therefore ask about hits in
 * any order, ask twice, or never ask about those behind one that counts, and it finds the same closest hit.
 * A kind of primitive needs only to give its opacity at the hit to filter_stops().
 */
#ifndef KERNEL_GEOMETRY_HIT_FILTER_H
#define KERNEL_GEOMETRY_HIT_FILTER_H

#include "kernel_src/scene/motion.h"
#include "kernel_src/scene/texture.h"

/* How a ray takes an opacity below 1. */
enum {
    RS_FILTER_NONE,     /* It stops at everything. */
    RS_FILTER_HALF,     /* It stops at what is at least half opaque. */
    RS_FILTER_AT_RANDOM /* It stops with the probability of the opacity. */
};

typedef struct rs_hit_filter {
    rs_scene_buffers buffers; /* With the ray's time. */
    rs_sampler sampler;       /* From filter_sampler(). */
    uint32_t rule;            /* RS_FILTER_... */
} rs_hit_filter;

RS_DEVICE rs_hit_filter no_filter(void) {
    const rs_hit_filter none = RS_ZEROED;
    return none;
}

/* Each primitive has a sequence of its own, so its draws are independent of other primitives' and are
 * stratified over the samples of a pixel. */
RS_DEVICE bool filter_stops(const RS_PRIVATE rs_hit_filter *filter, rs_hit hit, float opacity) {
    if (opacity <= 0.0f || opacity >= 1.0f || filter->rule == RS_FILTER_HALF)
        return opacity >= 0.5f;
    rs_sampler own = filter->sampler;
    own.key = hash_u32(own.key + hit.instance);
    float random[4];
    sampler_draw(own, hit.primitive, random);
    return random[0] < opacity;
}

/* Only a pattern in space needs to know where the hit is. */
RS_DEVICE rs_texture_point alpha_point(rs_scene_buffers buffers, uint32_t texture, rs_hit hit) {
    rs_texture_point point = {hit, splat3(0.0f)};
    if (texture == RS_NO_INDEX || !RS_SCENE_TABLE(rs_texture_data, buffers.scene, textures)[texture].in_world)
        return point;
    const rs_mesh_triangle triangle = hit_triangle(buffers, hit);
    const rs_corners corners = corner_positions(buffers, triangle);
    point.position = interpolate3(corners.a, corners.b, corners.c, hit);
    if (!(triangle.instance->flags & RS_INSTANCE_IN_WORLD))
        point.position = affine_point(instance_to_world(buffers, triangle.instance), point.position);
    return point;
}

/* For a triangle of an instance that has cut-outs. */
RS_DEVICE_COLD float cut_out_opacity(rs_scene_buffers buffers, rs_hit hit) {
    const uint32_t index =
        instance_material(&RS_SCENE_TABLE(rs_instance_data, buffers.scene, instances)[hit.instance],
                          buffers.scene, buffers.geometry, hit.primitive);
    const RS_GLOBAL rs_material_data *material =
        &RS_SCENE_TABLE(rs_material_data, buffers.scene, materials)[index];
    return material_is_cut_out(material)
               ? material_coverage(buffers, material, alpha_point(buffers, material->alpha_texture, hit))
               : 1.0f;
}

RS_DEVICE bool instance_has_cut_outs(const RS_GLOBAL rs_scene_data *scene, uint32_t instance) {
    return (RS_SCENE_TABLE(rs_instance_data, scene, instances)[instance].flags & RS_INSTANCE_CUT_OUTS) != 0;
}

/* Whether a hit on a triangle counts. */
RS_DEVICE bool filter_accepts(const RS_PRIVATE rs_hit_filter *filter, rs_hit hit) {
    return filter->rule == RS_FILTER_NONE || !instance_has_cut_outs(filter->buffers.scene, hit.instance) ||
           filter_stops(filter, hit, cut_out_opacity(filter->buffers, hit));
}

#endif
