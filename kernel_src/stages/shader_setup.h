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

RS_DEVICE rs_facet facet_of_hit(const RS_PRIVATE rs_queue *queue, rs_mesh_triangle triangle, rs_hit hit) {
    const RS_GLOBAL rs_instance_data *instance = triangle.instance;
    const rs_scene_buffers buffers = scene_buffers(queue);
    const rs_corners corners = corner_positions(buffers, triangle);
    rs_facet facet = {interpolate3(corners.a, corners.b, corners.c, hit),
                      sub3(corners.b, corners.a),
                      sub3(corners.c, corners.a),
                      splat3(0.0f),
                      instance->transform_error,
                      (instance->flags & RS_INSTANCE_MIRRORED) != 0};
    if (!(instance->flags & RS_INSTANCE_IN_WORLD)) {
        const rs_affine to_world = instance_to_world(buffers, instance);
        facet.position = affine_point(to_world, facet.position);
        facet.edge_u = affine_vector(to_world, facet.edge_u);
        facet.edge_v = affine_vector(to_world, facet.edge_v);
    }
    if (instance->normals != RS_NO_INDEX) {
        const rs_corners normals = corner_normals(buffers, triangle);
        facet.smooth_normal = affine_transposed(instance_to_object(buffers, instance),
                                                interpolate3(normals.a, normals.b, normals.c, hit));
    }
    return facet;
}

RS_DEVICE rs_vec3 tint_of_hit(const RS_PRIVATE rs_queue *queue, rs_mesh_triangle triangle, rs_hit hit) {
    const rs_scene_buffers buffers = scene_buffers(queue);
    if (triangle.instance->colors == RS_NO_INDEX)
        return splat3(1.0f);
    return interpolate3(vertex_color(buffers, triangle.instance, triangle.a),
                        vertex_color(buffers, triangle.instance, triangle.b),
                        vertex_color(buffers, triangle.instance, triangle.c), hit);
}

/* Adds what does not follow from the facet. */
RS_DEVICE rs_surface with_attributes(const RS_PRIVATE rs_queue *queue, rs_surface surface, rs_hit hit) {
    surface.hit = hit;
    surface.tint = tint_of_hit(queue, hit_triangle(scene_buffers(queue), hit), hit);
    surface.material = hit_material(queue, hit);
    return surface;
}

/* `direction` is the ray's. */
RS_DEVICE rs_surface surface_of_hit(const RS_PRIVATE rs_queue *queue, rs_hit hit, rs_vec3 direction) {
    const rs_mesh_triangle triangle = hit_triangle(scene_buffers(queue), hit);
    const rs_facet facet = facet_of_hit(queue, triangle, hit);
    rs_surface surface = surface_of_facet(&facet, direction);
    if (near_edge(&facet, hit))
        surface.position = add3(surface.position, step_from_edges(vertex_weights(hit), facet.edge_u,
                                                                  facet.edge_v, edge_margin(&facet)));
    if (triangle.instance->normals != RS_NO_INDEX)
        surface.shading_normal = facet_shading_normal(&facet, surface.normal);
    return with_attributes(queue, surface, hit);
}

#endif
