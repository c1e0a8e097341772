/* The passes that say what a pixel shows. Those of the ray through its centre are written once, and so can
 * hold a float's bits as they are. docs/device-abi.md gives the channels. */
#ifndef KERNEL_STAGES_LABELS_H
#define KERNEL_STAGES_LABELS_H

#include "kernel_src/camera/camera.h"
#include "kernel_src/camera/projection.h"
#include "kernel_src/stages/buffer_update.h"
#include "kernel_src/stages/shader_setup.h"

/* Channel 0 stands for one that the film lacks. */
RS_DEVICE void add_label(RS_GLOBAL uint64_t *sums, uint32_t channel, uint64_t value) {
    if (channel != 0)
        rs_atomic_add_64(sums + channel, value);
}

RS_DEVICE void add_float_labels(RS_GLOBAL uint64_t *sums, uint32_t first, uint32_t count, rs_vec3 values) {
    for (uint32_t i = 0; first != 0 && i < count; i++)
        add_label(sums, first + i, float_to_bits(component3(values, i)));
}

/* Where the point of a hit, which is now at `position`, is in the next frame. */
RS_DEVICE rs_vec3 next_position(rs_scene_buffers buffers, rs_hit hit, rs_vec3 position) {
    const uint32_t offset = RS_SCENE_TABLE(rs_instance_data, buffers.scene, instances)[hit.instance].motion;
    if (offset == 0)
        return position;
    const RS_GLOBAL rs_instance_motion *motion = RS_OFFSET(rs_instance_motion, buffers.scene, offset);
    if (motion->next_positions == 0)
        return affine_point(motion->to_next, position);
    const rs_mesh_triangle triangle = hit_triangle(buffers, hit);
    const RS_GLOBAL rs_vec3 *next = RS_OFFSET(rs_vec3, buffers.scene, motion->next_positions);
    return affine_point(motion->to_next,
                        interpolate3(next[triangle.a], next[triangle.b], next[triangle.c], hit));
}

/* In a view all around, a point takes the shorter way past the image's edge. */
RS_DEVICE rs_vec3 optical_flow(rs_scene_buffers buffers, rs_hit hit, rs_vec3 position, rs_vec2 size) {
    const rs_camera_data camera = buffers.scene->view.camera;
    const rs_camera_data next_camera = buffers.scene->view.next_camera;
    const rs_vec3 next = next_position(buffers, hit, position);
    if (!camera_projects(&next_camera, next))
        return splat3(0.0f);
    const rs_vec2 from = camera_projection(&camera, position, size);
    const rs_vec2 to = camera_projection(&next_camera, next, size);
    const float turns = camera.kind == RS_CAMERA_LATLONG ? floorf((to.x - from.x) / size.x + 0.5f) : 0.0f;
    return vec3(to.x - from.x - turns * size.x, to.y - from.y, 0.0f);
}

RS_DEVICE_COLD void write_centre_labels(rs_scene_buffers buffers, rs_film_view film, RS_GLOBAL uint64_t *sums,
                                        rs_hit hit, rs_surface surface, rs_vec2 size) {
    const RS_GLOBAL rs_instance_data *instance =
        &RS_SCENE_TABLE(rs_instance_data, buffers.scene, instances)[hit.instance];
    const RS_GLOBAL rs_view_data *view = &buffers.scene->view;
    const rs_vec2 uv = hit_uv(buffers, surface.hit, 0);
    add_label(sums, film.part_id, instance->part_id);
    add_label(sums, film.class_id, instance->class_id);
    add_label(sums, film.material_id, surface.material + 1);
    add_float_labels(sums, film.position, 3,
                     add_scaled3(view->origin, surface.position, view->camera.depth_unit));
    add_float_labels(sums, film.surface_normal, 3, surface.shading_normal);
    add_float_labels(sums, film.uv, 2, vec3(uv.x, uv.y, 0.0f));
    if (film.flow != 0)
        add_float_labels(sums, film.flow, 2, optical_flow(buffers, hit, surface.position, size));
}

/* All but depth and the object's id. */
RS_DEVICE void add_centre_labels(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                                 const RS_PRIVATE rs_surface *surface) {
    if (scene_uses(queue, RS_USES_PASSES) && film_has_labels(queue->values.film))
        write_centre_labels(
            scene_buffers(queue), queue->values.film, film_sums(queue, path->pixel), path->hit, *surface,
            vec2((float)(int32_t)queue->values.image_width, (float)(int32_t)queue->values.image_height));
}

/* A list of a pixel's ids would depend on the order of its samples, and would need a lock. The sums of their
 * powers do not, and the host finds the ids and their counts from those: see host/film/id_counts.h. */
RS_DEVICE_COLD void count_id(RS_GLOBAL uint64_t *sums, uint32_t id, uint32_t sample) {
    uint64_t power = 1;
    for (uint32_t i = 0; i < RS_ID_POWERS; i++) {
        power = power * id % RS_ID_PRIME;
        rs_atomic_add_64(sums + i, power);
    }
    if (sample < RS_ID_RANKS && id < 1u << RS_ID_BITS)
        rs_atomic_add_64(sums + RS_ID_POWERS + sample / RS_IDS_PER_CHANNEL,
                         (uint64_t)id << sample % RS_IDS_PER_CHANNEL * RS_ID_BITS);
}

/* For Cryptomatte, at the first surface that stops a camera ray. */
RS_DEVICE void count_ids(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                         const RS_PRIVATE rs_surface *surface) {
    const rs_film_view film = queue->values.film;
    if (!scene_uses(queue, RS_USES_PASSES) || path->bounce > 0)
        return;
    if (film.object_counts != 0)
        count_id(film_sums(queue, path->pixel) + film.object_counts,
                 hit_instance(queue, path->hit)->object_id, path->sample);
    if (film.material_counts != 0)
        count_id(film_sums(queue, path->pixel) + film.material_counts, surface->material + 1, path->sample);
}

#endif
