#include "host/cli/console.h"

#include "host/base/utf8.h"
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
        char *line = strsep(&rest, MESSAGE_BREAK);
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

static void print_warning(void *context, const char *message) {
    ++*(atomic_size_t *)context;
    console_line(stderr, "warning: %s", message);
}

warnings console_warnings(atomic_size_t *count) {
    return (warnings){print_warning, (void *)count};
}

bool console_check_strict(bool strict, size_t warning_count, rs_error *error) {
    return !strict || !warning_count ||
           FAIL_INPUT(error, "--strict makes %s",
                      warning_count == 1 ? "that warning an error" : "those warnings errors");
}
