/* Takes the inputs through their steps, and shares out the memory. */
#include "host/base/path.h"
#include "host/base/system.h"
#include "host/formats/splats/splats.h"
#include "host/voxelize/voxelizer.h"

#include <string.h>

typedef bool (*source_step)(voxelizer *job, source *input, rs_error *error);

static const source_step measures[SOURCE_KINDS] = {mesh_source_measure, points_source_measure,
                                                   vox_source_measure, grid_source_measure};
static const source_step feeds[SOURCE_KINDS] = {mesh_source_feed, points_source_feed, vox_source_feed,
                                                grid_source_feed};

voxelize_request voxelize_defaults(void) {
    return (voxelize_request){.memory_bytes = 1 << 30,
                              .spill_folder = ".",
                              .threads = 1,
                              .normal_bits = 8,
                              .threshold = NAN,
                              .thicken = -1,
                              .z_scale = 1};
}

static bool tell_progress(voxelizer *job, rs_error *error) {
    const voxelize_request *request = job->request;
    return !request->progress ||
           request->progress(request->progress_context, job->step_start + job->step_share * job->step_done) ||
           FAIL_RUNTIME(error, "interrupted");
}

bool voxelizer_progress(voxelizer *job, source *input, double done, rs_error *error) {
    pthread_mutex_lock(&job->lock);
    job->step_done += (done - input->done) / (double)job->request->input_count;
    input->done = done;
    const bool ok = !job->failed && tell_progress(job, error);
    pthread_mutex_unlock(&job->lock);
    return ok;
}

static void start_step(voxelizer *job, double share) {
    job->step_start += job->step_share;
    job->step_share = share;
    job->step_done = 0;
    for (size_t i = 0; i < job->request->input_count; i++)
        job->sources[i].done = 0;
}

input_file *source_open(const voxelizer *job, const source *input, input_file *own, rs_error *error) {
    *own = (input_file){0};
    if (job->request->open_input)
        return job->request->open_input;
    if (!file_open(input->path, own, error))
        return NULL;
    own->grid_name = grid_is_known(input->path) ? job->request->grid_name : NULL;
    return own;
}

static bool classify(voxelizer *job, source *input, rs_error *error) {
    if (job->request->open_cloud) {
        input->kind = SOURCE_POINTS;
        input->cloud = job->request->open_cloud;
        return true;
    }
    if (!job->request->open_input && points_is_pipe(input->path)) {
        input->kind = SOURCE_POINTS;
        input->pipe_has_more = true;
        job->pipe_count++;
        return true;
    }
    input_file own, *file = source_open(job, input, &own, error);
    if (!file)
        return false;
    input->kind = points_are_in(file) || splats_are_in(file) ? SOURCE_POINTS
                  : path_has_extension(input->path, "vox")   ? SOURCE_VOX
                  : grid_is_known(input->path)               ? SOURCE_GRID
                                                             : SOURCE_MESH;
    file_close(&own);
    return input->kind != SOURCE_MESH ||
           (job->request->is_model && job->request->is_model(input->path) &&
            !path_has_extension(input->path, "svo")) ||
           FAIL_INPUT(error,
                      "%s: cannot be voxelized: its extension is not that of a mesh, a point cloud, a .vox "
                      "or a grid",
                      input->path);
}

typedef struct step_call {
    voxelizer *job;
    const source_step *steps;
    bool on_points;
} step_call;

static void step_source(void *context, size_t index) {
    const step_call *call = context;
    voxelizer *job = call->job;
    source *input = &job->sources[index];
    rs_error cause = NO_ERROR;
    if (job->failed || (input->kind == SOURCE_POINTS) != call->on_points ||
        (call->steps[input->kind](job, input, &cause) && voxelizer_progress(job, input, 1, &cause)))
        return;
    pthread_mutex_lock(&job->lock);
    if (!atomic_exchange(&job->failed, true))
        job->first_error = cause;
    pthread_mutex_unlock(&job->lock);
}

/* Other inputs than points are taken one at a time, since they are held whole and add to the materials. */
static bool step_sources(voxelizer *job, const source_step *steps, bool on_points, rs_error *error) {
    parallel_for(on_points ? job->threads : 1, job->request->input_count, step_source,
                 &(step_call){job, steps, on_points});
    if (job->failed)
        *error = job->first_error;
    return !job->failed;
}

static bool measure_all(voxelizer *job, rs_error *error) {
    for (size_t i = 0; i < job->request->input_count; i++) {
        job->sources[i] =
            (source){.path = job->request->inputs[i], .bounds = EMPTY_BOX, .copy.store = &job->store};
        if (!classify(job, &job->sources[i], error))
            return false;
        job->counts[job->sources[i].kind]++;
    }
    start_step(job, job->counts[SOURCE_POINTS] ? 0.1 : 0);
    bool ok = step_sources(job, measures, false, error), mended = true;
    /* Strays and degrees are each mended once at most. */
    for (size_t round = 0; ok && mended && round < 3; round++)
        ok = step_sources(job, measures, true, error) && review_points(job, &mended, error);
    return ok;
}

static bool feed_all(voxelizer *job, rs_error *error) {
    const voxelize_request *request = job->request;
    const uint64_t left = request->memory_bytes - MIN(job->resident_bytes, request->memory_bytes / 2);
    size_t resident_count = 0;
    for (size_t i = 0; i < request->input_count; i++) {
        resident_count += job->sources[i].is_resident;
        survey_free(&job->sources[i].survey);
    }
    survey_free(&job->points);
    start_step(job, resident_count < request->input_count ? 0.3 : 0);
    job->resident.cells = &job->cells;
    job->samples = sorter_start(left / 4 * 3, request->spill_folder, job->threads);
    return (job->samples || FAIL_MEMORY(error, "sorting voxels")) && step_sources(job, feeds, true, error) &&
           step_sources(job, feeds, false, error) && sorter_finish(job->samples, error);
}

voxelizer *voxelizer_prepare(const voxelize_request *request, rs_error *error) {
    voxelizer *job = calloc(1, sizeof *job);
    source *sources = job ? calloc(request->input_count, sizeof *sources) : NULL;
    if (!sources) {
        free(job);
        (void)FAIL_MEMORY(error, "the list of inputs");
        return NULL;
    }
    /* Each thread has a brick and some pages of its own. */
    const uint64_t most_threads = request->memory_bytes / VOXELIZE_LEAST_MEMORY + 1;
    job->request = request;
    job->threads = request->threads < most_threads ? request->threads : (uint32_t)most_threads;
    job->sources = sources;
    job->keep = request->has_box ? request->keep : (box){EMPTY_BOX.high, EMPTY_BOX.low};
    job->z_scale = request->z_scale;
    pthread_mutex_init(&job->lock, NULL);
    decoded_store_open(&job->store, request->spill_folder);
    const bool ok = measure_all(job, error) && voxelizer_plan(job, error) && feed_all(job, error);
    decoded_store_close(&job->store);
    if (ok)
        return job;
    voxelizer_free(job);
    return NULL;
}

static bool write_brick(void *context, uint64_t key, const subtree *tree, rs_error *error) {
    return svo_writer_add(((voxelizer *)context)->writer, key, tree, error);
}

static bool follow_writing(void *context, double share, rs_error *error) {
    voxelizer *job = context;
    job->step_done = share;
    return tell_progress(job, error);
}

bool voxelizer_write(voxelizer *job, FILE *stream, const char *path, voxelize_report *report,
                     rs_error *error) {
    const svo_target target = {stream, path, job->threads, job->floats, job->rounding};
    const brick_plan plan = {&job->resident, job->samples,   job->style,
                             &job->rounding, job->threads,   job->request->memory_bytes / 8,
                             write_brick,    follow_writing, job};
    start_step(job, 1 - job->step_start - job->step_share);
    job->writer = svo_writer_start(&target, &job->description, error);
    if (!job->writer || !bricks_draw(&plan, error) ||
        !svo_writer_finish(job->writer, &job->report.file, error))
        return false;
    *report = job->report;
    report->thicken = (uint32_t)job->style.thicken;
    report->spilled_bytes = sorter_spilled_bytes(job->samples);
    for (size_t i = 0; i < job->request->input_count; i++) {
        report->points += job->sources[i].survey.count;
        report->dropped_points += job->sources[i].dropped;
    }
    return true;
}

void voxelizer_free(voxelizer *job) {
    if (!job)
        return;
    for (source *input = job->sources; input < job->sources + job->request->input_count; input++) {
        painted_free(&input->mesh);
        survey_free(&input->survey);
        points_close(input->pipe);
        free(input->held.data);
    }
    survey_free(&job->points);
    svo_writer_free(job->writer);
    sorter_free(job->samples);
    pthread_mutex_destroy(&job->lock);
    free(job->resident.parts.data);
    free(job->sources);
    free(job);
}
