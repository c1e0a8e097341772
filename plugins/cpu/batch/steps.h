/* Turns the steps of kernel_src/stages/steps.h into functions of a batch. Arithmetic runs in the lanes of
 * vectors. Look-ups are short loops of their own, so that the cache misses of many vertices overlap.
 *
 * A file first defines STAGE_WORK as the part of rs_vertex that only its steps use. */
#ifndef CPU_BATCH_STEPS_H
#define CPU_BATCH_STEPS_H

#include "plugins/cpu/batch/vertices.h"

#include "kernel_src/stages/steps.h"
#include "plugins/cpu/batch/columns.h"

/* Given a count, clang would unroll a loop before inlining has made its bounds constant. */
#ifdef __clang__
#define WHOLLY_UNROLLED _Pragma("clang loop unroll(full)")
#else
#define WHOLLY_UNROLLED _Pragma("GCC unroll 512")
#endif
#define EACH_WORD(first, end) WHOLLY_UNROLLED for (size_t word = (first); word < (end); word++)

RS_DEVICE uint32_t get_word(const rs_vertex *vertex, size_t word) {
    uint32_t value;
    memcpy(&value, (const char *)vertex + word * sizeof value, sizeof value);
    return value;
}

RS_DEVICE void set_word(rs_vertex *vertex, size_t word, uint32_t value) {
    memcpy((char *)vertex + word * sizeof value, &value, sizeof value);
}

/* In these two, `kind` and the words must be constants. */
RS_DEVICE void read_vertex(const vertex_batch *batch, batch_kind kind, size_t lane, rs_vertex *vertex) {
    EACH_WORD(WORDS_BEFORE(STAGE_WORK), WORDS_BEFORE(STAGE_WORK) + WORDS_IN(STAGE_WORK))
    set_word(vertex, word, batch->words[word][lane]);
    EACH_WORD(WORDS_BEFORE(surface), words_kept(kind))
    set_word(vertex, word, word_is_kept(kind, word) ? batch->words[word][lane] : 0);
    EACH_WORD(words_kept(kind), VERTEX_WORDS)
    set_word(vertex, word, 0);
    if (kind <= GLOSSY)
        vertex->bsdf.lambert = kind != GLOSSY;
}

/* Writes some words back, if `wanted` is all ones. Under a branch, gcc would give up on some loops. */
RS_DEVICE void write_words(vertex_batch *batch, batch_kind kind, size_t lane, const rs_vertex *vertex,
                           size_t first, size_t count, uint32_t wanted) {
    EACH_WORD(first, first + count)
    if (word_is_kept(kind, word))
        batch->words[word][lane] = (get_word(vertex, word) & wanted) | (batch->words[word][lane] & ~wanted);
}

#define STEP_PARAMETERS const rs_queue *queue, vertex_batch *restrict batch, vertex_mask lanes

/* Of those that have any of the `lanes`. */
#define EACH_VECTOR                                                     \
    for (size_t first = 0; first < BATCH_VERTICES; first += WIDE_LANES) \
        if ((lanes >> first & ((1u << WIDE_LANES) - 1)) != 0)

/* All ones or all zeros, for a lane of the vector that starts at `first`. */
RS_DEVICE wide_int vector_mask(vertex_mask lanes, size_t first) {
    return (wide_int_splat((int32_t)(lanes >> first)) << (31 - lane_numbers())) >> 31;
}

/* Defines a function that gives those of the `lanes` for which the condition holds. */
#define DEFINE_CONDITION(condition, name)                                                              \
    RS_DEVICE uint32_t name##_in_lane(const rs_queue *queue, const vertex_batch *batch, size_t lane) { \
        rs_vertex vertex;                                                                              \
        read_vertex(batch, MATTE, lane, &vertex);                                                      \
        return condition(queue, &vertex) ? ~0u : 0u;                                                   \
    }                                                                                                  \
    RS_DEVICE vertex_mask name(STEP_PARAMETERS) {                                                      \
        vertex_mask found = 0;                                                                         \
        for (size_t first = 0; first < BATCH_VERTICES && lanes >> first != 0; first += WIDE_LANES) {   \
            uint32_t holds[WIDE_LANES];                                                                \
            IN_VECTOR(holds[lane] = name##_in_lane(queue, batch, first + lane));                       \
            found |= (vertex_mask)wide_bits(wide_load(holds)) << first;                                \
        }                                                                                              \
        return found & lanes;                                                                          \
    }

#define DEFINE_IN_LANES(result, step, name, kind)                                                \
    RS_DEVICE void name##_in_lane(const rs_queue *queue, vertex_batch *batch, uint32_t wanted,   \
                                  size_t lane) {                                                 \
        rs_vertex vertex;                                                                        \
        read_vertex(batch, kind, lane, &vertex);                                                 \
        vertex.result = step(queue, &vertex);                                                    \
        write_words(batch, kind, lane, &vertex, WORDS_BEFORE(result), WORDS_IN(result), wanted); \
    }                                                                                            \
    RS_DEVICE_COLD void name(STEP_PARAMETERS) {                                                  \
        rs_scene_data header;                                                                    \
        const rs_queue own = queue_in_lanes(queue, &header);                                     \
        EACH_VECTOR {                                                                            \
            uint32_t wanted[WIDE_LANES];                                                         \
            wide_store(wanted, vector_mask(lanes, first));                                       \
            IN_VECTOR(name##_in_lane(&own, batch, wanted[lane], first + lane));                  \
        }                                                                                        \
    }

#define DEFINE_ARITHMETIC(result, step) DEFINE_IN_LANES(result, step, run_##step, MATTE)
#define DEFINE_BASIC(result, step) DEFINE_IN_LANES(result, step, run_##step, MAPPED)

#define DEFINE_LOBES(result, step)                                     \
    DEFINE_IN_LANES(result, step, step##_matte, MATTE)                 \
    DEFINE_IN_LANES(result, step, step##_glossy, GLOSSY)               \
    DEFINE_IN_LANES(result, step, step##_mapped, MAPPED)               \
    DEFINE_IN_LANES(result, step, step##_general, GENERAL)             \
    DEFINE_IN_LANES(result, step, step##_rare, RARE)                   \
    RS_DEVICE void run_##step(STEP_PARAMETERS) {                       \
        (batch->kind == MATTE     ? step##_matte                       \
         : batch->kind == GLOSSY  ? step##_glossy                      \
         : batch->kind == MAPPED  ? step##_mapped                      \
         : batch->kind == GENERAL ? step##_general                     \
                                  : step##_rare)(queue, batch, lanes); \
    }

/* The most words that one step fetches. */
#define MOST_FETCHED 24

/* A record is read in rows of four words, and so up to twelve bytes past its end. A lane that is not wanted
 * reads the batch itself. */
RS_DEVICE void fetch_columns(vertex_batch *batch, const void *const *records, size_t first, wide_int wanted,
                             size_t first_word, size_t count) {
    wide_float columns[MOST_FETCHED];
    load_columns(records, 0, (count + 3) / 4 * 4, columns);
    EACH_WORD(0, count) {
        uint32_t *lanes = &batch->words[first_word + word][first];
        wide_store(lanes, ((wide_int)columns[word] & wanted) | (wide_load(lanes) & ~wanted));
    }
}

#define DEFINE_FETCH(result, step)                                                                       \
    _Static_assert(WORDS_IN(result) <= MOST_FETCHED, "raise MOST_FETCHED");                              \
    RS_DEVICE uintptr_t step##_address(const rs_queue *queue, const vertex_batch *batch, int32_t wanted, \
                                       size_t lane) {                                                    \
        rs_vertex vertex;                                                                                \
        read_vertex(batch, MATTE, lane, &vertex);                                                        \
        const uintptr_t mask = (uintptr_t)(intptr_t)wanted;                                              \
        return ((uintptr_t)step(queue, &vertex) & mask) | ((uintptr_t)batch & ~mask);                    \
    }                                                                                                    \
    RS_DEVICE_COLD void run_##step(STEP_PARAMETERS) {                                                    \
        const rs_queue own = *queue;                                                                     \
        union {                                                                                          \
            uintptr_t numbers[BATCH_VERTICES];                                                           \
            const void *records[BATCH_VERTICES];                                                         \
        } addresses;                                                                                     \
        EACH_VECTOR {                                                                                    \
            int32_t wanted[WIDE_LANES];                                                                  \
            wide_store(wanted, vector_mask(lanes, first));                                               \
            IN_VECTOR(addresses.numbers[first + lane] =                                                  \
                          step##_address(&own, batch, wanted[lane], first + lane));                      \
        }                                                                                                \
        EACH_VECTOR                                                                                      \
        fetch_columns(batch, addresses.records + first, first, vector_mask(lanes, first),                \
                      WORDS_BEFORE(result), WORDS_IN(result));                                           \
    }

/* `statement` runs for one `vertex` after the other, in a lean build if that will do. */
#define DEFINE_ONE_BY_ONE(step, statement)                                 \
    RS_DEVICE void step##_one_by_one(STEP_PARAMETERS, uint32_t compiled) { \
        rs_queue own = *queue;                                             \
        own.values.uses &= compiled;                                       \
        for (; lanes != 0; lanes &= lanes - 1) {                           \
            const size_t lane = _tzcnt_u64(lanes);                         \
            rs_vertex vertex;                                              \
            read_vertex(batch, GENERAL, lane, &vertex);                    \
            own.time = path_time(&own, vertex.item);                       \
            statement;                                                     \
        }                                                                  \
    }                                                                      \
    RS_DEVICE_COLD void run_##step(STEP_PARAMETERS)

#define DEFINE_LOOK_UP(result, step)                                                                    \
    DEFINE_ONE_BY_ONE(                                                                                  \
        step, (vertex.result = step(&own, &vertex),                                                     \
               write_words(batch, RARE, lane, &vertex, WORDS_BEFORE(result), WORDS_IN(result), ~0u))) { \
        step##_one_by_one(queue, batch, lanes, RS_USES_ALL);                                            \
    }

#define DEFINE_EFFECT(result, step)                               \
    DEFINE_ONE_BY_ONE(step, step(&own, &vertex)) {                \
        if (scene_uses(queue, ~RS_USES_LEAN))                     \
            step##_one_by_one(queue, batch, lanes, RS_USES_ALL);  \
        else                                                      \
            step##_one_by_one(queue, batch, lanes, RS_USES_LEAN); \
    }

#define DEFINE_STEP(kind, condition, result, step) \
    DEFINE_CONDITION(condition, condition##_##step) DEFINE_##kind(result, step)
#define DEFINE_NOTHING(kind, condition, result, step)
#define DEFINE_CONDITION_ONLY(kind, condition, result, step) DEFINE_CONDITION(condition, condition##_##step)

/* The lanes of the last condition, which serve a row of steps that share it. */
typedef struct step_lanes {
    bool (*condition)(const rs_queue *queue, const rs_vertex *vertex);
    vertex_mask all, lanes;
} step_lanes;

RS_DEVICE step_lanes all_lanes(const vertex_batch *batch) {
    const vertex_mask all = _bzhi_u64(~(vertex_mask)0, batch->count);
    return (step_lanes){always, all, all};
}

#define FIND_LANES(wanted, name) (last = (step_lanes){wanted, last.all, name(&own, batch, last.all)})

/* For a condition that DEFINE_CONDITION has been given with the name any_CONDITION. */
#define ANY_LANE(wanted) (FIND_LANES(wanted, any_##wanted).lanes != 0)

#define RUN_STEP(kind, wanted, result, step) \
    if (last.condition != (wanted))          \
        FIND_LANES(wanted, wanted##_##step); \
    if (last.lanes != 0)                     \
        run_##step(&own, batch, last.lanes);

#endif
