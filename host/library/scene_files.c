/* Renders one scene or model into files: checks all that can be checked cheaply, compiles it once, and has
 * the session go through its frames. */
#include "host/base/path.h"
#include "host/import/import.h"
#include "host/library/library.h"

#include <string.h>

/* Before the scene is compiled, only its keys can tell. */
static bool may_have_frames(const scene *all) {
    return scene_single(all, NODE_ANIMATION)->first || all->nodes[NODE_KEYFRAME].count ||
           all->nodes[NODE_POSE].count || node_given(scene_single(all, NODE_CAMERA), "poses");
}

/* Before the scene is compiled, its first image's files are known well enough to refuse them or to pass over
 * it. */
static bool check_first_files(render_run *run, const scene *all, scene_job *job, bool *are_finished,
                              rs_error *error) {
    for (size_t i = 0; i < all->paths_named.count; i++)
        if (!claims_note_named(&run->claims, all->paths_named.data[i], error))
            return false;
    const bool is_still = !may_have_frames(all);
    image_files files = {0};
    bool sound = files_choose_names(run, &job->fields, 1, error) &&
                 (!is_still || files_claim(run, job->fields, 1, 1, error)) &&
                 files_name(run, &job->fields, &files, error);
    *are_finished = sound && is_still && run->request.skip_existing && files_are_finished(run, &files);
    sound = sound && (*are_finished || files_check(run, &files, job->options.crop, error));
    arena_free(&files.memory);
    return sound;
}

/* That of the first object that has one, or NULL. */
static const char *variant_of(const scene *all) {
    for (size_t i = 0; i < all->nodes[NODE_OBJECT].count; i++)
        if (node_given(&all->nodes[NODE_OBJECT].data[i], "variant"))
            return node_text(&all->nodes[NODE_OBJECT].data[i], "variant");
    return NULL;
}

static bool read_and_render(library_call *call, const rs_scene_request *request, scene *all,
                            prepared_scene *prepared, rs_error *error) {
    render_run *run = &call->run;
    scene_job *job = &prepared->job;
    if (!inputs_read(request, all, error) || !scene_check(all, error) ||
        !inputs_check_written_scene(run->request.written_scene, error) || !options_read(all, job, error)) {
        /* The model has not been read yet. Unless it is missing, the fault is in what all models share. */
        run->is_hopeless = path_is_file(job->fields.subject);
        return false;
    }
    job->fields.variant = variant_of(all);
    bool is_finished;
    if (!check_first_files(run, all, job, &is_finished, error))
        return false;
    if (is_finished) {
        run->totals.skipped++;
        return true;
    }
    if (!call_prepare(call, all, prepared, error) || !render_plan_frames(run, job, error) ||
        !inputs_write_scene(run->request.written_scene, &prepared->keys, error) ||
        ((run->request.checkpoint || run->shares_tiles) && !provenance_make_notes(&prepared->sources, error)))
        return false;
    job->notes = prepared->sources.notes;
    phase_ended(&run->totals.timer, PHASE_LOAD);
    return render_frames(run, job, error);
}

/* `number` is as name_fields.variant_number. */
static bool render_variant(library_call *call, const rs_scene_request *request, uint32_t number,
                           rs_error *error) {
    run_totals *totals = &call->run.totals;
    totals->image_start_seconds = call->run.in_batch || number > 1 ? phase_total(&totals->timer) : 0;
    scene all = {0};
    prepared_scene prepared = {.job.fields = {.subject = inputs_subject(request->files),
                                              .frame = 1,
                                              .shard = call->run.share.number,
                                              .variant_number = number}};
    const bool rendered = read_and_render(call, request, &all, &prepared, error);
    prepared_scene_free(&prepared);
    scene_free(&all);
    return rendered;
}

/* A model without variants is rendered as it is, so that one command serves a whole batch. */
bool render_scene(library_call *call, const rs_scene_request *request, rs_error *error) {
    if (!request->variant || strcmp(request->variant, "all") != 0)
        return render_variant(call, request, 0, error);
    const char *subject = inputs_subject(request->files);
    if (!model_is_known(subject))
        return FAIL_INPUT(error, "--variant all needs a model among the files");
    if (call->run.request.written_scene)
        return FAIL_INPUT(error, "--write-scene takes one variant, not all");
    rs_scene_request one = *request;
    one.variant = NULL;
    model listed;
    bool rendered = model_list_variants(subject, &listed, error) &&
                    (listed.variants.count || render_variant(call, &one, 0, error));
    for (uint32_t i = 0; rendered && i < listed.variants.count && !run_is_cancelled(&call->run); i++) {
        one.variant = listed.variants.data[i];
        rendered = render_variant(call, &one, i + 1, error);
    }
    model_free(&listed);
    return rendered;
}
