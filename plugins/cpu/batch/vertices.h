/* A batch of vertices, with an array for each word of rs_vertex.
 *
 * Code reads a whole vertex out of its lane, and the compiler drops the words that are never used. Vertices
 * are batched by their lobes. The words of the lobes that a batch lacks read as constants, so their code
 * falls away. */
#ifndef CPU_BATCH_VERTICES_H
#define CPU_BATCH_VERTICES_H

#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/stages/vertex.h"

/* A mask has a bit for each. */
#define BATCH_VERTICES 64
typedef uint64_t vertex_mask;

typedef enum batch_kind {
    ESCAPED,
    MATTE,
    GLOSSY,
    MAPPED,
    GENERAL,
    RARE,
    BATCH_KINDS
} batch_kind;

#define WORDS_BEFORE(field) (offsetof(rs_vertex, field) / sizeof(uint32_t))
#define WORDS_IN(field) (sizeof((rs_vertex *)NULL)->field / sizeof(uint32_t))
#define VERTEX_WORDS (sizeof(rs_vertex) / sizeof(uint32_t))

/* Lanes past the count, and words that no step has set, keep what an earlier batch has left, or zeros. */
typedef struct RS_ALIGNED(64) vertex_batch {
    uint32_t words[VERTEX_WORDS][BATCH_VERTICES];
    uint32_t count;
    batch_kind kind;
} vertex_batch;

RS_DEVICE size_t words_kept(batch_kind kind) {
    return kind <= MATTE    ? WORDS_BEFORE(bsdf.lambert)
           : kind == GLOSSY ? WORDS_BEFORE(bsdf.mapped)
           : kind == MAPPED ? WORDS_BEFORE(bsdf.thin)
                            : VERTEX_WORDS;
}

/* Only the last kind has the last words of the BSDF. */
RS_DEVICE bool word_is_kept(batch_kind kind, size_t word) {
    return word < words_kept(kind) &&
           (kind == RARE || word < WORDS_BEFORE(bsdf.translucent) || word >= WORDS_BEFORE(crossing));
}

/* These take a batch through all steps of material evaluation, and of lighting. */
typedef void batch_stage(const rs_queue *queue, vertex_batch *batch);
batch_stage RS_FOR_INSTRUCTIONS(rs_evaluate_batch), RS_FOR_INSTRUCTIONS(rs_light_batch);

#endif
