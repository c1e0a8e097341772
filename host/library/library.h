/* What the files of the library share. They turn a scene's keys into the plain structs that a session takes.
 */
#ifndef HOST_LIBRARY_LIBRARY_H
#define HOST_LIBRARY_LIBRARY_H

#include "host/image/shared.h"
#include "host/library/provenance.h"
#include "host/session/run.h"

typedef struct prepared_scene {
    scene keys; /* The caller's, with the set-up. */
    scene_job job;
    provenance sources;
} prepared_scene;

struct rs_editable_scene {
    scene all;
};

struct rs_renderer {
    device_group group;
    rs_text_list allowed_folders;
    bool strict;
    texture_cache textures;
    double opening_seconds; /* Until the first call's statistics take them. */
    prepared_scene kept;    /* The last scene of rs_render(), which the devices hold. */
    uint64_t kept_hash;     /* Of its revision and its overrides. */
    arena memory;
};

/* One public call on a renderer. It must not move. */
typedef struct library_call {
    rs_renderer *renderer;
    call_scope scope;
    render_run run;
} library_call;

/* ---- renderer.c ---- */

void call_begin(library_call *call, rs_renderer *renderer);
void call_end(library_call *call);

/* Compiles the scene for the renderer's devices. `out` is all zeros, or an earlier result whose models are
 * then used again. prepared_scene_free() is due even after a failure. */
bool call_prepare(library_call *call, const scene *all, prepared_scene *out, rs_error *error);
void prepared_scene_free(prepared_scene *prepared);

/* ---- scenes.c ---- */

/* The model among the files, or else the first file. There must be one. */
const char *inputs_subject(rs_text_list files);

/* These lay more over the scene. A failure may leave some of it there. */
bool inputs_read(const rs_scene_request *request, scene *all, rs_error *error);
bool inputs_override(scene *all, rs_array overrides, rs_error *error);

/* These serve --write-scene, before and after the scene is compiled. They do nothing if `path` is NULL. */
bool inputs_check_written_scene(const char *path, rs_error *error);
bool inputs_write_scene(const char *path, const scene *all, rs_error *error);

/* ---- options.c ---- */

/* The keys of [film] that apply after rendering, and so can be changed when parts are merged. Ends with NULL.
 */
extern const char *const look_keys[LOOK_KEY_COUNT + 1];

/* Fills in the job's options for the film and for the devices. They borrow from the scene. */
bool options_read(const scene *all, scene_job *job, rs_error *error);

/* The keys that a [device] section sets, as an array of rs_option. */
bool options_read_device(const scene_node *keys, arena *memory, rs_array *options, rs_error *error);

/* ---- scene_files.c ---- */

/* Renders a scene, with at most one model among its files, into the files of the call's request. */
bool render_scene(library_call *call, const rs_scene_request *request, rs_error *error);

/* ---- merge.c ---- */

typedef struct finished_film {
    const film *sums;
    float *denoised;    /* Its picture, if that has been denoised already; else NULL. */
    const char *origin; /* Where messages say that the film's own settings come from. */
} finished_film;

/* Writes a film with the settings that it stores, and with overrides of those that can change after
 * rendering. */
bool save_film(render_run *run, const finished_film *source, rs_array overrides, rs_text_list outputs,
               rs_error *error);

/* ---- file_plan.c ---- */

/* Refuses options that contradict each other, and names that would collide. Sets the run's patterns and
 * shard. */
bool files_plan(render_run *run, rs_text_list subjects, rs_error *error);

#endif
