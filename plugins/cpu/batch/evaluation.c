/* Takes a batch of vertices through the steps of kernel_src/stages/material_evaluation.h. */
#define STAGE_WORK hit
#include "plugins/cpu/batch/steps.h"

#include "kernel_src/stages/material_evaluation.h"

RS_SURFACE_STEPS(DEFINE_STEP)
RS_MEETING_STEPS(DEFINE_STEP)
RS_TEXEL_STEPS(DEFINE_STEP)
RS_COLOR_STEPS(DEFINE_STEP, DEFINE_NOTHING)
RS_MAP_STEPS(DEFINE_STEP, DEFINE_NOTHING)
RS_LOBE_STEPS(DEFINE_STEP)
RS_LEARNING_STEPS(DEFINE_STEP)

void RS_FOR_INSTRUCTIONS(rs_evaluate_batch)(const rs_queue *queue, vertex_batch *batch) {
    step_lanes last = all_lanes(batch);
    RS_MATERIAL_EVALUATION(RUN_STEP)
}
