/* What the steps of a render share: render.c goes through the models, render_scene.c through a scene's
 * frames, and render_image.c through an image's passes. delivery.c, which writes a film's files, also serves
 * merging. */
#ifndef HOST_CLI_RUN_H
#define HOST_CLI_RUN_H

#include "host/cli/options.h"
#include "host/session/names.h"
#include "host/session/statistics.h"

#define DEFAULT_OUTPUT "{name}.png"

typedef struct render_run {
    const options *given;
    bool quiet;
    crew team;
    run_totals totals;
    text_list patterns; /* Of the outputs. */
    const char *default_pattern;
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

/* Writes each output; one's failure does not cost the others. A preview is neither denoised nor announced. */
bool run_deliver(render_run *run, const film *sums, const film_look *look, text_list outputs, bool is_preview,
                 rs_error *error);

/* ---- render_files.c ---- */

/* arena_free() of its memory is due even after a failure. */
bool files_name(const render_run *run, const name_fields *fields, image_files *files, rs_error *error);

/* Makes the folders of names that have fields, and checks that each file can be written. */
bool files_check(const render_run *run, const image_files *files, rs_rect crop, rs_error *error);

/* Refuses options that contradict each other, and names that would collide. Sets the run's patterns and
 * shard. */
bool files_plan(render_run *run, text_list subjects, rs_error *error);

/* ---- render_scene.c, render_image.c ---- */

/* `given` is the run's, with at most one model among its files. */
bool render_scene(render_run *run, const options *given, rs_error *error);

/* The devices hold the scene, and the film what its checkpoint had. */
bool render_image(render_run *run, film *sums, const film_look *look, const image_files *files, bool streams,
                  rs_error *error);

#endif
