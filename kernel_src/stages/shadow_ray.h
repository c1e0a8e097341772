/* Sends a shadow ray from a path. */
#ifndef KERNEL_STAGES_SHADOW_RAY_H
#define KERNEL_STAGES_SHADOW_RAY_H

#include "kernel_src/stages/buffer_update.h"
#include "kernel_src/stages/queue_enqueue.h"
#include "kernel_src/volume/solids.h"

/* `pdf` is the density with which the path would scatter along the shadow ray. */
RS_DEVICE uint32_t shadow_flags(const RS_PRIVATE rs_path *path, bool shared, float pdf) {
    return (shared ? RS_SHADOW_SHARED : 0) |
           ((path->flags & RS_PATH_DIFFUSE) || pdf < 1.0f ? RS_SHADOW_DIFFUSE : 0);
}

/* Queues a ray that brings `light` to a target, unless that is nothing and it gathers no other. */
RS_DEVICE void send_shadow_ray(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path, rs_ray ray,
                               rs_surroundings around, rs_vec3 light, uint32_t target, uint32_t flags) {
    if (!(largest3(light) > 0.0f) && !(scene_uses(queue, RS_USES_SPLATS) && (target & RS_TARGET_GATHERS)))
        return;
    if (target & RS_TARGET_CATCHER)
        buffer_add_pass(queue, path->pixel, queue->values.film.catcher_unshadowed,
                        mean3(scale3(light, queue->values.film.radiance_scale)));
    rs_shadow shadow = RS_ZEROED;
    shadow.ray = ray;
    shadow.time = queue->time;
    shadow.light = light;
    shadow.pixel = path->pixel;
    shadow.target = target;
    shadow.flags = flags | (path->flags & RS_PATH_PEERING ? RS_SHADOW_PEERING : 0);
    shadow.media = around.media;
    shadow.solids = around.solids;
    shadow.peered = path->peered;
    if (scene_uses(queue, RS_USES_FILTERS))
        shadow.sampler = filter_sampler(queue, path, true);
    if (scene_uses(queue, RS_USES_GRIDS))
        shadow.seed = sampler_seed(stream_sampler(queue, path, RS_STREAM_EXTRA_RAYS), bounce_group(path, 0)) +
                      float_to_bits(ray.direction.x);
    if (scene_uses(queue, RS_USES_SINGLE_SIDED) && (shadow.flags & RS_SHADOW_PEERING))
        enqueue_later_shadow(queue, &shadow);
    else
        enqueue_shadow(queue, &shadow);
}

#endif
