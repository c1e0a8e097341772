/* The syntax of scene files, as people type them: UTF-8 or UTF-16, any line ending, indentation, comments,
 * quotes, and lines of any length. It knows no section or key. */
#ifndef HOST_FORMATS_INI_INI_READER_H
#define HOST_FORMATS_INI_INI_READER_H

#include "host/base/error.h"

#include <stddef.h>

/* A listener may change the text that it is given. Its errors get the file and line put before them. */
typedef struct ini_listener {
    bool (*section)(void *context, char *title, size_t line, rs_error *error);
    bool (*value)(void *context, const char *key, char *text, size_t line, rs_error *error);
    void *context;
} ini_listener;

bool ini_read_file(const char *path, const ini_listener *listener, rs_error *error);

/* Removes the white space around a text, in place. */
char *ini_trim(char *text);

/* Leaves of a value, in place, what is inside its quotes or before its comment. */
bool ini_unwrap_value(char **text, rs_error *error);

#endif
