#include "host/cli/console.h"

#include "host/base/utf8.h"
#include "host/cli/interrupt.h"
#include "host/cli/progress.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void console_line(FILE *stream, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    progress_erase();
    const char *margin = "";
    for (char *rest = text; rest; margin = "    | ") {
        char *line = strsep(&rest, RS_MESSAGE_BREAK);
        utf8_make_printable(line, "");
        fprintf(stream, "%s%s\n", margin, line);
    }
}

bool console_json(cJSON *report, rs_error *error) {
    char *text = json_finish(report);
    if (!text)
        return FAIL_MEMORY(error, "the report");
    puts(text);
    free(text);
    return true;
}

static void print_message(void *context, uint32_t level, const char *message) {
    (void)context;
    console_line(stderr, "%s%s", level == RS_LOG_WARNING ? "warning: " : "", message);
}

static void print_trouble(void *context, uint32_t level, const char *message) {
    if (level == RS_LOG_WARNING || level == RS_LOG_ERROR)
        print_message(context, level, message);
}

/* From the first sample on there is something to save. */
static void catch_signals(void *context, double share, double seconds) {
    (void)context;
    if (share == 0 && seconds == 0)
        interrupt_catch();
}

static void show_progress(void *context, double share, double seconds) {
    catch_signals(context, share, seconds);
    progress_show(share, seconds);
}

const rs_callbacks *console_callbacks(bool quiet) {
    static const rs_callbacks callbacks[] = {
        {sizeof(rs_callbacks), NULL, print_message, show_progress, interrupt_has_come, interrupt_hold},
        {sizeof(rs_callbacks), NULL, print_trouble, catch_signals, interrupt_has_come, interrupt_hold}};
    return &callbacks[quiet];
}
