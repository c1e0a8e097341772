/* What the SDK needs from a device in order to implement all of raysplit/device.h on it.
 *
 * A plugin made with the SDK is a back end (this table), a compatibility header and an entry file that
 * compile kernel_src/ for the device, and the line RS_DEFINE_PLUGIN(table). The rules of device.h on growth,
 * ownership and failure hold here too.
 *
 * Threads  A stream is used by one thread at a time; different streams are used at once. The other calls
 *          may come from any thread, also while streams are busy.
 */
#ifndef RAYSPLIT_BACKEND_H
#define RAYSPLIT_BACKEND_H

#include <raysplit/device.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The back end defines these three. */
typedef struct rs_context rs_context; /* An open device. */
typedef struct rs_buffer rs_buffer;   /* Device memory, aligned to 64 bytes or more. */
typedef struct rs_stream rs_stream;   /* Copies and launches that run in order. */

/* open() sets each number to 1 or more, or the SDK refuses the device. */
typedef struct rs_limits {
    uint32_t size;
    /* How many schedulers run at once, each on a thread, a stream and a pool of its own. Two queues never
     * write the same memory. */
    uint32_t queues;
    uint32_t pool; /* The best number of paths in flight for each queue, if memory allows. */
    /* The most items in a work group: 16 or more, or 1 if a launch is a plain loop, with no local memory. */
    uint32_t max_group_size;
    uint64_t free_bytes;
    uint64_t max_allocation_bytes;
    bool synchronous; /* Copies and launches are done when they return, so reading a count costs nothing. */
    bool sorts;       /* Whether shader sort pays on this device, and so is the default. */
} rs_limits;

/* Every kernel has the same parameters: one block of plain values and this many buffers. */
#define RS_LAUNCH_VALUE_BYTES 256
#define RS_LAUNCH_BUFFERS 32

typedef struct rs_launch {
    uint32_t size;
    uint32_t kernel;     /* Its position in RS_KERNELS, of kernel_src/kernels.h. */
    uint32_t items;      /* A multiple of `group_size`, and not 0. */
    uint32_t group_size; /* Within what load_kernel() gave. */
    const void *values;  /* RS_LAUNCH_VALUE_BYTES, which the back end copies before it returns. */
    rs_buffer *buffers[RS_LAUNCH_BUFFERS]; /* NULL where the kernel needs none. */
    double *seconds; /* If not NULL, the launch's time is added to it by the end of the next wait(). */
} rs_launch;

/* ---- A back end's own intersector, in place of the portable BVH ---- */

typedef struct rs_triangle_mesh {
    uint32_t size;
    uint32_t vertex_count, triangle_count;
    uint64_t positions_offset; /* In bytes, to packed float[3]; 16 bytes past the last can be read. */
    uint64_t indices_offset;   /* In bytes, to packed uint32_t[3]. */
    /* From one geometry to the next, equal keys stand for equal positions and indices, and for equal indices.
     */
    uint64_t content_key, topology_key;
    /* If it deforms: so many further arrays of positions, one right after the other, as the keys of
     * rs_scene.motion are. They count toward `content_key`. */
    uint32_t key_count;
    uint64_t keys_offset;
} rs_triangle_mesh;

typedef struct rs_placement {
    uint32_t size;
    uint32_t mesh;        /* RS_NONE for an instance that has no triangles. */
    bool in_world;        /* The mesh's positions are in world space already, and the maps do not apply. */
    float to_world[4][3]; /* Columns: the images of X, Y and Z, then the translation. */
    float to_object[4][3];
    bool filtered; /* Some hits on it do not count: see `filter` of rs_ray_batch. */
    /* 0 unless the scene says that it may move, and then a number that it shares with the other parts of its
     * object. A tree for each group makes an update cheap. */
    uint32_t group;
    rs_array keys; /* If it moves, its `to_world` at each key. What moves or deforms is never `in_world`. */
} rs_placement;

/* A placement's index is its instance number. */
typedef struct rs_geometry {
    uint32_t size;
    const void *data;    /* The bytes in host memory, for the SDK; NULL for an intersector. */
    rs_buffer *buffer;   /* What the offsets refer to; there until the accelerator is destroyed. */
    rs_array meshes;     /* Of rs_triangle_mesh. */
    rs_array placements; /* Of rs_placement. */
} rs_geometry;

/* The rays are rs_batch_ray and the hits rs_batch_hit, both of device.h. Offsets are in bytes. The count is a
 * uint32_t on the device, and at most `max_count`. */
typedef struct rs_ray_batch {
    uint32_t size;
    uint32_t max_count;
    bool any_hit; /* Only whether a hit's instance is RS_NONE will be read. */
    rs_buffer *count, *rays, *hits;
    uint64_t count_offset, rays_offset, hits_offset;
    double *seconds; /* As in rs_launch. */
    /* NULL unless the intersector `filters` and a placement is `filtered`. A hit on such a placement then
     * counts only if this function of kernel_src/kernels.h says so, on the device:
     *
     *     bool rs_hit_counts(const rs_call *call, uint32_t ray, rs_hit hit);
     *
     * `call` is made of this launch's `values` and `buffers`, as for a kernel, and `ray` is the ray's index
     * in the batch. An rs_hit has the fields of an rs_batch_hit. The function writes nothing, and takes hits
     * in any order, repeatedly, and on any placement. Copy the launch before intersect() returns. */
    const rs_launch *filter;
    /* NULL if all rays are at the frame's own time. Otherwise a float for each, from -0.5 at the first key to
     * 0.5 at the last. */
    rs_buffer *times;
    uint64_t times_offset;
} rs_ray_batch;

typedef struct rs_accelerator rs_accelerator;

typedef struct rs_intersector {
    uint32_t size;
    const char *name;
    bool (*build)(rs_context *context, const rs_geometry *geometry, rs_accelerator **accelerator,
                  rs_error *error);
    void (*destroy)(rs_accelerator *accelerator);
    /* Runs in order on the stream, like a launch. */
    bool (*intersect)(rs_stream *stream, const rs_accelerator *accelerator, const rs_ray_batch *batch,
                      rs_error *error);
    /* Whether it obeys a batch's `filter`. If not, each layer of cut-outs costs the SDK another batch. */
    bool filters;
    /* May be NULL. Whether it would trace this geometry faster than the portable BVH, which is used if not.
     */
    bool (*is_faster)(rs_context *context, const rs_geometry *geometry);
    /* May be NULL. In place of destroy() and build(), makes an accelerator serve another geometry in the same
     * buffer, of which only the bytes of the new one's meshes may be read. It must then find the very hits
     * that a new one would. After a failure it is only destroyed. */
    bool (*update)(rs_context *context, const rs_geometry *geometry, rs_accelerator *accelerator,
                   rs_error *error);
    /* Whether it obeys keys and times. If not, the portable BVH traces the scenes that have keys. */
    bool blurs;
} rs_intersector;

/* ---- The table ---- */

typedef struct rs_backend {
    uint32_t size;
    const char *name;
    const char *description;
    const rs_intersector *intersector; /* May be NULL. */

    /* As in rs_plugin. The SDK fills in `features` and `sampler`. */
    bool (*count_devices)(uint32_t *count, rs_error *error);
    bool (*describe_device)(uint32_t index, rs_device_info *info, rs_error *error);

    /* The request holds only the options that the SDK does not know; refuse the rest with
     * rs_refuse_option(). Its `log` is never NULL. All buffers and streams are gone before close(). */
    bool (*open)(const rs_open_request *request, rs_context **context, rs_limits *limits, rs_error *error);
    void (*close)(rs_context *context);

    /* Makes a kernel ready to launch, and gives the largest work group that it can run in. Called once for
     * a kernel, and never by two threads at once. */
    bool (*load_kernel)(rs_context *context, uint32_t kernel, const char *name, uint32_t *max_group_size,
                        rs_error *error);

    /* The contents start undefined. A lack of memory is RS_ERROR_MEMORY, and does no harm. A buffer is
     * released only when no stream has work pending on it. */
    bool (*allocate)(rs_context *context, uint64_t bytes, rs_buffer **buffer, rs_error *error);
    void (*release)(rs_context *context, rs_buffer *buffer);

    bool (*create_stream)(rs_context *context, rs_stream **stream, rs_error *error);
    /* Waits for pending work first, if the device still answers. */
    void (*destroy_stream)(rs_stream *stream);

    /* These three may return before they are done: host memory is in use until wait(). `bytes` is not 0. */
    bool (*upload)(rs_stream *stream, rs_buffer *to, uint64_t offset, const void *from, uint64_t bytes,
                   rs_error *error);
    bool (*download)(rs_stream *stream, void *to, rs_buffer *from, uint64_t offset, uint64_t bytes,
                     rs_error *error);
    bool (*launch)(rs_stream *stream, const rs_launch *launch, rs_error *error);

    /* Returns when the stream is idle, and reports whatever failed on it. */
    bool (*wait)(rs_stream *stream, rs_error *error);
} rs_backend;

/* ---- What the SDK gives a back end ---- */

/* Fills in an error, and returns false. */
#if defined(__GNUC__)
__attribute__((format(printf, 3, 4)))
#endif
bool rs_fail(rs_error *error, uint32_t kind, const char *format, ...);

/* Fails with the message for an option that nobody knows. */
bool rs_refuse_option(const rs_option *option, rs_error *error);

/* The function table over a back end. A library has one back end. */
const rs_plugin *rs_sdk_plugin(const rs_backend *backend);

#define RS_DEFINE_PLUGIN(backend)            \
    const rs_plugin *rs_plugin_entry(void) { \
        return rs_sdk_plugin(&(backend));    \
    }

/* Element `index` of an rs_array of `type`. */
#define RS_ELEMENT(type, array, index) \
    ((const type *)(const void *)((const char *)(array).data + (uint64_t)(index) * (array).stride))

#ifdef __cplusplus
}
#endif

#endif
