/* Adds a surface's own light, less the share that light samples have already brought. */
#ifndef KERNEL_STAGES_EMISSION_H
#define KERNEL_STAGES_EMISSION_H

#include "kernel_src/light/emitters.h"
#include "kernel_src/stages/buffer_update.h"
#include "kernel_src/stages/shader_setup.h"

RS_DEVICE void emission(const rs_queue *queue, const rs_path *path, const rs_material_data *material) {
    if (!(material->flags & (RS_MATERIAL_EMITS | RS_MATERIAL_UNLIT)))
        return;
    const uint32_t map = hit_instance(queue, path->hit)->emitter_map;
    const uint32_t index =
        map == RS_NO_INDEX ? RS_NO_INDEX : RS_OFFSET(uint32_t, queue->scene, map)[path->hit.primitive];
    float weight = 1.0f;
    if (index != RS_NO_INDEX) {
        const rs_emitter emitter = mapped_emitter(queue, path->hit.instance, index);
        weight = emitter_hit_weight(queue, path, &emitter, path->hit.t);
    }
    buffer_add_found_light(queue, path, scale3(material->emission, weight));
}

#endif
