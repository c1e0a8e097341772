/* A batch of vertices, with an array for each word of rs_vertex.
 *
 * Code reads a whole vertex out of its lane, and the compiler drops the words that are never used. Vertices
 * are batched by their lobes. The words of the lobes that a batch lacks read as constants, so their code
 * falls away. */
#ifndef CPU_BATCH_VERTICES_H
#define CPU_BATCH_VERTICES_H

#include "plugins/cpu/batch/lanes.h"

#include "kernel_src/stages/vertex.h"

/* A mask has a bit for each. More would not fit into the first-level cache. */
#define BATCH_VERTICES 32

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
#define VERTEX_WORDS (sizeof(rs_vertex) / sizeof(uint32_t))
#define WORK_WORDS WORDS_BEFORE(role)

typedef struct RS_ALIGNED(64) word_lanes {
    uint32_t lanes[BATCH_VERTICES];
} word_lanes;

/* What material evaluation gives. Lanes past the count keep what an earlier batch has left, or zeros. */
typedef struct vertex_batch {
    word_lanes words[VERTEX_WORDS - WORK_WORDS];
    uint32_t count;
    batch_kind kind;
} vertex_batch;

/* The batches take turns at this. */
typedef struct batch_work {
    word_lanes words[WORK_WORDS];
} batch_work;

RS_DEVICE size_t words_kept(batch_kind kind) {
    return kind == ESCAPED  ? WORDS_BEFORE(position)
           : kind == MATTE  ? WORDS_BEFORE(bsdf.lambert)
           : kind == GLOSSY ? WORDS_BEFORE(bsdf.mapped)
           : kind == MAPPED ? WORDS_BEFORE(bsdf.thin)
                            : VERTEX_WORDS;
}

/* Only the last kind has the last words of the BSDF. */
RS_DEVICE bool word_is_kept(batch_kind kind, size_t word) {
    return word < words_kept(kind) &&
           (kind == RARE || word < WORDS_BEFORE(bsdf.translucent) || word >= WORDS_BEFORE(crossing));
}

RS_DEVICE batch_kind kind_of(const rs_vertex *vertex) {
    return vertex_is(vertex, RS_VERTEX_ESCAPED) ? ESCAPED
           : bsdf_is_rare(&vertex->bsdf)        ? RARE
           : !bsdf_is_plain(&vertex->bsdf)      ? GENERAL
           : vertex->bsdf.mapped                ? MAPPED
           : vertex->bsdf.lambert               ? MATTE
                                                : GLOSSY;
}

#define EACH_WORD(first, end) _Pragma("GCC unroll 256") for (size_t word = (first); word < (end); word++)

RS_DEVICE uint32_t get_word(const rs_vertex *vertex, size_t word) {
    uint32_t value;
    memcpy(&value, (const char *)vertex + word * sizeof value, sizeof value);
    return value;
}

RS_DEVICE void set_word(rs_vertex *vertex, size_t word, uint32_t value) {
    memcpy((char *)vertex + word * sizeof value, &value, sizeof value);
}

/* In all of these, `kind` and the words must be constants. */
RS_DEVICE void append_vertex(vertex_batch *batch, batch_kind kind, const rs_vertex *vertex) {
    const size_t lane = batch->count++;
    EACH_WORD(WORK_WORDS, words_kept(kind))
    if (word_is_kept(kind, word))
        batch->words[word - WORK_WORDS].lanes[lane] = get_word(vertex, word);
}

RS_DEVICE void read_vertex(const vertex_batch *batch, const batch_work *work, batch_kind kind, size_t lane,
                           rs_vertex *vertex) {
    EACH_WORD(0, WORK_WORDS)
    set_word(vertex, word, work->words[word].lanes[lane]);
    EACH_WORD(WORK_WORDS, VERTEX_WORDS)
    set_word(vertex, word, word_is_kept(kind, word) ? batch->words[word - WORK_WORDS].lanes[lane] : 0);
    if (kind <= GLOSSY)
        vertex->bsdf.lambert = kind != GLOSSY;
}

/* Writes some of a vertex's work back, if `wanted` is all ones. Under a branch, gcc would give up on some
 * loops. */
RS_DEVICE void write_work(batch_work *work, size_t lane, const rs_vertex *vertex, size_t first, size_t count,
                          uint32_t wanted) {
    EACH_WORD(first, first + count)
    work->words[word].lanes[lane] =
        (get_word(vertex, word) & wanted) | (work->words[word].lanes[lane] & ~wanted);
}

/* Takes the batch through all steps of lighting, and empties it. */
typedef void batch_lighting(const rs_queue *queue, vertex_batch *batch, batch_work *work);
batch_lighting rs_light_batch_avx2, rs_light_batch_avx512;

#endif
