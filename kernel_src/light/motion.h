/* Emitters that move while the shutter is open. The light tree knows each as a ball around its whole way that
 * shines all around, so it can be picked at any time. It is then sampled where it is at the path's time. */
#ifndef KERNEL_LIGHT_MOTION_H
#define KERNEL_LIGHT_MOTION_H

#include "kernel_src/scene/motion.h"

RS_DEVICE rs_emitter moving_lamp(rs_scene_buffers buffers, const RS_PRIVATE rs_emitter *ball) {
    const rs_key_place place = key_place(ball->instance, buffers.time);
    rs_emitter lamp = RS_OFFSET(rs_emitter, buffers.scene, ball->primitive)[place.key];
    const rs_emitter next = RS_OFFSET(rs_emitter, buffers.scene, ball->primitive)[place.key + 1];
    lamp.leaf = ball->leaf;
    lamp.corner = mix3(lamp.corner, next.corner, place.share);
    lamp.edge_u = mix3(lamp.edge_u, next.edge_u, place.share);
    lamp.edge_v = mix3(lamp.edge_v, next.edge_v, place.share);
    lamp.normal = direction_or(mix3(lamp.normal, next.normal, place.share), lamp.normal);
    lamp.radiance = mix3(lamp.radiance, next.radiance, place.share);
    lamp.size = mix_f(lamp.size, next.size, place.share);
    lamp.range = mix_f(lamp.range, next.range, place.share);
    return lamp.kind & RS_EMITTER_ROUND ? lamp : emitter_measured(lamp);
}

RS_DEVICE rs_emitter moving_face(rs_scene_buffers buffers, rs_emitter face) {
    const rs_hit named = {0.0f, 0.0f, 0.0f, face.instance, face.primitive};
    const rs_mesh_triangle triangle = hit_triangle(buffers, named);
    const rs_corners corners = corner_positions(buffers, triangle);
    const rs_affine to_world = instance_to_world(buffers, triangle.instance);
    face.kind &= RS_EMITTER_VARIED;
    face.corner = affine_point(to_world, corners.a);
    face.edge_u = affine_vector(to_world, sub3(corners.b, corners.a));
    face.edge_v = affine_vector(to_world, sub3(corners.c, corners.a));
    face = emitter_measured(face);
    face.error += 2.0f * triangle.instance->transform_error;
    return face;
}

/* What the ball of that index stands for. */
RS_DEVICE_COLD rs_emitter moving_emitter(rs_scene_buffers buffers, uint32_t index) {
    const rs_emitter ball = RS_SCENE_TABLE(rs_emitter, buffers.scene, emitters)[index];
    return ball.kind & RS_EMITTER_MOVING_LAMP ? moving_lamp(buffers, &ball) : moving_face(buffers, ball);
}

#endif
