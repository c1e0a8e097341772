#include "host/base/scope.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local call_scope *current;

static void log_warning(void *context, const char *message) {
    call_scope *scope = context;
    scope->warning_count++;
    callbacks_log(&scope->callbacks, RS_LOG_WARNING, "%s", message);
}

void scope_enter(call_scope *scope, const rs_callbacks *callbacks, rs_text_list allowed_folders) {
    *scope = (call_scope){.callbacks = callbacks ? *callbacks : (rs_callbacks){0},
                          .allowed_folders = allowed_folders,
                          .sink = {log_warning, scope},
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .outer = current,
                          .locale = newlocale(LC_ALL_MASK, "C", (locale_t)0),
                          .outer_locale = uselocale((locale_t)0)};
    uselocale(scope->locale);
    current = scope;
}

void scope_leave(call_scope *scope) {
    current = scope->outer;
    uselocale(scope->outer_locale);
    if (scope->locale)
        freelocale(scope->locale);
    string_map_free(&scope->inputs);
    string_map_free(&scope->spelling_by_name);
    ARRAY_FREE(&scope->opened);
    ARRAY_FREE(&scope->spellings);
    arena_free(&scope->memory);
    pthread_mutex_destroy(&scope->lock);
}

call_scope *scope_current(void) {
    return current;
}

void scope_join(call_scope *scope) {
    current = scope;
}

bool scope_check_strict(const call_scope *scope, bool strict, rs_error *error) {
    return !strict || !scope->warning_count ||
           FAIL_INPUT(error, "--strict makes %s",
                      scope->warning_count == 1 ? "that warning an error" : "those warnings errors");
}

void callbacks_log(const rs_callbacks *callbacks, uint32_t level, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (callbacks->log)
        callbacks->log(callbacks->context, level, text);
}
