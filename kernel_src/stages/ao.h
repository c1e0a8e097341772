/* Ambient occlusion: from the first surface, one ray by the cosine that counts if it meets nothing nearby. */
#ifndef KERNEL_STAGES_AO_H
#define KERNEL_STAGES_AO_H

#include "kernel_src/stages/shadow_ray.h"

/* A ray off the surface, drawn by the cosine with a group of the path's extra numbers. */
RS_DEVICE rs_ray occlusion_ray(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                               const RS_PRIVATE rs_surface *surface, uint32_t group, float length) {
    float random[4];
    sampler_draw(stream_sampler(queue, path, RS_STREAM_EXTRA_RAYS), group, random);
    const rs_vec3 direction =
        frame_to_world(frame_around(surface->shading_normal), sample_cosine(vec2(random[0], random[1])));
    const rs_ray ray = {surface_exit(surface, false), 0.0f, mirrored_off_surface(direction, surface->normal),
                        length};
    return ray;
}

RS_DEVICE void ao(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                  const RS_PRIVATE rs_surface *surface) {
    if (!scene_uses(queue, RS_USES_OCCLUSION) || path->bounce > 0)
        return;
    const rs_surroundings none = RS_ZEROED;
    send_shadow_ray(queue, path,
                    occlusion_ray(queue, path, surface, 0, queue->scene->view.occlusion_distance), none,
                    splat3(1.0f), RS_TARGET_OCCLUSION, 0);
}

#endif
