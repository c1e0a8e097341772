/* Samples the path's next direction. */
#ifndef KERNEL_STAGES_NEXT_ITERATION_SETUP_H
#define KERNEL_STAGES_NEXT_ITERATION_SETUP_H

#include "kernel_src/light/casters.h"
#include "kernel_src/stages/clear_glass.h"
#include "kernel_src/stages/direct_lighting.h"
#include "kernel_src/stages/subsurface_scatter.h"

enum {
    RS_NEXT_NONE,
    RS_NEXT_RAY,
    RS_NEXT_DIPS /* The ray has yet to become a lifted_ray(). */
};

/* Returns RS_NEXT_... `random` is the bounce's RS_GROUP_SCATTER. A path that may scatter no
 * more can still pass clear glass, as its shadow rays did. */
RS_DEVICE uint32_t next_iteration_setup(const rs_queue *queue, rs_path *path, const rs_surface *surface,
                                        const rs_material_data *material, const rs_bsdf *bsdf,
                                        const rs_crossing *crossing, const float *random) {
    const rs_aimed_sample aimed =
        aimed_sample(&queue->scene->casters, scene_uses(queue, RS_USES_CASTERS), bsdf, surface->position,
                     vec2(random[0], random[1]), random[3]);
    const rs_bsdf_sample sample = aimed.sample;
    const float rise = dot3(sample.direction, surface->normal);
    path->throughput = mul3(path->throughput, sample.weight);
    const bool passes_glass = scene_uses(queue, RS_USES_GLASS) && sample.through && sample.pdf == 0.0f &&
                              !sample.subsurface && path_shares_light(path);
    if (!passes_glass && path_termination(queue, path))
        return RS_NEXT_NONE;
    if (scene_uses(queue, RS_USES_SUBSURFACE) && sample.subsurface)
        return subsurface_enter(queue, path, surface, material,
                                add_scaled3(sample.direction, surface->normal, -2.0f * max_f(rise, 0.0f)))
                   ? RS_NEXT_RAY
                   : RS_NEXT_NONE;
    const bool tipped =
        bsdf->mapped && (dot3(sample.direction, surface->shading_normal) < 0.0f) != sample.through;
    const rs_vec3 direction =
        tipped ? mirror_in_plane(sample.direction, surface->shading_normal) : sample.direction;
    if (sample.through)
        path_move_into(path, crossing->beyond);
    path->compression *= sample.compression;
    if (passes_glass)
        path_pass_glass(queue, path, surface, bsdf, crossing, direction);
    else
        path_turn(path, surface_exit(surface, sample.through), direction, sample.pdf, receiving_normal(bsdf));
    if (!path_survives_roulette(queue, path, random[2]))
        return RS_NEXT_NONE;
    /* Only now, or roulette would end the very paths that were aimed. */
    path->throughput = scale3(path->throughput, aimed.thinning);
    return dips_into(surface, direction, sample.through) ? RS_NEXT_DIPS : RS_NEXT_RAY;
}

#endif
