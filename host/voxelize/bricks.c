#include "host/voxelize/bricks.h"

#include "host/base/system.h"

#include <stdatomic.h>
#include <string.h>

typedef struct brick_job {
    uint64_t key;
    size_t first_triangle, triangle_count, first_sample, sample_count;
    subtree tree;
} brick_job;

typedef struct brick_batch {
    const brick_plan *plan;
    binner bins;
    voxel next_sample;
    ARRAY(brick_job) jobs;
    ARRAY(uint32_t) triangles;
    ARRAY(voxel) samples;
    brick **bricks; /* One for each thread. */
    atomic_size_t next_job;
    atomic_bool out_of_memory;
} brick_batch;

#define FAIL_BRICKS(error) FAIL_MEMORY(error, "building the octree; lower --memory or --threads")

static uint64_t next_sample_brick(const brick_batch *batch) {
    return batch->next_sample.key == UINT64_MAX ? UINT64_MAX : batch->next_sample.key >> SAMPLE_LOCAL_BITS;
}

static bool add_job(brick_batch *batch, brick_job *job, rs_error *error) {
    binner *bins = &batch->bins;
    if (bins->key == job->key) {
        if (!ARRAY_RESERVE(&batch->triangles, batch->triangles.count + bins->count))
            return FAIL_BRICKS(error);
        memcpy(batch->triangles.data + batch->triangles.count, bins->triangles,
               bins->count * sizeof(uint32_t));
        batch->triangles.count += job->triangle_count = bins->count;
        if (!binner_advance(bins))
            return FAIL_BRICKS(error);
    }
    for (; next_sample_brick(batch) == job->key; job->sample_count++) {
        if (!ARRAY_PUSH(&batch->samples, batch->next_sample))
            return FAIL_BRICKS(error);
        if (!sorter_next(batch->plan->samples, &batch->next_sample, error))
            return false;
    }
    return ARRAY_PUSH(&batch->jobs, *job) || FAIL_BRICKS(error);
}

/* An upper bound, for input and result. */
static uint64_t job_bytes(const brick_job *job, const point_style *style) {
    const uint64_t bytes_a_voxel = 8, overhead = 512, width = 2 * (uint64_t)style->thicken + 1;
    const uint64_t voxels = job->triangle_count * BRICK_SIDE * BRICK_SIDE + job->sample_count * width * width;
    return overhead + bytes_a_voxel * MIN(voxels, BRICK_VOXELS) + job->triangle_count * sizeof(uint32_t) +
           job->sample_count * sizeof(voxel);
}

static bool fill_batch(brick_batch *batch, rs_error *error) {
    const brick_plan *plan = batch->plan;
    /* Enough that threads seldom wait for the last brick of a batch. */
    const uint64_t wanted = (uint64_t)plan->threads << 24, most = MIN(wanted, plan->memory_bytes);
    batch->jobs.count = batch->triangles.count = batch->samples.count = 0;
    for (uint64_t bytes = 0; bytes < most;) {
        const uint64_t sample_key = next_sample_brick(batch);
        brick_job job = {.key = MIN(sample_key, batch->bins.key),
                         .first_triangle = batch->triangles.count,
                         .first_sample = batch->samples.count};
        if (job.key == UINT64_MAX)
            break;
        if (!add_job(batch, &job, error))
            return false;
        bytes += job_bytes(&job, &plan->style);
    }
    return true;
}

static bool draw_job(const brick_batch *batch, brick_job *job, brick *block) {
    const brick_plan *plan = batch->plan;
    brick_frame frame = {.cells = plan->meshes->cells};
    for (unsigned axis = 0; axis < 3; axis++) {
        frame.start[axis] = BRICK_SIDE * (int32_t)key_coordinate(job->key, axis);
        frame.low[axis] = MAX(frame.start[axis], plan->meshes->cells->low[axis]);
        frame.high[axis] = MIN(frame.start[axis] + BRICK_SIDE, plan->meshes->cells->high[axis]);
    }
    for (size_t i = 0; i < job->triangle_count; i++)
        surfaces_draw(plan->meshes, batch->triangles.data[job->first_triangle + i], &frame, block);
    return (!job->sample_count || samples_draw(batch->samples.data + job->first_sample, job->sample_count,
                                               &plan->style, &frame, block)) &&
           brick_finish(block, plan->rounding, &job->tree);
}

static void draw_jobs(void *context, size_t thread) {
    brick_batch *batch = context;
    brick **block = &batch->bricks[thread];
    for (size_t index; !batch->out_of_memory && (index = batch->next_job++) < batch->jobs.count;) {
        *block = *block ? *block : calloc(1, sizeof **block);
        if (!*block || !draw_job(batch, &batch->jobs.data[index], *block))
            batch->out_of_memory = true;
    }
}

/* Adds the voxels that it makes to `voxels`. */
static bool run_batch(brick_batch *batch, double *voxels, rs_error *error) {
    const brick_plan *plan = batch->plan;
    batch->next_job = 0;
    parallel_for(plan->threads, MIN(plan->threads, batch->jobs.count), draw_jobs, batch);
    bool ok = !batch->out_of_memory || FAIL_BRICKS(error);
    for (size_t i = 0; i < batch->jobs.count; i++) {
        brick_job *job = &batch->jobs.data[i];
        ok = ok && plan->take(plan->context, job->key, &job->tree, error);
        *voxels += job->triangle_count ? job->tree.sum.weight : 0;
        subtree_free(&job->tree);
    }
    return ok;
}

/* A triangle has a voxel for each one that it covers, seen along its main axis. */
static double expected_voxels(const surfaces *meshes) {
    const uint32_t stride = meshes->triangle_count / 100000 + 1;
    double voxels = 0;
    for (uint64_t triangle = 0; triangle < meshes->triangle_count; triangle += stride) {
        double corners[3][3];
        surfaces_locate(meshes, (uint32_t)triangle, corners);
        const vector cross = triangle_cross(corners);
        bool is_kept = true;
        for (size_t axis = 0; axis < 3; axis++)
            is_kept = is_kept && corners[0][axis] > meshes->cells->low[axis] - 1 &&
                      corners[0][axis] < meshes->cells->high[axis] + 1;
        voxels += is_kept ? stride * fmax(fabs(cross.x), fmax(fabs(cross.y), fabs(cross.z))) / 2 : 0;
    }
    return voxels;
}

bool bricks_draw(const brick_plan *plan, rs_error *error) {
    brick_batch batch = {.plan = plan, .next_sample.key = UINT64_MAX};
    const double work =
        1 + expected_voxels(plan->meshes) + (plan->samples ? (double)sorter_count(plan->samples) : 0);
    double voxels = 0;
    batch.bricks = calloc(plan->threads, sizeof(brick *));
    bool ok = ((batch.bricks && binner_start(&batch.bins, plan->meshes)) || FAIL_BRICKS(error)) &&
              (!plan->samples || sorter_next(plan->samples, &batch.next_sample, error));
    while (ok && (batch.bins.key != UINT64_MAX || batch.next_sample.key != UINT64_MAX))
        ok = fill_batch(&batch, error) && run_batch(&batch, &voxels, error) &&
             plan->progress(
                 plan->context,
                 fmin((voxels + (plan->samples ? (double)sorter_used(plan->samples) : 0)) / work, 1), error);
    for (size_t thread = 0; batch.bricks && thread < plan->threads; thread++)
        free(batch.bricks[thread]);
    binner_free(&batch.bins);
    free((void *)batch.bricks);
    free(batch.jobs.data);
    free(batch.triangles.data);
    free(batch.samples.data);
    return ok;
}
