#include "tests/devices/cuda_stand_in/stand_in.h"

#include <raysplit/backend.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAT_BINARY_MAGIC 0xba55ed50u
#define MOST_OBJECTS 4096

stand_in_state stand_in = {
    .driver_version = CUDA_VERSION, .device_count = 1, .major = 9, .memory_bytes = (size_t)4 << 30};

#define RULE(holds, rule)                                                                  \
    do {                                                                                   \
        if (!(holds)) {                                                                    \
            fprintf(stderr, "the stand-in driver, in %s, with %s failing: %s\n", __func__, \
                    stand_in.has_failed ? stand_in.failing_function : "nothing", rule);    \
            abort();                                                                       \
        }                                                                                  \
    } while (0)

typedef enum kind {
    UNUSED,
    MODULE,
    BUFFER,
    STREAM,
    EVENT
} kind;

typedef struct parameter {
    unsigned char values[RS_LAUNCH_VALUE_BYTES];
    CUdeviceptr buffers[RS_LAUNCH_BUFFERS];
} parameter;

/* A copy, a launch, or the recording of an event. */
typedef struct work {
    struct work *next;
    void *to;
    const void *from;
    size_t bytes;
    int kernel;
    unsigned blocks, threads;
    parameter call;
    struct object *event;
} work;

/* A handle is the address of one of these. */
typedef struct object {
    kind kind;
    const char *image;
    char *memory;
    size_t bytes;
    work *first, *last;
    long pending; /* Pieces of work that use it. */
    long time;    /* Of an event, in launches; 0 until it has been reached. */
} object;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static object objects[MOST_OBJECTS];
static size_t objects_used, allocated_bytes;
static bool started;
static long retains, launches_done = 1;
static _Thread_local int depth; /* Of this thread's stack of contexts. */
static const char *called[64];
static struct CUctx_st { int unused; } primary;
static struct CUfunc_st { int kernel; } functions[256];

const char *stand_in_called(size_t index) {
    return called[index];
}

static void unlock(const int *unused) {
    (void)unused;
    pthread_mutex_unlock(&lock);
}

enum {
    ANY_TIME,
    STARTED,
    IN_CONTEXT
};

static CUresult enter(const char *function, int need) {
    pthread_mutex_lock(&lock);
    size_t known = 0;
    while (called[known] && called[known] != function)
        known++;
    called[known] = function;
    RULE(need < STARTED || started, "cuInit() comes first");
    RULE(need < IN_CONTEXT || (depth > 0 && retains > 0), "the calling thread needs a current context");
    if (!stand_in.failing_function || strcmp(stand_in.failing_function, function) != 0 ||
        --stand_in.failing_call != 0)
        return CUDA_SUCCESS;
    stand_in.has_failed = true;
    return stand_in.failure;
}

/* Each function starts with one of these. Those that free something do so even as they fail, as the driver's
 * do when they report an earlier launch's error. */
#define ENTER_TO_FREE(need)                        \
    const CUresult result = enter(__func__, need); \
    __attribute__((cleanup(unlock), unused)) int held = 0
#define ENTER(need)             \
    ENTER_TO_FREE(need);        \
    if (result != CUDA_SUCCESS) \
    return result

static object *create(kind wanted) {
    object *made = objects;
    while (made->kind != UNUSED)
        made++;
    RULE(made < objects + MOST_OBJECTS - 1, "objects are given back");
    objects_used += made == objects + objects_used;
    stand_in.live_objects++;
    *made = (object){.kind = wanted};
    return made;
}

static object *live(void *handle, kind wanted) {
    object *found = handle;
    RULE(found >= objects && found < objects + objects_used && found->kind == wanted, "a handle is live");
    return found;
}

static void destroy(object *found) {
    RULE(found->pending == 0, "nothing is freed while work on it is pending");
    allocated_bytes -= found->bytes;
    free(found->memory);
    *found = (object){0};
    stand_in.live_objects--;
}

static object *buffer_around(CUdeviceptr address, size_t bytes) {
    for (object *each = objects; each < objects + objects_used; each++)
        if (each->kind == BUFFER && address >= (CUdeviceptr)each->memory &&
            address + bytes <= (CUdeviceptr)each->memory + each->bytes)
            return each;
    return NULL;
}

static void *address_of(CUdeviceptr address, size_t bytes) {
    const object *buffer = buffer_around(address, bytes);
    RULE(buffer && bytes > 0, "a copy lies within one live buffer");
    return buffer->memory + (address - (CUdeviceptr)buffer->memory);
}

/* A piece of work pins its buffers, its event and its stream. */
static void count_pending(object *stream, const work *piece, long change) {
    stream->pending += change;
    if (piece->event)
        piece->event->pending += change;
    for (int i = 0; i < RS_LAUNCH_BUFFERS; i++) {
        object *buffer = piece->call.buffers[i] ? buffer_around(piece->call.buffers[i], 1) : NULL;
        RULE(buffer || !piece->call.buffers[i], "a kernel's pointers are into live buffers");
        if (buffer)
            buffer->pending += change;
    }
}

static CUresult enqueue(CUstream handle, work piece) {
    object *stream = live(handle, STREAM);
    work *added = malloc(sizeof *added);
    *added = piece;
    count_pending(stream, added, 1);
    *(stream->first ? &stream->last->next : &stream->first) = added;
    stream->last = added;
    return CUDA_SUCCESS;
}

static void drain(object *stream, bool run) {
    while (stream->first) {
        work *piece = stream->first;
        if (run && piece->bytes > 0)
            memcpy(piece->to, piece->from, piece->bytes);
        if (run && piece->blocks > 0)
            stand_in_run(piece->kernel, &piece->call, piece->blocks, piece->threads);
        launches_done += piece->blocks > 0;
        if (piece->event)
            piece->event->time = launches_done;
        count_pending(stream, piece, -1);
        stream->first = piece->next;
        free(piece);
    }
}

/* The parameters' names are not those of cuda.h.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

CUresult cuDriverGetVersion(int *version) {
    ENTER(ANY_TIME);
    *version = stand_in.driver_version;
    return result;
}

/* As the toolkit's stub does, it has no text for some errors. */
CUresult cuGetErrorString(CUresult error, const char **text) {
    *text = error == CUDA_ERROR_UNKNOWN ? NULL : "a planted failure";
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuInit(unsigned flags) {
    ENTER(ANY_TIME);
    RULE(flags == 0, "the flags are 0");
    started = true;
    return result;
}

CUresult cuDeviceGetCount(int *count) {
    ENTER(STARTED);
    *count = stand_in.device_count;
    return result;
}

/* Handles are not ordinals, which the real ones need not be either. */
#define FIRST_HANDLE 100
#define IS_DEVICE(handle)                                                             \
    RULE((handle) >= FIRST_HANDLE && (handle) < FIRST_HANDLE + stand_in.device_count, \
         "a device comes from cuDeviceGet()")

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    ENTER(STARTED);
    *device = FIRST_HANDLE + ordinal;
    IS_DEVICE(*device);
    return result;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    ENTER(STARTED);
    IS_DEVICE(device);
    snprintf(name, (size_t)length, "Stand-in %d", device - FIRST_HANDLE);
    return result;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    ENTER(STARTED);
    IS_DEVICE(device);
    *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? stand_in.major
             : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? stand_in.minor
             : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE             ? stand_in.compute_mode
             : attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT     ? 132
                                                                         : -1;
    RULE(*value >= 0, "the stand-in knows the attribute");
    return result;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    ENTER(STARTED);
    IS_DEVICE(device);
    *bytes = stand_in.memory_bytes;
    return result;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    ENTER(STARTED);
    IS_DEVICE(device);
    retains++;
    stand_in.live_objects++;
    *context = &primary;
    return result;
}

/* The last release frees what is left, which only a failed push excuses. */
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    ENTER_TO_FREE(STARTED);
    IS_DEVICE(device);
    RULE(retains > 0 && depth == 0, "a context is released once for each retain, and is then not current");
    stand_in.live_objects--;
    if (--retains > 0 || !stand_in.has_failed || !strstr(stand_in.failing_function, "cuCtxPushCurrent"))
        return result;
    for (object *each = objects; each < objects + objects_used; each++)
        if (each->kind != UNUSED)
            destroy(each);
    return result;
}

/* A context that cannot be made current has died, and its pending work with it. */
CUresult cuCtxPushCurrent(CUcontext context) {
    ENTER_TO_FREE(STARTED);
    for (object *each = objects; result != CUDA_SUCCESS && each < objects + objects_used; each++)
        drain(each, false);
    if (result != CUDA_SUCCESS)
        return result;
    RULE(context == &primary && retains > 0, "the context is retained");
    depth++;
    stand_in.pushed_contexts++;
    return result;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    ENTER_TO_FREE(IN_CONTEXT);
    *context = &primary;
    depth--;
    stand_in.pushed_contexts--;
    return result;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    ENTER(IN_CONTEXT);
    RULE((uintptr_t)image % 8 == 0, "an image is aligned");
    if (*(const uint32_t *)image == FAT_BINARY_MAGIC)
        RULE(stand_in.driver_version / 1000 >= CUDA_VERSION / 1000,
             "machine code needs a driver of its toolkit's major version");
    else
        RULE(strstr(image, "\n.version 7.8\n"), "PTX is of the version that every driver here knows");
    object *made = create(MODULE);
    made->image = image;
    *module = (CUmodule)made;
    return result;
}

CUresult cuModuleUnload(CUmodule module) {
    ENTER_TO_FREE(IN_CONTEXT);
    destroy(live(module, MODULE));
    return result;
}

/* A fat binary's second word of 64 bits is its length. nvcc leaves the machine code uncompressed. */
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    ENTER(IN_CONTEXT);
    const char *image = live(module, MODULE)->image;
    const bool is_text = *(const uint32_t *)(const void *)image != FAT_BINARY_MAGIC;
    char section[128];
    snprintf(section, sizeof section, is_text ? ".entry %s(" : ".text.%s", name);
    const int kernel = stand_in_kernel_id(name);
    RULE(kernel >= 0 && (is_text ? strstr(image, section)
                                 : memmem(image, ((const uint64_t *)(const void *)image)[1], section,
                                          strlen(section) + 1)),
         "the module has the kernel");
    functions[kernel].kernel = kernel;
    *function = &functions[kernel];
    return result;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    ENTER(IN_CONTEXT);
    RULE(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, "the stand-in knows the attribute");
    *value = (int)stand_in_most_threads(function->kernel);
    return result;
}

CUresult cuMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    ENTER(IN_CONTEXT);
    *free_bytes = stand_in.memory_bytes - allocated_bytes;
    *total_bytes = stand_in.memory_bytes;
    return result;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
    ENTER(IN_CONTEXT);
    RULE(bytes > 0, "a buffer is not empty");
    if (allocated_bytes + stand_in.hidden_bytes + bytes > stand_in.memory_bytes)
        return CUDA_ERROR_OUT_OF_MEMORY;
    object *made = create(BUFFER);
    RULE(posix_memalign((void **)&made->memory, 256, bytes) == 0, "the host has the memory");
    memset(made->memory, 0xcd, bytes < 1 << 22 ? bytes : 1 << 22);
    allocated_bytes += made->bytes = bytes;
    *address = (CUdeviceptr)made->memory;
    return result;
}

CUresult cuMemFree(CUdeviceptr address) {
    ENTER_TO_FREE(IN_CONTEXT);
    object *buffer = buffer_around(address, 1);
    RULE(buffer && (CUdeviceptr)buffer->memory == address, "an address comes from cuMemAlloc()");
    destroy(buffer);
    return result;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    ENTER(IN_CONTEXT);
    return enqueue(stream,
                   (work){.to = address_of(to, bytes), .from = from, .bytes = bytes, .call.buffers = {to}});
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    ENTER(IN_CONTEXT);
    return enqueue(stream,
                   (work){.to = to, .from = address_of(from, bytes), .bytes = bytes, .call.buffers = {from}});
}

/* NOLINTNEXTLINE(readability-function-size): the parameters are those of cuda.h */
CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    ENTER(IN_CONTEXT);
    RULE(grid_x >= 1 && grid_x <= INT32_MAX && grid_y == 1 && grid_z == 1, "the grid is a row");
    RULE(block_x >= 1 && block_x <= stand_in_most_threads(function->kernel) && block_y == 1 && block_z == 1,
         "a block is a row within the kernel's launch bounds");
    RULE(parameters && !extra && shared_bytes == 0, "the kernel takes one parameter, and no dynamic memory");
    return enqueue(stream, (work){.kernel = function->kernel,
                                  .blocks = grid_x,
                                  .threads = block_x,
                                  .call = *(const parameter *)parameters[0]});
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    ENTER(IN_CONTEXT);
    RULE(flags == CU_STREAM_NON_BLOCKING, "streams do not wait for each other");
    *stream = (CUstream)create(STREAM);
    return result;
}

CUresult cuStreamSynchronize(CUstream stream) {
    ENTER_TO_FREE(IN_CONTEXT);
    drain(live(stream, STREAM), result == CUDA_SUCCESS);
    return result;
}

CUresult cuStreamDestroy(CUstream stream) {
    ENTER_TO_FREE(IN_CONTEXT);
    destroy(live(stream, STREAM));
    return result;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    ENTER(IN_CONTEXT);
    RULE(!(flags & CU_EVENT_DISABLE_TIMING), "events are for timing");
    *event = (CUevent)create(EVENT);
    return result;
}

CUresult cuEventDestroy(CUevent event) {
    ENTER_TO_FREE(IN_CONTEXT);
    destroy(live(event, EVENT));
    return result;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    ENTER(IN_CONTEXT);
    RULE(live(event, EVENT)->pending == 0, "an event is read before it is recorded again");
    return enqueue(stream, (work){.event = live(event, EVENT)});
}

/* Each launch takes a millisecond. */
/* By the name that every driver has. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    ENTER(IN_CONTEXT);
    const object *first = live(start, EVENT);
    const object *second = live(end, EVENT);
    RULE(first->time > 0 && second->time >= first->time && first->pending + second->pending == 0,
         "both events have been reached, in their order");
    *milliseconds = (float)(second->time - first->time);
    return result;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
