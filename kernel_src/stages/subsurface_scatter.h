/* A random walk under a surface (Chiang et al. 2016). Each step is a ray as long as a free flight, so the
 * walk works with any intersector. It passes other objects, and ends where it meets its own. Where the
 * portable BVH holds the whole scene, the kernel traces further steps by itself, which gives the same bits.
 */
#ifndef KERNEL_STAGES_SUBSURFACE_SCATTER_H
#define KERNEL_STAGES_SUBSURFACE_SCATTER_H

#include "kernel_src/stages/path_termination.h"
#include "kernel_src/stages/queue_enqueue.h"
#include "kernel_src/stages/scene_intersect.h"
#include "kernel_src/stages/shader_setup.h"
#include "kernel_src/volume/distance.h"
#include "kernel_src/volume/phase.h"

/* Longer walks play roulette, and the limit ends the few that never come out. */
#define RS_LONG_WALK 1024u
#define RS_LONGEST_WALK (1u << 20)

/* The albedo of one scattering that makes a deep, homogeneous medium look like `color`: van de Hulst's fit
 * (1974), color = (1 - s)(1 - 0.139 s) / (1 + 1.17 s) with s = sqrt(1 - albedo), solved for s. */
RS_DEVICE float single_scattering_albedo(float color) {
    const float loss = 1.0f - min_f(color, 1.0f);
    const float slope = 1.139f + 1.17f * color;
    return 1.0f - square(2.0f * loss / (slope + sqrtf(slope * slope - 0.556f * loss)));
}

RS_DEVICE rs_vec3 walk_chances(const RS_PRIVATE rs_path *path) {
    return channel_chances(mul3(path->throughput, path->walk.albedo));
}

/* Returns whether the path goes on. */
RS_DEVICE bool next_walk_step(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path, rs_vec3 origin,
                              bool turns) {
    float random[8];
    path->crossings++;
    draw_bounce_numbers(stream_sampler(queue, path, RS_STREAM_WALK), path, random);
    const uint32_t steps = ++path->walk.steps;
    const float chance = min_f(largest3(path->throughput) * (1.0f / RS_ROULETTE_THROUGHPUT),
                               steps < RS_LONG_WALK ? 1.0f : 1.0f - 1.0f / (float)steps);
    if (!(random[4] < chance) || steps >= RS_LONGEST_WALK)
        return false;
    path->throughput = scale3(path->throughput, 1.0f / chance);
    const float extinction = component3(path->walk.extinction, pick_channel(walk_chances(path), random[3]));
    const rs_ray ray = {origin, 0.0f,
                        turns ? phase_sample(0.0f, vec3(0.0f, 0.0f, 1.0f), vec2(random[0], random[1]))
                              : path->ray.direction,
                        sample_free_flight(extinction, random[2])};
    path->ray = ray;
    return true;
}

/* Takes the path under the surface. The walk and the way out count as one bounce together. */
RS_DEVICE bool subsurface_enter(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path,
                                const RS_PRIVATE rs_surface *surface, rs_vec3 color, rs_vec3 mean_free_path,
                                rs_vec3 direction) {
    /* A shorter step would be lost to rounding. */
    const rs_vec3 radius = max3(mean_free_path, splat3(16.0f * surface->clearance));
    const rs_walk walk = {vec3(1.0f / radius.x, 1.0f / radius.y, 1.0f / radius.z),
                          vec3(single_scattering_albedo(color.x), single_scattering_albedo(color.y),
                               single_scattering_albedo(color.z)),
                          hit_instance(queue, path->hit)->object_id, 0};
    path->walk = walk;
    path->flags |= RS_PATH_WALKING;
    path->ray.direction = direction;
    return next_walk_step(queue, path, surface_exit(surface, true), false);
}

/* Takes a walk to the end of its ray. Returns whether it has another ray; if not, it has emerged or is lost.
 */
RS_DEVICE bool follow_walk_ray(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_path *path) {
    const bool scatters = path->hit.instance == RS_NO_INDEX;
    if (!scatters && hit_instance(queue, path->hit)->object_id != path->walk.object_id) {
        aim_past_hit(path);
        return true;
    }
    const rs_vec3 left = beer_lambert(path->walk.extinction, path->hit.t);
    const rs_vec3 event = scatters ? mul3(left, path->walk.extinction) : left;
    const float density = dot3(walk_chances(path), event);
    path->throughput = scale3(mul3(path->throughput, scatters ? mul3(event, path->walk.albedo) : event),
                              density > 0.0f ? 1.0f / density : 0.0f);
    if (scatters)
        return next_walk_step(queue, path, add_scaled3(path->ray.origin, path->ray.direction, path->hit.t),
                              true);
    path->flags ^= RS_PATH_WALKING | RS_PATH_EMERGING;
    return false;
}

/* Stores only what a walk changes, so that the rest of the path need not stay in registers meanwhile. */
RS_DEVICE void save_walk(rs_path_store pool, uint32_t item, const RS_PRIVATE rs_path *path) {
    pool.ray[item] = path->ray;
    pool.hit[item] = path->hit;
    pool.throughput[item] = path->throughput;
    pool.flags[item] = path->flags;
    pool.crossings[item] = path->crossings;
    pool.walk[item].steps = path->walk.steps;
}

RS_DEVICE void kernel_subsurface_scatter(const RS_PRIVATE rs_call *call, uint32_t item) {
    const rs_queue queue = queue_of(call);
    if (item >= queued_paths(&queue) || !(path_pool(&queue).flags[item] & RS_PATH_WALKING) ||
        path_pool(&queue).hit[item].instance == RS_HIT_GONE)
        return;
    rs_path path = path_load(path_pool(&queue), item);
    const bvh_block block = bvh_of(call);
    const rs_hit_filter filter = filter_at_time(&queue, path.time);
    bool walks;
    for (uint32_t steps = 0; (walks = follow_walk_ray(&queue, &path)) && steps < queue.values.walk_steps;
         steps++)
        path.hit =
            bvh_search(&block, path.ray, hit_rank(path.hit.instance, path.hit.primitive), false, &filter);
    save_walk(path_pool(&queue), item, &path);
    if (walks) {
        const rs_path whole = path_load(path_pool(&queue), item);
        enqueue_next_bounce(&queue, &whole);
    }
    if (!(path.flags & RS_PATH_EMERGING))
        path_pool(&queue).hit[item].instance = RS_HIT_GONE;
}

#endif
