/* A whole input file in memory. */
#ifndef HOST_BASE_FILE_H
#define HOST_BASE_FILE_H

#include "host/base/error.h"
#include "host/base/text.h"

#include <stddef.h>

/* Readers take one of these, so a test can give them any bytes by setting the first three fields. */
typedef struct input_file {
    const char *path;    /* Borrowed; for messages, and for finding the files that this one names. */
    const uint8_t *data; /* Not terminated. */
    size_t size;
    const char *grid_name; /* Borrowed. Which grid of an OpenVDB file is wanted; NULL for the usual one. */
    void *allocation, *mapping;
    size_t released; /* Mapped pages below this offset have been given back. */
    bool is_text;    /* Set by file_decode_text(). */
} input_file;

/* Reads a small file, and maps a large one. The message of a failure starts with the path. */
bool file_open(const char *path, input_file *file, rs_error *error);

/* Like file_open(), but also reads a pipe to its end, and standard input for the path "-". */
bool file_open_or_drain(const char *path, input_file *file, rs_error *error);

/* Opens a file that is not an input, such as an earlier output. */
bool file_peek(const char *path, input_file *file);

/* Protects a file that belongs to an input as if it had been opened. */
void file_count_as_input(const char *path);

/* Whether this call of the library has opened the file, under whatever name, as it is now. Any thread. */
bool file_is_an_input(const char *path);

/* Makes an open text file UTF-8 with no byte order mark. UTF-16 must have its mark. A second call changes
 * nothing, so every pass over a file sees the same text. */
bool file_decode_text(input_file *file, rs_error *error);

/* Tells that reading has reached `position`, so that the pages before it need not stay in memory. They can
 * still be read. Cheap enough to call for each line or record. */
void file_release_before(input_file *file, const void *position);

static inline span file_text(const input_file *file) {
    return (span){(const char *)file->data, (const char *)file->data + file->size};
}

bool file_starts_with(const input_file *file, const char *magic);

void file_close(input_file *file);

/* Puts "path:line: " before the error's message, and is false. A line of 0 is left out. */
static inline bool error_locate(rs_error *error, const char *path, size_t line) {
    if (line)
        error_prefix(error, "%s:%zu: ", path, line);
    else
        error_prefix(error, "%s: ", path);
    return false;
}

/* False, with an input error that starts so. */
#define FAIL_IN_FILE(error, path, line, ...) \
    (error_set(error, RS_ERROR_INPUT, __VA_ARGS__), error_locate(error, path, line), false)

#endif
