/* What the portable BVH does differently while the shutter is open. Its boxes hold all times, and its maps
 * and triangles are those of the frame's own, so a search takes those of a moving instance from the scene. */
#ifndef KERNEL_GEOMETRY_BVH_MOTION_H
#define KERNEL_GEOMETRY_BVH_MOTION_H

#include "kernel_src/geometry/triangle.h"
#include "kernel_src/scene/motion.h"

/* `number` is RS_NO_INDEX for a triangle in world space, which never moves. */
RS_DEVICE bool bvh_is_elsewhere(const RS_PRIVATE rs_scene_buffers *buffers, uint32_t number, uint32_t flag) {
    return buffers->time != 0.0f && number != RS_NO_INDEX &&
           (RS_SCENE_TABLE(rs_instance_data, buffers->scene, instances)[number].flags & flag);
}

RS_DEVICE bvh_instance bvh_instance_in_time(const RS_PRIVATE rs_scene_buffers *buffers,
                                            bvh_instance instance) {
    if (!buffers->scene || !bvh_is_elsewhere(buffers, instance.number, RS_INSTANCE_MOVES))
        return instance;
    const rs_affine to_world = moving_to_world(
        *buffers, &RS_SCENE_TABLE(rs_instance_data, buffers->scene, instances)[instance.number]);
    const rs_affine to_object = inverse_of(to_world);
    instance.origin = to_world.origin;
    instance.x = to_object.x;
    instance.y = to_object.y;
    instance.z = to_object.z;
    return instance;
}

RS_DEVICE rs_vec3 corners_row(rs_corners corners, uint32_t axis) {
    return vec3(component3(corners.a, axis), component3(corners.b, axis), component3(corners.c, axis));
}

/* As triangle_intersect(), for a triangle of an instance. */
RS_DEVICE bool triangle_intersect_in_time(const RS_PRIVATE rs_scene_buffers *buffers, uint32_t instance,
                                          const RS_PRIVATE triangle_ray *ray,
                                          const RS_GLOBAL bvh_triangle *triangle, RS_PRIVATE rs_vec3 *found) {
    if (!buffers->scene || !bvh_is_elsewhere(buffers, instance, RS_INSTANCE_DEFORMS))
        return triangle_intersect(ray, triangle, found);
    const rs_hit named = {0.0f, 0.0f, 0.0f, instance, triangle->rows[0].tag};
    const rs_corners corners = corner_positions(*buffers, hit_triangle(*buffers, named));
    return triangle_intersect_rows(ray, corners_row(corners, ray->axis_x), corners_row(corners, ray->axis_y),
                                   corners_row(corners, ray->axis_z), found);
}

#endif
