/* What the steps of a render share. frames.c goes through a scene's frames, and image.c through an image's
 * passes. delivery.c writes a film's files, also for merging, and file_names.c names them. */
#ifndef HOST_SESSION_RUN_H
#define HOST_SESSION_RUN_H

#include "host/film/develop.h"
#include "host/session/file_claims.h"
#include "host/session/names.h"
#include "host/session/statistics.h"

/* One call of the library. A render into memory has a request with no outputs. */
typedef struct render_run {
    rs_files_request request;
    device_group *group;
    run_totals totals;
    rs_text_list patterns; /* Of the outputs: the request's, or the default. */
    const char *statistics_path;
    file_claims claims;
    rs_text_list subjects; /* The models of the request and its lists. */
    size_t subjects_noted; /* How many of them the claims have been told of. */
    shard share;
    bool shares_tiles; /* Otherwise a shard takes whole images. */
    bool in_batch;
    bool denoiser_works;
    const char *noted_obstacle; /* Why the last picture was not denoised; it is not said again. */
    bool replaces_finished;     /* Even an unfinished image goes under the name that was given. */
    bool is_hopeless;           /* The last error would be the same for every model. */
} render_run;

/* One image's files. */
typedef struct image_files {
    rs_text_list outputs;
    const char *checkpoint; /* May be NULL. */
    arena memory;
} image_files;

/* A compiled scene, with all else that rendering needs to know of it. */
typedef struct scene_job {
    compiled_scene built;
    film_options options;
    rs_array device_options; /* Of rs_option. */
    part_array notes;        /* Borrowed; for checkpoints and parts. */
    uint32_t changed;        /* Since the devices were last given the scene. */
    name_fields fields;
    /* Once the devices have the last frame, `built` is freed. With 0 for both it is kept. */
    uint32_t first_frame, last_frame;
    arena memory;
} scene_job;

#define RUN_LOG(run, level, ...) callbacks_log(&(run)->group->callbacks, level, __VA_ARGS__)

static inline bool run_is_cancelled(const render_run *run) {
    return callbacks_cancel(&run->group->callbacks);
}

/* ---- delivery.c ---- */

/* Whether the devices, and the denoiser, can make these outputs of the film. `description` may be NULL. */
bool run_check_needs(render_run *run, const rs_scene *description, const film *sums,
                     const film_options *options, rs_text_list outputs, rs_error *error);

/* Sets `denoised`, which is to be freed, if the options ask for it. Under `auto` it never fails. */
bool run_denoise(render_run *run, developer *state, bool for_display, rs_error *error);

/* Gives four floats for each pixel in `pixels`, which starts as NULL and is always to be freed. It does its
 * work on the next device if one fails. */
bool run_develop(render_run *run, developer *state, const film_pass *pass, void **pixels, rs_error *error);

/* Writes each output, even if an earlier one fails. `denoised` is what an earlier run_denoise() gave, or
 * NULL. A preview is neither denoised nor announced. An unfinished film goes beside a finished picture, not
 * over it. */
bool run_deliver(render_run *run, const film *sums, const film_options *options, float *denoised,
                 rs_text_list outputs, bool is_preview, rs_error *error);

/* ---- file_names.c ---- */

/* Sets `choice` so that the names which the user did not give are free, in all of the scene's frames. */
bool files_choose_names(render_run *run, name_fields *fields, uint32_t frame_count, rs_error *error);

/* Enters all files of these frames in the claims, and so refuses two uses of one. */
bool files_claim(render_run *run, name_fields fields, uint32_t first_frame, uint32_t last_frame,
                 rs_error *error);

/* Gives NULL without --cameras. */
bool files_name_cameras(const render_run *run, name_fields fields, arena *memory, const char **path,
                        rs_error *error);

/* arena_free() of its memory is due even after a failure. */
bool files_name(const render_run *run, const name_fields *fields, image_files *files, rs_error *error);

/* Makes the folders of names that have fields, and checks that each file can be written. */
bool files_check(render_run *run, const image_files *files, rs_rect crop, rs_error *error);

/* Whether --skip-existing passes over them. */
bool files_are_finished(render_run *run, const image_files *files);

/* Where an unfinished image goes if `path` holds something better; NULL if no name can be had. */
const char *files_stand_in(const render_run *run, const char *path, arena *memory);

/* ---- exposure.c ---- */

/* Under automatic exposure, meters an animation once for all of its frames, and puts the result in the job's
 * options. It leaves the scene at any frame. */
bool render_meter_frames(render_run *run, scene_job *job, rs_error *error);

/* ---- frames.c, image.c ---- */

/* Chooses the frames to render, and names and claims their files. */
bool render_plan_frames(render_run *run, scene_job *job, rs_error *error);

/* Writes the cameras, and renders the frames that were chosen. */
bool render_frames(render_run *run, scene_job *job, rs_error *error);

/* Renders a frame, counted from 1, into `sums`, and writes its files, unless they are done already.
 * film_free() is due even after a failure. */
bool render_frame(render_run *run, scene_job *job, uint32_t frame, const image_files *files, film *sums,
                  rs_error *error);

/* The devices hold the scene, and the film what its checkpoint had. */
bool render_image(render_run *run, film *sums, const film_options *options, const image_files *files,
                  bool streams, rs_error *error);

#endif
