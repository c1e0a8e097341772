/* Samples the lights and queues shadow rays. Emitters, suns and the world get one sample each: no estimate
 * can tell which of them is hidden behind a wall, so none is starved for another. */
#ifndef KERNEL_STAGES_DIRECT_LIGHTING_H
#define KERNEL_STAGES_DIRECT_LIGHTING_H

#include "kernel_src/bsdf/evaluate.h"
#include "kernel_src/geometry/smooth.h"
#include "kernel_src/light/emitters.h"
#include "kernel_src/light/sun.h"
#include "kernel_src/light/world.h"
#include "kernel_src/stages/buffer_update.h"
#include "kernel_src/stages/path_termination.h"
#include "kernel_src/stages/queue_enqueue.h"
#include "kernel_src/stages/state_buffer_size.h"
#include "kernel_src/volume/solids.h"

/* The side that the light tree is to favour; zero if light may come from either. */
RS_DEVICE rs_vec3 receiving_normal(const rs_bsdf *bsdf) {
    return bsdf_transmits(bsdf) || bsdf->mapped ? splat3(0.0f) : bsdf->frame.z;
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

/* `pdf` is the density with which the path would scatter along the shadow ray. */
RS_DEVICE uint32_t shadow_flags(const rs_path *path, bool shared, float pdf) {
    return (shared ? RS_SHADOW_SHARED : 0) |
           ((path->flags & RS_PATH_DIFFUSE) || pdf < 1.0f ? RS_SHADOW_DIFFUSE : 0);
}

/* Queues a ray that brings `light` to a target, unless that is nothing. */
RS_DEVICE void send_shadow_ray(const rs_queue *queue, const rs_path *path, rs_ray ray, rs_surroundings around,
                               rs_vec3 light, uint32_t target, uint32_t flags) {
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
    shadow.flags = flags | (path->flags & RS_PATH_PEERING ? RS_SHADOW_PEERING : 0);
    shadow.media = around.media;
    shadow.solids = around.solids;
    shadow.peered = path->peered;
    if (scene_uses(queue, RS_USES_CUT_OUTS))
        shadow.sampler = filter_sampler(queue, path, true);
    if (scene_uses(queue, RS_USES_GRIDS))
        shadow.seed = sampler_seed(stream_sampler(queue, path, RS_STREAM_EXTRA_RAYS), bounce_group(path, 0)) +
                      float_to_bits(ray.direction.x);
    if (scene_uses(queue, RS_USES_SINGLE_SIDED) && (shadow.flags & RS_SHADOW_PEERING))
        enqueue_later_shadow(queue, &shadow);
    else
        enqueue_shadow(queue, &shadow);
}

/* A shadow ray, and the light that it brings if nothing is in its way. */
typedef struct rs_connection {
    rs_ray ray;
    rs_vec3 light;
    uint32_t flags;
    bool through;
} rs_connection;

/* A light that is `shared` may also be found by the path's next ray. What a normal map tips to the wrong side
 * of the surface is mirrored back, so that no light is lost: a direction then has a second term, that of its
 * mirror image. */
RS_DEVICE rs_connection connect_light(const rs_queue *queue, const rs_path *path, const rs_surface *surface,
                                      const rs_bsdf *bsdf, const rs_light_sample *light, bool shared) {
    const bool through =
        dot3(light->direction, bsdf->mapped ? surface->shading_normal : bsdf->frame.z) < 0.0f;
    rs_vec3 direction = light->direction;
    rs_vec3 sum = splat3(0.0f);
    float pdf = 0.0f;
    for (uint32_t term = 0; term < (bsdf->mapped ? 2u : 1u); term++) {
        if (!bsdf->mapped || through == (dot3(direction, bsdf->frame.z) < 0.0f)) {
            const rs_bsdf_value scattered = bsdf_evaluate(bsdf, direction);
            sum =
                add_scaled3(sum, scattered.value, shared ? light_sample_weight(light, scattered.pdf) : 1.0f);
            pdf = max_f(scattered.pdf, pdf);
        }
        direction = mirror_in_plane(direction, surface->shading_normal);
    }
    const rs_connection connection = {
        {surface_exit(surface, through), 0.0f, light->direction, light->distance},
        clamp_indirect(queue, mul3(path->throughput, mul3(sum, light->weight)), path->bounce + 1),
        shadow_flags(path, light->pdf > 0.0f, pdf),
        through};
    return connection;
}

/* `random` is the bounce's RS_GROUP_LIGHT, and `beyond` what lies on the surface's far side. A shadow catcher
 * sends no path on, and only for the world has it another ray to share the light with. */
RS_DEVICE void direct_lighting(const rs_queue *queue, const rs_path *path, const rs_surface *surface,
                               const rs_bsdf *bsdf, const rs_surroundings *beyond, bool catches,
                               const float *random) {
    if (!bsdf_is_broad(bsdf))
        return;
    rs_light_samples lights;
    sample_lights(queue, surface_exit(surface, false), 2.0f * surface->clearance, receiving_normal(bsdf),
                  random, &lights);
    for (uint32_t i = 0; i < lights.count; i++) {
        const rs_light_sample light = lights.of_class[i];
        rs_connection connection =
            connect_light(queue, path, surface, bsdf, &light, !catches || light.of_world);
        if (largest3(connection.light) > 0.0f && dips_into(surface, light.direction, connection.through))
            connection.ray = lifted_ray(scene_buffers(queue), surface, connection.ray);
        send_shadow_ray(queue, path, connection.ray, connection.through ? *beyond : path_surroundings(path),
                        connection.light, catches ? RS_TARGET_CATCHER : light_target(path, path->bounce + 1),
                        catches ? RS_SHADOW_DIFFUSE : connection.flags);
    }
}

#endif
