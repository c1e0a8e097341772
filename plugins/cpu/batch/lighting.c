/* Runs the steps of kernel_src/stages/lighting.h on a batch of vertices, one step after the other. Arithmetic
 * runs in the lanes of vectors. Look-ups are short loops of their own, so that the cache misses of many
 * vertices overlap. */
#include "plugins/cpu/batch/vertices.h"

#include "kernel_src/stages/lighting.h"

#define STEP_PARAMETERS const rs_queue *queue, const vertex_batch *restrict batch, batch_work *restrict work
#define WRITE_RESULT(result, wanted)                                                                         \
    write_work(work, lane, &vertex, WORDS_BEFORE(work.result), sizeof vertex.work.result / sizeof(uint32_t), \
               wanted)

/* Defines STEP_lanes(), which gives a bit for each vertex that the step is for. */
#define DEFINE_CONDITION(condition, step)                           \
    RS_DEVICE uint32_t step##_lanes(STEP_PARAMETERS) {              \
        uint32_t lanes = 0;                                         \
        RS_VECTOR_LOOP                                              \
        for (uint32_t lane = 0; lane < BATCH_VERTICES; lane++) {    \
            rs_vertex vertex;                                       \
            read_vertex(batch, work, MATTE, lane, &vertex);         \
            lanes |= (condition(queue, &vertex) ? 1u : 0u) << lane; \
        }                                                           \
        return _bzhi_u32(lanes, batch->count);                      \
    }

#define DEFINE_IN_LANES(result, step, name, kind)                                   \
    RS_DEVICE void name##_in_lane(STEP_PARAMETERS, uint32_t lanes, uint32_t lane) { \
        rs_vertex vertex;                                                           \
        read_vertex(batch, work, kind, lane, &vertex);                              \
        vertex.work.result = step(queue, &vertex);                                  \
        WRITE_RESULT(result, 0 - (lanes >> lane & 1));                              \
    }                                                                               \
    RS_DEVICE_COLD void name(STEP_PARAMETERS, uint32_t lanes) {                     \
        rs_scene_data header;                                                       \
        const rs_queue own = queue_in_lanes(queue, &header);                        \
        const uint32_t count = batch->count;                                        \
        IN_LANES(count, name##_in_lane(&own, batch, work, lanes, lane));            \
    }

#define DEFINE_ARITHMETIC(result, step) DEFINE_IN_LANES(result, step, run_##step, MATTE)

#define DEFINE_LOBES(result, step)                                           \
    DEFINE_IN_LANES(result, step, step##_matte, MATTE)                       \
    DEFINE_IN_LANES(result, step, step##_glossy, GLOSSY)                     \
    DEFINE_IN_LANES(result, step, step##_mapped, MAPPED)                     \
    DEFINE_IN_LANES(result, step, step##_general, GENERAL)                   \
    DEFINE_IN_LANES(result, step, step##_rare, RARE)                         \
    RS_DEVICE void run_##step(STEP_PARAMETERS, uint32_t lanes) {             \
        (batch->kind == MATTE     ? step##_matte                             \
         : batch->kind == GLOSSY  ? step##_glossy                            \
         : batch->kind == MAPPED  ? step##_mapped                            \
         : batch->kind == GENERAL ? step##_general                           \
                                  : step##_rare)(queue, batch, work, lanes); \
    }

/* `statement` runs for one `vertex` after the other, in a lean build if that will do. */
#define DEFINE_ONE_BY_ONE(step, statement)                                                 \
    RS_DEVICE void step##_one_by_one(STEP_PARAMETERS, uint32_t lanes, uint32_t compiled) { \
        rs_queue own = *queue;                                                             \
        own.values.uses &= compiled;                                                       \
        for (; lanes != 0; lanes &= lanes - 1) {                                           \
            const size_t lane = _tzcnt_u32(lanes);                                         \
            rs_vertex vertex;                                                              \
            read_vertex(batch, work, GENERAL, lane, &vertex);                              \
            own.time = path_time(&own, vertex.item);                                       \
            statement;                                                                     \
        }                                                                                  \
    }                                                                                      \
    RS_DEVICE_COLD void run_##step(STEP_PARAMETERS, uint32_t lanes)

#define DEFINE_LOOK_UP(result, step)                                                                 \
    DEFINE_ONE_BY_ONE(step, (vertex.work.result = step(&own, &vertex), WRITE_RESULT(result, ~0u))) { \
        step##_one_by_one(queue, batch, work, lanes, RS_USES_ALL);                                   \
    }

#define DEFINE_REPEATED DEFINE_LOOK_UP

#define DEFINE_EFFECT(result, step)                                     \
    DEFINE_ONE_BY_ONE(step, step(&own, &vertex)) {                      \
        if (scene_uses(queue, ~RS_USES_LEAN))                           \
            step##_one_by_one(queue, batch, work, lanes, RS_USES_ALL);  \
        else                                                            \
            step##_one_by_one(queue, batch, work, lanes, RS_USES_LEAN); \
    }

#define DEFINE_STEP(kind, condition, result, step) \
    DEFINE_CONDITION(condition, step) DEFINE_##kind(result, step)
RS_FIRST_STEPS(DEFINE_STEP)
RS_LIGHT_STEPS(DEFINE_STEP)
RS_LAST_STEPS(DEFINE_STEP)

#define RUN_STEP(kind, condition, result, step) \
    RS_WHEN_##kind((lanes = step##_lanes(&own, batch, work)) != 0) run_##step(&own, batch, work, lanes);

void RS_FOR_INSTRUCTIONS(rs_light_batch)(const rs_queue *queue, vertex_batch *batch, batch_work *work) {
    uint32_t lanes;
    RS_LIGHTING(RUN_STEP, batch->kind != ESCAPED, (void)0)
    batch->count = 0;
}
