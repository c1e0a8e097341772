/* Changes the roughness that a path meets once it has scattered diffusely. Nearly smooth glass becomes
 * smooth, so that shadow rays can pass it, and render.blur_glossy trades sharp caustics for less noise. */
#ifndef KERNEL_STAGES_BLURRING_H
#define KERNEL_STAGES_BLURRING_H

#include "kernel_src/state/queue.h"

RS_DEVICE void blurring(const RS_PRIVATE rs_queue *queue, RS_PRIVATE rs_material_data *material) {
    const bool clear = (material->flags & RS_MATERIAL_CLEAR) && material->transmission > 0.0f &&
                       material->roughness < RS_CLEAR_ROUGHNESS;
    material->roughness = clear ? 0.0f : material->roughness;
    if (!scene_uses(queue, RS_USES_BLURRING) || (clear && (material->flags & RS_MATERIAL_THIN)))
        return;
    material->roughness = max_f(material->roughness, queue->scene->view.blur_glossy);
    material->clearcoat_roughness = max_f(material->clearcoat_roughness, queue->scene->view.blur_glossy);
}

#endif
