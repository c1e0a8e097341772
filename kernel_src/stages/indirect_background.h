/* The world and the suns, for a ray that has hit nothing. Camera rays do not see suns. */
#ifndef KERNEL_STAGES_INDIRECT_BACKGROUND_H
#define KERNEL_STAGES_INDIRECT_BACKGROUND_H

#include "kernel_src/light/sun.h"
#include "kernel_src/light/world.h"
#include "kernel_src/stages/buffer_update.h"

RS_DEVICE bool sees_backdrop(const rs_queue *queue, const rs_path *path) {
    return queue->scene->world.hidden && path->bounce == 0;
}

/* Less the share that light samples have already brought. `sky` is the world in the ray's direction. */
RS_DEVICE rs_vec3 background_with(const rs_queue *queue, const rs_path *path, rs_world_texel sky) {
    if (sees_backdrop(queue, path))
        return queue->scene->world.backdrop;
    rs_vec3 radiance = scale3(sky.radiance, weight_of_world_hit(path->scatter_pdf, sky.density));
    for (uint32_t i = 0; i < queue->scene->sun_count; i++) {
        const rs_sun sun = RS_SCENE_TABLE(rs_sun, queue->scene, suns)[i];
        if (sun_covers(&sun, path->ray.direction) && path->bounce > 0)
            radiance =
                add_scaled3(radiance, sun.irradiance,
                            sun_pdf(&sun) * weight_of_hit(path->scatter_pdf, sun_pdf(&sun) * sun.chance));
    }
    return radiance;
}

RS_DEVICE rs_vec3 background_radiance(const rs_queue *queue, const rs_path *path) {
    if (sees_backdrop(queue, path))
        return queue->scene->world.backdrop;
    return background_with(queue, path,
                           world_toward(&queue->scene->world, queue->texels, path->ray.direction));
}

RS_DEVICE void indirect_background(const rs_queue *queue, const rs_path *path) {
    buffer_add_found_light(queue, path, background_radiance(queue, path));
}

#endif
