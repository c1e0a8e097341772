/* inih parses the lines with keys, which it gets from give_line(). Its buffer holds 200 bytes and it cuts
 * titles at 49, so titles, and the rest of a long value, are read from the line itself. */
#include "host/base/file.h"
#include "host/formats/ini/ini.h"

#include <ini.h>
#include <stdio.h>
#include <string.h>

typedef struct ini_source {
    line_scanner lines;
    scene_layer layer;
    char *copy, *line; /* The current line, and the same without its indentation. */
    bool awaits_key;   /* The line went to inih, which has yet to report its key. */
    bool failed;
    rs_error *error;
} ini_source;

/* Removes the white space around a text, in place. */
static char *trim(char *text) {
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

/* Leaves of a value, in place, what is inside its quotes or before its comment. */
static bool unwrap(char **text, rs_error *error) {
    char *value = trim(*text);
    if (*value != '"' && *value != '\'') {
        cut_comment(value);
        *text = trim(value);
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

static bool open_section(scene_layer *layer, char *title, rs_error *error) {
    char *kind = trim(title), *name = kind + strcspn(kind, " \t");
    if (*name)
        *name++ = '\0';
    name = trim(name);
    return (*name != '"' || unwrap(&name, error)) && layer_open(layer, kind, name, error);
}

static bool read_title(ini_source *source) {
    char *line = source->line, *closing = strchr(line, ']');
    if (!closing)
        return FAIL_INPUT(source->error, "'%.80s' lacks its closing ']'", line);
    if (!is_blank(closing + 1))
        return FAIL_INPUT(source->error, "'%.80s' has text after its ']'; give each key its own line", line);
    *closing = '\0';
    return open_section(&source->layer, line + 1, source->error);
}

static bool take_line(ini_source *source, span line) {
    source->layer.place.line = source->lines.line;
    if (memchr(line.at, '\0', span_length(line)))
        return FAIL_INPUT(source->error, "this is not a text file: it holds a zero byte");
    free(source->copy);
    source->copy = span_copy(line);
    if (!source->copy)
        return FAIL_MEMORY(source->error, "a line");
    /* Text pasted from a web page has no-break spaces. Quotes keep one, for a name that really holds it. */
    for (char *at = source->copy; *at && *at != '"' && *at != '\''; at++)
        if (at[0] == '\xc2' && at[1] == '\xa0')
            at[0] = at[1] = ' ';
    source->line = trim(source->copy);
    source->awaits_key = *source->line != '[' && !is_blank(source->line);
    return *source->line != '[' || read_title(source);
}

static char *give_line(char *buffer, int size, void *context) {
    ini_source *source = context;
    if (source->awaits_key && !source->failed)
        source->failed =
            !FAIL_INPUT(source->error, "expected 'key = value' or '[section]', not '%.80s'", source->line);
    for (span line; !source->failed && !source->awaits_key && scanner_next_line(&source->lines, &line);)
        source->failed = !take_line(source, line);
    if (source->failed || !source->awaits_key)
        return NULL;
    /* Stopping short of the end keeps inih from asking for the rest of the line. */
    snprintf(buffer, (size_t)size - 2, "%s", source->line);
    return buffer;
}

static int take_key(void *context, const char *section, const char *key, const char *cut_value) {
    (void)section;
    (void)cut_value;
    ini_source *source = context;
    char *text = strpbrk(source->line, "=:");
    if (*key && text++) {
        source->awaits_key = false;
        source->failed =
            !unwrap(&text, source->error) || !layer_set(&source->layer, key, text, source->error);
    }
    return true;
}

bool ini_read_scene(scene *all, const char *path, rs_error *error) {
    input_file file;
    if (!file_open(path, &file, error))
        return false;
    ini_source source = {
        .layer = scene_begin_layer(all, path), .failed = !file_decode_text(&file, error), .error = error};
    if (!source.failed) {
        source.lines = scanner_over(file.data, file.size);
        ini_parse_stream(give_line, &source, take_key, &source);
        if (source.failed)
            error_at_place(error, source.layer.place);
    }
    free(source.copy);
    file_close(&file);
    return !source.failed;
}

/* The key follows the last dot before the "=", so that names and values may hold dots. */
static bool take_assignment(scene_layer *layer, char *assignment, rs_error *error) {
    char *equals = strchr(assignment, '=');
    char *dot = equals ? memrchr(assignment, '.', (size_t)(equals - assignment)) : NULL;
    if (!dot)
        return FAIL_INPUT(error, "'%.80s' is not SECTION.KEY=VALUE, as in 'material red.roughness=0.2'",
                          assignment);
    *dot = *equals = '\0';
    char *text = equals + 1;
    return open_section(layer, assignment, error) && unwrap(&text, error) &&
           layer_set(layer, trim(dot + 1), text, error);
}

bool ini_read_assignment(scene *all, const char *origin, const char *assignment, rs_error *error) {
    scene_layer layer = scene_begin_layer(all, origin);
    char *copy = strdup(assignment);
    const bool read = copy ? take_assignment(&layer, copy, error) : FAIL_MEMORY(error, "a key");
    free(copy);
    return read || error_at_place(error, layer.place);
}

bool ini_starts_file(const char *path) {
    const size_t largest = (size_t)1 << 28;
    input_file file;
    if (!file_open(path, &file, &NO_ERROR))
        return false;
    char first = '\0';
    if (file.size < largest && file_decode_text(&file, &NO_ERROR)) {
        line_scanner lines = scanner_over(file.data, file.size);
        for (span line; !first && scanner_next_line(&lines, &line);) {
            line = span_trim(line);
            if (!span_is_empty(line) && *line.at != '#' && *line.at != ';')
                first = *line.at;
        }
    }
    file_close(&file);
    return first == '[';
}
