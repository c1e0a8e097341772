/* Turns a hit into a surface point. The position comes from the triangle, never from the ray, so that its
 * error does not grow with the distance travelled. */
#ifndef KERNEL_STAGES_SHADER_SETUP_H
#define KERNEL_STAGES_SHADER_SETUP_H

#include "kernel_src/geometry/surface.h"
#include "kernel_src/scene/attributes.h"

RS_DEVICE const RS_GLOBAL rs_instance_data *hit_instance(const rs_queue *queue, rs_hit hit) {
    return &RS_SCENE_TABLE(rs_instance_data, queue->scene, instances)[hit.instance];
}

RS_DEVICE uint32_t hit_material(const rs_queue *queue, rs_hit hit) {
    return instance_material(hit_instance(queue, hit), queue->scene, queue->geometry, hit.primitive);
}

/* `direction` is the ray's. */
RS_DEVICE rs_surface surface_of_hit(const rs_queue *queue, rs_hit hit, rs_vec3 direction) {
    const rs_scene_buffers buffers = scene_buffers(queue);
    const rs_mesh_triangle triangle = hit_triangle(buffers, hit);
    const RS_GLOBAL rs_instance_data *instance = triangle.instance;
    const uint32_t a = triangle.a;
    const uint32_t b = triangle.b;
    const uint32_t c = triangle.c;
    const RS_GLOBAL rs_vec3 *positions = RS_OFFSET(rs_vec3, queue->geometry, instance->positions);

    rs_surface surface;
    rs_vec3 edge_u = sub3(positions[b], positions[a]);
    rs_vec3 edge_v = sub3(positions[c], positions[a]);
    surface.position = interpolate3(positions[a], positions[b], positions[c], hit);
    if (!(instance->flags & RS_INSTANCE_IN_WORLD)) {
        surface.position = affine_point(instance->to_world, surface.position);
        edge_u = affine_vector(instance->to_world, edge_u);
        edge_v = affine_vector(instance->to_world, edge_v);
    }
    const rs_vec3 wound = direction_or(cross3(edge_u, edge_v), negate3(direction));
    const float facing = -dot3(wound, direction);
    surface.normal = scale3(wound, times_sign(1.0f, facing));
    surface.from_outside = (facing >= 0.0f) != ((instance->flags & RS_INSTANCE_MIRRORED) != 0);
    surface.clearance = plane_error(surface.position, wound, edge_u, edge_v) + instance->transform_error;
    surface.position = clear_of_edges(surface.position, hit, edge_u, edge_v, instance->transform_error);

    surface.shading_normal = surface.normal;
    if (instance->normals != RS_NO_INDEX) {
        const RS_GLOBAL rs_vec3 *normals = RS_OFFSET(rs_vec3, queue->geometry, instance->normals);
        const rs_vec3 smooth =
            affine_transposed(instance->to_object, interpolate3(normals[a], normals[b], normals[c], hit));
        surface.shading_normal =
            direction_or(scale3(smooth, times_sign(1.0f, dot3(smooth, surface.normal))), surface.normal);
    }
    surface.hit = hit;
    surface.tint = splat3(1.0f);
    if (instance->colors != RS_NO_INDEX)
        surface.tint = interpolate3(vertex_color(buffers, instance, a), vertex_color(buffers, instance, b),
                                    vertex_color(buffers, instance, c), hit);
    surface.material = hit_material(queue, hit);
    return surface;
}

#endif
