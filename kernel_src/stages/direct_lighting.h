/* Samples the lights and queues shadow rays. Emitters, suns and the world get one sample each: no estimate
 * can tell which of them is hidden behind a wall, so none is starved for another. */
#ifndef KERNEL_STAGES_DIRECT_LIGHTING_H
#define KERNEL_STAGES_DIRECT_LIGHTING_H

#include "kernel_src/bsdf/evaluate.h"
#include "kernel_src/geometry/surface.h"
#include "kernel_src/light/emitters.h"
#include "kernel_src/light/sun.h"
#include "kernel_src/light/world.h"
#include "kernel_src/stages/buffer_update.h"
#include "kernel_src/stages/queue_enqueue.h"
#include "kernel_src/stages/state_buffer_size.h"

/* The side that the light tree is to favour; zero if light may come from either. */
RS_DEVICE rs_vec3 receiving_normal(const rs_bsdf *bsdf) {
    return bsdf_transmits(bsdf) ? splat3(0.0f) : bsdf->frame.z;
}

RS_DEVICE rs_light_sample sample_light_class(const rs_queue *queue, uint32_t light_class,
                                             const rs_surface *surface, const rs_bsdf *bsdf,
                                             const float *random) {
    const rs_vec2 on_light = vec2(random[0], random[1]);
    if (light_class == RS_USES_EMITTERS)
        return emitters_sample(queue, surface_exit(surface, false), 2.0f * surface->clearance,
                               receiving_normal(bsdf), on_light, random[2]);
    if (light_class == RS_USES_SUNS)
        return suns_sample(queue->scene, on_light, random[2]);
    return world_sample(&queue->scene->world, queue->texels, on_light);
}

/* `random` is the bounce's RS_GROUP_LIGHT. */
RS_DEVICE void direct_lighting(const rs_queue *queue, const rs_path *path, const rs_surface *surface,
                               const rs_bsdf *bsdf, const float *random) {
    if (!bsdf_is_broad(bsdf))
        return;
    for (uint32_t classes = queue->values.uses & RS_LIGHT_CLASSES; classes != 0; classes &= classes - 1) {
        const rs_light_sample light =
            sample_light_class(queue, classes & (0u - classes), surface, bsdf, random);
        /* Light must be on the same side of the true surface as of the shading one, or it would leak. */
        const bool through = dot3(light.direction, surface->normal) < 0.0f;
        if (through != (dot3(light.direction, bsdf->frame.z) < 0.0f))
            continue;
        const rs_bsdf_value scattered = bsdf_evaluate(bsdf, light.direction);
        const float weight = light.pdf > 0.0f ? mis_weight(light.pdf, scattered.pdf) : 1.0f;
        const rs_vec3 carried = mul3(path->throughput, mul3(scattered.value, scale3(light.weight, weight)));
        if (!(largest3(carried) > 0.0f))
            continue;
        rs_shadow shadow = RS_ZEROED;
        shadow.ray.origin = surface_exit(surface, through);
        shadow.ray.direction = light.direction;
        shadow.ray.t_max = light.distance;
        shadow.light = clamp_indirect(queue, carried, path->bounce + 1);
        shadow.pixel = path->pixel;
        enqueue_shadow(queue, &shadow);
    }
}

#endif
