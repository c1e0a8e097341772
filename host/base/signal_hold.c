#include "host/base/signal_hold.h"

#include "host/base/array.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

static const int ending_signals[] = {SIGHUP, SIGINT, SIGTERM};

static struct sigaction usual_actions[COUNT_OF(ending_signals)];
static size_t holders;
static pthread_mutex_t holders_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int held_signal;

static void hold(int number) {
    held_signal = number;
}

/* A signal that is ignored, as under nohup, stays so. */
void signal_hold_begin(void) {
    const struct sigaction holding = {.sa_handler = hold, .sa_flags = SA_RESTART};
    pthread_mutex_lock(&holders_lock);
    for (size_t i = 0; holders == 0 && i < COUNT_OF(ending_signals); i++)
        if (sigaction(ending_signals[i], NULL, &usual_actions[i]) == 0 &&
            usual_actions[i].sa_handler != SIG_IGN)
            sigaction(ending_signals[i], &holding, NULL);
    holders++;
    pthread_mutex_unlock(&holders_lock);
}

void signal_hold_end(void) {
    pthread_mutex_lock(&holders_lock);
    holders--;
    for (size_t i = 0; holders == 0 && i < COUNT_OF(ending_signals); i++)
        sigaction(ending_signals[i], &usual_actions[i], NULL);
    if (holders == 0 && held_signal)
        raise(atomic_exchange(&held_signal, 0));
    pthread_mutex_unlock(&holders_lock);
}

bool signal_is_held(void) {
    return held_signal != 0;
}
