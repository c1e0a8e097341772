/* rs_render_files(): renders a scene, or each model of a batch in turn, on devices that are opened once. */
#include "host/base/abi_array.h"
#include "host/base/name_list.h"
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/import/import.h"
#include "host/library/library.h"

#include <string.h>

typedef struct batch {
    library_call call;
    rs_scene_request scene;
    text_array models;
    text_array layers; /* The scene files, and then room for one model. */
    text_array failures;
    uint32_t worst_kind;
    arena memory;
} batch;

/* Beside a model, whatever is not named as a scene file is taken for another, so that a stray file among
 * thousands fails alone. */
static bool sort_inputs(batch *work, rs_error *error) {
    const rs_scene_request *given = &work->scene;
    const rs_text_list lists = work->call.run.request.lists;
    bool has_model = lists.count > 0;
    for (size_t i = 0; i < given->files.count && !has_model; i++)
        has_model = model_is_known(given->files.items[i]);
    for (size_t i = 0; i < given->files.count; i++) {
        const char *path = given->files.items[i];
        const bool is_layer =
            !has_model ||
            (!model_is_known(path) &&
             (path_has_extension(path, "ini") || path_has_extension(path, "txt") || !*path_extension(path)));
        if (!ARRAY_PUSH(is_layer ? &work->layers : &work->models, path))
            return FAIL_MEMORY(error, "the list of files");
    }
    for (size_t i = 0; i < lists.count; i++)
        if (!name_list_read(lists.items[i], "", &work->memory, &work->models, error))
            return false;
    return !lists.count || work->models.count ||
           FAIL_INPUT(error, "%s: the list names no model", lists.items[0]);
}

static bool render_model(batch *work, const char *path, rs_error *error) {
    rs_scene_request given = work->scene;
    work->layers.data[work->layers.count] = path;
    given.files = (rs_text_list){work->layers.data, work->layers.count + 1};
    if (!model_is_known(path))
        return FAIL_INPUT(error, "%s: not a model in a known format, such as " MODEL_USUAL_FORMATS, path);
    return render_scene(&work->call, &given, error);
}

/* A reader's message starts with the path of its file, and any other is given the model's. */
static bool note_failure(batch *work, const char *path, rs_error *cause, rs_error *error) {
    if (strncmp(cause->message, path, strlen(path)) != 0)
        error_prefix(cause, "%s: ", path);
    RUN_LOG(&work->call.run, RS_LOG_ERROR, "%s", cause->message);
    if (cause->kind != RS_ERROR_INPUT && cause->kind != RS_ERROR_UNSUPPORTED)
        work->worst_kind = RS_ERROR_RUNTIME;
    const char *line = arena_text(&work->memory, cause->message);
    return (line && ARRAY_PUSH(&work->failures, line)) || FAIL_MEMORY(error, "the list of failures");
}

static bool render_batch(render_run *run, batch *work, rs_error *error) {
    const shard share = run->shares_tiles ? WHOLE_SHARD : run->share;
    if (!ARRAY_RESERVE(&work->layers, work->layers.count + 1))
        return FAIL_MEMORY(error, "the list of files");
    for (size_t i = share.number - 1; i < work->models.count && !run_is_cancelled(run); i += share.count) {
        rs_error cause = NO_ERROR;
        const uint32_t images = run->totals.images;
        /* A model whose loading was cut short by a signal has not failed. */
        if (render_model(work, work->models.data[i], &cause) ||
            (run_is_cancelled(run) && run->totals.images == images))
            continue;
        if (run->is_hopeless) {
            *error = cause;
            return false;
        }
        if (!note_failure(work, work->models.data[i], &cause, error))
            return false;
    }
    return true;
}

static bool report_failures(const batch *work, rs_error *error) {
    if (!work->failures.count)
        return true;
    RUN_LOG(&work->call.run, RS_LOG_ERROR, "Failed:");
    for (size_t i = 0; i < work->failures.count; i++)
        RUN_LOG(&work->call.run, RS_LOG_ERROR, "  %s", work->failures.data[i]);
    error_set(error, work->worst_kind, "%zu of %zu models failed", work->failures.count, work->models.count);
    return false;
}

static bool plan_statistics(render_run *run, batch *work, rs_error *error) {
    const char *pattern = run->request.statistics, **path = &run->statistics_path;
    const name_fields fields = {.subject = work->models.count ? work->models.data[0] : work->layers.data[0],
                                .frame = 1,
                                .shard = run->share.number,
                                .variant = work->scene.variant};
    return !pattern || (name_expand(pattern, &fields, &work->memory, path, error) &&
                        output_check_spares_inputs(*path, error) &&
                        claims_add(&run->claims, *path, (file_use){"the statistics", "", 0, 0}, error));
}

/* Only now are all of the inputs known. */
static bool write_statistics(const render_run *run, rs_error *error) {
    const char *path = run->statistics_path;
    return !path ||
           (output_spares_inputs(path, error) && statistics_write(path, run->group, &run->totals, error));
}

static bool render_all(render_run *run, batch *work, rs_error *error) {
    if (!sort_inputs(work, error))
        return false;
    if (!work->models.count && !work->layers.count)
        return FAIL_INPUT(error, "no input file; try 'render scenes/box.ini' or 'render --help'");
    run->in_batch = work->models.count > 1 || run->request.lists.count;
    if (!files_plan(run, (rs_text_list){work->models.data, work->models.count}, error) ||
        !plan_statistics(run, work, error) ||
        !(run->in_batch ? render_batch(run, work, error) : render_scene(&work->call, &work->scene, error)))
        return false;
    run->totals.interrupted = run_is_cancelled(run);
    if (run->totals.skipped)
        RUN_LOG(run, RS_LOG_NOTE, "Skipped %u finished image%s", run->totals.skipped,
                run->totals.skipped == 1 ? "" : "s");
    return write_statistics(run, error) && report_failures(work, error);
}

bool rs_render_files(rs_renderer *renderer, const rs_files_request *request, rs_error *error) {
    batch work = {.worst_kind = RS_ERROR_INPUT};
    call_begin(&work.call, renderer);
    prepared_scene_free(&renderer->kept); /* The devices are about to hold other scenes. */
    work.call.run.request = ABI_READ(rs_files_request, request);
    work.scene = ABI_READ(rs_scene_request, work.call.run.request.scene);
    const bool rendered = render_all(&work.call.run, &work, error);
    call_end(&work.call);
    ARRAY_FREE(&work.models);
    ARRAY_FREE(&work.layers);
    ARRAY_FREE(&work.failures);
    arena_free(&work.memory);
    return rendered;
}
