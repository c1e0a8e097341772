#include "host/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(rs_error *error, uint32_t kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->kind = kind;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(rs_error *error, const char *format, ...) {
    const rs_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t used = strlen(error->message);
    const size_t kept = strnlen(cause.message, sizeof error->message - used - 1);
    memcpy(error->message + used, cause.message, kept);
    error->message[used + kept] = '\0';
}

void warn_input(const warnings *sink, const char *format, ...) {
    if (!sink)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    sink->report(sink->context, message);
}
