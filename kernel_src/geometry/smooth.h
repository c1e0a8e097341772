/* The curved surface that a triangle's vertex normals stand for. */
#ifndef KERNEL_GEOMETRY_SMOOTH_H
#define KERNEL_GEOMETRY_SMOOTH_H

#include "kernel_src/geometry/surface.h"
#include "kernel_src/scene/motion.h"

/* In the world. The normals are zero if the hit has none. */
typedef struct rs_smooth_triangle {
    rs_vec3 edge_u, edge_v;
    rs_vec3 normal_a, normal_b, normal_c;
} rs_smooth_triangle;

RS_DEVICE rs_vec3 vertex_normal(rs_affine to_object, rs_vec3 stored, rs_vec3 side) {
    const rs_vec3 normal = direction_or(affine_transposed(to_object, stored), side);
    return scale3(normal, times_sign(1.0f, dot3(normal, side)));
}

/* The normals are turned to one `side`, which is the triangle's own normal or its opposite. */
RS_DEVICE rs_smooth_triangle smooth_triangle(rs_scene_buffers buffers, rs_hit hit, rs_vec3 side) {
    rs_smooth_triangle smooth = RS_ZEROED;
    if (hit.instance == RS_NO_INDEX)
        return smooth;
    const rs_mesh_triangle triangle = hit_triangle(buffers, hit);
    const RS_GLOBAL rs_instance_data *instance = triangle.instance;
    if (instance->normals == RS_NO_INDEX)
        return smooth;
    const rs_corners positions = corner_positions(buffers, triangle);
    smooth.edge_u = sub3(positions.b, positions.a);
    smooth.edge_v = sub3(positions.c, positions.a);
    if (!(instance->flags & RS_INSTANCE_IN_WORLD)) {
        const rs_affine to_world = instance_to_world(buffers, instance);
        smooth.edge_u = affine_vector(to_world, smooth.edge_u);
        smooth.edge_v = affine_vector(to_world, smooth.edge_v);
    }
    const rs_affine to_object = instance_to_object(buffers, instance);
    const rs_corners normals = corner_normals(buffers, triangle);
    smooth.normal_a = vertex_normal(to_object, normals.a, side);
    smooth.normal_b = vertex_normal(to_object, normals.b, side);
    smooth.normal_c = vertex_normal(to_object, normals.c, side);
    return smooth;
}

/* The step from a hit up to the curved surface: the mean of those to the vertices' tangent planes (Hanika
 * 2021). From there a ray clears the mesh in every direction that the smooth normal faces. */
RS_DEVICE_COLD rs_vec3 smooth_lift(rs_scene_buffers buffers, rs_hit hit, rs_vec3 side) {
    const rs_smooth_triangle smooth = smooth_triangle(buffers, hit, side);
    const rs_vec3 point = add_scaled3(scale3(smooth.edge_u, hit.u), smooth.edge_v, hit.v);
    const rs_vec3 depths =
        max3(vec3(-dot3(point, smooth.normal_a), dot3(sub3(smooth.edge_u, point), smooth.normal_b),
                  dot3(sub3(smooth.edge_v, point), smooth.normal_c)),
             splat3(0.0f));
    const rs_vec3 steps = mul3(depths, vertex_weights(hit));
    return add_scaled3(add_scaled3(scale3(smooth.normal_a, steps.x), smooth.normal_b, steps.y),
                       smooth.normal_c, steps.z);
}

/* The divergence of the normals, which is the sum of the two principal curvatures. */
RS_DEVICE_COLD float smooth_curvature(rs_scene_buffers buffers, rs_hit hit, rs_vec3 side) {
    const rs_smooth_triangle smooth = smooth_triangle(buffers, hit, side);
    const float extent = largest3(add3(abs3(smooth.edge_u), abs3(smooth.edge_v)));
    if (!(extent > 0.0f))
        return 0.0f;
    const rs_vec3 edge_u = scale3(smooth.edge_u, 1.0f / extent);
    const rs_vec3 edge_v = scale3(smooth.edge_v, 1.0f / extent);
    const rs_vec3 across = cross3(edge_u, edge_v);
    return (dot3(sub3(smooth.normal_b, smooth.normal_a), cross3(edge_v, across)) +
            dot3(sub3(smooth.normal_c, smooth.normal_a), cross3(across, edge_u))) /
           max_f(dot3(across, across), 1e-20f) / extent;
}

/* Whether a ray that leaves on the near side of a surface, or `through` it, would run into the flat triangle.
 */
RS_DEVICE bool dips_into(const RS_PRIVATE rs_surface *surface, rs_vec3 direction, bool through) {
    return on_wrong_side(direction, surface->normal, through);
}

/* Starts such a ray from the curved surface, so that light does not end in the teeth of a saw. It keeps its
 * end.
 */
RS_DEVICE rs_ray lifted_ray(rs_scene_buffers buffers, const RS_PRIVATE rs_surface *surface, rs_ray ray) {
    const rs_vec3 lift =
        smooth_lift(buffers, surface->hit,
                    scale3(surface->normal, dot3(ray.direction, surface->normal) < 0.0f ? 1.0f : -1.0f));
    ray.origin = add3(ray.origin, lift);
    if (ray.t_max < RS_FAR) {
        const rs_vec3 to_end = add_scaled3(ray.direction, lift, -1.0f / ray.t_max);
        ray.t_max *= length3(to_end);
        ray.direction = direction_or(to_end, ray.direction);
    }
    return ray;
}

#endif
