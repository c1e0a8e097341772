/* Filling in the errors that cross the device ABI. */
#include <raysplit/backend.h>

#include <stdarg.h>
#include <stdio.h>

bool rs_fail(rs_error *error, uint32_t kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->kind = kind;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}
