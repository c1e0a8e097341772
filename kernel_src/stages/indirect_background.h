/* Adds the world and the suns to a ray that has hit nothing. Camera rays do not see suns. */
#ifndef KERNEL_STAGES_INDIRECT_BACKGROUND_H
#define KERNEL_STAGES_INDIRECT_BACKGROUND_H

#include "kernel_src/light/sun.h"
#include "kernel_src/light/world.h"
#include "kernel_src/stages/buffer_update.h"

RS_DEVICE void indirect_background(const rs_queue *queue, const rs_path *path) {
    const rs_world_data world = queue->scene->world;
    const rs_world_texel sky = world_toward(&world, queue->texels, path->ray.direction);
    rs_vec3 radiance = scale3(sky.radiance, weight_of_hit(path->scatter_pdf, sky.density));
    for (uint32_t i = 0; i < queue->scene->sun_count; i++) {
        const rs_sun sun = RS_SCENE_TABLE(rs_sun, queue->scene, suns)[i];
        if (sun_covers(&sun, path->ray.direction) && path->bounce > 0)
            radiance =
                add_scaled3(radiance, sun.irradiance,
                            sun_pdf(&sun) * weight_of_hit(path->scatter_pdf, sun_pdf(&sun) * sun.chance));
    }
    buffer_add_found_light(queue, path, radiance);
}

#endif
