/* Runs a launch: an item kernel as the CPU plugin's loop, and a group kernel with a thread for each lane. */
#include "tests/devices/cuda_stand_in/stand_in.h"

#include "plugins/cpu/instructions.h"

#include <raysplit/compat_c.h>

#include <pthread.h>
#include <string.h>

static _Thread_local pthread_barrier_t *own_barrier;

#define RS_LOCAL
#define rs_barrier() pthread_barrier_wait(own_barrier)

#include "kernel_src/kernel_list.h"
#include "kernel_src/parallel/kernels.h"
#include "kernel_src/self_test/kernels.h"

/* Fewer than the kernels would like, as on a GPU that is short of registers. */
#define GROUP_THREADS 16

#define SYMBOL(name) "rs_" #name,
static const char *const symbols[] = {RS_KERNELS(SYMBOL) RS_GROUP_KERNELS(SYMBOL)};

#define FUNCTION(name) kernel_##name,
static void (*const group_kernels[])(const rs_call *, rs_group) = {RS_GROUP_KERNELS(FUNCTION)};

int stand_in_kernel_id(const char *symbol) {
    int kernel = RS_ALL_KERNEL_COUNT - 1;
    while (kernel >= 0 && strcmp(symbols[kernel], symbol) != 0)
        kernel--;
    return kernel;
}

unsigned stand_in_most_threads(int kernel) {
    return kernel < RS_KERNEL_COUNT ? RS_ITEM_GROUP_SIZE : GROUP_THREADS;
}

typedef struct lane {
    pthread_t thread;
    pthread_barrier_t *barrier;
    const rs_call *call;
    int kernel;
    rs_group group; /* Its tile is one past the last to run. */
} lane;

/* From the last group to the first, since nothing may rely on their order. */
static void *run_lane(void *argument) {
    lane *own = argument;
    own_barrier = own->barrier;
    while (own->group.tile-- > 0) {
        group_kernels[own->kernel - RS_KERNEL_COUNT](own->call, own->group);
        rs_barrier();
    }
    return NULL;
}

void stand_in_run(int kernel, const void *parameter, unsigned blocks, unsigned threads) {
    const rs_call *call = parameter;
    if (kernel < RS_KERNEL_COUNT) {
        rs_cpu_kernels_baseline[kernel].run(&call->values, call->buffers, blocks * threads);
        return;
    }
    rs_group_memory memory;
    memset(&memory, 0xcd, sizeof memory);
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, threads);
    lane lanes[GROUP_THREADS];
    for (unsigned i = 0; i < threads; i++) {
        lanes[i] = (lane){.barrier = &barrier,
                          .call = call,
                          .kernel = kernel,
                          .group = group_of(&memory, blocks, threads, i)};
        pthread_create(&lanes[i].thread, NULL, run_lane, &lanes[i]);
    }
    for (unsigned i = 0; i < threads; i++)
        pthread_join(lanes[i].thread, NULL);
    pthread_barrier_destroy(&barrier);
}
