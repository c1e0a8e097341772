/* Errors as values. A function that can fail returns false and fills in an rs_error; only main() exits. */
#ifndef HOST_BASE_ERROR_H
#define HOST_BASE_ERROR_H

#include <raysplit/device.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* An empty error, ready to be filled in. */
#define NO_ERROR ((rs_error){.size = sizeof(rs_error)})

/* Fills in `error` with a kind, RS_ERROR_..., and a message. */
void error_set(rs_error *error, uint32_t kind, const char *format, ...) PRINTF_LIKE(3);

/* Puts text before the message, such as the "file:line: " that led to it. */
void error_prefix(rs_error *error, const char *format, ...) PRINTF_LIKE(2);

/* These are false, so that a caller can `return FAIL_INPUT(error, "%s: ...", path)`. */
#define FAIL_INPUT(error, ...) (error_set(error, RS_ERROR_INPUT, __VA_ARGS__), false)
#define FAIL_RUNTIME(error, ...) (error_set(error, RS_ERROR_RUNTIME, __VA_ARGS__), false)
#define FAIL_MEMORY(error, what) (error_set(error, RS_ERROR_MEMORY, "out of memory for %s", what), false)

/* Where warnings about the input go. The command line prints them, or under --strict counts them as errors.
 */
typedef struct warnings {
    void (*report)(void *context, const char *message);
    void *context;
} warnings;

/* Reports one warning. `sink` may be NULL. */
void warn_input(const warnings *sink, const char *format, ...) PRINTF_LIKE(2);

#endif
