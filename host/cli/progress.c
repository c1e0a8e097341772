#include "host/cli/progress.h"

#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BAR_CELLS = 30
};

/* A bar moves smoothly; a log gets a line for each twentieth of the work, and none for a short render. */
#define BAR_INTERVAL_SECONDS 0.1
#define LINE_INTERVAL_SECONDS 5.0
#define LINE_INTERVAL_SHARE 0.05

/* There is one standard error, and plugins may log to it from any thread. */
static atomic_bool bar_is_drawn;

static double shown_seconds, shown_share; /* When progress was last shown. */

static void format_duration(double seconds, char *text, size_t size) {
    const long whole = lround(ceil(fmin(seconds, 1e9)));
    if (whole < 60)
        snprintf(text, size, "%ld s", whole);
    else if (whole < 3600)
        snprintf(text, size, "%ld min %02ld s", whole / 60, whole % 60);
    else
        snprintf(text, size, "%ld h %02ld min", whole / 3600, whole / 60 % 60);
}

static void draw_bar(double share, const char *time_left) {
    char bar[BAR_CELLS + 1] = "";
    for (int i = 0; i < BAR_CELLS; i++)
        bar[i] = i < share * BAR_CELLS ? '#' : '.';
    fprintf(stderr, "\r[%s] %3.0f%%  %s left\033[K", bar, floor(100 * share), time_left);
    bar_is_drawn = true;
}

void progress_show(double share, double seconds) {
    const char *terminal = getenv("TERM");
    const bool on_terminal = isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb"));
    if (seconds == 0)
        shown_seconds = shown_share = 0;
    const double waited = seconds - shown_seconds;
    const bool line_is_due = waited >= LINE_INTERVAL_SECONDS && share - shown_share >= LINE_INTERVAL_SHARE;
    if (share <= 0 || !(on_terminal ? waited >= BAR_INTERVAL_SECONDS : line_is_due))
        return;
    shown_seconds = seconds;
    shown_share = share;
    char time_left[64];
    format_duration(seconds * (1 - share) / share, time_left, sizeof time_left);
    if (on_terminal)
        draw_bar(share, time_left);
    else
        fprintf(stderr, "%.0f%% done, %s left\n", floor(100 * share), time_left);
}

void progress_erase(void) {
    if (atomic_exchange(&bar_is_drawn, false))
        fputs("\r\033[K", stderr);
}
