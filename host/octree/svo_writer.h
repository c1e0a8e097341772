/* Writes an .svo file from bricks in the order of their keys. It never seeks, and holds only the index and a
 * few pages. The bytes do not depend on the number of threads. */
#ifndef HOST_OCTREE_SVO_WRITER_H
#define HOST_OCTREE_SVO_WRITER_H

#include "host/octree/brick.h"
#include "host/octree/svo.h"

#include <stdio.h>

typedef struct svo_target {
    FILE *stream;
    const char *path; /* For messages. */
    uint32_t threads;
    /* The root is the smallest node that holds all voxels. Unless this is set, it must also start at 0. */
    bool may_move_origin;
    cell_rounding rounding;
} svo_target;

typedef struct svo_report {
    svo_description description;
    uint64_t stream_bytes[SVO_STREAM_COUNT];
    coding_error error;
} svo_report;

typedef struct svo_writer svo_writer;

/* NULL when memory runs out. */
svo_writer *svo_writer_start(const svo_target *target, const svo_description *description, rs_error *error);

/* `key` is that of a voxel, without its low BRICK_KEY_BITS. An empty subtree is passed over. */
bool svo_writer_add(svo_writer *writer, uint64_t key, const subtree *tree, rs_error *error);

/* Fails if there has been no voxel. */
bool svo_writer_finish(svo_writer *writer, svo_report *report, rs_error *error);

void svo_writer_free(svo_writer *writer);

#endif
