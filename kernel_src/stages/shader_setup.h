/* Turns a hit into a surface point. The position comes from the triangle, never from the ray, so that its
 * error does not grow with the distance travelled. */
#ifndef KERNEL_STAGES_SHADER_SETUP_H
#define KERNEL_STAGES_SHADER_SETUP_H

#include "kernel_src/geometry/surface.h"
#include "kernel_src/scene/motion.h"

RS_DEVICE const RS_GLOBAL rs_instance_data *hit_instance(const RS_PRIVATE rs_queue *queue, rs_hit hit) {
    return &RS_SCENE_TABLE(rs_instance_data, queue->scene, instances)[hit.instance];
}

RS_DEVICE uint32_t hit_material(const RS_PRIVATE rs_queue *queue, rs_hit hit) {
    return instance_material(hit_instance(queue, hit), queue->scene, queue->geometry, hit.primitive);
}

/* In the mesh's space, and with no smooth normal. */
RS_DEVICE rs_facet facet_between(rs_corners corners, rs_hit hit, uint32_t instance_flags,
                                 float transform_error) {
    const rs_facet facet = {interpolate3(corners.a, corners.b, corners.c, hit),
                            sub3(corners.b, corners.a),
                            sub3(corners.c, corners.a),
                            splat3(0.0f),
                            transform_error,
                            instance_flags / RS_INSTANCE_MIRRORED % 2};
    return facet;
}

RS_DEVICE rs_facet facet_in_world(rs_facet facet, rs_affine to_world) {
    facet.position = affine_point(to_world, facet.position);
    facet.edge_u = affine_vector(to_world, facet.edge_u);
    facet.edge_v = affine_vector(to_world, facet.edge_v);
    return facet;
}

RS_DEVICE rs_vec3 smooth_normal_between(rs_corners normals, rs_hit hit, rs_affine to_object) {
    return affine_transposed(to_object, interpolate3(normals.a, normals.b, normals.c, hit));
}

RS_DEVICE rs_vec3 tint_of_hit(const RS_PRIVATE rs_queue *queue, rs_mesh_triangle triangle, rs_hit hit) {
    const rs_scene_buffers buffers = scene_buffers(queue);
    if (triangle.instance->colors == RS_NO_INDEX)
        return splat3(1.0f);
    return interpolate3(vertex_color(buffers, triangle.instance, triangle.a),
                        vertex_color(buffers, triangle.instance, triangle.b),
                        vertex_color(buffers, triangle.instance, triangle.c), hit);
}

/* `direction` is the ray's. */
RS_DEVICE rs_surface surface_of_hit(const RS_PRIVATE rs_queue *queue, rs_hit hit, rs_vec3 direction) {
    const rs_scene_buffers buffers = scene_buffers(queue);
    const rs_mesh_triangle triangle = hit_triangle(buffers, hit);
    const RS_GLOBAL rs_instance_data *instance = triangle.instance;
    rs_facet facet =
        facet_between(corner_positions(buffers, triangle), hit, instance->flags, instance->transform_error);
    if (!(instance->flags & RS_INSTANCE_IN_WORLD))
        facet = facet_in_world(facet, instance_to_world(buffers, instance));
    rs_surface surface = surface_of_facet(&facet, direction);
    if (near_edge(&facet, hit))
        surface.position = add3(surface.position, step_from_edges(vertex_weights(hit), facet.edge_u,
                                                                  facet.edge_v, edge_margin(&facet)));
    if (instance->normals != RS_NO_INDEX) {
        facet.smooth_normal = smooth_normal_between(corner_normals(buffers, triangle), hit,
                                                    instance_to_object(buffers, instance));
        surface.shading_normal = facet_shading_normal(&facet, surface.normal);
    }
    surface.hit = hit;
    surface.tint = tint_of_hit(queue, triangle, hit);
    surface.material = hit_material(queue, hit);
    return surface;
}

#endif
