/* The world and the suns, for a ray that has hit nothing. Camera rays do not see suns. */
#ifndef KERNEL_STAGES_INDIRECT_BACKGROUND_H
#define KERNEL_STAGES_INDIRECT_BACKGROUND_H

#include "kernel_src/light/sun.h"
#include "kernel_src/light/world.h"
#include "kernel_src/stages/found_light.h"

RS_DEVICE bool sees_backdrop(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    return queue->scene->world.hidden && path_is_in_view(queue, path);
}

/* `sky` is the world in the ray's direction. */
RS_DEVICE rs_found_light background_with(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path,
                                         rs_world_texel sky) {
    if (sees_backdrop(queue, path))
        return unsampled_light(queue->scene->world.backdrop);
    rs_found_light found = {
        sky.radiance, scale3(sky.radiance, weight_of_world_hit(path->scatter_pdf, sky.density)), RS_FAR};
    for (uint32_t i = 0; i < queue->scene->sun_count; i++) {
        const rs_sun sun = sun_at(scene_buffers(queue), i);
        if (!sun_covers(&sun, path->ray.direction) || path->bounce == 0)
            continue;
        found.whole = add_scaled3(found.whole, sun.irradiance, sun_pdf(&sun));
        found.shared =
            add_scaled3(found.shared, sun.irradiance,
                        sun_pdf(&sun) * weight_of_hit(path->scatter_pdf, sun_pdf(&sun) * sun.chance));
    }
    return found;
}

RS_DEVICE rs_found_light background_light(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_path *path) {
    if (sees_backdrop(queue, path))
        return unsampled_light(queue->scene->world.backdrop);
    return background_with(
        queue, path,
        world_toward(&queue->scene->world, queue->texels, queue->values.world_evenness, path->ray.direction));
}

#endif
