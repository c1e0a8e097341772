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

typedef struct rs_light_samples {
    rs_light_sample of_class[3];
    uint32_t count;
} rs_light_samples;

/* `point_error` is how far from `point` a shadow ray may start. These stand outside the callers' loops, from
 * which a compiler would hoist all three, whichever the scene has. */
RS_DEVICE void sample_lights(const rs_queue *queue, rs_vec3 point, float point_error, rs_vec3 normal,
                             const float *random, rs_light_samples *lights) {
    const rs_vec2 on_light = vec2(random[0], random[1]);
    lights->count = 0;
    if (scene_uses(queue, RS_USES_EMITTERS))
        lights->of_class[lights->count++] =
            emitters_sample(queue, point, point_error, normal, on_light, random[2]);
    if (scene_uses(queue, RS_USES_SUNS))
        lights->of_class[lights->count++] = suns_sample(queue->scene, on_light, random[2]);
    if (scene_uses(queue, RS_USES_WORLD_LIGHT))
        lights->of_class[lights->count++] = world_sample(&queue->scene->world, queue->texels, on_light);
}

/* Queues a ray that brings `light` to a target, unless that is nothing. */
RS_DEVICE void send_shadow_ray(const rs_queue *queue, const rs_path *path, rs_ray ray, const rs_media *media,
                               rs_vec3 light, uint32_t target) {
    if (!(largest3(light) > 0.0f))
        return;
    if (target & RS_TARGET_CATCHER)
        buffer_add_pass(queue, path->pixel, queue->values.film.catcher_unshadowed,
                        mean3(scale3(light, queue->values.film.radiance_scale)));
    rs_shadow shadow = RS_ZEROED;
    shadow.ray = ray;
    shadow.light = light;
    shadow.pixel = path->pixel;
    shadow.target = target;
    shadow.media = *media;
    if (scene_uses(queue, RS_USES_GRIDS))
        shadow.seed = sampler_seed(stream_sampler(queue, path, RS_STREAM_EXTRA_RAYS), bounce_group(path, 0)) +
                      float_to_bits(ray.direction.x);
    enqueue_shadow(queue, &shadow);
}

/* A shadow ray, and the light that it brings if nothing is in its way. */
typedef struct rs_connection {
    rs_ray ray;
    rs_vec3 light;
    bool through;
} rs_connection;

/* A light that is `shared` may also be found by the path's next ray. */
RS_DEVICE rs_connection connect_light(const rs_queue *queue, const rs_path *path, const rs_surface *surface,
                                      const rs_bsdf *bsdf, const rs_light_sample *light, bool shared) {
    const bool through = dot3(light->direction, surface->normal) < 0.0f;
    rs_connection connection = {
        {surface_exit(surface, through), 0.0f, light->direction, light->distance}, splat3(0.0f), through};
    /* Light must be on the same side of the true surface as of the shading one, or it would leak. */
    if (through != (dot3(light->direction, bsdf->frame.z) < 0.0f))
        return connection;
    const rs_bsdf_value scattered = bsdf_evaluate(bsdf, light->direction);
    const float weight = shared ? light_sample_weight(light, scattered.pdf) : 1.0f;
    connection.light =
        clamp_indirect(queue, mul3(path->throughput, mul3(scattered.value, scale3(light->weight, weight))),
                       path->bounce + 1);
    return connection;
}

/* `random` is the bounce's RS_GROUP_LIGHT, and `beyond` the media on the surface's far side. A shadow catcher
 * sends no path on, and only for the world has it another ray to share the light with. */
RS_DEVICE void direct_lighting(const rs_queue *queue, const rs_path *path, const rs_surface *surface,
                               const rs_bsdf *bsdf, const rs_media *beyond, bool catches,
                               const float *random) {
    if (!bsdf_is_broad(bsdf))
        return;
    rs_light_samples lights;
    sample_lights(queue, surface_exit(surface, false), 2.0f * surface->clearance, receiving_normal(bsdf),
                  random, &lights);
    for (uint32_t i = 0; i < lights.count; i++) {
        const rs_light_sample light = lights.of_class[i];
        const rs_connection connection =
            connect_light(queue, path, surface, bsdf, &light, !catches || light.of_world);
        const rs_media media = connection.through ? *beyond : path->media;
        send_shadow_ray(queue, path, connection.ray, &media, connection.light,
                        catches ? RS_TARGET_CATCHER : light_target(path, path->bounce + 1));
    }
}

#endif
