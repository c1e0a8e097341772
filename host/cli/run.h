/* What the steps of a render share: render.c goes through the models, render_scene.c through a scene's
 * frames, and render_image.c through an image's passes. delivery.c, which writes a film's files, also serves
 * merging. */
#ifndef HOST_CLI_RUN_H
#define HOST_CLI_RUN_H

#include "host/cli/options.h"
#include "host/session/file_claims.h"
#include "host/session/names.h"
#include "host/session/statistics.h"

#define DEFAULT_OUTPUT "{name}.png"

typedef struct render_run {
    const options *given;
    bool quiet;
    device_group group;
    run_totals totals;
    text_list patterns; /* Of the outputs. */
    const char *statistics_path;
    file_claims claims;
    text_list subjects;    /* The models of the command line and its lists. */
    size_t subjects_noted; /* How many of them the claims have been told of. */
    shard share;
    bool shares_tiles; /* Otherwise a shard takes whole images. */
    bool in_batch;
    bool denoiser_works;
    bool is_hopeless; /* The last error would be the same for every model. */
} render_run;

/* One image's files. */
typedef struct image_files {
    text_list outputs;
    const char *checkpoint; /* May be NULL. */
    arena memory;
} image_files;

/* ---- delivery.c ---- */

render_run run_start(const options *given);

/* Tells the user, unless --quiet is given. */
void run_note(const render_run *run, const char *format, ...) PRINTF_LIKE(2);

bool run_choose_devices(render_run *run, rs_error *error);

/* Whether the devices, and the denoiser, can make these outputs of the film. `description` may be NULL. */
bool run_check_needs(render_run *run, const rs_scene *description, const film *sums, const film_look *look,
                     text_list outputs, rs_error *error);

/* Writes each output; one's failure does not cost the others. A preview is neither denoised nor announced. An
 * unfinished film goes beside a finished picture, not over it. */
bool run_deliver(render_run *run, const film *sums, const film_look *look, text_list outputs, bool is_preview,
                 rs_error *error);

/* ---- render_names.c ---- */

/* Tells the claims which files the settings name. This comes before the rest. */
bool files_note_scene(render_run *run, const scene *all, rs_error *error);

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

/* ---- render_files.c ---- */

/* Refuses options that contradict each other, and names that would collide. Sets the run's patterns and
 * shard. */
bool files_plan(render_run *run, text_list subjects, rs_error *error);

/* ---- render_exposure.c ---- */

/* Under automatic exposure, meters an animation once for all of its frames, and puts the result in the
 * settings and the look. It leaves the scene at any frame, and the devices with any scene. */
bool render_meter_frames(render_run *run, scene *all, film_look *look, compiled_scene *built,
                         rs_error *error);

/* ---- render_scene.c, render_image.c ---- */

/* `given` is the run's, with at most one model among its files. */
bool render_scene(render_run *run, const options *given, rs_error *error);

/* The devices hold the scene, and the film what its checkpoint had. */
bool render_image(render_run *run, film *sums, const film_look *look, const image_files *files, bool streams,
                  rs_error *error);

#endif
