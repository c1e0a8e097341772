/* Shading is made of lists of steps. A GPU takes one vertex through all of them. The CPU takes many vertices
 * through each in turn.
 *
 * X(kind, condition, result, step) runs step() where condition() holds, and sets that part of the vertex. A
 * step leaves its own condition as it is, unless the next step has another. AGAIN stands for X where a step
 * is also in another list.
 *
 * - ARITHMETIC reads only the vertex and the scene's header, and so can run in the lanes of a vector.
 * - LOBES does too, and reads more of the BSDF than its albedo, its normal and its diffuse chance.
 * - BASIC does too, and makes the BSDF of a basic material.
 * - FETCH does too, and gives the address of its result.
 * - LOOK_UP reads tables.
 * - EFFECT writes to the queues or the film, and has no result. */
#ifndef KERNEL_STAGES_STEPS_H
#define KERNEL_STAGES_STEPS_H

#include "kernel_src/stages/vertex.h"

RS_DEVICE bool always(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    (void)vertex;
    return true;
}

RS_DEVICE bool has_hit(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    (void)queue;
    return vertex_is(vertex, RS_VERTEX_HIT);
}

RS_DEVICE bool catches(const RS_PRIVATE rs_queue *queue, const RS_PRIVATE rs_vertex *vertex) {
    return scene_uses(queue, RS_USES_MATTES) && vertex_is(vertex, RS_VERTEX_CATCHES);
}

RS_DEVICE const RS_GLOBAL rs_vec3 *direction_of_ray(const RS_PRIVATE rs_queue *queue,
                                                    const RS_PRIVATE rs_vertex *vertex) {
    return &path_pool(queue).ray[vertex->item].direction;
}

/* These run a step for one `vertex`, with the queue `own`. */
#define RS_RUN_ARITHMETIC(result, step) vertex->result = step(&own, vertex);
#define RS_RUN_LOBES RS_RUN_ARITHMETIC
#define RS_RUN_BASIC RS_RUN_ARITHMETIC
#define RS_RUN_FETCH(result, step) vertex->result = *step(&own, vertex);
#define RS_RUN_LOOK_UP RS_RUN_ARITHMETIC
#define RS_RUN_EFFECT(result, step) step(&own, vertex);
#define RS_HOLDS(condition) condition(&own, vertex)
#define RS_RUN_STEP(kind, condition, result, step) \
    if (RS_HOLDS(condition))                       \
    RS_RUN_##kind(result, step)

#endif
