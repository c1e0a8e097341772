#include "host/cli/interrupt.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int first_signal;
static atomic_long first_second;

/* A later signal ends the process, in case a device hangs. One that follows at once does not, because
 * timeout(1) and job schedulers signal both a process and its group. */
static void note_signal(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!first_signal) {
        first_second = now.tv_sec;
        first_signal = number;
        signal(SIGPIPE, SIG_IGN); /* The same signal may have ended the reader of our messages. */
    } else if (now.tv_sec - first_second > 1) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void interrupt_catch(void) {
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hangup; /* Under nohup it is ignored, and stays so. */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

int interrupt_signal(void) {
    return first_signal;
}

static atomic_int held_signal;

static void hold_signal(int number) {
    held_signal = number;
}

bool interrupt_has_come(void *context) {
    (void)context;
    return first_signal || held_signal;
}

/* A signal that is ignored, as under nohup, stays so. */
void interrupt_hold(void *context, bool begins) {
    (void)context;
    static const int numbers[3] = {SIGHUP, SIGINT, SIGTERM};
    static const struct sigaction holding = {.sa_handler = hold_signal, .sa_flags = SA_RESTART};
    static struct sigaction usual[3];
    static size_t holds;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const bool is_outermost = begins ? holds++ == 0 : --holds == 0;
    for (size_t i = 0; is_outermost && i < 3; i++)
        if (!begins)
            sigaction(numbers[i], &usual[i], NULL);
        else if (sigaction(numbers[i], NULL, &usual[i]) == 0 && usual[i].sa_handler != SIG_IGN)
            sigaction(numbers[i], &holding, NULL);
    if (!holds && held_signal)
        raise(atomic_exchange(&held_signal, 0));
    pthread_mutex_unlock(&lock);
}
