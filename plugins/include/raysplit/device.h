/* The stable interface between the raysplit host and a device plugin.
 *
 * A plugin is a shared library named raysplit_NAME.so that exports rs_plugin_entry(). These rules hold
 * throughout:
 *
 * Growth     A struct that starts with `size` only grows at its end. Its writer sets `size` to the sizeof
 *            that it was compiled with; its reader takes fields past that as zero. Arrays carry a stride
 *            for the same reason. rs_array and rs_rect never change.
 * Ownership  Whatever the host passes is borrowed until the call returns, unless an entry says otherwise.
 * Threads    Calls on one device never overlap, but may come from any thread. Calls on different devices may.
 * Failure    An entry that returns false has filled in its rs_error. A plugin never prints or exits.
 * Features   A plugin lists what it can do, and the host sends nothing else: see rs_device_info.features.
 */
#ifndef RAYSPLIT_DEVICE_H
#define RAYSPLIT_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A host loads plugins of its own major version, whatever their minor one. */
#define RS_ABI_MAJOR 1
#define RS_ABI_MINOR 1

/* An index that names nothing. */
#define RS_NONE 0xffffffffu

/* ---- Basics ---- */

/* `count` elements, each `stride` bytes after the one before. */
typedef struct rs_array {
    const void *data;
    uint64_t count;
    uint64_t stride;
} rs_array;

/* Pixels, from the image's top left corner. */
typedef struct rs_rect {
    uint32_t x, y, width, height;
} rs_rect;

enum {
    RS_ERROR_INPUT = 1,       /* The request is wrong: an option, a scene, a file. */
    RS_ERROR_UNSUPPORTED = 2, /* The request is sound, but this device or plugin cannot do it. */
    RS_ERROR_MEMORY = 3,      /* Too little memory; the message says how much was needed, and for what. */
    RS_ERROR_RUNTIME = 4      /* The device or the system failed. Only close() is safe afterwards. */
};

typedef struct rs_error {
    uint32_t size;
    uint32_t kind;      /* RS_ERROR_... */
    char message[2040]; /* UTF-8, terminated, with no final line break */
} rs_error;

/* Number formats of attributes, images and converted pixels. Integers stand for 0 to 1. */
enum {
    RS_FORMAT_U8 = 1,
    RS_FORMAT_U16 = 2,
    RS_FORMAT_HALF = 3,
    RS_FORMAT_FLOAT = 4
};

/* ---- Devices ---- */

enum {
    RS_DEVICE_CPU = 1,
    RS_DEVICE_GPU = 2,
    RS_DEVICE_OTHER = 3
};

typedef struct rs_device_info {
    uint32_t size;
    uint32_t kind; /* RS_DEVICE_... */
    char name[256];
    char detail[256];      /* For people: driver, instruction set, intersector. */
    char unusable[256];    /* Why open() would fail; empty if the device can be used. */
    uint64_t memory_bytes; /* 0 if unknown */
    float speed;           /* A rough guess in CPU cores, by which `--device auto` ranks devices. */
    uint32_t sampler;      /* Equal numbers promise equal random numbers for a pixel, sample and seed. */
    /* Of const char *, valid while the plugin is loaded. The host derives the features that a render needs
     * and refuses it, by name, if one is missing:
     *   KIND.TYPE                     for each node, such as "light.sun"
     *   KIND.TYPE.PARAMETER           for each of its parameters
     *   KIND.TYPE.PARAMETER=TEXT      in place of that, for one that holds text
     *   KIND.TYPE.PARAMETER:texture   in place of that, for one that holds a texture
     *   geometry.octree, geometry.splats, mesh.ATTRIBUTE, film.CHANNEL, view_transform.NAME
     *   motion.camera, motion.instance, motion.light, motion.position, motion.normal   for such tracks */
    rs_array features;
} rs_device_info;

/* A key of a scene's [device] section. A plugin refuses one that it does not know. */
typedef struct rs_option {
    uint32_t size;
    const char *key;
    const char *value; /* Sizes are plain decimal bytes; switches are "true" or "false". */
} rs_option;

enum {
    RS_LOG_NOTE = 1,
    RS_LOG_WARNING = 2
};

typedef struct rs_open_request {
    uint32_t size;
    uint32_t index;   /* Below the plugin's device count. */
    uint32_t threads; /* Host threads that the plugin may keep busy; at least 1. */
    rs_array options; /* Of rs_option. */
    /* Tells the user something. Callable from any thread until close() returns. May be NULL. */
    void (*log)(void *context, uint32_t level, const char *message);
    void *log_context;
} rs_open_request;

typedef struct rs_device rs_device;

/* ---- Scene ----
 * Space is right-handed with +Y up, and all positions are relative to rs_scene.origin. Angles are degrees
 * and colours linear Rec. 709. docs/device-abi.md lists each node's types, parameters and defaults.
 *
 * A `hash` tells an image, a mesh or a grid again in a later load, wherever it then is in its array. Equal
 * hashes promise equal contents, and 0 promises nothing. */

typedef struct rs_parameter {
    uint32_t size;
    uint32_t texture; /* Into rs_scene.textures, or RS_NONE. A texture multiplies `value`. */
    const char *name;
    const char *text; /* For a choice among words; else NULL. */
    double value[4];  /* Unused components are 0. A switch is 0 or 1. */
} rs_parameter;

/* A material, texture, light, camera and so on. The host leaves out parameters that have their default, so
 * that a plugin older than a parameter still renders the scenes that do not use it. */
typedef struct rs_node {
    uint32_t size;
    const char *type;
    const char *name;    /* For messages; may be NULL. */
    rs_array parameters; /* Of rs_parameter. */
} rs_node;

typedef struct rs_image {
    uint32_t size;
    uint32_t format;   /* RS_FORMAT_U8, _U16 or _FLOAT; floats are finite and not negative. */
    uint32_t channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGB and alpha; packed within a row */
    uint32_t width;
    rs_array rows; /* The top row first. Texture coordinate (0, 0) is the bottom left corner. */
    uint64_t hash;
} rs_image;

/* One value for each vertex:
 *   "position"  3 floats; required
 *   "normal"    3 floats of any length; where one is zero, the triangle's own normal serves
 *   "tangent"   4 floats: where u rises, then 1 or -1, by which the normal cross it is where v rises
 *   "uv0"       2 floats; likewise "uv1" to "uv3"
 *   "color"     3 or 4 components that multiply base colour and alpha: U8 is sRGB, U16 and FLOAT linear */
typedef struct rs_attribute {
    uint32_t size;
    uint32_t format;
    uint32_t components;
    const char *name;
    rs_array values;
} rs_attribute;

typedef struct rs_mesh {
    uint32_t size;
    rs_array attributes; /* Of rs_attribute. */
    rs_array triangles;  /* Of uint32_t[3]; anticlockwise seen from outside. */
    rs_array slots;      /* Of uint32_t, for each triangle, into rs_instance.materials. Empty means all 0. */
    uint64_t hash;
    uint64_t topology_hash; /* Of the triangles, the slots and the number of vertices alone. */
} rs_mesh;

#define RS_BRICK_SIDE 8

/* A cube of a sparse grid's cells. The density of each is its level, times `highest`, over 65535. */
typedef struct rs_brick {
    uint32_t place[3]; /* Of its first cell, divided by RS_BRICK_SIDE. */
    uint32_t levels;   /* Into rs_grid.levels. Bricks may share theirs. */
    float highest;
} rs_brick;

/* Densities, finite and not negative, at the centres of equal cells that fill the unit cube. */
typedef struct rs_grid {
    uint32_t size;
    uint32_t counts[3];
    const float *values; /* Packed; x varies fastest, then y. NULL if the grid is sparse. */
    /* Only for a device with the feature "grid.sparse". Cells outside all bricks are 0. */
    rs_array bricks; /* Of rs_brick, each in a place of its own. */
    rs_array levels; /* Of uint16_t[512], in the order of `values`; at least one. */
    uint64_t hash;
} rs_grid;

/* ---- Octrees ----
 * A node divides its cube into 4x4x4 cells, and cell (x, y, z) is bit x + 4 y + 16 z of its mask. Each set
 * bit is a voxel in a node of the last level, and otherwise a node of the next. Nodes and cells that share a
 * parent follow each other in the order of their bits. A page holds nodes of one level, and the root is node
 * 0 of page 0. The host has checked every link and offset of a page that it hands over. */

#define RS_OCTREE_LAYOUT 1
#define RS_OCTREE_PAGE_BYTES 32768
#define RS_OCTREE_MAX_LEVELS 10

typedef struct rs_octree_node {
    uint64_t mask;
    uint32_t child_page;  /* The page that holds all its children; RS_NONE in the last level. */
    uint16_t first_child; /* Among that page's nodes. */
    uint16_t first_cell;  /* Among this page's cells. */
} rs_octree_node;

/* Starts a page, and is followed by its nodes. A channel is a packed array with a value for each cell, at an
 * offset in bytes from the page's start, or 0 if the octree lacks it. An inner cell's value is filtered. */
typedef struct rs_octree_page {
    uint16_t node_count, cell_count;
    uint16_t level;  /* The root's is 0. */
    uint16_t colors; /* 3 bytes, sRGB, that multiply the base colour. */
    /* 2 bytes (a, b), octahedral: x = a / 127 - 1, y = b / 127 - 1 and z = 1 - |x| - |y|; where z < 0, x and
     * y become (1 - |y|) sign x and (1 - |x|) sign y. A normal may point to either side of its surface. Where
     * a is 255, or there is no channel, the normal is that of the cube's face. */
    uint16_t normals;
    uint16_t materials; /* 1 byte, into rs_instance.materials. Without it, all are 0. */
    uint16_t reserved[2];
} rs_octree_page;

/* In its own space a voxel has edge 1, and the root's cube reaches from 0 to 4^levels. */
typedef struct rs_octree {
    uint32_t size;
    uint32_t levels;
    uint32_t low[3], high[3]; /* The box around its voxels. */
    uint32_t material_count;  /* Above every value of the material channel; at least 1. */
    uint32_t exact;           /* If not 0, level of detail does not apply. */
    uint64_t page_count;      /* Below 2^32. */
    /* Writes page ids[i] to pages[i], which has RS_OCTREE_PAGE_BYTES and is aligned to 16, and returns when
     * all are there. Callable from several threads at once, for as long as the device holds the scene. */
    bool (*read_pages)(void *context, const uint64_t *ids, void *const *pages, uint32_t count,
                       uint64_t *bytes_read,
                       rs_error *error); /* Adds what it read from disk to `bytes_read`. */
    void *context;
} rs_octree;

/* ---- Gaussian splats ----
 * A ray meets a splat where the splat is densest along it. At d standard deviations from the centre it is
 * stopped there with the probability `opacity` exp(-d^2 / 2), unless that is below 1/255, and then finds the
 * splat's colour as radiance. */

/* Every value is finite. */
typedef struct rs_splat {
    float centre[3];
    float opacity;       /* From 0 to 1. */
    float deviations[3]; /* Along its own axes; not negative. */
    float rotation[4];   /* From those to the set's: a unit quaternion, as w, x, y, z. */
    float color[3];      /* The harmonics are added to it, and the sum is sRGB, cut to 0 to 1. */
    float harmonic_scale;
} rs_splat;

typedef struct rs_splats {
    uint32_t size;
    uint32_t degree; /* From 0 to 3. */
    rs_array splats; /* Of rs_splat. */
    /* Empty for degree 0. Otherwise for each splat, of int8_t[(degree + 1)^2 - 1][3], which its
     * `harmonic_scale` multiplies: red, green and blue for each real spherical harmonic from degree 1 up, by
     * rising order and with the Condon-Shortley phase. They are functions of the ray's direction in the set's
     * space. */
    rs_array harmonics;
    uint64_t hash;
} rs_splats;

enum {
    RS_GEOMETRY_MESH = 1,
    RS_GEOMETRY_OCTREE = 2,
    RS_GEOMETRY_SPLATS = 3 /* With one material, which is opaque and does not change their look. */
};

typedef struct rs_instance {
    uint32_t size;
    uint32_t geometry_kind;     /* RS_GEOMETRY_... */
    uint32_t geometry;          /* Into the scene's array of that kind. */
    uint32_t object_id;         /* From 1; shared by the instances that the user sees as one object. */
    double to_world[3][4];      /* Rows of an invertible affine map. A mirror keeps the outside outside. */
    rs_array materials;         /* Of uint32_t, for each slot, into rs_scene.materials. */
    const rs_node *object;      /* NULL if it has no parameters. */
    uint32_t part_id, class_id; /* For the film's channels of those names. */
    /* If not 0, later loads are likely to give it another map. A plugin may ignore that. */
    uint32_t may_move;
} rs_instance;

/* What a track moves, and what each of its keys then is. */
enum {
    RS_TRACK_CAMERA = 1,    /* An rs_node of the camera's own type. The index is 0. */
    RS_TRACK_INSTANCE = 2,  /* A double[3][4], like `to_world`. */
    RS_TRACK_LIGHT = 3,     /* An rs_node of the light's own type. */
    RS_TRACK_POSITIONS = 4, /* For a mesh, a packed float[3] for each vertex. */
    RS_TRACK_NORMALS = 5    /* Likewise. */
};

#define RS_MOST_TRACK_KEYS 129

/* Where one thing is at other times than the frame's own. Lists of tracks are sorted by kind and then by
 * index. For RS_CHANGED_..., a track counts as part of what it moves. */
typedef struct rs_track {
    uint32_t size;
    uint32_t kind;  /* RS_TRACK_... */
    uint32_t index; /* Into the scene's array of that kind. */
    rs_array keys;
} rs_track;

typedef struct rs_scene {
    uint32_t size;
    double origin[3]; /* Where (0, 0, 0) lies in the user's coordinates. */
    const rs_node *integrator;
    const rs_node *filter;
    const rs_node *camera;
    const rs_node *world;
    rs_array lights;          /* Of rs_node. */
    rs_array materials;       /* Of rs_node. */
    rs_array textures;        /* Of rs_node. */
    rs_array images;          /* Of rs_image. */
    rs_array meshes;          /* Of rs_mesh. */
    rs_array instances;       /* Of rs_instance. */
    rs_array volumes;         /* Of rs_node. */
    rs_array grids;           /* Of rs_grid. */
    rs_array octrees;         /* Of rs_octree. */
    const rs_node *streaming; /* NULL if there is no octree. */
    rs_array next_frame; /* Of rs_track, with one key each: what is elsewhere a frame later, for "flow". */
    rs_array splats;     /* Of rs_splats. */
    /* Of rs_track: what moves while the shutter is open. Each has an odd number of keys from 3 up, at equal
     * steps from the opening to the closing, and its middle key is the thing as the rest of the scene has it.
     * A path takes one time, evenly at random, at which all numbers lie on straight lines between the keys.
     */
    rs_array motion;
} rs_scene;

/* What differs from the scene that the device holds. A plugin may always reload more than it is told. */
enum {
    RS_CHANGED_VIEW = 1,    /* integrator, filter, camera */
    RS_CHANGED_CONTENT = 2, /* everything that has no bit of its own */
    RS_CHANGED_OCTREES = 4, /* octrees, streaming; otherwise their pages are those that the device has seen */
    RS_CHANGED_INSTANCES = 8, /* instances, lights; the meshes that they place are as they were */
    RS_CHANGED_ALL = 0x7fffffff
};

/* ---- Film ----
 * A pixel is one int64_t for each channel: the sum of all its contributions, each multiplied by
 * 2^exponent and rounded to the nearest integer by itself, so that their order cannot matter. A contribution
 * saturates at RS_FILM_CONTRIBUTION_LIMIT. A channel's value is sum / 2^exponent / samples. */

#define RS_FILM_LAYOUT 1
#define RS_FILM_CONTRIBUTION_LIMIT ((int64_t)1 << 44)

/* Tiles are a fixed grid over the image, numbered in rows from the top left. */
#define RS_TILE_SIZE 32

typedef struct rs_film_channel {
    uint32_t size;
    int32_t exponent; /* From -100 to 100. */
    const char *name;
} rs_film_channel;

typedef struct rs_film {
    uint32_t size;
    uint32_t width, height; /* Of the whole image. */
    rs_rect window;         /* The part that the device holds: whole tiles, cut by the image's edge. */
    /* Of rs_film_channel. The first four are "samples" (a count, with exponent 0), then "red", "green" and
     * "blue", which share one exponent. docs/device-abi.md lists those that may follow. */
    rs_array channels;
} rs_film;

typedef struct rs_conversion {
    uint32_t size;
    uint32_t format; /* RS_FORMAT_U8 or _U16 for a display; _HALF (saturating) or _FLOAT for linear values */
    /* The film's channel for each of the four components. RS_NONE gives 1, and "transparency" gives alpha. */
    uint32_t channels[4];
    rs_rect rect;        /* Within the window. A pixel with no samples gives 0 in each film channel. */
    void *pixels;        /* Receives the rectangle's top left pixel; four packed components a pixel. */
    uint64_t row_stride; /* Bytes. What lies between rows is left alone. */
    /* For a display only: the first three components are divided by the fourth where that is above 0,
     * multiplied by `gain`, pass through a view transform of docs/film.md and are encoded as sRGB. */
    float gain;
    const char *view_transform;
    /* If not 0, those three go to the level above or below by a pattern that is fixed to the image, so that
     * their mean is kept. Otherwise they go to the nearest. */
    uint32_t dither;
} rs_conversion;

/* What a pixel with samples adds to its tile's measure. Y is the luminance of its colour over its alpha. */
enum {
    /* The fourth power of |2 `even` - m| / (m + floor), where m is the mean of its red, green and blue. */
    RS_MEASURE_NOISE = 1,
    RS_MEASURE_LIT_AREA = 2,     /* Its alpha, if Y is above the floor. */
    RS_MEASURE_LOG_LUMINANCE = 3 /* That, times log2(Y / floor). */
};

typedef struct rs_measurement {
    uint32_t size;
    uint32_t quantity; /* RS_MEASURE_... */
    float floor;       /* A radiance above 0. */
    rs_array tiles;    /* Of uint32_t, within the window. */
    double *results;   /* Receives a sum for each tile, which depends on nothing but that tile's pixels. */
} rs_measurement;

/* ---- Path tracing ---- */

typedef struct rs_job {
    uint32_t size;
    uint32_t first_sample;
    uint32_t sample_count;
    rs_array tiles; /* Of uint32_t: distinct tiles within the film's window, traced in this order. */
    /* Told now and then what share of the job is done; returns false to cancel it. Called from any thread,
     * one call at a time. May be NULL. */
    bool (*progress)(void *context, double share);
    void *progress_context;
} rs_job;

/* Totals since the scene was loaded, for one launch of one or more stages. */
typedef struct rs_stage_statistics {
    uint32_t size;
    const char *name;
    const char *stages; /* The stages that share this launch, separated by spaces. */
    uint64_t launches;
    uint64_t items;
    double seconds; /* Summed over the device's queues. */
} rs_stage_statistics;

typedef struct rs_counter {
    uint32_t size;
    const char *group; /* Such as "film"; counters of one group are adjacent. */
    const char *name;
    double value;
} rs_counter;

typedef struct rs_statistics {
    uint32_t size;
    rs_array stages;   /* Of rs_stage_statistics. */
    rs_array counters; /* Of rs_counter. */
} rs_statistics;

enum {
    RS_REDUCE_SUM = 1,
    RS_REDUCE_MIN = 2,
    RS_REDUCE_MAX = 3
};

/* ---- The function table ---- */

typedef struct rs_plugin {
    uint32_t size;
    uint16_t abi_major, abi_minor;
    const char *name; /* What follows --device; the NAME of the file. */
    const char *description;

    /* Finds a later addition to this interface, or returns NULL. Any thread; cannot fail. */
    const void *(*extension)(const char *name);

    /* Counts the devices. Fails, with the reason, if there is none. Any thread. */
    bool (*count_devices)(uint32_t *count, rs_error *error);

    /* Fills in as much of `info` as its `size`, set by the host, allows. Any thread. */
    bool (*describe_device)(uint32_t index, rs_device_info *info, rs_error *error);

    /* Gives a device that the host must close. One index may be open several times. Any thread. */
    bool (*open)(const rs_open_request *request, rs_device **device, rs_error *error);

    /* Frees all that the device holds. Cannot fail. */
    void (*close)(rs_device *device);

    /* Copies the scene, or the parts that `changed` names; the first call takes RS_CHANGED_ALL. The scene is
     * complete either way. After a failure the device holds no scene. The film is left alone. */
    bool (*load_scene)(rs_device *device, const rs_scene *scene, uint32_t changed, rs_error *error);

    /* Replaces the film with one of zeros. After a failure the device holds no film; if that was
     * RS_ERROR_MEMORY, the host tries a smaller window. */
    bool (*clear_film)(rs_device *device, const rs_film *film, rs_error *error);

    /* Copy a rectangle of the window's sums out, or in. A row holds its pixels one after the other, and
     * `row_stride` is in bytes. After a failure the destination's rectangle is undefined. */
    bool (*read_film)(rs_device *device, rs_rect rect, int64_t *sums, uint64_t row_stride, rs_error *error);
    bool (*restore_film)(rs_device *device, rs_rect rect, const int64_t *sums, uint64_t row_stride,
                         rs_error *error);

    /* Turns sums into pixels, and leaves the film as it is. Needs no scene. */
    bool (*convert_film)(rs_device *device, const rs_conversion *conversion, rs_error *error);

    /* Adds the job's samples to the film, and returns when they are in it. Cancelling is no failure: the
     * first `tiles_done` tiles are then complete and the others untouched. After a failure the film is
     * undefined. */
    bool (*trace)(rs_device *device, const rs_job *job, uint64_t *tiles_done, rs_error *error);

    /* Lists the launches by name, in the order of one bounce, with their totals. The arrays belong to the
     * device, and last until the next call on it. Cannot fail. */
    void (*read_statistics)(rs_device *device, rs_statistics *statistics);

    /* The building blocks of rendering, on host arrays, so that they can be tested alone. They need no scene
     * or film, and a failure leaves their outputs undefined. */

    /* Shader sort: `order` gets the indices of `keys`, each below `key_limit`, by rising key; it is stable.
     */
    bool (*sort)(rs_device *device, const uint32_t *keys, uint32_t count, uint32_t key_limit, uint32_t *order,
                 rs_error *error);

    /* sums[i] gets the sum of the values before i, modulo 2^32. */
    bool (*scan)(rs_device *device, const uint32_t *values, uint32_t count, uint32_t *sums, rs_error *error);

    /* `indices`, with room for `count`, gets in rising order the `kept` indices whose flag is not 0. */
    bool (*compact)(rs_device *device, const uint32_t *flags, uint32_t count, uint32_t *indices,
                    uint32_t *kept, rs_error *error);

    /* Reduces values[first] to values[first + count - 1] by RS_REDUCE_...; no values give 0 or an infinity.
     */
    bool (*reduce)(rs_device *device, uint32_t operation, const float *values, uint64_t first, uint64_t count,
                   double *result, rs_error *error);

    /* Measures tiles of the film, for adaptive sampling and automatic exposure; a plugin that leaves it NULL
     * has neither. Needs no scene, and leaves the film as it is. */
    bool (*measure_film)(rs_device *device, const rs_measurement *measurement, rs_error *error);
} rs_plugin;

/* ---- The extension for diagnostics ----
 * With it, `render conformance` tests the parts of a device one by one, and so can name the one at fault. */

/* Hits count if t_min < t <= t_max. A ray whose t_min is not 0 goes on past the hit that its rs_batch_hit
 * still holds, and hits at t_min itself count too if they rank after that one. */
typedef struct rs_batch_ray {
    float origin[3], t_min;
    float direction[3], t_max;
} rs_batch_ray;

/* The closest hit; among equals, that of the lowest instance and then the lowest primitive. */
typedef struct rs_batch_hit {
    float t;           /* t_max after a miss. */
    float u, v;        /* The weights of the triangle's second and third vertex. */
    uint32_t instance; /* RS_NONE after a miss. */
    uint32_t primitive;
} rs_batch_hit;

#define RS_DIAGNOSTICS_NAME "raysplit.diagnostics"

typedef struct rs_diagnostics {
    uint32_t size;

    /* Tests "copies", "launches", "arithmetic", "atomics" or "barriers", each of which may rely on the first
     * two. A fault is RS_ERROR_RUNTIME, and a part that the device does not have RS_ERROR_UNSUPPORTED. */
    bool (*self_test)(rs_device *device, const char *part, rs_error *error);

    /* Finds the hits of rays among the triangles of the loaded scene, as rendering would. They are numbered
     * as in rs_scene, if no triangle is thousands of times larger than another object. With `any_hit` each
     * t_min is 0, and only whether a hit's instance is RS_NONE counts. */
    bool (*intersect)(rs_device *device, const rs_batch_ray *rays, rs_batch_hit *hits, uint32_t count,
                      uint32_t any_hit, rs_error *error);
} rs_diagnostics;

/* The one symbol that a plugin exports. The table lasts as long as the library, which is never unloaded. */
#define RS_PLUGIN_ENTRY_NAME "rs_plugin_entry"
#if defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const rs_plugin *
rs_plugin_entry(void);

#ifdef __cplusplus
}
#endif

#endif
