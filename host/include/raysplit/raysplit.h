/* libraysplit: loads and edits scenes, and renders them into memory or into files.
 *
 * These rules hold throughout:
 *
 * Growth     A struct that starts with `size` only grows at its end. Set `size` to its sizeof, and leave 0
 *            in what you do not need.
 * Ownership  Whatever you pass is borrowed until the call returns, unless a function says otherwise.
 * Threads    A scene or a renderer is used by one thread at a time, which may be any. Different ones may be
 *            used at once. A frame never changes, so any number of threads may use it.
 * Failure    A function that returns false has filled in its rs_error, with the message that `render` would
 *            print. The library never prints, ends the process or handles a signal.
 *
 * docs/library.md is the guide, and docs/scenes.md lists the sections and keys.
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
    rs_array overrides;  /* Of rs_override; laid over all the rest. */
    const char *variant; /* As the option of `render`. Only rs_render_files() takes "all". */
} rs_scene_request;

/* The sections and keys of a scene file, and meshes from memory. A call that fails leaves it as it was. */
typedef struct rs_editable_scene rs_editable_scene;

/* Gives an empty scene, which the caller must destroy. */
bool rs_scene_create(rs_editable_scene **target, rs_error *error);

/* Takes NULL too. Renderers and frames do not need the scene to last. */
void rs_scene_destroy(rs_editable_scene *target);

/* Lays files over the scene, as the command line does. Scene files are read now. Models and images are read,
 * and their faults are found, when the scene is rendered. */
bool rs_scene_read(rs_editable_scene *target, const rs_scene_request *request, rs_error *error);

/* Sets a key. `section` is what stands between a file's brackets, such as "camera" or "material brass", and
 * is made if it is new. `value` has no quotes and no comment; NULL returns the key to its default. A NULL
 * key only makes the section. */
bool rs_scene_set(rs_editable_scene *target, const char *section, const char *key, const char *value,
                  rs_error *error);

/* The same for a value of one or more numbers, which keep all their bits. */
bool rs_scene_set_numbers(rs_editable_scene *target, const char *section, const char *key,
                          const double *numbers, size_t count, rs_error *error);

/* Removes a section, and fails if there is none of that name. One that takes no name returns to its defaults.
 */
bool rs_scene_remove(rs_editable_scene *target, const char *section, rs_error *error);

/* The arrays are packed, and the last three may be NULL. */
typedef struct rs_mesh_arrays {
    uint32_t size;
    uint32_t color_components; /* 3, or 4 with alpha. */
    size_t vertex_count, triangle_count;
    const float *positions;    /* 3 for each vertex. */
    const uint32_t *triangles; /* 3 for each triangle, from 0; anticlockwise as seen from outside. */
    const float *normals;      /* 3 for each vertex. */
    const float *uvs;          /* 2 for each vertex; (0, 0) is an image's bottom left corner. */
    const float *colors;       /* Linear; they multiply the base colour. */
} rs_mesh_arrays;

/* Checks and copies a mesh, and makes it the geometry of the section "object NAME", whose other keys stay. */
bool rs_scene_add_mesh(rs_editable_scene *target, const char *name, const rs_mesh_arrays *mesh,
                       rs_error *error);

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

/* Gives a renderer that the caller must close, or after a failure NULL. The device "auto" tries each plugin
 * in a child process first, so that one which crashes is passed over. */
bool rs_renderer_open(const rs_renderer_request *request, rs_renderer **renderer, rs_error *error);

/* Takes NULL too. */
void rs_renderer_close(rs_renderer *renderer);

/* ---- Rendering into memory ---- */

typedef struct rs_render_request {
    uint32_t size;
    uint32_t frame;         /* Of an animation, from 1; 0 also gives the first. */
    rs_array overrides;     /* Of rs_override, for this call alone, such as "render.samples=16". */
    const char *checkpoint; /* This and the next two are as the options of `render`. */
    double checkpoint_interval_seconds, time_limit_seconds;
} rs_render_request;

/* "color", or a pass. It has the bits of an EXR in floats, so colour is linear and premultiplied. */
typedef struct rs_frame_channel {
    uint32_t size;
    uint32_t components; /* Floats for each pixel: 4 for "color", 24 for "cryptomatte", and 1 to 3 for other
                            passes. */
    const char *name;
    const float *values; /* Packed, with the top row first. */
} rs_frame_channel;

/* Lengths are pixels of the frame, and matrices are rows. docs/long-renders.md gives the conventions. */
typedef struct rs_frame_camera {
    uint32_t size;
    bool is_perspective;   /* The next four and `k_opencv` are 0 unless this or `is_fisheye` is set. */
    double fx, fy, cx, cy; /* The top left pixel's centre is at (0.5, 0.5). */
    double k_opencv[3][3]; /* The top left pixel's centre is at (0, 0). */
    double to_world[4][4]; /* From +X right, +Y up and the view along -Z. */
    double world_to_camera_opencv[4][4]; /* To +X right, +Y down and the view along +Z. */
    bool is_fisheye;
    double distortion_opencv[8]; /* k1, k2, p1, p2 and k3 to k6; or for a fisheye, k1 to k4. */
} rs_frame_camera;

typedef struct rs_frame_object {
    uint32_t size;
    uint32_t id; /* Its value in the pass "object_id". */
    const char *name;
    double to_world[4][4]; /* From the coordinates of its file, shape or mesh. */
    uint32_t class_id;
    float cryptomatte_id;
    double bounds[2][3]; /* The low and the high corner of a box around it, in those coordinates. */
} rs_frame_object;

/* What an id of a pass stands for. */
typedef struct rs_frame_name {
    uint32_t size;
    uint32_t id;
    const char *name;
    float cryptomatte_id;
} rs_frame_name;

/* One rendered image. It owns all that it points to, and outlives its scene and its renderer. */
typedef struct rs_frame {
    uint32_t size;
    uint32_t width, height;       /* Of the crop, if the scene has one. */
    uint32_t number, frame_count; /* Both are 1 for a still. */
    uint32_t samples;             /* Fewer than the scene's after a time limit or cancelling. */
    bool finished;                /* False if the render was cancelled. */
    rs_array channels;            /* Of rs_frame_channel: "color", then the scene's passes. */
    rs_array objects;             /* Of rs_frame_object, by rising id from 1. */
    const rs_frame_camera *camera;
    /* Of rs_frame_name, by rising id from 1. The first is empty without the pass "material_id" or
     * "cryptomatte", and the second without "part_id". */
    rs_array materials, parts;
} rs_frame;

/* Renders one frame, which the caller must free; after a failure it is NULL. `request` may be NULL. The
 * devices load only what differs from the renderer's last scene. Cancelling is no failure: the checkpoint is
 * saved, and the frame has the samples so far. */
bool rs_render(rs_renderer *renderer, const rs_editable_scene *source, const rs_render_request *request,
               const rs_frame **frame, rs_error *error);

/* Takes NULL too. */
void rs_frame_free(const rs_frame *frame);

/* Writes a .png, .jpg, .exr or .part as `render` would, with the devices of any renderer. It refuses to
 * replace a file that the scene names. `overrides` are of rs_override, and may change what `render merge`
 * can. */
bool rs_frame_save(rs_renderer *renderer, const rs_frame *frame, const char *path, rs_array overrides,
                   rs_error *error);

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
