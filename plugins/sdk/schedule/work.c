#include "plugins/sdk/schedule/work.h"

#include <raysplit/compat_c.h>

#include "kernel_src/state/control.h"

#include <assert.h>
#include <string.h>

static_assert(RS_TILE_EDGE == RS_TILE_SIZE, "the kernels' tiles are those of the ABI");
static_assert(RS_BLOCK_PIXELS == 1 << RS_BLOCK_SHIFT && RS_TILE_EDGE * RS_TILE_EDGE == 1 << RS_TILE_SHIFT,
              "the shifts are the sizes of blocks and tiles");

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static void report_progress(rs_work *work) {
    const rs_job *job = work->job;
    const uint64_t blocks = job->tiles.count * RS_TILE_BLOCKS;
    const double share = (double)work->next_block / (double)blocks;
    if (work->cancelled || !job->progress || job->progress(job->progress_context, share))
        return;
    work->cancelled = true;
    work->end_block = (work->next_block + RS_TILE_BLOCKS - 1) / RS_TILE_BLOCKS * RS_TILE_BLOCKS;
}

bool rs_work_claim(rs_work *work, uint64_t wanted, uint64_t *begin, uint64_t *end) {
    const uint64_t block_paths = (uint64_t)RS_BLOCK_PIXELS * work->job->sample_count;
    pthread_mutex_lock(&work->lock);
    if (work->next_block < work->end_block)
        report_progress(work);
    const uint64_t left = work->end_block - work->next_block;
    const uint64_t fair_share = work->queues == 1 ? left : left / (2 * work->queues);
    const uint64_t patches = smaller(wanted / block_paths, fair_share) / work->patch_blocks + 1;
    const uint64_t blocks = smaller(patches * work->patch_blocks, left);
    *begin = work->next_block * block_paths;
    work->next_block += blocks;
    *end = work->next_block * block_paths;
    pthread_mutex_unlock(&work->lock);
    return blocks > 0;
}

void rs_work_fail(rs_work *work, const rs_error *error) {
    pthread_mutex_lock(&work->lock);
    if (!work->failed) {
        work->error->kind = error->kind;
        memcpy(work->error->message, error->message, sizeof error->message);
    }
    work->failed = true;
    work->end_block = work->next_block;
    pthread_mutex_unlock(&work->lock);
}
