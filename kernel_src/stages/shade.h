/* The stages between a hit and the next ray. They share one launch, so that the vertex stays in registers and
 * is never part of a path's state. */
#ifndef KERNEL_STAGES_SHADE_H
#define KERNEL_STAGES_SHADE_H

#include "kernel_src/stages/arrival.h"
#include "kernel_src/stages/lighting.h"
#include "kernel_src/stages/material_evaluation.h"

/* The place in the pool of the path that a launch's item shades. */
RS_DEVICE uint32_t shaded_path(const RS_PRIVATE rs_call *call, uint32_t item) {
    return call->values.trace.sorted ? ((const RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_ORDER])[item]
                                     : item;
}

RS_DEVICE void shade(const RS_PRIVATE rs_call *call, uint32_t item, uint32_t compiled) {
    rs_queue queue = queue_using(call, compiled);
    rs_vertex vertex = RS_ZEROED;
    if (item >= queued_paths(&queue))
        return;
    vertex.item = shaded_path(call, item);
    queue.time = path_time(&queue, vertex.item);
    pass_lamps(&queue, vertex.item);
    if (arrival_is_eventful(&queue, vertex.item) && !arrive(&queue, vertex.item))
        return;
    const rs_arrival arrival = arrival_of(&queue, vertex.item);
    vertex.role = arrival.role;
    vertex.surface.material = arrival.material;
    vertex.cell.copies = 1;
    evaluate_material(&queue, &vertex);
    for (; vertex.role != 0 && vertex.copy < vertex.cell.copies; vertex.copy++)
        light_vertex(&queue, &vertex);
}

RS_DEVICE void kernel_shade_lean(const RS_PRIVATE rs_call *call, uint32_t item) {
    shade(call, item, RS_USES_LEAN);
}

RS_DEVICE void kernel_shade(const RS_PRIVATE rs_call *call, uint32_t item) {
    shade(call, item, RS_USES_ALL);
}

#endif
