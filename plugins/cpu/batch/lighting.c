/* Takes a batch of vertices through the steps of kernel_src/stages/lighting.h. */
#define STAGE_WORK work
#include "plugins/cpu/batch/steps.h"

#include "kernel_src/stages/lighting.h"

RS_LIGHT_NUMBER_STEPS(DEFINE_STEP)
RS_SCATTER_NUMBER_STEPS(DEFINE_STEP)
RS_CHOICE_STEPS(DEFINE_STEP)
DEFINE_CONDITION(is_in_light_tree, any_is_in_light_tree)
RS_TREE_STEPS(DEFINE_STEP)
RS_SAMPLE_STEPS(DEFINE_STEP)
RS_LAST_STEPS(DEFINE_STEP, DEFINE_CONDITION_ONLY)

RS_DEVICE void light_by_class(const rs_queue *queue, vertex_batch *batch, uint32_t light_class) {
    step_lanes last = all_lanes(batch);
    RS_DIRECT_LIGHTING(RUN_STEP, ANY_LANE, light_class)
}

void RS_FOR_INSTRUCTIONS(rs_light_batch)(const rs_queue *queue, vertex_batch *batch) {
    const rs_queue own = *queue;
    step_lanes last = all_lanes(batch);
    RS_LIGHT_NUMBER_STEPS(RUN_STEP)
    RS_SCATTER_NUMBER_STEPS(RUN_STEP)
    const uint32_t classes = batch->kind == ESCAPED ? 0 : queue->values.uses & RS_LIGHT_CLASSES;
    for (uint32_t left = classes; left != 0; left &= left - 1)
        light_by_class(queue, batch, left & (0 - left) & RS_LIGHT_CLASSES);
    RS_LAST_STEPS(RUN_STEP, RUN_STEP)
}
