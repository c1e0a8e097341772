/* Turns a hit into a surface point. The position comes from the triangle, never from the ray, so that its
 * error does not grow with the distance travelled. */
#ifndef KERNEL_STAGES_SHADER_SETUP_H
#define KERNEL_STAGES_SHADER_SETUP_H

#include "kernel_src/geometry/surface.h"
#include "kernel_src/scene/texture.h"
#include "kernel_src/state/queue.h"

RS_DEVICE const RS_GLOBAL rs_instance_data *hit_instance(const rs_queue *queue, rs_hit hit) {
    return &RS_SCENE_TABLE(rs_instance_data, queue->scene, instances)[hit.instance];
}

RS_DEVICE uint32_t hit_material(const rs_queue *queue, rs_hit hit) {
    return instance_material(hit_instance(queue, hit), queue->scene, queue->geometry, hit.primitive);
}

RS_DEVICE rs_vec3 interpolate3(rs_vec3 a, rs_vec3 b, rs_vec3 c, rs_hit hit) {
    return add3(a, add_scaled3(scale3(sub3(b, a), hit.u), sub3(c, a), hit.v));
}

RS_DEVICE rs_vec3 vertex_color(const rs_queue *queue, const RS_GLOBAL rs_instance_data *instance,
                               uint32_t vertex) {
    if (instance->flags & RS_INSTANCE_BYTE_COLORS)
        return color_of_srgb_bytes(queue->scene,
                                   RS_OFFSET(uint32_t, queue->geometry, instance->colors)[vertex]);
    const RS_GLOBAL float *color = RS_OFFSET(float, queue->geometry, instance->colors) + (uint64_t)vertex * 4;
    return vec3(color[0], color[1], color[2]);
}

/* `vector` at unit length, or `otherwise` if it has none. */
RS_DEVICE rs_vec3 direction_or(rs_vec3 vector, rs_vec3 otherwise) {
    const float length_squared = dot3(vector, vector);
    return length_squared > 1e-36f && length_squared < RS_FAR ? scale3(vector, 1.0f / sqrtf(length_squared))
                                                              : otherwise;
}

RS_DEVICE rs_surface shader_setup(const rs_queue *queue, const rs_path *path) {
    const rs_hit hit = path->hit;
    const RS_GLOBAL rs_instance_data *instance = hit_instance(queue, hit);
    const RS_GLOBAL uint32_t *corners =
        RS_OFFSET(uint32_t, queue->geometry, instance->indices) + (uint64_t)hit.primitive * 3;
    const uint32_t a = corners[0];
    const uint32_t b = corners[1];
    const uint32_t c = corners[2];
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
    const rs_vec3 wound = direction_or(cross3(edge_u, edge_v), negate3(path->ray.direction));
    const float facing = -dot3(wound, path->ray.direction);
    surface.normal = scale3(wound, times_sign(1.0f, facing));
    surface.from_outside = (facing >= 0.0f) != ((instance->flags & RS_INSTANCE_MIRRORED) != 0);
    surface.clearance = plane_error(surface.position, wound, edge_u, edge_v) + instance->transform_error;

    surface.shading_normal = surface.normal;
    if (instance->normals != RS_NO_INDEX) {
        const RS_GLOBAL rs_vec3 *normals = RS_OFFSET(rs_vec3, queue->geometry, instance->normals);
        const rs_vec3 smooth =
            affine_transposed(instance->to_object, interpolate3(normals[a], normals[b], normals[c], hit));
        surface.shading_normal =
            direction_or(scale3(smooth, times_sign(1.0f, dot3(smooth, surface.normal))), surface.normal);
    }
    surface.uv = vec2(0.0f, 0.0f);
    if (instance->uvs != RS_NO_INDEX) {
        const RS_GLOBAL rs_vec2 *uvs = RS_OFFSET(rs_vec2, queue->geometry, instance->uvs);
        const rs_vec3 uv = interpolate3(vec3(uvs[a].x, uvs[a].y, 0.0f), vec3(uvs[b].x, uvs[b].y, 0.0f),
                                        vec3(uvs[c].x, uvs[c].y, 0.0f), hit);
        surface.uv = vec2(uv.x, uv.y);
    }
    surface.tint = splat3(1.0f);
    if (instance->colors != RS_NO_INDEX)
        surface.tint = interpolate3(vertex_color(queue, instance, a), vertex_color(queue, instance, b),
                                    vertex_color(queue, instance, c), hit);
    surface.material = hit_material(queue, hit);
    return surface;
}

#endif
