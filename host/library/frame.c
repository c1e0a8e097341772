/* rs_render(), which renders into memory, and the frames that it gives. */
#include "host/base/abi_array.h"
#include "host/base/path.h"
#include "host/film/labels.h"
#include "host/library/library.h"
#include "host/session/cameras.h"

#include <xxhash.h>

typedef struct stored_frame {
    rs_frame shown; /* What the caller sees. */
    rs_frame_camera camera;
    rs_frame_channel channels[1 + PASS_COUNT];
    film sums;
    float *denoised;
    text_array inputs; /* The paths that the scene names, which saving must not replace. */
} stored_frame;

static uint64_t hash_request(const scene *source, rs_array overrides) {
    uint64_t hash = source->revision;
    for (uint64_t i = 0; i < overrides.count; i++) {
        const char *text = ABI_ELEMENT(rs_override, overrides, i).assignment;
        hash = XXH3_64bits_withSeed(text, strlen(text), hash);
    }
    return hash;
}

/* Brings the renderer's scene up to date. A checkpoint records each file that is read, so for one they are
 * all read again. */
static bool prepare(library_call *call, const scene *source, const rs_render_request *given,
                    rs_error *error) {
    rs_renderer *renderer = call->renderer;
    prepared_scene *kept = &renderer->kept;
    const uint64_t hash = hash_request(source, given->overrides);
    if (given->checkpoint)
        prepared_scene_free(kept);
    if (kept->job.built.builder && renderer->kept_hash == hash)
        return true;
    renderer->kept_hash = hash;
    scene changed = {0};
    const bool prepared = scene_copy(source, &changed, error) &&
                          inputs_override(&changed, given->overrides, error) &&
                          call_prepare(call, &changed, kept, error) &&
                          (!given->checkpoint || provenance_make_notes(&kept->sources, error));
    scene_free(&changed);
    kept->job.notes = kept->sources.notes;
    if (!prepared)
        prepared_scene_free(kept);
    return prepared;
}

/* A layer of fewer than four floats a pixel is developed with four, and is then packed in place. */
static bool add_channel(render_run *run, developer *state, const film_pass *pass, stored_frame *made,
                        rs_error *error) {
    const size_t pixels = (size_t)made->shown.width * made->shown.height;
    const uint32_t count = pass == &picture_pass || pass == &film_passes[PASS_cryptomatte]
                               ? (uint32_t)pass_stride(pass)
                           : *pass->exr_channels[2] ? 3
                           : *pass->exr_channels[1] ? 2
                                                    : 1;
    void *layer = NULL;
    const bool developed = run_develop(run, state, pass, &layer, error);
    float *values = layer;
    for (size_t i = 0; developed && count < 4 && i < pixels; i++)
        memmove(values + i * count, values + i * 4, count * sizeof *values);
    made->channels[made->shown.channels.count++] =
        (rs_frame_channel){sizeof(rs_frame_channel), count, pass->name,
                           developed ? shrink_block(layer, pixels * count * sizeof *values) : layer};
    return developed;
}

static bool add_channels(render_run *run, const film_options *options, stored_frame *made, rs_error *error) {
    developer state = {&made->sums, options, .threads = run->group->threads};
    bool added =
        run_denoise(run, &state, false, error) && add_channel(run, &state, &picture_pass, made, error);
    made->denoised = state.denoised;
    for (size_t i = 0; added && i < PASS_COUNT; i++)
        added = !(options->passes >> i & 1) || add_channel(run, &state, &film_passes[i], made, error);
    return added;
}

static bool list_names(const text_array *names, arena *memory, rs_array *list) {
    rs_frame_name *entries = arena_allocate(memory, names->count, sizeof *entries);
    for (uint32_t i = 0; entries && i < names->count; i++)
        entries[i] = (rs_frame_name){sizeof *entries, i + 1, names->data[i], cryptomatte_id(names->data[i])};
    *list = ABI_ARRAY(entries, names->count);
    return entries != NULL;
}

static bool add_objects_and_inputs(const prepared_scene *source, stored_frame *made, rs_error *error) {
    const compiled_scene *built = &source->job.built;
    arena *memory = &made->sums.memory;
    rs_frame_object *objects = arena_allocate(memory, built->object_names.count, sizeof *objects);
    made->shown.objects = ABI_ARRAY(objects, built->object_names.count);
    bool copied = objects && list_names(&made->sums.material_names, memory, &made->shown.materials) &&
                  list_names(&made->sums.part_names, memory, &made->shown.parts);
    for (uint32_t i = 0; copied && i < built->object_names.count; i++) {
        objects[i] = (rs_frame_object){sizeof *objects, i + 1,
                                       .name = arena_text(memory, built->object_names.data[i])};
        objects[i].class_id = (uint32_t)node_number(&source->keys.nodes[NODE_OBJECT].data[i], "class_id");
        objects[i].cryptomatte_id = cryptomatte_id(built->object_names.data[i]);
        const box bounds = scene_object_bounds(built, i);
        vector_store(bounds.low, objects[i].bounds[0]);
        vector_store(bounds.high, objects[i].bounds[1]);
        scene_object_pose(built, i, objects[i].to_world);
        copied = objects[i].name != NULL;
    }
    for (size_t i = 0; copied && i < source->keys.paths_named.count; i++) {
        const char *path = arena_text(memory, source->keys.paths_named.data[i]);
        copied = path && ARRAY_PUSH(&made->inputs, path);
    }
    return copied || FAIL_MEMORY(error, "the frame");
}

static bool fill_frame(library_call *call, const rs_render_request *given, stored_frame *made,
                       rs_error *error) {
    render_run *run = &call->run;
    scene_job *job = &call->renderer->kept.job;
    const uint32_t number = given->frame ? given->frame : 1;
    const image_files files = {.checkpoint = given->checkpoint};
    run->request = (rs_files_request){.checkpoint = given->checkpoint,
                                      .checkpoint_interval_seconds = given->checkpoint_interval_seconds,
                                      .time_limit_seconds = given->time_limit_seconds};
    if (!render_meter_frames(run, job, error) || !render_frame(run, job, number, &files, &made->sums, error))
        return false;
    made->camera = camera_of_crop(&job->built.camera, job->options.crop);
    made->shown = (rs_frame){.size = sizeof(rs_frame),
                             .width = job->options.crop.width,
                             .height = job->options.crop.height,
                             .number = number,
                             .frame_count = job->built.frame_count,
                             .samples = made->sums.samples_done,
                             .finished = made->sums.finished,
                             .channels = ABI_ARRAY(made->channels, 0),
                             .camera = &made->camera};
    /* A frame may be saved as a part, which must tell what scene it is of. */
    return (made->sums.fingerprint.count || film_keep_fingerprint(&made->sums, &job->built, error)) &&
           add_channels(run, &job->options, made, error) &&
           add_objects_and_inputs(&call->renderer->kept, made, error);
}

static void free_frame(stored_frame *stored) {
    for (size_t i = 0; i < stored->shown.channels.count; i++)
        free((void *)stored->channels[i].values);
    film_free(&stored->sums);
    free(stored->denoised);
    ARRAY_FREE(&stored->inputs);
    free(stored);
}

bool rs_render(rs_renderer *renderer, const rs_editable_scene *source, const rs_render_request *request,
               const rs_frame **frame, rs_error *error) {
    const rs_render_request given = ABI_READ(rs_render_request, request);
    stored_frame *made = calloc(1, sizeof *made);
    *frame = NULL;
    if (!made)
        return FAIL_MEMORY(error, "the frame");
    library_call call;
    call_begin(&call, renderer);
    if (prepare(&call, &source->all, &given, error) && fill_frame(&call, &given, made, error))
        *frame = &made->shown;
    else
        free_frame(made);
    call_end(&call);
    return *frame != NULL;
}

void rs_frame_free(const rs_frame *frame) {
    if (frame)
        free_frame((stored_frame *)frame);
}

bool rs_frame_save(rs_renderer *renderer, const rs_frame *frame, const char *path, rs_array overrides,
                   rs_error *error) {
    const stored_frame *stored = (const stored_frame *)frame;
    library_call call;
    call_begin(&call, renderer);
    const bool replaces = path_exists(path);
    bool sound = true;
    for (size_t i = 0; sound && replaces && i < stored->inputs.count; i++) {
        file_count_as_input(stored->inputs.data[i]);
        sound = claims_note_named(&call.run.claims, stored->inputs.data[i], error);
    }
    const finished_film source = {&stored->sums, stored->denoised, path};
    sound = sound && save_film(&call.run, &source, overrides, (rs_text_list){&path, 1}, error);
    call_end(&call);
    return sound;
}
