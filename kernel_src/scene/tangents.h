/* The tangent space in which normal maps and anisotropy are given. */
#ifndef KERNEL_SCENE_TANGENTS_H
#define KERNEL_SCENE_TANGENTS_H

#include "kernel_src/base/warp.h"
#include "kernel_src/scene/motion.h"
#include "kernel_src/scene/texture.h"

/* Where u and v rise, at any length; zero if that is unknown. */
typedef struct rs_uv_axes {
    rs_vec3 u, v;
} rs_uv_axes;

/* Interpolates the three tangents that `triangle` names, among those at an offset. */
RS_DEVICE rs_uv_axes axes_of_tangents(rs_scene_buffers buffers, uint32_t offset, rs_mesh_triangle triangle,
                                      rs_hit hit, rs_vec3 outward) {
    const RS_GLOBAL float *tangents = RS_OFFSET(float, buffers.geometry, offset);
    const RS_GLOBAL float *a = tangents + (uint64_t)triangle.a * 4;
    const RS_GLOBAL float *b = tangents + (uint64_t)triangle.b * 4;
    const RS_GLOBAL float *c = tangents + (uint64_t)triangle.c * 4;
    rs_uv_axes axes;
    axes.u = affine_vector(
        instance_to_world(buffers, triangle.instance),
        interpolate3(vec3(a[0], a[1], a[2]), vec3(b[0], b[1], b[2]), vec3(c[0], c[1], c[2]), hit));
    axes.v = scale3(cross3(outward, axes.u), triangle.instance->flags & RS_INSTANCE_MIRRORED ? -a[3] : a[3]);
    return axes;
}

/* The smooth tangents that packing has made, turned and mirrored as `texture` does its coordinates. They are
 * zero if they were made for another set of those. */
RS_DEVICE rs_uv_axes axes_of_corners(rs_scene_buffers buffers, const RS_GLOBAL rs_instance_data *instance,
                                     rs_hit hit, rs_vec3 outward, uint32_t texture) {
    const rs_mesh_triangle corners = {instance, 3 * hit.primitive, 3 * hit.primitive + 1,
                                      3 * hit.primitive + 2};
    const rs_uv_axes own = axes_of_tangents(buffers, instance->corner_tangents, corners, hit, outward);
    const rs_uv_axes none = RS_ZEROED;
    if (texture == RS_NO_INDEX)
        return instance->corner_tangent_set == 0 ? own : none;
    const RS_GLOBAL rs_texture_data *map = &RS_SCENE_TABLE(rs_texture_data, buffers.scene, textures)[texture];
    const float sign = times_sign(1.0f, map->u_row.x * map->v_row.y - map->u_row.y * map->v_row.x);
    const rs_uv_axes mapped = {add_scaled3(scale3(own.u, sign * map->v_row.y), own.v, -sign * map->v_row.x),
                               add_scaled3(scale3(own.v, sign * map->u_row.x), own.u, -sign * map->u_row.y)};
    return instance->corner_tangent_set == map->uv_set ? mapped : none;
}

/* The triangle's own, from the coordinates of `texture`, or from the first set if that is RS_NO_INDEX. */
RS_DEVICE rs_uv_axes axes_of_coordinates(rs_scene_buffers buffers, rs_mesh_triangle triangle, rs_hit hit,
                                         uint32_t texture) {
    rs_vec2 corners[3];
    for (uint32_t i = 0; i < 3; i++) {
        hit.u = i == 1 ? 1.0f : 0.0f;
        hit.v = i == 2 ? 1.0f : 0.0f;
        corners[i] =
            texture == RS_NO_INDEX
                ? hit_uv(buffers, hit, 0)
                : texture_coordinates(
                      buffers, &RS_SCENE_TABLE(rs_texture_data, buffers.scene, textures)[texture], hit);
    }
    const rs_vec2 first = vec2(corners[1].x - corners[0].x, corners[1].y - corners[0].y);
    const rs_vec2 second = vec2(corners[2].x - corners[0].x, corners[2].y - corners[0].y);
    const rs_corners positions = corner_positions(buffers, triangle);
    rs_vec3 edge_u = sub3(positions.b, positions.a);
    rs_vec3 edge_v = sub3(positions.c, positions.a);
    if (!(triangle.instance->flags & RS_INSTANCE_IN_WORLD)) {
        const rs_affine to_world = instance_to_world(buffers, triangle.instance);
        edge_u = affine_vector(to_world, edge_u);
        edge_v = affine_vector(to_world, edge_v);
    }
    const float sign = times_sign(1.0f, first.x * second.y - first.y * second.x);
    const rs_uv_axes axes = {add_scaled3(scale3(edge_u, sign * second.y), edge_v, -sign * first.y),
                             add_scaled3(scale3(edge_v, sign * first.x), edge_u, -sign * second.x)};
    return axes;
}

/* A frame, of either hand, around a shading normal. From behind all three axes are reversed, so that a bump
 * on one side is a dent in the other. A mesh without tangents gets those of `texture`'s coordinates. */
RS_DEVICE_COLD rs_frame tangent_frame(rs_scene_buffers buffers, rs_hit hit, rs_vec3 normal, bool from_outside,
                                      uint32_t texture) {
    rs_frame frame = frame_around(normal);
    if (hit.instance == RS_NO_INDEX)
        return frame;
    const float side = from_outside ? 1.0f : -1.0f;
    const rs_mesh_triangle triangle = hit_triangle(buffers, hit);
    rs_uv_axes axes = RS_ZEROED;
    if (triangle.instance->tangents != RS_NO_INDEX)
        axes = axes_of_tangents(buffers, triangle.instance->tangents, triangle, hit, scale3(normal, side));
    if (!(dot3(axes.u, axes.u) > 0.0f) && triangle.instance->corner_tangents != RS_NO_INDEX)
        axes = axes_of_corners(buffers, triangle.instance, hit, scale3(normal, side), texture);
    if (!(dot3(axes.u, axes.u) > 0.0f))
        axes = axes_of_coordinates(buffers, triangle, hit, texture);
    const rs_vec3 across = direction_or(cross3(normal, scale3(axes.u, side)), frame.y);
    frame.x = cross3(across, normal);
    frame.y = scale3(across, times_sign(side, dot3(across, axes.v)));
    return frame;
}

#endif
