/* A back end with the one fault that RAYSPLIT_FAULT names. It runs only the kernels of the self-tests, and
 * traces with the example's intersector, which is all that the checks `backend` and `intersector` need. */
#include "plugins/example/intersector.h"

#include <raysplit/compat_c.h>

#include <stdlib.h>
#include <string.h>

static const char *fault;

static bool has(const char *name) {
    return strcmp(fault, name) == 0;
}

/* ---- Kernels ---- */

static void add_without_carry(uint64_t *sum, uint64_t value) {
    *sum = ((*sum >> 32) + (value >> 32)) << 32 | (uint32_t)(*sum + value);
}

#define rs_leading_zeros(bits) \
    (has("trailing_zeros") ? (uint32_t)__builtin_ctz(bits) : rs_leading_zeros(bits))
#define rs_atomic_add_32(sum, value) (rs_atomic_add_32(sum, value) + (has("returns_the_sum") ? (value) : 0))
#define rs_atomic_add_64 (has("no_carry") ? add_without_carry : add_with_carry)
#define RS_LOCAL
#define rs_barrier() (void)0 /* Only with the fault `no_barrier` does the device claim work groups. */

static void add_with_carry(uint64_t *sum, uint64_t value) {
    *sum += value;
}

#include "kernel_src/kernel_list.h"
#include "kernel_src/self_test/kernels.h"
#include "kernel_src/stages/data_init.h"

static bool launch(rs_stream *stream, const rs_launch *request, rs_error *error) {
    (void)stream;
    rs_call call = {0};
    memcpy(&call.values, request->values, has("short_values") ? 128 : RS_LAUNCH_VALUE_BYTES);
    for (int i = 0; i < RS_LAUNCH_BUFFERS; i++)
        call.buffers[i] = request->buffers[has("few_buffers") ? i % 16 : i];
    static rs_group_memory memory;
    const uint32_t size = request->group_size;
    const uint32_t items = has("short_launches") ? request->items & 0xffff : request->items;
    for (uint32_t item = 0; item < items; item++)
        if (request->kernel == RS_KERNEL_data_init)
            kernel_data_init(&call, item);
        else if (request->kernel == RS_KERNEL_self_test)
            kernel_self_test(&call, item);
        else if (request->kernel == RS_KERNEL_self_test_group)
            kernel_self_test_group(&call, group_of(&memory, item / size, size, item % size));
        else
            return rs_fail(error, RS_ERROR_RUNTIME, "this device cannot render");
    return true;
}

/* ---- The device and its memory. A buffer is its own address. ---- */

static struct rs_context { int unused; } the_context;

static bool count_devices(uint32_t *count, rs_error *error) {
    (void)error;
    *count = 1;
    return true;
}

static bool describe_device(uint32_t index, rs_device_info *info, rs_error *error) {
    (void)index, (void)error;
    info->kind = RS_DEVICE_OTHER;
    return true;
}

/* The fault can also come as `--set device.x_fault=NAME`. */
static bool open_context(const rs_open_request *request, rs_context **context, rs_limits *limits,
                         rs_error *error) {
    static char given[64];
    for (uint64_t i = 0; i < request->options.count; i++) {
        const rs_option *option = RS_ELEMENT(rs_option, request->options, i);
        if (strcmp(option->key, "fault") != 0)
            return rs_refuse_option(option, error);
        fault = strncpy(given, option->value, sizeof given - 1);
    }
    limits->queues = has("no_queues") ? 0 : has("countless_queues") ? UINT32_MAX : 1;
    limits->pool = has("no_pool") ? 0 : 1024;
    limits->max_group_size = has("no_barrier") ? RS_GROUP_MOST : 1;
    limits->free_bytes = has("no_memory") ? 0 : 1 << 28;
    limits->max_allocation_bytes = 1 << 23;
    *context = &the_context;
    return true;
}

static void close_context(rs_context *context) {
    (void)context;
}

static bool load_kernel(rs_context *context, uint32_t kernel, const char *name, uint32_t *max_group_size,
                        rs_error *error) {
    (void)context, (void)kernel, (void)name, (void)error;
    *max_group_size = RS_GROUP_MOST;
    return true;
}

static bool allocate(rs_context *context, uint64_t bytes, rs_buffer **buffer, rs_error *error) {
    (void)context;
    *buffer = aligned_alloc(64, (bytes + 63) / 64 * 64);
    return *buffer || rs_fail(error, RS_ERROR_MEMORY, "out of memory");
}

static void release(rs_context *context, rs_buffer *buffer) {
    (void)context;
    free(buffer);
}

static bool create_stream(rs_context *context, rs_stream **stream, rs_error *error) {
    (void)error;
    *stream = (rs_stream *)context;
    return true;
}

static void destroy_stream(rs_stream *stream) {
    (void)stream;
}

static bool upload(rs_stream *stream, rs_buffer *to, uint64_t offset, const void *from, uint64_t bytes,
                   rs_error *error) {
    (void)stream, (void)error;
    memcpy((char *)to + (has("no_offset") ? 0 : offset), from, bytes);
    return true;
}

static bool download(rs_stream *stream, void *to, rs_buffer *from, uint64_t offset, uint64_t bytes,
                     rs_error *error) {
    (void)stream, (void)error;
    memcpy(to, (char *)from + offset, has("whole_words") ? bytes / 4 * 4 : bytes);
    return true;
}

static bool wait_for_stream(rs_stream *stream, rs_error *error) {
    (void)stream, (void)error;
    return true;
}

/* ---- The intersector ---- */

static bool build(rs_context *context, const rs_geometry *geometry, rs_accelerator **accelerator,
                  rs_error *error) {
    (void)context;
    for (uint64_t i = 0; has("no_translation") && i < geometry->placements.count; i++)
        memset(((rs_placement *)geometry->placements.data)[i].to_object[3], 0, sizeof(float[3]));
    *accelerator = example_build(geometry, (const char *)geometry->buffer);
    return *accelerator || rs_fail(error, RS_ERROR_MEMORY, "out of memory");
}

/* Finds the last of the hits at the closest distance. */
static void trace_to_last_tie(const rs_accelerator *accelerator, rs_batch_ray ray, rs_batch_hit *hit) {
    ray.t_min = ray.t_max = hit->t;
    for (rs_batch_hit next = *hit; next.instance != RS_NONE; example_trace(accelerator, &ray, &next, false))
        *hit = next;
}

static void trace(const rs_accelerator *accelerator, rs_batch_ray ray, rs_batch_hit *hit, bool any_hit) {
    if (has("endless_shadows") && any_hit)
        ray.t_max = INFINITY;
    if (has("open_range"))
        ray.t_max = nextafterf(ray.t_max, 0);
    if (has("one_tie_an_instance") && ray.t_min > 0)
        hit->primitive = RS_NONE;
    example_trace(accelerator, &ray, hit, any_hit);
    while (has("cracks") && hit->instance != RS_NONE && fminf(hit->u, hit->v) < 1e-7F) {
        ray.t_min = hit->t;
        example_trace(accelerator, &ray, hit, false);
    }
    if (hit->instance == RS_NONE)
        return;
    if (has("last_tie"))
        trace_to_last_tie(accelerator, ray, hit);
    if (has("other_weights"))
        hit->u = 1 - hit->u - hit->v;
    hit->primitive &= has("short_primitives") ? 0xffff : RS_NONE;
    hit->instance &= has("short_instances") ? 0x3ff : RS_NONE;
}

static bool intersect(rs_stream *stream, const rs_accelerator *accelerator, const rs_ray_batch *batch,
                      rs_error *error) {
    (void)stream, (void)error;
    const uint32_t *count = (const void *)((char *)batch->count + batch->count_offset);
    const rs_batch_ray *rays = (const void *)((char *)batch->rays + batch->rays_offset);
    rs_batch_hit *hits = (void *)((char *)batch->hits + batch->hits_offset);
    for (uint32_t i = 0; i < *count; i++)
        trace(accelerator, rays[i], &hits[i], batch->any_hit);
    return true;
}

const rs_plugin *rs_plugin_entry(void) {
    const char *named = getenv("RAYSPLIT_FAULT");
    fault = named ? named : "";
    static const rs_intersector intersector = {.size = sizeof intersector,
                                               .name = "planted",
                                               .build = build,
                                               .destroy = example_destroy,
                                               .intersect = intersect};
    const rs_backend backend = {.size = sizeof backend,
                                .name = "planted",
                                .description = "A back end with a fault",
                                .intersector = &intersector,
                                .count_devices = count_devices,
                                .describe_device = describe_device,
                                .open = open_context,
                                .close = close_context,
                                .load_kernel = load_kernel,
                                .allocate = allocate,
                                .release = release,
                                .create_stream = create_stream,
                                .destroy_stream = destroy_stream,
                                .upload = upload,
                                .download = download,
                                .launch = launch,
                                .wait = has("no_wait") ? NULL : wait_for_stream};
    return rs_sdk_plugin(&backend);
}
