/* Sorted runs of samples, packed in blocks that lie in memory or in the spill file. */
#ifndef HOST_VOXELIZE_RUNS_H
#define HOST_VOXELIZE_RUNS_H

#include "host/base/array.h"
#include "host/voxelize/sorter.h"

#include <pthread.h>

enum {
    RUN_BLOCK_BYTES = 16384,
    PILE_SUMS = 11
};

/* The samples that share a key. Most are alone, and stay as they came. */
typedef struct pile {
    voxel first;
    uint64_t count;
    int64_t sums[PILE_SUMS]; /* Only if there are several. */
} pile;

void pile_add(pile *sum, const pile *part);
voxel pile_mean(const pile *sum);

typedef struct run_store {
    pthread_mutex_t lock;
    const char *folder;
    uint64_t memory_left, file_bytes;
    int descriptor; /* Negative until the memory is full. */
} run_store;

typedef struct run_block {
    uint8_t *memory; /* NULL if it is in the file. */
    uint64_t offset;
    size_t size;
} run_block;

typedef ARRAY(run_block) run;

void run_free(run *blocks);

/* Start with the first two fields set, and the rest 0. Several may use a store at once. */
typedef struct run_writer {
    run_store *store;
    run *blocks;
    uint64_t last_key;
    size_t size;
    uint8_t bytes[RUN_BLOCK_BYTES];
} run_writer;

bool run_write(run_writer *writer, const pile *next, rs_error *error);
bool run_flush(run_writer *writer, rs_error *error);

/* Likewise. */
typedef struct run_reader {
    const run_store *store;
    const run *blocks;
    size_t next_block, at, size;
    pile current; /* Its key is UINT64_MAX at the end. */
    uint8_t bytes[RUN_BLOCK_BYTES];
} run_reader;

bool run_advance(run_reader *reader, rs_error *error);

#endif
