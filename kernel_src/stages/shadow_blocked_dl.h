/* Adds the light of each shadow ray that nothing has blocked. Media dim it, and clear glass, or a hole that
 * traversal has not decided, sends it round again for the next one. Rays for the occlusion pass
 * (shadow_blocked_ao) differ only in their target.
 */
#ifndef KERNEL_STAGES_SHADOW_BLOCKED_DL_H
#define KERNEL_STAGES_SHADOW_BLOCKED_DL_H

#include "kernel_src/stages/buffer_update.h"
#include "kernel_src/stages/queue_enqueue.h"
#include "kernel_src/stages/scene_intersect.h"
#include "kernel_src/stages/surface_hit.h"
#include "kernel_src/stages/visibility.h"
#include "kernel_src/volume/mixture.h"

/* Tells most hits from those that a shadow ray may pass, without a look at the surface. */
RS_DEVICE bool may_pass(const RS_PRIVATE rs_queue *queue, rs_hit hit, uint32_t shadow_flags) {
    const RS_GLOBAL rs_instance_data *instance = hit_instance(queue, hit);
    return (RS_SCENE_TABLE(rs_material_data, queue->scene, materials)[material_at(queue, hit)].flags &
            (RS_MATERIAL_ALPHA | RS_MATERIAL_CLEAR)) ||
           (instance->flags & RS_INSTANCE_NO_SHADOWS) || instance->solids != RS_NO_INDEX ||
           (shadow_flags & RS_SHADOW_PEERING);
}

/* Takes the ray to the far side of its hit, and returns the share of its light that gets there. */
RS_DEVICE rs_vec3 shadow_cross(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_shadow *shadow) {
    const rs_surface surface = surface_at(queue, shadow->ray, shadow->hit);
    if (shadow_ignores(queue, shadow, &surface))
        return splat3(1.0f);
    const float alpha = scene_uses(queue, RS_USES_ALPHA) &&
                                !was_filtered(queue, shadow->hit, surface_material(queue, &surface))
                            ? material_alpha(queue, &surface)
                            : 1.0f;
    if (shadow->target & RS_TARGET_OCCLUSION)
        return splat3(1.0f - alpha);
    const rs_surroundings before = {shadow->media, shadow->solids};
    const rs_crossing crossing = cross_surface(queue, before, shadow->hit, &surface);
    shadow->media = crossing.beyond.media;
    shadow->solids = crossing.beyond.solids;
    rs_vec3 passed = splat3(0.0f);
    if (crossing.buried)
        passed = surface_color(queue, &surface);
    else if (alpha > 0.0f && (surface_material(queue, &surface)->flags & RS_MATERIAL_CLEAR))
        passed = shadow_pass_glass(queue, shadow, &surface, &crossing);
    return mix3(splat3(1.0f), passed, alpha);
}

/* Takes a ray to its light, or across its hit. Returns whether it goes on. */
RS_DEVICE bool follow_shadow_ray(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_shadow *shadow) {
    const bool arrives = shadow->hit.instance == RS_NO_INDEX;
    const rs_media media = shadow->media;
    if (!arrives)
        shadow->light = mul3(shadow->light, shadow_cross(queue, shadow));
    else if (scene_uses(queue, RS_USES_GLASS) && (shadow->flags & RS_SHADOW_GLAZED))
        shadow->light = scale3(shadow->light, glazing_share(&shadow->glazing, shadow->ray.t_max,
                                                            (shadow->flags & RS_SHADOW_SHARED) != 0));
    shadow->light =
        mul3(shadow->light, media_transmittance(queue, media, shadow->ray,
                                                arrives ? shadow->ray.t_max : shadow->hit.t, &shadow->seed));
    if (arrives) {
        buffer_update(queue, shadow->pixel, shadow->light, shadow->target);
        return false;
    }
    shadow->ray.t_min = shadow->hit.t;
    return largest3(shadow->light) > 0.0f;
}

RS_DEVICE void shadow_blocked(const RS_PRIVATE rs_call *call, uint32_t item, uint32_t compiled) {
    rs_queue queue = queue_using(call, compiled);
    if (item >= queued_shadows(&queue))
        return;
    const uint32_t instance = shadow_pool(&queue).hit[item].instance;
    if (instance != RS_NO_INDEX &&
        (instance == RS_HIT_GONE || shadows_take_any_hit(queue.values.uses, queue.values.shadow_round) ||
         !may_pass(&queue, shadow_pool(&queue).hit[item], shadow_pool(&queue).flags[item])))
        return;
    rs_shadow shadow = shadow_load(shadow_pool(&queue), item);
    queue.time = shadow.time;
    if (follow_shadow_ray(&queue, &shadow))
        enqueue_later_shadow(&queue, &shadow);
}

/* All rounds after the first in one launch, so that the host need not ask how many there are. It serves where
 * the portable BVH holds the whole scene. */
RS_DEVICE void shadow_finish(const RS_PRIVATE rs_call *call, uint32_t item, uint32_t compiled) {
    rs_queue queue = queue_using(call, compiled);
    if (item >= queued_shadows(&queue))
        return;
    const bvh_block block = bvh_of(call);
    const rs_hit_filter filter = shadow_filter(&queue, item);
    uint64_t passed = passed_rank(&shadow_pool(&queue).ray[item], &shadow_pool(&queue).hit[item]);
    rs_shadow shadow = shadow_load(shadow_pool(&queue), item);
    queue.time = shadow.time;
    do {
        shadow.hit = bvh_search(&block, shadow.ray, passed, false, &filter);
        passed = hit_rank(shadow.hit.instance, shadow.hit.primitive);
    } while ((shadow.hit.instance == RS_NO_INDEX || may_pass(&queue, shadow.hit, shadow.flags)) &&
             follow_shadow_ray(&queue, &shadow));
}

RS_DEFINE_BUILDS(shadow_blocked)
RS_DEFINE_BUILDS(shadow_finish)

#endif
