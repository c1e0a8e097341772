/* libraysplit: loads and edits scenes, and renders them into memory or into files.
 *
 * These rules hold throughout:
 *
 * Growth     A struct that starts with `size` only grows at its end. Set `size` to its sizeof, and leave 0
 *            in what you do not need.
 * Ownership  Whatever you pass is borrowed until the call returns, unless a function says otherwise.
 * Threads    A scene, or a renderer with its frames, is used by one thread at a time, which may be any.
 *            Different ones may be used at once.
 * Failure    A function that returns false has filled in its rs_error, with the message that `render` would
 *            print. The library never prints, ends the process or handles a signal.
 */
#ifndef RAYSPLIT_RAYSPLIT_H
#define RAYSPLIT_RAYSPLIT_H

#include <raysplit/device.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct rs_text_list {
    const char *const *items;
    size_t count;
} rs_text_list;

/* ---- Scenes ---- */

typedef struct rs_override {
    const char *origin;     /* Where messages say that it comes from, such as "--set". */
    const char *assignment; /* SECTION.KEY=VALUE */
} rs_override;

typedef struct rs_scene_request {
    uint32_t size;
    rs_text_list files; /* Scene files, layered in order, and a model, which gets an automatic set-up. */
    const char *up, *environment; /* These four are as the options of `render`. */
    bool animate, no_ground;
    rs_array overrides; /* Of rs_override; laid over all the rest. */
} rs_scene_request;

/* ---- Renderers ---- */

/* Follows RS_LOG_NOTE and RS_LOG_WARNING, for a failure after which the call goes on. */
enum {
    RS_LOG_ERROR = 3
};

/* In a message, this character starts a further line. A newline does not, since a file's name may hold one.
 */
#define RS_MESSAGE_BREAK "\x1e"

/* Each may be NULL, is called from any thread, and must not call the library. */
typedef struct rs_callbacks {
    uint32_t size;
    void *context;
    /* Calls may overlap. */
    void (*log)(void *context, uint32_t level, const char *message);
    /* Told what share of an image is traced after how long, one call at a time. Each image starts with two
     * zeros. */
    void (*progress)(void *context, double share, double seconds);
    /* Asked often. Once it has returned true, it must do so until the library's call returns. */
    bool (*is_cancelled)(void *context);
    /* Told when another program begins and ends converting a file. If the process ended in between, that
     * program and its temporary folder would be left behind. Conversions may overlap. */
    void (*converting)(void *context, bool begins);
} rs_callbacks;

typedef struct rs_renderer_request {
    uint32_t size;
    uint32_t threads;              /* 0 for one on each usable core. */
    const char *devices;           /* As for --device; NULL for "cpu". */
    rs_text_list plugin_folders;   /* Searched first. */
    rs_text_list allowed_folders;  /* Models may name files under these too. */
    const rs_callbacks *callbacks; /* Copied; may be NULL. */
    bool strict;                   /* Warnings about the input are errors. */
} rs_renderer_request;

/* Keeps its devices open, and the last scene on them, from one call to the next. */
typedef struct rs_renderer rs_renderer;

bool rs_renderer_open(const rs_renderer_request *request, rs_renderer **renderer, rs_error *error);

/* Takes NULL too. */
void rs_renderer_close(rs_renderer *renderer);

/* ---- Rendering into files ----
 * These two are all that `render` and `render merge` do, and their fields are the options of those commands.
 * Cancelling is no failure: the checkpoint and the image so far are written. */

typedef struct rs_files_request {
    uint32_t size;
    const rs_scene_request *scene; /* Several models among its files are rendered in turn. */
    rs_text_list lists;            /* Files that name further models. */
    rs_text_list outputs;
    const char *checkpoint, *cameras, *statistics, *written_scene;
    const char *shard, *frames;
    double time_limit_seconds, refresh_seconds, checkpoint_interval_seconds;
    bool skip_existing;
} rs_files_request;

bool rs_render_files(rs_renderer *renderer, const rs_files_request *request, rs_error *error);

typedef struct rs_merge_request {
    uint32_t size;
    rs_text_list parts, outputs;
    rs_array overrides; /* Of rs_override. */
    bool partial;
} rs_merge_request;

bool rs_merge_parts(rs_renderer *renderer, const rs_merge_request *request, rs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
