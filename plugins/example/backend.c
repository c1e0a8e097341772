/* A whole back end, for a make-believe card that behaves as real ones do: it has little memory of its own,
 * and takes commands from a ring that it works through while the host goes on. A thread plays the card. To
 * drive real hardware, put its driver's calls where this file has memcpy(), malloc() and the ring. The card
 * has work groups (groups.c) and ray tracing hardware (intersector.c); a back end may do without either. */
#include "entry.h"
#include "intersector.h"

#include <raysplit/backend.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CARD_BYTES ((uint64_t)1 << 30)
#define RING_LENGTH 64
#define ALIGNMENT 64

/* ---- The device ---- */

struct rs_context {
    uint64_t memory_bytes;
    atomic_uint_least64_t used_bytes;
};

/* A back end with no hardware present fails here, and says why. */
static bool count_devices(uint32_t *count, rs_error *error) {
    (void)error;
    *count = 1;
    return true;
}

static bool describe_device(uint32_t index, rs_device_info *info, rs_error *error) {
    (void)index, (void)error;
    info->kind = RS_DEVICE_OTHER;
    info->memory_bytes = CARD_BYTES;
    info->speed = 0.5F; /* Of one CPU core, so `--device auto` passes it over. */
    (void)snprintf(info->name, sizeof info->name, "Example card");
    (void)snprintf(info->detail, sizeof info->detail, "played by a thread");
    return true;
}

/* `x_memory = BYTES` in a scene's [device] section arrives here as "memory". */
static bool read_options(rs_array options, uint64_t *memory_bytes, rs_error *error) {
    for (uint64_t i = 0; i < options.count; i++) {
        const rs_option *option = RS_ELEMENT(rs_option, options, i);
        if (strcmp(option->key, "memory") != 0)
            return rs_refuse_option(option, error);
        char *end;
        *memory_bytes = strtoull(option->value, &end, 10);
        if (*end != '\0' || *memory_bytes == 0 || *memory_bytes > CARD_BYTES)
            return rs_fail(error, RS_ERROR_INPUT, "device.x_memory is '%s', and must be from 1 to %llu bytes",
                           option->value, (unsigned long long)CARD_BYTES);
    }
    return true;
}

static bool open_context(const rs_open_request *request, rs_context **context, rs_limits *limits,
                         rs_error *error) {
    uint64_t memory_bytes = CARD_BYTES;
    if (!read_options(request->options, &memory_bytes, error))
        return false;
    *context = calloc(1, sizeof **context);
    if (!*context)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory for a device");
    (*context)->memory_bytes = memory_bytes;
    /* The SDK sizes everything else from these. What is not set stays 0 or false. */
    limits->queues = 1;
    limits->pool = 8192;
    limits->max_group_size = EXAMPLE_GROUP_SIZE; /* With 1, the SDK would sort and reduce in plain loops. */
    limits->free_bytes = memory_bytes;
    limits->max_allocation_bytes = memory_bytes / 2;
    return true;
}

static void close_context(rs_context *context) {
    free(context);
}

/* These kernels were compiled with the plugin. A device with a compiler of its own would build one here. */
static bool load_kernel(rs_context *context, uint32_t kernel, const char *name, uint32_t *max_group_size,
                        rs_error *error) {
    (void)context, (void)kernel, (void)name, (void)error;
    *max_group_size = EXAMPLE_GROUP_SIZE;
    return true;
}

/* ---- Memory ---- */

struct rs_buffer {
    char *address;
    uint64_t bytes;
};

static void release(rs_context *context, rs_buffer *buffer) {
    atomic_fetch_sub(&context->used_bytes, buffer->bytes);
    free(buffer->address);
    free(buffer);
}

/* After RS_ERROR_MEMORY the SDK tries again with a smaller pool, or tells the user what it needed. */
static bool allocate(rs_context *context, uint64_t bytes, rs_buffer **buffer, rs_error *error) {
    rs_buffer *made = calloc(1, sizeof *made);
    if (!made)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory");
    made->bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (atomic_fetch_add(&context->used_bytes, made->bytes) + made->bytes <= context->memory_bytes)
        made->address = aligned_alloc(ALIGNMENT, made->bytes);
    if (!made->address) {
        release(context, made);
        return rs_fail(error, RS_ERROR_MEMORY, "the card is out of memory");
    }
    *buffer = made;
    return true;
}

/* ---- Streams ---- */

typedef struct command {
    enum {
        STOP,
        COPY,
        LAUNCH,
        INTERSECT
    } kind;
    double *seconds;

    void *to;
    const void *from;
    uint64_t bytes;

    uint32_t kernel, items, group_size;
    unsigned char values[RS_LAUNCH_VALUE_BYTES];
    void *buffers[RS_LAUNCH_BUFFERS];

    const rs_accelerator *accelerator;
    rs_ray_batch batch;
} command;

struct rs_stream {
    pthread_t card;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t submitted, finished;
    bool failed;
    command ring[RING_LENGTH];
};

static double clock_seconds(void) {
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The number of rays is on the card, and is known only when the commands before this one are done. */
static void trace_batch(const rs_accelerator *accelerator, const rs_ray_batch *batch) {
    const uint32_t *count = (const void *)(batch->count->address + batch->count_offset);
    const rs_batch_ray *rays = (const void *)(batch->rays->address + batch->rays_offset);
    rs_batch_hit *hits = (void *)(batch->hits->address + batch->hits_offset);
    for (uint32_t i = 0; i < *count; i++)
        example_trace(accelerator, &rays[i], &hits[i], batch->any_hit);
}

static bool execute(const command *next) {
    const double start = clock_seconds();
    bool done = true;
    if (next->kind == COPY)
        memcpy(next->to, next->from, next->bytes);
    else if (next->kind == INTERSECT)
        trace_batch(next->accelerator, &next->batch);
    else if (example_runs_in_groups(next->kernel))
        done = example_run_groups(next->kernel, next->values, next->buffers, next->items / next->group_size,
                                  next->group_size);
    else
        example_run_kernel(next->kernel, next->values, next->buffers, next->items);
    if (next->seconds)
        *next->seconds += clock_seconds() - start;
    return done;
}

static void *play_card(void *argument) {
    rs_stream *stream = argument;
    pthread_mutex_lock(&stream->lock);
    for (;;) {
        while (stream->finished == stream->submitted)
            pthread_cond_wait(&stream->changed, &stream->lock);
        const command *next = &stream->ring[stream->finished % RING_LENGTH];
        pthread_mutex_unlock(&stream->lock);
        if (next->kind == STOP)
            return NULL;
        stream->failed = stream->failed || !execute(next);
        pthread_mutex_lock(&stream->lock);
        stream->finished++;
        pthread_cond_broadcast(&stream->changed);
    }
}

static bool submit(rs_stream *stream, const command *added) {
    pthread_mutex_lock(&stream->lock);
    while (stream->submitted - stream->finished == RING_LENGTH)
        pthread_cond_wait(&stream->changed, &stream->lock);
    stream->ring[stream->submitted++ % RING_LENGTH] = *added;
    pthread_cond_broadcast(&stream->changed);
    pthread_mutex_unlock(&stream->lock);
    return true;
}

static bool create_stream(rs_context *context, rs_stream **stream, rs_error *error) {
    (void)context;
    rs_stream *made = malloc(sizeof *made);
    if (!made)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory for a stream");
    *made = (rs_stream){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&made->card, NULL, play_card, made) != 0) {
        free(made);
        return rs_fail(error, RS_ERROR_RUNTIME, "cannot start the card's thread");
    }
    *stream = made;
    return true;
}

static void destroy_stream(rs_stream *stream) {
    submit(stream, &(command){.kind = STOP});
    pthread_join(stream->card, NULL);
    pthread_cond_destroy(&stream->changed);
    pthread_mutex_destroy(&stream->lock);
    free(stream);
}

/* The SDK leaves the host's memory alone until wait(), so a copy needs no copy of its own. */
static bool upload(rs_stream *stream, rs_buffer *to, uint64_t offset, const void *from, uint64_t bytes,
                   rs_error *error) {
    (void)error;
    return submit(stream, &(command){.kind = COPY, .to = to->address + offset, .from = from, .bytes = bytes});
}

static bool download(rs_stream *stream, void *to, rs_buffer *from, uint64_t offset, uint64_t bytes,
                     rs_error *error) {
    (void)error;
    return submit(stream, &(command){.kind = COPY, .to = to, .from = from->address + offset, .bytes = bytes});
}

/* The request is only borrowed, so all of it goes into the ring. */
static bool launch(rs_stream *stream, const rs_launch *request, rs_error *error) {
    (void)error;
    command added = {.kind = LAUNCH,
                     .kernel = request->kernel,
                     .items = request->items,
                     .group_size = request->group_size,
                     .seconds = request->seconds};
    memcpy(added.values, request->values, sizeof added.values);
    for (int i = 0; i < RS_LAUNCH_BUFFERS; i++)
        added.buffers[i] = request->buffers[i] ? request->buffers[i]->address : NULL;
    return submit(stream, &added);
}

/* A real card reports here whatever went wrong since the last wait. */
static bool wait_for_stream(rs_stream *stream, rs_error *error) {
    pthread_mutex_lock(&stream->lock);
    while (stream->finished < stream->submitted)
        pthread_cond_wait(&stream->changed, &stream->lock);
    pthread_mutex_unlock(&stream->lock);
    return !stream->failed || rs_fail(error, RS_ERROR_RUNTIME, "cannot start the threads of a work group");
}

/* ---- The intersector ---- */

/* The geometry's buffer is filled by now, and lasts as long as the accelerator. */
static bool build(rs_context *context, const rs_geometry *geometry, rs_accelerator **accelerator,
                  rs_error *error) {
    (void)context;
    *accelerator = example_build(geometry, geometry->buffer->address);
    return *accelerator || rs_fail(error, RS_ERROR_MEMORY, "out of memory for the card's BVH");
}

static bool intersect(rs_stream *stream, const rs_accelerator *accelerator, const rs_ray_batch *batch,
                      rs_error *error) {
    (void)error;
    return submit(stream, &(command){.kind = INTERSECT,
                                     .seconds = batch->seconds,
                                     .accelerator = accelerator,
                                     .batch = *batch});
}

static const rs_intersector intersector = {.size = sizeof intersector,
                                           .name = "example",
                                           .build = build,
                                           .destroy = example_destroy,
                                           .intersect = intersect};

/* ---- The table ---- */

static const rs_backend backend = {.size = sizeof backend,
                                   .name = "example",
                                   .description = "A make-believe card, to start a plugin from",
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
                                   .wait = wait_for_stream};

RS_DEFINE_PLUGIN(backend)
