/* Ambient occlusion: from the first surface, one ray by the cosine that counts if it meets nothing nearby. */
#ifndef KERNEL_STAGES_AO_H
#define KERNEL_STAGES_AO_H

#include "kernel_src/stages/direct_lighting.h"

/* A direction by the cosine, for the occlusion pass (0) or a shadow catcher (1). */
RS_DEVICE rs_ray extra_cosine_ray(const rs_queue *queue, const rs_path *path, const rs_surface *surface,
                                  uint32_t which) {
    float random[4];
    sampler_draw(stream_sampler(queue, path, RS_STREAM_EXTRA_RAYS), which, 1, random);
    const rs_vec3 direction =
        frame_to_world(frame_around(surface->shading_normal), sample_cosine(vec2(random[0], random[1])));
    /* What would dive into the true surface is mirrored off it. */
    const rs_ray ray = {
        surface_exit(surface, false), 0.0f,
        add_scaled3(direction, surface->normal, -2.0f * min_f(dot3(direction, surface->normal), 0.0f)),
        RS_FAR};
    return ray;
}

RS_DEVICE void ao(const rs_queue *queue, const rs_path *path, const rs_surface *surface) {
    if (!scene_uses(queue, RS_USES_OCCLUSION) || path->bounce > 0)
        return;
    const rs_surroundings none = RS_ZEROED;
    rs_ray ray = extra_cosine_ray(queue, path, surface, 0);
    ray.t_max = queue->scene->view.occlusion_distance;
    send_shadow_ray(queue, path, ray, none, splat3(1.0f), RS_TARGET_OCCLUSION, 0);
}

#endif
