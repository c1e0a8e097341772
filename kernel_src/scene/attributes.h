/* A mesh's attributes at a hit. Those that only some materials read are fetched when they are asked for. */
#ifndef KERNEL_SCENE_ATTRIBUTES_H
#define KERNEL_SCENE_ATTRIBUTES_H

#include "kernel_src/geometry/ray.h"
#include "kernel_src/state/queue.h"

/* What a function that is not inlined takes in place of the queue, which can then stay in registers. */
typedef struct rs_scene_buffers {
    const RS_GLOBAL rs_scene_data *scene;
    const RS_GLOBAL void *geometry;
    const RS_GLOBAL void *texels;
    float time;
} rs_scene_buffers;

RS_DEVICE rs_scene_buffers scene_buffers(const RS_PRIVATE rs_queue *queue) {
    const rs_scene_buffers buffers = {queue->scene, queue->geometry, queue->texels, queue->time};
    return buffers;
}

typedef struct rs_mesh_triangle {
    const RS_GLOBAL rs_instance_data *instance;
    uint32_t a, b, c; /* Its vertices. */
} rs_mesh_triangle;

RS_DEVICE rs_mesh_triangle hit_triangle(rs_scene_buffers buffers, rs_hit hit) {
    const RS_GLOBAL rs_instance_data *instance =
        &RS_SCENE_TABLE(rs_instance_data, buffers.scene, instances)[hit.instance];
    const RS_GLOBAL uint32_t *corners =
        RS_OFFSET(uint32_t, buffers.geometry, instance->indices) + (uint64_t)hit.primitive * 3;
    const rs_mesh_triangle triangle = {instance, corners[0], corners[1], corners[2]};
    return triangle;
}

RS_DEVICE float interpolate(float a, float b, float c, rs_hit hit) {
    return a + ((b - a) * hit.u + (c - a) * hit.v);
}

RS_DEVICE rs_vec3 interpolate3(rs_vec3 a, rs_vec3 b, rs_vec3 c, rs_hit hit) {
    return add3(a, add_scaled3(scale3(sub3(b, a), hit.u), sub3(c, a), hit.v));
}

/* Decodes red, green and blue from the low three bytes. */
RS_DEVICE rs_vec3 color_of_srgb_bytes(const RS_GLOBAL rs_scene_data *scene, uint32_t bytes) {
    return vec3(scene->srgb_to_linear[bytes & 255], scene->srgb_to_linear[(bytes >> 8) & 255],
                scene->srgb_to_linear[(bytes >> 16) & 255]);
}

RS_DEVICE rs_vec3 vertex_color(rs_scene_buffers buffers, const RS_GLOBAL rs_instance_data *instance,
                               uint32_t vertex) {
    if (instance->flags & RS_INSTANCE_BYTE_COLORS)
        return color_of_srgb_bytes(buffers.scene,
                                   RS_OFFSET(uint32_t, buffers.geometry, instance->colors)[vertex]);
    const RS_GLOBAL float *color =
        RS_OFFSET(float, buffers.geometry, instance->colors) + (uint64_t)vertex * 4;
    return vec3(color[0], color[1], color[2]);
}

RS_DEVICE float vertex_alpha(rs_scene_buffers buffers, const RS_GLOBAL rs_instance_data *instance,
                             uint32_t vertex) {
    if (instance->flags & RS_INSTANCE_BYTE_COLORS)
        return (float)(RS_OFFSET(uint32_t, buffers.geometry, instance->colors)[vertex] >> 24) / 255.0f;
    return RS_OFFSET(float, buffers.geometry, instance->colors)[(uint64_t)vertex * 4 + 3];
}

/* These two also take a hit without an instance, which stands for a surface with no attributes. */

RS_DEVICE float hit_vertex_alpha(rs_scene_buffers buffers, rs_hit hit) {
    if (hit.instance == RS_NO_INDEX ||
        !(RS_SCENE_TABLE(rs_instance_data, buffers.scene, instances)[hit.instance].flags &
          RS_INSTANCE_VERTEX_ALPHA))
        return 1.0f;
    const rs_mesh_triangle triangle = hit_triangle(buffers, hit);
    return interpolate(vertex_alpha(buffers, triangle.instance, triangle.a),
                       vertex_alpha(buffers, triangle.instance, triangle.b),
                       vertex_alpha(buffers, triangle.instance, triangle.c), hit);
}

RS_DEVICE rs_vec2 hit_uv(rs_scene_buffers buffers, rs_hit hit, uint32_t set) {
    if (hit.instance == RS_NO_INDEX)
        return vec2(0.0f, 0.0f);
    const rs_mesh_triangle triangle = hit_triangle(buffers, hit);
    if (triangle.instance->uvs[set] == RS_NO_INDEX)
        return vec2(0.0f, 0.0f);
    const RS_GLOBAL rs_vec2 *uvs = RS_OFFSET(rs_vec2, buffers.geometry, triangle.instance->uvs[set]);
    return vec2(interpolate(uvs[triangle.a].x, uvs[triangle.b].x, uvs[triangle.c].x, hit),
                interpolate(uvs[triangle.a].y, uvs[triangle.b].y, uvs[triangle.c].y, hit));
}

#endif
