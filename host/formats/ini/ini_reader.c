/* inih finds the keys. It holds only 200 bytes of a line, cuts section names, takes an indented line for a
 * continuation and knows no quotes, so this reader handles titles itself, shows inih only the start of each
 * other line, and takes the value from the whole line. */
#include "host/formats/ini/ini_reader.h"

#include "host/base/array.h"
#include "host/base/file.h"
#include "host/base/text.h"

#include <ini.h>
#include <stdio.h>
#include <string.h>

typedef struct ini_source {
    line_scanner lines;
    ARRAY(char) line;
    bool awaits_key; /* The line went to inih, which has yet to report its key. */
    bool failed;
    const ini_listener *listener;
    rs_error *error;
} ini_source;

char *ini_trim(char *text) {
    const span kept = span_trim(span_of(text));
    text[kept.end - text] = '\0';
    return text + (kept.at - text);
}

static bool is_blank(const char *text) {
    const span rest = span_trim(span_of(text));
    return span_is_empty(rest) || *rest.at == '#' || *rest.at == ';';
}

/* A value such as "#ff8000" is kept, to be refused by name; as a comment it would mean the default. */
static void cut_comment(char *text) {
    for (char *at = text; *at; at++) {
        const bool starts_word = at == text || is_space(at[-1]);
        const bool is_value = at == text && at[1] && !is_space(at[1]);
        if (starts_word && (*at == ';' || (*at == '#' && !is_value))) {
            *at = '\0';
            return;
        }
    }
}

bool ini_unwrap_value(char **text, rs_error *error) {
    char *value = ini_trim(*text);
    if (*value != '"' && *value != '\'') {
        cut_comment(value);
        *text = ini_trim(value);
        return true;
    }
    char *closing = strchr(value + 1, *value);
    for (; closing && closing[1] == *value; closing = strchr(closing + 1, *value))
        memmove(closing, closing + 1, strlen(closing)); /* A doubled quote stands for one. */
    if (!closing)
        return FAIL_INPUT(error, "%.80s lacks its closing quote", value);
    if (!is_blank(closing + 1))
        return FAIL_INPUT(error, "%.80s has text after its closing quote", value);
    *closing = '\0';
    *text = value + 1;
    return true;
}

static bool read_title(ini_source *source) {
    char *line = source->line.data;
    char *closing = strchr(line, ']');
    if (!closing)
        return FAIL_INPUT(source->error, "'%.80s' lacks its closing ']'", line);
    if (!is_blank(closing + 1))
        return FAIL_INPUT(source->error, "'%.80s' has text after its ']'; give each key its own line", line);
    *closing = '\0';
    return source->listener->section(source->listener->context, ini_trim(line + 1), source->lines.line,
                                     source->error);
}

/* Text pasted from a web page has no-break spaces. Quotes keep one, for a name that really holds it. */
static void plain_spaces(char *line) {
    for (char *at = line; *at && *at != '"' && *at != '\''; at++)
        if (at[0] == '\xc2' && at[1] == '\xa0')
            at[0] = at[1] = ' ';
}

static bool keep_line(ini_source *source, span line) {
    const size_t length = span_length(line);
    if (memchr(line.at, '\0', length))
        return FAIL_INPUT(source->error, "this is not a text file: it holds a zero byte");
    if (!ARRAY_RESERVE(&source->line, length + 1))
        return FAIL_MEMORY(source->error, "a line");
    memcpy(source->line.data, line.at, length);
    source->line.data[length] = '\0';
    plain_spaces(source->line.data);
    const char *trimmed = ini_trim(source->line.data);
    memmove(source->line.data, trimmed, strlen(trimmed) + 1);
    return true;
}

/* Goes on to the next line that is neither blank nor a title, if there is one. */
static bool advance(ini_source *source) {
    if (source->awaits_key)
        return FAIL_INPUT(source->error, "expected 'key = value' or '[section]', not '%.80s'",
                          source->line.data);
    span line;
    while (!source->awaits_key && scanner_next_line(&source->lines, &line)) {
        if (!keep_line(source, line))
            return false;
        if (source->line.data[0] != '[')
            source->awaits_key = !is_blank(source->line.data);
        else if (!read_title(source))
            return false;
    }
    return true;
}

static char *give_line(char *buffer, int size, void *context) {
    ini_source *source = context;
    source->failed = source->failed || !advance(source);
    if (source->failed || !source->awaits_key)
        return NULL;
    /* Stopping short of the end keeps inih from asking for the rest of the line. */
    snprintf(buffer, (size_t)size - 2, "%s", source->line.data);
    return buffer;
}

static int take_key(void *context, const char *section, const char *key, const char *cut_value) {
    (void)section;
    (void)cut_value;
    ini_source *source = context;
    char *separator = strpbrk(source->line.data, "=:");
    if (!*key || !separator)
        return 0;
    source->awaits_key = false;
    char *text = separator + 1;
    source->failed =
        !ini_unwrap_value(&text, source->error) ||
        !source->listener->value(source->listener->context, key, text, source->lines.line, source->error);
    return !source->failed;
}

static bool read_text(const input_file *file, const ini_listener *listener, rs_error *error) {
    ini_source source = {.lines = scanner_over(file->data, file->size), .listener = listener, .error = error};
    if (ini_parse_stream(give_line, &source, take_key, &source) && !source.failed) {
        source.failed = true;
        error_set(error, RS_ERROR_INPUT, "this line cannot be read");
    }
    if (source.failed)
        error_prefix(error, "%s:%zu: ", file->path, source.lines.line);
    ARRAY_FREE(&source.line);
    return !source.failed;
}

bool ini_read_file(const char *path, const ini_listener *listener, rs_error *error) {
    input_file file;
    if (!file_open(path, &file, error))
        return false;
    const bool read = file_decode_text(&file, error) && read_text(&file, listener, error);
    file_close(&file);
    return read;
}
