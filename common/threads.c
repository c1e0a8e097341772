#include "common/threads.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

typedef struct loop {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t index);
    void *context;
    locale_t locale;
} loop;

static void *run_loop(void *argument) {
    loop *shared = argument;
    uselocale(shared->locale);
    for (size_t i; (i = atomic_fetch_add(&shared->next, 1)) < shared->count;)
        shared->work(shared->context, i);
    return NULL;
}

void rs_parallel_for(uint32_t threads, size_t count, void (*work)(void *context, size_t index),
                     void *context) {
    loop shared = {.count = count, .work = work, .context = context, .locale = uselocale((locale_t)0)};
    const size_t wanted = threads < count ? threads : count;
    pthread_t *others = wanted > 1 ? calloc(wanted - 1, sizeof *others) : NULL;
    size_t started = 0;
    while (others && started < wanted - 1 && pthread_create(&others[started], NULL, run_loop, &shared) == 0)
        started++;
    run_loop(&shared);
    for (size_t i = 0; i < started; i++)
        pthread_join(others[i], NULL);
    free(others);
}

double rs_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
