#include "host/base/system.h"

#include "host/base/array.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

uint32_t cpu_count(void) {
    cpu_set_t
        allowed[8]; /* One set holds 1,024 processors, and the kernel refuses a mask that is too short. */
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return 1;
    return (uint32_t)CPU_COUNT_S(sizeof allowed, allowed);
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct shared_loop {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t index);
    void *context;
} shared_loop;

static void *run_loop(void *argument) {
    shared_loop *loop = argument;
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->work(loop->context, index);
    return NULL;
}

void parallel_for(uint32_t threads, size_t count, void (*work)(void *context, size_t index), void *context) {
    shared_loop loop = {.count = count, .work = work, .context = context};
    ARRAY(pthread_t) started = {0};
    while (started.count + 1 < threads && started.count + 1 < count &&
           ARRAY_RESERVE(&started, started.count + 1) &&
           pthread_create(&started.data[started.count], NULL, run_loop, &loop) == 0)
        started.count++;
    run_loop(&loop);
    for (size_t i = 0; i < started.count; i++)
        pthread_join(started.data[i], NULL);
    ARRAY_FREE(&started);
}

bool library_function(void *library, const char *name, void *function_address) {
    void *symbol = dlsym(library, name);
    memcpy(function_address, (void *)&symbol, sizeof symbol);
    return symbol != NULL;
}
