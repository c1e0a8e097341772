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

/* A vertex that splits is lit once here, and lists its further copies for a second launch, which evaluates
 * the material again for each. If it looped over them, its neighbours on a GPU would wait: in rooms, lighting
 * would take 2.1 turns for 1.2 copies. */
RS_DEVICE RS_GLOBAL uint32_t *listed_copies(const RS_PRIVATE rs_call *call) {
    return (RS_GLOBAL uint32_t *)call->buffers[RS_BUFFER_COPIES];
}

RS_DEVICE void list_further_copies(const RS_PRIVATE rs_call *call, const RS_PRIVATE rs_queue *queue,
                                   const RS_PRIVATE rs_vertex *vertex) {
    const uint32_t further = vertex->cell.copies - 1;
    RS_GLOBAL uint32_t *list = listed_copies(call) + rs_atomic_add_32(&queue->control->copy_count, further);
    for (uint32_t i = 0; i < further; i++)
        list[i] = vertex->item * RS_MOST_BRANCHES + 1 + i;
}

RS_DEVICE void shade(const RS_PRIVATE rs_call *call, uint32_t item, uint32_t compiled) {
    rs_queue queue = queue_using(call, compiled);
    const bool is_copy = queue.values.shading_copies != 0;
    if (item >= (is_copy ? queue.control->copy_count : queued_paths(&queue)))
        return;
    const uint32_t path = is_copy ? listed_copies(call)[item] / RS_MOST_BRANCHES : shaded_path(call, item);
    queue.time = path_time(&queue, path);
    if (!is_copy) {
        pass_lamps(&queue, path);
        if (arrival_is_eventful(&queue, path) && !arrive(&queue, path))
            return;
    }
    const rs_arrival arrival = arrival_of(&queue, path);
    if (arrival.role == 0)
        return;
    rs_vertex vertex = RS_ZEROED;
    vertex.item = path;
    vertex.copy = is_copy ? listed_copies(call)[item] % RS_MOST_BRANCHES : 0;
    vertex.role = arrival.role | (is_copy ? RS_VERTEX_REPEATED : 0);
    vertex.surface.material = arrival.material;
    if (vertex_is(&vertex, RS_VERTEX_HIT))
        evaluate_material(&queue, &vertex);
    if (vertex.role == 0)
        return;
    if (!is_copy && vertex.cell.copies > 1)
        list_further_copies(call, &queue, &vertex);
    light_vertex(&queue, &vertex);
}

RS_DEFINE_BUILDS(shade)

#endif
