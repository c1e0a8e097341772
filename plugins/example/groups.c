/* The entry file for the kernels that run in work groups. It adds the two names that those need to the
 * compatibility header. A thread plays each lane, and the lanes go through the groups together. A device
 * without local memory and barriers needs none of this, and says that its max_group_size is 1. */
#include "entry.h"

#include <raysplit/compat_c.h>

#include <pthread.h>
#include <string.h>

static _Thread_local pthread_barrier_t *own_barrier;

#define RS_LOCAL
#define rs_barrier() pthread_barrier_wait(own_barrier)

#include "kernel_src/kernels.h"

#define DEFINE_ENTRY(name)                                                                              \
    static void run_##name(const rs_call *call, rs_group_memory *memory, uint32_t group, uint32_t size, \
                           uint32_t lane) {                                                             \
        kernel_##name(call, group_of(memory, group, size, lane));                                       \
    }
RS_GROUP_KERNELS(DEFINE_ENTRY)

#define TABLE_ROW(name) run_##name,
static void (*const entries[])(const rs_call *, rs_group_memory *, uint32_t, uint32_t,
                               uint32_t) = {RS_GROUP_KERNELS(TABLE_ROW)};

typedef struct group_launch {
    rs_call call;
    rs_group_memory local_memory;
    uint32_t kernel, groups, size;
    pthread_mutex_t gate; /* Held until all lanes have their threads. */
    pthread_barrier_t barrier;
} group_launch;

typedef struct lane {
    pthread_t thread;
    group_launch *launch;
    uint32_t number;
} lane;

static void *run_lane(void *argument) {
    const lane *own = argument;
    group_launch *launch = own->launch;
    own_barrier = &launch->barrier;
    pthread_mutex_lock(&launch->gate);
    pthread_mutex_unlock(&launch->gate);
    for (uint32_t group = 0; group < launch->groups; group++) {
        /* The ids of these kernels follow those of RS_KERNELS. */
        entries[launch->kernel - RS_KERNEL_COUNT](&launch->call, &launch->local_memory, group, launch->size,
                                                  own->number);
        rs_barrier(); /* The next group takes over the local memory. */
    }
    return NULL;
}

bool example_runs_in_groups(uint32_t kernel) {
    return kernel >= RS_KERNEL_COUNT;
}

bool example_run_groups(uint32_t kernel, const void *values, void *const *buffers, uint32_t groups,
                        uint32_t size) {
    group_launch launch = {.kernel = kernel, .size = size, .gate = PTHREAD_MUTEX_INITIALIZER};
    memcpy(&launch.call.values, values, sizeof launch.call.values);
    memcpy(launch.call.buffers, buffers, sizeof launch.call.buffers);
    pthread_barrier_init(&launch.barrier, NULL, size);
    pthread_mutex_lock(&launch.gate);
    lane lanes[EXAMPLE_GROUP_SIZE];
    uint32_t started = 0;
    for (; started < size; started++) {
        lanes[started] = (lane){.launch = &launch, .number = started};
        if (pthread_create(&lanes[started].thread, NULL, run_lane, &lanes[started]) != 0)
            break;
    }
    launch.groups = started == size ? groups : 0;
    pthread_mutex_unlock(&launch.gate);
    for (uint32_t i = 0; i < started; i++)
        pthread_join(lanes[i].thread, NULL);
    pthread_barrier_destroy(&launch.barrier);
    return started == size;
}
