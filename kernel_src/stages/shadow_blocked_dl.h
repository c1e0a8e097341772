/* Adds the light of each shadow ray that nothing has blocked. Media dim it, and a surface with holes sends it
 * round again for the next one. Rays for the occlusion pass (shadow_blocked_ao) differ only in their target.
 */
#ifndef KERNEL_STAGES_SHADOW_BLOCKED_DL_H
#define KERNEL_STAGES_SHADOW_BLOCKED_DL_H

#include "kernel_src/stages/buffer_update.h"
#include "kernel_src/stages/queue_enqueue.h"
#include "kernel_src/stages/shader_eval.h"
#include "kernel_src/stages/surface_hit.h"
#include "kernel_src/volume/mixture.h"

RS_DEVICE void shadow_blocked(const rs_call *call, uint32_t item, uint32_t compiled) {
    const rs_queue queue = queue_using(call, compiled);
    if (item >= queued_shadows(&queue))
        return;
    const uint32_t instance = shadow_pool(&queue).hit[item].instance;
    const bool arrives = instance == RS_NO_INDEX;
    if (!arrives && (instance == RS_HIT_GONE || !scene_uses(&queue, RS_USES_ALPHA)))
        return;
    rs_shadow shadow = shadow_load(shadow_pool(&queue), item);
    const rs_media media = shadow.media;
    if (!arrives) {
        if (!(RS_SCENE_TABLE(rs_material_data, queue.scene, materials)[material_at(&queue, shadow.hit)]
                  .flags &
              (RS_MATERIAL_ALPHA | RS_MATERIAL_INVISIBLE)))
            return;
        const rs_surface surface = surface_at(&queue, shadow.ray, shadow.hit);
        shadow.light = scale3(shadow.light, 1.0f - material_alpha(&queue, &surface));
        if (!(shadow.target & RS_TARGET_OCCLUSION))
            media_pass(&queue, &shadow.media, instance, &surface);
    }
    shadow.light =
        mul3(shadow.light, media_transmittance(&queue, media, shadow.ray,
                                               arrives ? shadow.ray.t_max : shadow.hit.t, &shadow.seed));
    if (arrives)
        buffer_update(&queue, shadow.pixel, shadow.light, shadow.target);
    else if (largest3(shadow.light) > 0.0f)
        enqueue_shadow_past_hit(&queue, &shadow);
}

RS_DEVICE void kernel_shadow_blocked_lean(const rs_call *call, uint32_t item) {
    shadow_blocked(call, item, RS_USES_LEAN);
}

RS_DEVICE void kernel_shadow_blocked(const rs_call *call, uint32_t item) {
    shadow_blocked(call, item, RS_USES_ALL);
}

#endif
