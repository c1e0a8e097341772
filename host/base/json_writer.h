/* Writes indented JSON that is valid whatever bytes a name holds. Start with `json_writer json = {stream}`.
 * `key` is NULL for the outermost value and within arrays. */
#ifndef HOST_BASE_JSON_WRITER_H
#define HOST_BASE_JSON_WRITER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct json_writer {
    FILE *stream;
    int depth;
    bool has_items; /* Whether the innermost open object or array has any yet. */
} json_writer;

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);

/* NULL text, and a number that is not finite, become null. Numbers read back exactly. */
void json_string(json_writer *json, const char *key, const char *text);
void json_number(json_writer *json, const char *key, double value);
void json_integer(json_writer *json, const char *key, uint64_t value);
void json_bool(json_writer *json, const char *key, bool value);

/* An array of numbers on one line. */
void json_numbers(json_writer *json, const char *key, const double *values, size_t count);

#endif
