/* The stages between a hit and the next ray. They share one launch, so that the surface point and its lobes
 * stay in registers and are never part of a path's state. */
#ifndef KERNEL_STAGES_SHADE_H
#define KERNEL_STAGES_SHADE_H

#include "kernel_src/stages/emission.h"
#include "kernel_src/stages/indirect_background.h"
#include "kernel_src/stages/lamp_emission.h"
#include "kernel_src/stages/next_iteration_setup.h"
#include "kernel_src/stages/shader_eval.h"

RS_DEVICE void shade(const rs_call *call, uint32_t item, uint32_t compiled) {
    const rs_queue queue = queue_using(call, compiled);
    if (item >= queued_paths(&queue))
        return;
    const RS_GLOBAL uint32_t *order = (const RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_ORDER];
    rs_path path = path_load(&queue.paths, queue.values.sorted ? order[item] : item);

    lamp_emission(&queue, &path);
    if (path.hit.instance == RS_NO_INDEX) {
        indirect_background(&queue, &path);
        return;
    }
    const rs_surface surface = shader_setup(&queue, &path);
    const rs_material_data material = shader_eval(&queue, &surface);
    emission(&queue, &path, &material);
    if (path_termination(&queue, &path))
        return;

    float random[8];
    sampler_draw(path_sampler(&queue, &path), bounce_group(&path, RS_GROUP_SCATTER), 2, random);
    const rs_bsdf bsdf = shader_lobes(&queue, &path, &surface, &material, 0.0f);
    direct_lighting(&queue, &path, &surface, &bsdf, random + 4);
    if (next_iteration_setup(&queue, &path, &surface, &bsdf, random))
        enqueue_next_bounce(&queue, &path);
}

RS_DEVICE void kernel_shade_lean(const rs_call *call, uint32_t item) {
    shade(call, item, RS_USES_LEAN);
}

RS_DEVICE void kernel_shade(const rs_call *call, uint32_t item) {
    shade(call, item, RS_USES_ALL);
}

#endif
