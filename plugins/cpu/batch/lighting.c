/* Takes a batch of vertices through the steps of kernel_src/stages/lighting.h. */
#define STAGE_WORK work
#include "plugins/cpu/batch/steps.h"

#include "kernel_src/stages/lighting.h"

RS_FIRST_STEPS(DEFINE_STEP)
RS_CHOICE_STEPS(DEFINE_STEP)
DEFINE_CONDITION(is_in_light_tree, any_is_in_light_tree)
RS_TREE_STEPS(DEFINE_STEP)
RS_SAMPLE_STEPS(DEFINE_STEP)
RS_LAST_STEPS(DEFINE_STEP, DEFINE_CONDITION_ONLY)

void RS_FOR_INSTRUCTIONS(rs_light_batch)(const rs_queue *queue, vertex_batch *batch) {
    step_lanes last = all_lanes(batch);
    RS_LIGHTING(RUN_STEP, ANY_LANE, batch->kind != ESCAPED, last = all_lanes(batch))
}
