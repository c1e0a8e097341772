/* Samples the path's next direction, and keeps what weighting a light found along it will need. */
#ifndef KERNEL_STAGES_NEXT_ITERATION_SETUP_H
#define KERNEL_STAGES_NEXT_ITERATION_SETUP_H

#include "kernel_src/bsdf/sample.h"
#include "kernel_src/stages/direct_lighting.h"
#include "kernel_src/stages/path_termination.h"

/* Returns whether the path goes on. `random` is the bounce's RS_GROUP_SCATTER. */
RS_DEVICE bool next_iteration_setup(const rs_queue *queue, rs_path *path, const rs_surface *surface,
                                    const rs_bsdf *bsdf, const float *random) {
    const rs_bsdf_sample sample = bsdf_sample(bsdf, vec2(random[0], random[1]), random[3]);
    const float rise = dot3(sample.direction, surface->normal);
    if (!(sample.through ? rise < 0.0f : rise > 0.0f))
        return false;
    const rs_ray ray = {surface_exit(surface, sample.through), 0.0f, sample.direction, RS_FAR};
    path->ray = ray;
    path->throughput = mul3(path->throughput, sample.weight);
    path->compression *= sample.compression;
    path->scatter_pdf = sample.pdf;
    path->scatter_normal = receiving_normal(bsdf);
    path->bounce++;
    return path_survives_roulette(queue, path, random[2]);
}

#endif
