/* Renders one scene or model: checks all that can be checked cheaply, loads it once, and goes through its
 * frames. */
#include "host/base/abi_array.h"
#include "host/base/file.h"
#include "host/base/lock_file.h"
#include "host/base/number.h"
#include "host/base/path.h"
#include "host/cli/console.h"
#include "host/cli/inputs.h"
#include "host/cli/interrupt.h"
#include "host/cli/run.h"
#include "host/film/provenance.h"
#include "host/film/stamp.h"
#include "host/session/cameras.h"
#include "host/session/checkpoint.h"

#include "host/base/output.h"
#include <string.h>

typedef struct scene_run {
    render_run *run;
    const options *given;
    scene all;
    film_look look;
    compiled_scene built;
    provenance sources;
    name_fields fields;
    bool is_animated;
    uint32_t first_frame, last_frame;
    uint32_t changed; /* Since the devices were last given the scene. */
} scene_run;

/* Before the scene is built, only its settings can tell. */
static bool may_have_frames(const scene *all) {
    return scene_single(all, NODE_ANIMATION)->first || all->nodes[NODE_KEYFRAME].count ||
           node_given(scene_single(all, NODE_CAMERA), "poses");
}

/* Before the scene is loaded, its first image's files are known well enough to refuse them or to pass over
 * it. */
static bool check_first_files(scene_run *current, bool *are_finished, rs_error *error) {
    render_run *run = current->run;
    const bool is_still = !may_have_frames(&current->all);
    image_files files = {0};
    bool sound = files_note_scene(run, &current->all, error) &&
                 files_choose_names(run, &current->fields, 1, error) &&
                 (!is_still || files_claim(run, current->fields, 1, 1, error)) &&
                 files_name(run, &current->fields, &files, error);
    *are_finished = sound && is_still && option_given(current->given, "--skip-existing") &&
                    files_are_finished(run, &files);
    sound = sound && (*are_finished || files_check(run, &files, current->look.crop, error));
    arena_free(&files.memory);
    return sound;
}

static bool build(scene_run *current, rs_error *error) {
    atomic_size_t warning_count = 0;
    const warnings sink = console_warnings(&warning_count);
    current->all.devices_offer = device_group_offers;
    current->all.devices = &current->run->group;
    provenance_begin(&current->sources, &current->all);
    /* A bare model adds to the settings while it is built, so the look is read again. */
    const bool built =
        scene_compile(&current->all, current->run->group.threads, &sink, &current->built, error) &&
        console_check_strict(option_given(current->given, "--strict"), warning_count, error) &&
        look_read(&current->all, &current->look, error);
    provenance_end();
    phase_ended(&current->run->totals.timer, PHASE_LOAD);
    return built;
}

static bool choose_frames(scene_run *current, rs_error *error) {
    const render_run *run = current->run;
    const char *text = option_text(current->given, "--frames");
    const uint32_t count = current->built.frame_count;
    int64_t first = 1, last = count;
    if (text) {
        const span whole = span_of(text), start = span_before(whole, '-');
        const span end = start.end < whole.end ? (span){start.end + 1, whole.end} : start;
        if (!parse_integer(start, &first) || (!span_is_empty(end) && !parse_integer(end, &last)) ||
            first < 1 || (first > last && !span_is_empty(end)))
            return FAIL_INPUT(
                error, "--frames: '%.40s' is not a frame or a range of them, such as 7, 1-24 or 25-", text);
        if (first > count || last > count)
            return FAIL_INPUT(error, "%s: --frames %s, but it has %u frame%s", current->fields.subject, text,
                              count, count == 1 ? "; see --turntable and --animate" : "s");
    }
    current->is_animated = count > 1;
    current->first_frame = (uint32_t)first;
    current->last_frame = (uint32_t)last;
    current->fields.numbered =
        current->is_animated && (first < last || !option_given(current->given, "--output"));
    if (run->share.count > 1 && !run->shares_tiles && !run->in_batch && !current->is_animated)
        return FAIL_INPUT(error,
                          "--shard renders a share of the image into a part: add -o 'NAME.{shard}.part'");
    return true;
}

static bool go_to_frame(scene_run *current, uint32_t frame, rs_error *error) {
    uint32_t changed = 0;
    current->fields.frame = frame;
    const bool moved = !current->is_animated || scene_set_frame(&current->built, frame - 1, &changed, error);
    current->changed |= changed;
    return moved;
}

static bool add_camera_of(scene_run *current, uint32_t frame, cJSON *cameras, const char *path,
                          rs_error *error) {
    image_files files = {0};
    const bool named =
        go_to_frame(current, frame, error) && files_name(current->run, &current->fields, &files, error);
    if (named) /* Another shard may not have come to its folder yet. */
        path_make_folders(files.outputs.items[0]);
    const bool added = named && cameras_add(cameras, path, &current->built.camera, current->look.crop, frame,
                                            files.outputs.items[0], error);
    arena_free(&files.memory);
    return added;
}

/* Lists every frame of the range, also those that are done already or are another shard's. */
static bool write_cameras(scene_run *current, rs_error *error) {
    const char *path;

    if (!files_name_cameras(current->run, current->fields, &current->all.memory, &path, error))
        return false;
    if (!path)
        return true;
    if (!output_check_spares_inputs(path, error))
        return false;
    cJSON *cameras = cameras_begin();
    for (uint32_t frame = current->first_frame; frame <= current->last_frame; frame++)
        if (!add_camera_of(current, frame, cameras, path, error)) {
            cJSON_Delete(cameras);
            return false;
        }
    return json_write(cameras, path, error);
}

static bool is_done(const scene_run *current, const film *sums, const image_files *files) {
    if (option_given(current->given, "--skip-existing"))
        return files_are_finished(current->run, files);
    bool done = current->is_animated;
    for (size_t i = 0; done && i < files->outputs.count; i++)
        done = stamp_matches(files->outputs.items[i], sums, option_given(current->given, "--time-limit"));
    return done;
}

static bool resume(render_run *run, film *sums, const char *path, rs_error *error) {
    uint32_t sampler = sums->sampler;
    differences excused = {""};
    if (!checkpoint_resume(path, sums, &sampler, &excused, error))
        return false;
    if (film_has_samples(sums))
        run_note(run, "Resuming from %s, at %u of %u samples", path, sums->samples_done,
                 sums->samples_wanted);
    if (*excused.text)
        console_line(
            stderr,
            "warning: %s: another release began it, and differs from this one on %s; the new samples add to "
            "the old",
            path, excused.text);
    if (sampler != sums->sampler)
        console_line(stderr,
                     "warning: %s: its samples are of sampler version %u, not %u; the new ones add to them, "
                     "but not to the bits of one run",
                     path, sampler, sums->sampler);
    phase_ended(&run->totals.timer, PHASE_CHECKPOINT);
    return true;
}

static bool load_devices(scene_run *current, rs_error *error) {
    render_run *run = current->run;
    run->is_hopeless = !device_group_open(&run->group, scene_single(&current->all, NODE_DEVICE), error);
    const bool loaded =
        !run->is_hopeless && (!current->changed || device_group_load(&run->group, &current->built.description,
                                                                     current->changed, error));
    current->changed = 0;
    /* Devices have copies of all but an octree's pages. */
    if (current->fields.frame == current->last_frame && !current->built.description.octrees.count)
        compiled_scene_free(&current->built);
    phase_ended(&run->totals.timer, PHASE_DEVICE_SETUP);
    return loaded;
}

static bool streams_pages(const rs_scene *description) {
    for (uint64_t i = 0; i < description->octrees.count; i++)
        if (!ABI_ELEMENT(rs_octree, description->octrees, i).exact)
            return true;
    return false;
}

static bool render_film(scene_run *current, film *sums, const image_files *files, rs_error *error) {
    render_run *run = current->run;
    sums->frame = current->is_animated ? current->fields.frame : 0;
    sums->sampler = device_group_leader(&run->group)->target.info.sampler;
    if ((current->is_animated || files->checkpoint || run->shares_tiles) &&
        !film_keep_fingerprint(sums, &current->built, run->group.threads, error))
        return false;
    if ((files->checkpoint || run->shares_tiles) && !provenance_note(&current->sources, sums, error))
        return false;
    phase_ended(&run->totals.timer, PHASE_LOAD);
    if (is_done(current, sums, files)) {
        run->totals.skipped++;
        return true;
    }
    const bool streams = streams_pages(&current->built.description);
    lock_file lock = {0};
    const bool rendered =
        files_check(run, files, current->look.crop, error) &&
        run_check_needs(run, &current->built.description, sums, &current->look, files->outputs, error) &&
        (!files->checkpoint ||
         (lock_file_take(files->checkpoint, &lock, error) && resume(run, sums, files->checkpoint, error))) &&
        load_devices(current, error) && render_image(run, sums, &current->look, files, streams, error);
    lock_file_release(&lock);
    return rendered;
}

static bool render_frames(scene_run *current, rs_error *error) {
    render_run *run = current->run;
    const shard of_frames = run->shares_tiles || run->in_batch ? WHOLE_SHARD : run->share;
    bool sound = true;
    for (uint32_t frame = current->first_frame + of_frames.number - 1;
         sound && frame <= current->last_frame && !interrupt_signal(); frame += of_frames.count) {
        image_files files = {0};
        film sums = {0};
        sound = go_to_frame(current, frame, error) && files_name(run, &current->fields, &files, error) &&
                film_plan(&current->all, &current->look, &current->built,
                          run->shares_tiles ? run->share : WHOLE_SHARD, &sums, error) &&
                render_film(current, &sums, &files, error);
        film_free(&sums);
        arena_free(&files.memory);
        run->totals.image_start_seconds = phase_total(&run->totals.timer);
    }
    return sound;
}

static bool read_and_render(scene_run *current, rs_error *error) {
    render_run *run = current->run;
    bool is_finished;
    if (!inputs_read(current->given, &current->all, error) ||
        !look_read(&current->all, &current->look, error)) {
        run->is_hopeless = !current->given->files.count ||
                           !strstr(error->message, path_name(inputs_subject(current->given)));
        return false;
    }
    current->fields =
        (name_fields){.subject = inputs_subject(current->given), .frame = 1, .shard = run->share.number};
    if (!check_first_files(current, &is_finished, error))
        return false;
    if (is_finished) {
        run->totals.skipped++;
        return true;
    }
    phase_ended(&run->totals.timer, PHASE_LOAD);
    return build(current, error) && choose_frames(current, error) &&
           files_choose_names(run, &current->fields, current->built.frame_count, error) &&
           files_claim(run, current->fields, current->first_frame, current->last_frame, error) &&
           inputs_write_scene(current->given, &current->all, error) && write_cameras(current, error) &&
           render_meter_frames(run, &current->all, &current->look, &current->built, error) &&
           render_frames(current, error);
}

bool render_scene(render_run *run, const options *given, rs_error *error) {
    scene_run current = {.run = run, .given = given, .changed = RS_CHANGED_ALL};
    run->totals.image_start_seconds = run->in_batch ? phase_total(&run->totals.timer) : 0;
    const bool rendered = read_and_render(&current, error);
    compiled_scene_free(&current.built);
    provenance_free(&current.sources);
    scene_free(&current.all);
    return rendered;
}
