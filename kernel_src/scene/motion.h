/* Where an instance and its vertices are while the shutter is open.
 *
 * A time runs from -0.5 to 0.5. At 0, which is the frame's own and the only time of a still scene, everything
 * is as the instance has it. Between two keys, maps and vertices move in straight lines, so a box around the
 * keys holds all that lies between. The host sends enough keys for a rotation to stay round. */
#ifndef KERNEL_SCENE_MOTION_H
#define KERNEL_SCENE_MOTION_H

#include "kernel_src/scene/attributes.h"

RS_DEVICE const RS_GLOBAL rs_instance_motion *instance_motion(rs_scene_buffers buffers,
                                                              const RS_GLOBAL rs_instance_data *instance) {
    return RS_OFFSET(rs_instance_motion, buffers.scene, instance->motion);
}

/* Whether it has a flag of motion, and the time is one at which that matters. */
RS_DEVICE bool is_elsewhere(rs_scene_buffers buffers, const RS_GLOBAL rs_instance_data *instance,
                            uint32_t flag) {
    return buffers.time != 0.0f && (instance->flags & flag);
}

RS_DEVICE_COLD rs_affine moving_to_world(rs_scene_buffers buffers,
                                         const RS_GLOBAL rs_instance_data *instance) {
    const rs_keys maps = instance_motion(buffers, instance)->maps;
    const rs_key_place place = key_place(maps.steps, buffers.time);
    const rs_affine a = RS_OFFSET(rs_affine, buffers.scene, maps.offset)[place.key];
    const rs_affine b = RS_OFFSET(rs_affine, buffers.scene, maps.offset)[place.key + 1];
    const rs_affine map = {mix3(a.x, b.x, place.share), mix3(a.y, b.y, place.share),
                           mix3(a.z, b.z, place.share), mix3(a.origin, b.origin, place.share)};
    return map;
}

/* By Cramer's rule, at a size at which the determinant cannot leave the range of floats. */
RS_DEVICE_COLD rs_affine inverse_of(rs_affine map) {
    const float unit = 1.0f / largest3(max3(max3(abs3(map.x), abs3(map.y)), abs3(map.z)));
    const rs_vec3 x = scale3(map.x, unit);
    const rs_vec3 y = scale3(map.y, unit);
    const rs_vec3 z = scale3(map.z, unit);
    const float factor = unit / dot3(x, cross3(y, z));
    const rs_vec3 a = scale3(cross3(y, z), factor);
    const rs_vec3 b = scale3(cross3(z, x), factor);
    const rs_vec3 c = scale3(cross3(x, y), factor);
    const rs_affine inverse = {vec3(a.x, b.x, c.x), vec3(a.y, b.y, c.y), vec3(a.z, b.z, c.z),
                               vec3(-dot3(a, map.origin), -dot3(b, map.origin), -dot3(c, map.origin))};
    return inverse;
}

RS_DEVICE rs_affine instance_to_world(rs_scene_buffers buffers, const RS_GLOBAL rs_instance_data *instance) {
    if (is_elsewhere(buffers, instance, RS_INSTANCE_MOVES))
        return moving_to_world(buffers, instance);
    return instance->to_world;
}

RS_DEVICE rs_affine instance_to_object(rs_scene_buffers buffers, const RS_GLOBAL rs_instance_data *instance) {
    if (is_elsewhere(buffers, instance, RS_INSTANCE_MOVES))
        return inverse_of(moving_to_world(buffers, instance));
    return instance->to_object;
}

/* Positions or normals. */
typedef struct rs_corners {
    rs_vec3 a, b, c;
} rs_corners;

RS_DEVICE rs_corners corners_among(const RS_GLOBAL rs_vec3 *values, rs_mesh_triangle triangle) {
    const rs_corners corners = {values[triangle.a], values[triangle.b], values[triangle.c]};
    return corners;
}

RS_DEVICE_COLD rs_corners moving_corners(rs_scene_buffers buffers, rs_mesh_triangle triangle, rs_keys keys) {
    const uint64_t count = instance_motion(buffers, triangle.instance)->vertex_count;
    const rs_key_place place = key_place(keys.steps, buffers.time);
    const RS_GLOBAL rs_vec3 *values = RS_OFFSET(rs_vec3, buffers.geometry, keys.offset) + place.key * count;
    const rs_corners from = corners_among(values, triangle);
    const rs_corners to = corners_among(values + count, triangle);
    const rs_corners corners = {mix3(from.a, to.a, place.share), mix3(from.b, to.b, place.share),
                                mix3(from.c, to.c, place.share)};
    return corners;
}

/* These two are in the mesh's space. */

RS_DEVICE rs_corners corner_positions(rs_scene_buffers buffers, rs_mesh_triangle triangle) {
    if (is_elsewhere(buffers, triangle.instance, RS_INSTANCE_DEFORMS))
        return moving_corners(buffers, triangle, instance_motion(buffers, triangle.instance)->positions);
    return corners_among(RS_OFFSET(rs_vec3, buffers.geometry, triangle.instance->positions), triangle);
}

RS_DEVICE rs_corners corner_normals(rs_scene_buffers buffers, rs_mesh_triangle triangle) {
    if (is_elsewhere(buffers, triangle.instance, RS_INSTANCE_BENDS))
        return moving_corners(buffers, triangle, instance_motion(buffers, triangle.instance)->normals);
    return corners_among(RS_OFFSET(rs_vec3, buffers.geometry, triangle.instance->normals), triangle);
}

#endif
