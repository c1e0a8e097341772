/* Samples the path's next direction. */
#ifndef KERNEL_STAGES_NEXT_ITERATION_SETUP_H
#define KERNEL_STAGES_NEXT_ITERATION_SETUP_H

#include "kernel_src/light/casters.h"
#include "kernel_src/stages/direct_lighting.h"
#include "kernel_src/stages/subsurface_scatter.h"

/* Returns whether the path goes on. `random` is the bounce's RS_GROUP_SCATTER. */
RS_DEVICE bool next_iteration_setup(const rs_queue *queue, rs_path *path, const rs_surface *surface,
                                    const rs_material_data *material, const rs_bsdf *bsdf,
                                    const rs_media *beyond, const float *random) {
    const rs_aimed_sample aimed =
        aimed_sample(&queue->scene->casters, scene_uses(queue, RS_USES_CASTERS), bsdf, surface->position,
                     vec2(random[0], random[1]), random[3]);
    const rs_bsdf_sample sample = aimed.sample;
    const float rise = dot3(sample.direction, surface->normal);
    path->throughput = mul3(path->throughput, sample.weight);
    if (scene_uses(queue, RS_USES_SUBSURFACE) && sample.subsurface)
        return subsurface_enter(queue, path, surface, material,
                                add_scaled3(sample.direction, surface->normal, -2.0f * max_f(rise, 0.0f)));
    if (!(sample.through ? rise < 0.0f : rise > 0.0f))
        return false;
    path->media = sample.through ? *beyond : path->media;
    path->compression *= sample.compression;
    path_turn(path, surface_exit(surface, sample.through), sample.direction, sample.pdf,
              receiving_normal(bsdf));
    if (!path_survives_roulette(queue, path, random[2]))
        return false;
    /* Only now, or roulette would end the very paths that were aimed. */
    path->throughput = scale3(path->throughput, aimed.thinning);
    return true;
}

#endif
