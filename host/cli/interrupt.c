#include "host/cli/interrupt.h"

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
    } else if (now.tv_sec - first_second > 1) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void interrupt_catch(void) {
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

int interrupt_signal(void) {
    return first_signal;
}
