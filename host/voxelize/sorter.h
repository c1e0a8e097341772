/* Sorts samples by key within a limit on memory, and gives the mean of those that share one. Sorted runs are
 * packed, and go to one nameless file when memory is full. Sums are integers, so the result depends on
 * neither the order of the samples nor the limit. */
#ifndef HOST_VOXELIZE_SORTER_H
#define HOST_VOXELIZE_SORTER_H

#include "host/base/error.h"
#include "host/octree/voxel.h"

/* A sample's `spare` has five bits for each axis of its place within the voxel, and then this flag: it is a
 * scanned point, which may need a normal and a disc. */
#define SAMPLE_IS_POINT 0x8000U
#define SAMPLE_STEPS 32
#define SAMPLE_AT_CENTRE (16 | 16 << 5 | 16 << 10)

typedef struct sorter sorter;

/* NULL when memory runs out. */
sorter *sorter_start(uint64_t memory_bytes, const char *spill_folder, uint32_t threads);

/* Any thread. */
bool sorter_add(sorter *samples, const voxel *added, size_t count, rs_error *error);

/* Ends the adding, and gives back most of the memory. */
bool sorter_finish(sorter *samples, rs_error *error);

/* Gives the next by rising key, or a key of UINT64_MAX at the end. */
bool sorter_next(sorter *samples, voxel *next, rs_error *error);

/* Samples that have been added, and those of them that sorter_next() has used. */
uint64_t sorter_count(const sorter *samples);
uint64_t sorter_used(const sorter *samples);
uint64_t sorter_spilled_bytes(const sorter *samples);

/* Takes NULL too. */
void sorter_free(sorter *samples);

#endif
