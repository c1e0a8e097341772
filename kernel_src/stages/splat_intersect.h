/* Holds rays against Gaussian splats, whichever intersector has the triangles. A path comes here with its hit
 * among those. A shadow ray comes here first and only once, since no splat that stops it lets it go on. */
#ifndef KERNEL_STAGES_SPLAT_INTERSECT_H
#define KERNEL_STAGES_SPLAT_INTERSECT_H

#include "kernel_src/splat/traverse.h"
#include "kernel_src/stages/buffer_update.h"

/* The flags of the instances that a path would only pass, splat by splat: see visibility.h. */
RS_DEVICE uint32_t ignored_splats(const RS_PRIVATE rs_path *path) {
    return path->bounce == 0                  ? RS_INSTANCE_NO_CAMERA
           : path->flags & RS_PATH_LIGHT_ONLY ? RS_INSTANCE_NO_SHADOWS
                                              : 0;
}

/* The ray for depth and ids draws nothing. It takes the splats in order, and stops at the one behind which
 * half of its light is gone. */
RS_DEVICE void kernel_splat_intersect(const RS_PRIVATE rs_call *call, uint32_t item) {
    rs_queue queue = queue_of(call);
    if (item >= queued_paths(&queue))
        return;
    const rs_path path = path_load(path_pool(&queue), item);
    queue.time = path.time;
    if (path.hit.instance == RS_HIT_GONE || (path.flags & (RS_PATH_WALKING | RS_PATH_APPROACHING)))
        return;
    const bool in_order = (path.flags & RS_PATH_CENTRE) != 0;
    rs_splat_search search = {{scene_buffers(&queue), filter_sampler(&queue, &path, false),
                               (uint32_t)(in_order ? RS_FILTER_NONE : RS_FILTER_AT_RANDOM)},
                              hit_rank(RS_NO_INDEX, RS_NO_INDEX),
                              ignored_splats(&path),
                              0,
                              false,
                              false};
    rs_ray ray = path.ray;
    for (float left = 1.0f;;) {
        const rs_hit hit = splat_search(&search, ray, path.hit);
        if (hit.instance == path.hit.instance)
            return;
        left *= 1.0f - hit.u;
        if (!in_order || left <= 0.5f) {
            path_pool(&queue).hit[item] = hit;
            return;
        }
        ray.t_min = hit.t;
        search.passed_rank = hit_rank(hit.instance, hit.primitive);
    }
}

/* Splats that catch shadows are a captured place, whose own shadows are in its colours already. So the light
 * that they block never reached the catcher, and a ray that gathers takes their glow in its stead. */
RS_DEVICE void end_at_captured_place(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_shadow *shadow,
                                     rs_hit hit) {
    const rs_film_view film = queue->values.film;
    buffer_add_pass(queue, shadow->pixel, film.catcher_unshadowed,
                    -mean3(scale3(shadow->light, film.radiance_scale)));
    shadow->light = shadow->target & RS_TARGET_GATHERS
                        ? splat_glow(scene_buffers(queue), shadow->ray.direction, hit)
                        : splat3(0.0f);
    shadow->ray.t_max = hit.t;
    buffer_add_pass(queue, shadow->pixel, film.catcher_unshadowed,
                    mean3(scale3(shadow->light, film.radiance_scale)));
}

/* A ray that is stopped keeps no light and no length, so the later launches have nothing to do for it. */
RS_DEVICE void shadow_among_splats(RS_PRIVATE rs_queue *queue, rs_shadow_store store, uint32_t item) {
    rs_shadow shadow = shadow_load(store, item);
    queue->time = shadow.time;
    const bool catches = (shadow.target & RS_TARGET_CATCHER) != 0;
    /* A catcher's ray first looks for the captured place, and then like any other for the rest. */
    for (uint32_t turn = catches ? 0 : 1; turn < 2; turn++) {
        const bool in_place = turn == 0;
        const rs_splat_search search = {{scene_buffers(queue), shadow.sampler, RS_FILTER_AT_RANDOM},
                                        hit_rank(RS_NO_INDEX, RS_NO_INDEX),
                                        (in_place && (shadow.target & RS_TARGET_GATHERS)
                                             ? RS_INSTANCE_NO_BOUNCES
                                             : RS_INSTANCE_NO_SHADOWS) |
                                            (catches ? RS_INSTANCE_CATCHER : 0),
                                        in_place ? RS_INSTANCE_CATCHER : 0,
                                        !in_place,
                                        in_place || (shadow.target & RS_TARGET_OCCLUSION) != 0};
        const rs_hit miss = {shadow.ray.t_max, 0.0f, 0.0f, RS_NO_INDEX, RS_NO_INDEX};
        const rs_hit hit = splat_search(&search, shadow.ray, miss);
        if (hit.instance != RS_NO_INDEX && in_place) {
            end_at_captured_place(queue, &shadow, hit);
        } else if (hit.instance != RS_NO_INDEX) {
            shadow.light = splat3(0.0f);
            shadow.ray.t_max = 0.0f;
        }
    }
    store.light[item] = shadow.light;
    store.ray[item].t_max = shadow.ray.t_max;
}

/* The rays of peering paths start in the store of the second round. */
RS_DEVICE void kernel_splat_shadow(const RS_PRIVATE rs_call *call, uint32_t item) {
    rs_queue queue = queue_of(call);
    const uint32_t first_round = queued_shadows(&queue);
    const bool is_later = item >= first_round;
    if (is_later && item - first_round >= queue.control->shadow_count[queue.values.shadow_parity ^ 1])
        return;
    shadow_among_splats(&queue, shadows_in(&queue, is_later ? queue.next_shadows : queue.shadows),
                        is_later ? item - first_round : item);
}

#endif
