/* The CPU as a device: each thread is a queue, memory is the heap, and a launch is a loop that has run when
 * the call returns. */
#include "common/threads.h"
#include "plugins/cpu/embree.h"
#include "plugins/cpu/handles.h"
#include "plugins/cpu/instructions.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* With its shadow rays, a pool of this many paths takes a third of an L2 cache of 1 MB. */
#define POOL_PATHS 1024
/* The batched kernels read small records in whole vectors, and so a little past a buffer's end. */
#define SPARE_BYTES 16
#define HUGE_PAGE_BYTES ((size_t)2 << 20)

#ifdef RAYSPLIT_EMBREE
#define INTERSECTOR (&rs_embree_intersector)
#define INTERSECTOR_NAME "Embree"
#else
#define INTERSECTOR NULL
#define INTERSECTOR_NAME "portable BVH"
#endif

static uint64_t physical_bytes(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static bool count_devices(uint32_t *count, rs_error *error) {
    (void)error;
    *count = 1;
    return true;
}

static void read_model_name(char name[256]) {
    memcpy(name, "CPU", sizeof "CPU");
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[512];
    while (fgets(line, sizeof line, file) && sscanf(line, "model name : %255[^\n]", name) != 1)
        continue;
    (void)fclose(file);
}

static bool describe_device(uint32_t index, rs_device_info *info, rs_error *error) {
    (void)index;
    (void)error;
    cpu_set_t cores;
    info->kind = RS_DEVICE_CPU;
    info->memory_bytes = physical_bytes();
    info->speed = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (float)CPU_COUNT(&cores) : 1;
    read_model_name(info->name);
    (void)snprintf(info->detail, sizeof info->detail, "%s kernels, " INTERSECTOR_NAME,
                   rs_best_instructions(UINT32_MAX)->name);
    return true;
}

/* `instructions = baseline` lets unlike machines give the same bits. */
static bool read_options(rs_array options, const rs_instructions **instructions, rs_error *error) {
    *instructions = rs_best_instructions(UINT32_MAX);
    for (uint64_t i = 0; i < options.count; i++) {
        const rs_option *option = RS_ELEMENT(rs_option, options, i);
        if (strcmp(option->key, "instructions") != 0)
            return rs_refuse_option(option, error);
        if (strcmp(option->value, "baseline") == 0)
            *instructions = rs_best_instructions(1);
        else if (strcmp(option->value, "avx2") == 0)
            *instructions = rs_best_instructions(8);
        else if (strcmp(option->value, "auto") != 0)
            return rs_fail(error, RS_ERROR_INPUT,
                           "device.instructions is '%s', and must be auto, avx2 or baseline", option->value);
    }
    return true;
}

static bool open_context(const rs_open_request *request, rs_context **context, rs_limits *limits,
                         rs_error *error) {
    const rs_instructions *instructions;
    if (!read_options(request->options, &instructions, error))
        return false;
    *context = malloc(sizeof **context);
    if (!*context)
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory for a device");
    **context = (rs_context){request->threads, instructions};
    limits->queues = request->threads;
    limits->pool = POOL_PATHS;
    limits->max_group_size = 1;
    limits->free_bytes = limits->max_allocation_bytes = physical_bytes();
    limits->synchronous = true;
    return true;
}

static void close_context(rs_context *context) {
    free(context);
}

static bool load_kernel(rs_context *context, uint32_t kernel, const char *name, uint32_t *max_group_size,
                        rs_error *error) {
    (void)context;
    (void)kernel;
    (void)name;
    (void)error;
    *max_group_size = 1;
    return true;
}

static bool allocate(rs_context *context, uint64_t bytes, rs_buffer **buffer, rs_error *error) {
    (void)context;
    /* Rays roam all over a large buffer, and with small pages would often miss the TLB. */
    const bool large = bytes >= 2 * HUGE_PAGE_BYTES;
    void *memory = NULL;
    *buffer = malloc(sizeof **buffer);
    if (!*buffer || posix_memalign(&memory, large ? HUGE_PAGE_BYTES : 128,
                                   (bytes + SPARE_BYTES + 127) / 128 * 128) != 0) {
        free(*buffer);
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory");
    }
    if (large)
        (void)madvise(memory, bytes, MADV_HUGEPAGE);
    **buffer = (rs_buffer){memory, bytes};
    return true;
}

static void release(rs_context *context, rs_buffer *buffer) {
    (void)context;
    free(buffer->bytes);
    free(buffer);
}

static bool create_stream(rs_context *context, rs_stream **stream, rs_error *error) {
    *stream = malloc(sizeof **stream);
    void *scratch = aligned_alloc(128, RS_SCRATCH_BYTES);
    if (!*stream || !scratch) {
        free(*stream);
        free(scratch);
        *stream = NULL;
        return rs_fail(error, RS_ERROR_MEMORY, "out of memory for a stream");
    }
    **stream = (rs_stream){context, memset(scratch, 0, RS_SCRATCH_BYTES)};
    return true;
}

static void destroy_stream(rs_stream *stream) {
    free(stream->scratch);
    free(stream);
}

static bool upload(rs_stream *stream, rs_buffer *to, uint64_t offset, const void *from, uint64_t bytes,
                   rs_error *error) {
    (void)stream;
    (void)error;
    memcpy(to->bytes + offset, from, bytes);
    return true;
}

static bool download(rs_stream *stream, void *to, rs_buffer *from, uint64_t offset, uint64_t bytes,
                     rs_error *error) {
    (void)stream;
    (void)error;
    memcpy(to, from->bytes + offset, bytes);
    return true;
}

static bool launch(rs_stream *stream, const rs_launch *request, rs_error *error) {
    (void)error;
    _Static_assert(RS_SCRATCH_BUFFER == RS_LAUNCH_BUFFERS, "it follows the others");
    void *addresses[RS_LAUNCH_BUFFERS + 1] = {[RS_SCRATCH_BUFFER] = stream->scratch};
    for (int i = 0; i < RS_LAUNCH_BUFFERS; i++)
        addresses[i] = request->buffers[i] ? request->buffers[i]->bytes : NULL;
    const double start = request->seconds ? rs_seconds() : 0;
    const rs_instructions *code = stream->context->instructions;
    const bool batched = code->batched && code->batched[request->kernel].run;
    (batched ? code->batched : code->kernels)[request->kernel].run(request->values, addresses,
                                                                   request->items);
    if (request->seconds)
        *request->seconds += rs_seconds() - start;
    return true;
}

static bool wait_for_stream(rs_stream *stream, rs_error *error) {
    (void)stream;
    (void)error;
    return true;
}

static const rs_backend backend = {.size = sizeof backend,
                                   .name = "cpu",
                                   .description = "The host's own processors",
                                   .intersector = INTERSECTOR,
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
