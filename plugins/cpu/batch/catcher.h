/* catch_shadows for a batch. */
#ifndef CPU_BATCH_CATCHER_H
#define CPU_BATCH_CATCHER_H

#include "plugins/cpu/batch/lights.h"

RS_DEVICE void aim_at_world(const rs_queue *queue, const vertices *batch, lighting *lights, size_t lane) {
    const rs_path path = path_in_lane(batch, lane);
    const rs_surface surface = surface_in_lane(batch, lane);
    const rs_ray ray = extra_cosine_ray(queue, &path, &surface, 1);
    set_ray(&lights->ray[lane], ray);
    set3(&lights->direction, lane, ray.direction);
}

/* Leaves the batch white, for the lights. */
RS_DEVICE void catch_all_shadows(const rs_queue *queue, const rs_queue *in_lanes, vertices *batch,
                                 lighting *lights) {
    IN_LANES(batch->count, aim_at_world(in_lanes, batch, lights, lane));
    look_at_sky(&in_lanes->scene->world, queue->texels, &lights->direction, batch->count, &lights->sky);
    for (uint32_t lane = 0; lane < batch->count; lane++) {
        const rs_path path = path_in_lane(batch, lane);
        cover_with_catcher(queue, &path);
        catch_world_light(queue, &path, get3(&batch->shading_normal, lane), lights->ray[lane],
                          lights->sky.texel[lane]);
        set3(&batch->color, lane, splat3(1));
    }
}

#endif
