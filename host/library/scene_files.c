/* Renders one scene or model into files: checks all that can be checked cheaply, compiles it once, and has
 * the session go through its frames. */
#include "host/base/path.h"
#include "host/library/library.h"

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

static bool read_and_render(library_call *call, const rs_scene_request *request, scene *all,
                            prepared_scene *prepared, rs_error *error) {
    render_run *run = &call->run;
    scene_job *job = &prepared->job;
    job->fields =
        (name_fields){.subject = inputs_subject(request->files), .frame = 1, .shard = run->share.number};
    if (!inputs_read(request, all, error) || !scene_check(all, error) ||
        !inputs_check_written_scene(run->request.written_scene, error) || !options_read(all, job, error)) {
        /* The model has not been read yet. Unless it is missing, the fault is in what all models share. */
        run->is_hopeless = path_is_file(job->fields.subject);
        return false;
    }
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

bool render_scene(library_call *call, const rs_scene_request *request, rs_error *error) {
    run_totals *totals = &call->run.totals;
    totals->image_start_seconds = call->run.in_batch ? phase_total(&totals->timer) : 0;
    scene all = {0};
    prepared_scene prepared = {0};
    const bool rendered = read_and_render(call, request, &all, &prepared, error);
    prepared_scene_free(&prepared);
    scene_free(&all);
    return rendered;
}
