/* Goes through a compiled scene's frames: chooses them, writes their cameras, and renders each. */
#include "host/base/abi_array.h"
#include "host/base/lock_file.h"
#include "host/base/number.h"
#include "host/base/output.h"
#include "host/base/path.h"
#include "host/film/stamp.h"
#include "host/session/cameras.h"
#include "host/session/checkpoint.h"
#include "host/session/run.h"

bool render_plan_frames(render_run *run, scene_job *job, rs_error *error) {
    const char *text = run->request.frames;
    const uint32_t count = job->built.frame_count;
    int64_t first = 1, last = count;
    if (text) {
        span rest = span_of(text);
        const span start = span_take_before(&rest, '-'), end = start.end < rest.end ? rest : start;
        if (!parse_integer(start, &first) || (!span_is_empty(end) && !parse_integer(end, &last)) ||
            first < 1 || (first > last && !span_is_empty(end)))
            return FAIL_INPUT(
                error, "--frames: '%.40s' is not a frame or a range of them, such as 7, 1-24 or 25-", text);
        if (first > count || last > count)
            return FAIL_INPUT(error, "%s: --frames %s, but it has %u frame%s", job->fields.subject, text,
                              count, count == 1 ? "; see --turntable and --animate" : "s");
    }

    job->first_frame = (uint32_t)first;
    job->last_frame = (uint32_t)last;
    job->fields.numbered = count > 1 && (first < last || !run->request.outputs.count);
    if (run->share.count > 1 && !run->shares_tiles && !run->in_batch && count == 1)
        return FAIL_INPUT(error,
                          "--shard renders a share of the image into a part: add -o 'NAME.{shard}.part'");
    return files_choose_names(run, &job->fields, count, error) &&
           files_claim(run, job->fields, job->first_frame, job->last_frame, error);
}

static bool go_to_frame(scene_job *job, uint32_t frame, rs_error *error) {
    uint32_t changed = 0;
    job->fields.frame = frame;
    const bool moved = scene_set_frame(&job->built, frame - 1, &changed, error);
    job->changed |= changed;
    return moved;
}

static bool add_camera_of(render_run *run, scene_job *job, uint32_t frame, cJSON *cameras, const char *path,
                          rs_error *error) {
    image_files files = {0};
    const bool named = go_to_frame(job, frame, error) && files_name(run, &job->fields, &files, error);
    if (named) /* Another shard may not have come to its folder yet. */
        path_make_folders(files.outputs.items[0]);
    const bool added = named && cameras_add(cameras, path, &job->built.camera, job->options.crop, frame,
                                            files.outputs.items[0], error);
    arena_free(&files.memory);
    return added;
}

/* Lists every frame of the range, also those that are done already or are another shard's. */
static bool write_cameras(render_run *run, scene_job *job, rs_error *error) {
    const char *path;
    if (!files_name_cameras(run, job->fields, &job->memory, &path, error))
        return false;
    if (!path)
        return true;
    if (!output_check_spares_inputs(path, error))
        return false;
    cJSON *cameras = cameras_begin();
    for (uint32_t frame = job->first_frame; frame <= job->last_frame; frame++)
        if (!add_camera_of(run, job, frame, cameras, path, error)) {
            cJSON_Delete(cameras);
            return false;
        }
    return json_write(cameras, path, error);
}

static bool is_done(render_run *run, const film *sums, const image_files *files) {
    if (run->request.skip_existing)
        return files_are_finished(run, files);
    bool done = sums->frame && files->outputs.count;
    for (size_t i = 0; done && i < files->outputs.count; i++)
        done = stamp_matches(files->outputs.items[i], sums, run->request.time_limit_seconds > 0);
    return done;
}

static bool resume(render_run *run, film *sums, const char *path, rs_error *error) {
    uint32_t sampler = sums->sampler;
    differences excused = {""};
    if (!checkpoint_resume(path, sums, &sampler, &excused, error))
        return false;
    if (film_has_samples(sums))
        RUN_LOG(run, RS_LOG_NOTE, "Resuming from %s, at %u of %u samples", path, sums->samples_done,
                sums->samples_wanted);
    if (*excused.text)
        RUN_LOG(run, RS_LOG_WARNING,
                "%s: another release began it, and differs from this one on %s; the new samples add to "
                "the old",
                path, excused.text);
    if (sampler != sums->sampler)
        RUN_LOG(run, RS_LOG_WARNING,
                "%s: its samples are of sampler version %u, not %u; the new ones add to them, "
                "but not to the bits of one run",
                path, sampler, sums->sampler);
    phase_ended(&run->totals.timer, PHASE_CHECKPOINT);
    return true;
}

static bool load_devices(render_run *run, scene_job *job, rs_error *error) {
    run->is_hopeless = !device_group_open(run->group, job->device_options, error);
    const bool loaded =
        !run->is_hopeless && device_group_load(run->group, &job->built.description, job->changed, error);
    job->changed = loaded ? 0 : RS_CHANGED_ALL;
    /* Devices have copies of all but an octree's pages. */
    if (job->fields.frame == job->last_frame && !job->built.description.octrees.count)
        compiled_scene_free(&job->built);
    phase_ended(&run->totals.timer, PHASE_DEVICE_SETUP);
    return loaded;
}

static bool streams_pages(const rs_scene *description) {
    for (uint64_t i = 0; i < description->octrees.count; i++)
        if (!ABI_ELEMENT(rs_octree, description->octrees, i).exact)
            return true;
    return false;
}

static bool add_notes(const scene_job *job, film *sums, rs_error *error) {
    for (size_t i = 0; i < job->notes.count; i++)
        if (!film_add_note(sums, "", job->notes.data[i].name, job->notes.data[i].hash, error))
            return false;
    return true;
}

bool render_frame(render_run *run, scene_job *job, uint32_t frame, const image_files *files, film *sums,
                  rs_error *error) {
    *sums = (film){0};
    if (!go_to_frame(job, frame, error) ||
        !film_plan(&job->options, &job->built, run->shares_tiles ? run->share : WHOLE_SHARD, sums, error))
        return false;
    sums->frame = job->built.frame_count > 1 ? frame : 0;
    sums->sampler = device_group_leader(run->group)->target.info.sampler;
    if ((sums->frame || job->notes.count) &&
        !(film_keep_fingerprint(sums, &job->built, error) && add_notes(job, sums, error)))
        return false;
    phase_ended(&run->totals.timer, PHASE_LOAD);
    if (is_done(run, sums, files)) {
        run->totals.skipped++;
        return true;
    }
    const bool streams = streams_pages(&job->built.description);
    lock_file lock = {0};
    const bool rendered =
        files_check(run, files, job->options.crop, error) &&
        run_check_needs(run, &job->built.description, sums, &job->options, files->outputs, error) &&
        (!files->checkpoint ||
         (lock_file_take(files->checkpoint, &lock, error) && resume(run, sums, files->checkpoint, error))) &&
        load_devices(run, job, error) && render_image(run, sums, &job->options, files, streams, error);
    lock_file_release(&lock);
    return rendered;
}

bool render_frames(render_run *run, scene_job *job, rs_error *error) {
    const shard of_frames = run->shares_tiles || run->in_batch ? WHOLE_SHARD : run->share;
    bool sound = write_cameras(run, job, error) && render_meter_frames(run, job, error);
    for (uint32_t frame = job->first_frame + of_frames.number - 1;
         sound && frame <= job->last_frame && !run_is_cancelled(run); frame += of_frames.count) {
        image_files files = {0};
        film sums = {0};
        job->fields.frame = frame;
        sound = files_name(run, &job->fields, &files, error) &&
                render_frame(run, job, frame, &files, &sums, error);
        film_free(&sums);
        arena_free(&files.memory);
        run->totals.image_start_seconds = phase_total(&run->totals.timer);
    }
    return sound;
}
