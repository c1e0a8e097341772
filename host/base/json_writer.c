#include "host/base/json_writer.h"

#include "host/base/number.h"
#include "host/base/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void write_string(FILE *stream, const char *text) {
    fputc('"', stream);
    while (*text) {
        const uint32_t code = utf8_next(&text);
        char bytes[4];
        if (code == '"' || code == '\\')
            fprintf(stream, "\\%c", (char)code);
        else if (code < 0x20 || (code >= 0x7f && code < 0xa0))
            fprintf(stream, "\\u%04" PRIx32, code);
        else
            fwrite(bytes, 1, utf8_encode(code, bytes), stream);
    }
    fputc('"', stream);
}

static void write_number(FILE *stream, double value) {
    char text[40] = "null";
    double read_back = NAN;
    for (int digits = 15; digits <= 17 && isfinite(value) && read_back != value; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        char *comma = strchr(text, ','); /* Of a locale that a library has set. */
        if (comma)
            *comma = '.';
        parse_double(span_of(text), &read_back);
    }
    fputs(text, stream);
}

static void begin_value(json_writer *json, const char *key) {
    if (json->depth > 0)
        fprintf(json->stream, "%s\n%*s", json->has_items ? "," : "", 2 * json->depth, "");
    if (key) {
        write_string(json->stream, key);
        fputs(": ", json->stream);
    }
    json->has_items = true;
}

static void begin_container(json_writer *json, const char *key, char bracket) {
    begin_value(json, key);
    fputc(bracket, json->stream);
    json->depth++;
    json->has_items = false;
}

static void end_container(json_writer *json, char bracket) {
    json->depth--;
    if (json->has_items)
        fprintf(json->stream, "\n%*s", 2 * json->depth, "");
    fprintf(json->stream, "%c%s", bracket, json->depth ? "" : "\n");
    json->has_items = true;
}

void json_begin_object(json_writer *json, const char *key) {
    begin_container(json, key, '{');
}

void json_end_object(json_writer *json) {
    end_container(json, '}');
}

void json_begin_array(json_writer *json, const char *key) {
    begin_container(json, key, '[');
}

void json_end_array(json_writer *json) {
    end_container(json, ']');
}

void json_string(json_writer *json, const char *key, const char *text) {
    begin_value(json, key);
    if (text)
        write_string(json->stream, text);
    else
        fputs("null", json->stream);
}

void json_number(json_writer *json, const char *key, double value) {
    begin_value(json, key);
    write_number(json->stream, value);
}

void json_integer(json_writer *json, const char *key, uint64_t value) {
    begin_value(json, key);
    fprintf(json->stream, "%" PRIu64, value);
}

void json_bool(json_writer *json, const char *key, bool value) {
    begin_value(json, key);
    fputs(value ? "true" : "false", json->stream);
}

void json_numbers(json_writer *json, const char *key, const double *values, size_t count) {
    begin_value(json, key);
    fputc('[', json->stream);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", json->stream);
        write_number(json->stream, values[i]);
    }
    fputc(']', json->stream);
}
