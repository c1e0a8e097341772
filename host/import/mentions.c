/* The search is by the look of the text and not by each format's grammar, so that it also serves the formats
 * that only a converter can read. It errs toward too many names, which costs an output no more than its first
 * choice of name. */
#include "host/import/mentions.h"

#include "host/base/named_files.h"
#include "host/base/path.h"
#include "host/formats/gltf/data.h"

#include <string.h>

enum {
    LONGEST_NAME = 1024,
    WINDOW_BYTES = 1 << 20 /* Of a large file, only about this much is in memory at once. */
};

typedef struct search {
    const char *model_path;
    const mention_listener *listener;
    string_map libraries; /* The MTL files that have been searched. */
    bool out_of_memory;
} search;

/* Told where a byte is in a file. */
typedef void visitor(search *job, const input_file *file, const char *at);

static void visit_each(search *job, input_file *file, const char *bytes, visitor *visit) {
    const span all = file_text(file);
    for (span window = {all.at, all.at}; window.end < all.end; window.at = window.end) {
        window.end = all.end - window.at > WINDOW_BYTES ? window.at + WINDOW_BYTES : all.end;
        for (const char *byte = bytes; *byte; byte++)
            for (span rest = window; (rest.at = span_before(rest, *byte).end) < rest.end; rest.at++)
                visit(job, file, rest.at);
        file_release_before(file, window.end);
    }
}

static bool has_at(span text, const char *at, const char *word) {
    return (size_t)(text.end - at) >= strlen(word) && span_is((span){at, at + strlen(word)}, word);
}

/* The file that the model would get for the name, to free; NULL if there is none. */
static char *find(const search *job, const char *referrer, span name) {
    char *path = NULL;
    if (named_file_find(job->model_path, referrer, name, &path, &NO_ERROR) && path_is_file(path))
        return path;
    free(path);
    return NULL;
}

/* Takes over `path`. */
static void tell(search *job, char *path, bool is_found) {
    job->out_of_memory |= !path || !job->listener->hear(job->listener->context, path, is_found);
    free(path);
}

/* The bare name counts unless the file is found before it comes to that. */
static void tell_places(search *job, const char *referrer, const char *name) {
    char *found = find(job, referrer, span_of(name)), *as_written = path_find(referrer, name);
    const bool tries_bare_name = !found || !as_written || !path_is_file(as_written);
    for (char *at = as_written; at && (at = strchr(at, '\\'));)
        *at = '/';
    tell(job, as_written, false);
    if (tries_bare_name) {
        tell(job, path_beside(referrer, named_file_bare_name(name)), false);
        tell(job, path_beside(job->model_path, named_file_bare_name(name)), false);
    }
    if (found)
        tell(job, found, true);
}

/* glTF and Collada write names as URIs. */
static void tell_name(search *job, const char *referrer, span name) {
    name.at += has_at(name, name.at, "file://") ? strlen("file://") : 0;
    size_t size;
    char *written = span_copy(name), *decoded = written ? gltf_decode_percents(written, &size) : NULL;
    job->out_of_memory |= !decoded;
    if (decoded)
        tell_places(job, referrer, written);
    if (decoded && strcmp(decoded, written) != 0)
        tell_places(job, referrer, decoded);
    free(written);
    free(decoded);
}

/* The text that ends with one of the extensions at `dot`, back to what cannot be in a name. It is empty if
 * the extension is another. */
static span text_before(const input_file *file, const char *dot, const char *extensions) {
    const span all = file_text(file);
    span name = {dot + 1, dot + 1};
    while (name.end < all.end && (*name.end | 0x20) >= 'a' && (*name.end | 0x20) <= 'z')
        name.end++;
    if (!span_place(name, extensions))
        return (span){dot, dot};
    while (name.at > all.at && dot - name.at < LONGEST_NAME && (unsigned char)name.at[-1] >= ' ' &&
           !strchr("\"<>", name.at[-1]))
        name.at--;
    return span_trim(name);
}

/* Keywords and options come before a name, which may hold spaces itself. Drops the first word. */
static span next_guess(span text) {
    while (text.at < text.end && *text.at != ' ' && *text.at != '\'' && *text.at != '@')
        text.at++;
    text.at += text.at < text.end;
    return span_trim(text);
}

/* The longest guess that is a file is the name. If none is, any may be. */
static void visit_image(search *job, const input_file *file, const char *dot) {
    const span text = text_before(file, dot, "png jpg jpeg exr");
    if (span_is_empty(text) || *text.at == '#')
        return;
    for (span guess = text; !span_is_empty(guess); guess = next_guess(guess)) {
        char *found = find(job, file->path, guess);
        const bool is_file = found != NULL;
        free(found);
        if (is_file) {
            tell_name(job, file->path, guess);
            return;
        }
    }
    for (span guess = text; !span_is_empty(guess); guess = next_guess(guess))
        tell_name(job, file->path, guess);
}

static void search_library(search *job, const char *referrer, span name) {
    char *path = find(job, referrer, name);
    input_file file;
    if (path && !string_map_get(&job->libraries, span_of(path), NULL) && file_open(path, &file, &NO_ERROR)) {
        job->out_of_memory |= !string_map_put(&job->libraries, span_of(path), 0);
        if (file_decode_text(&file, &NO_ERROR))
            visit_each(job, &file, ".", visit_image);
        file_close(&file);
    }
    free(path);
}

static void visit_obj(search *job, const input_file *file, const char *at) {
    if (!has_at(file_text(file), at, "mtllib"))
        return;
    span names = {at + strlen("mtllib"), at + strlen("mtllib")};
    while (names.end < file_text(file).end && names.end - at < LONGEST_NAME && *names.end != '\n' &&
           *names.end != '\r')
        names.end++;
    if (!span_is_empty(span_trim(names)))
        search_library(job, file->path, span_trim(names));
    for (span rest = names; (rest.at = span_before(rest, '.').end) < rest.end; rest.at++)
        for (span guess = text_before(file, rest.at, "mtl"); !span_is_empty(guess); guess = next_guess(guess))
            search_library(job, file->path, guess);
}

/* Only the string after each "uri" is parsed, which spares the megabytes of embedded data. */
static void visit_gltf(search *job, const input_file *file, const char *colon) {
    span before = {file_text(file).at, colon}, value = {colon + 1, file_text(file).end};
    while (!span_is_empty(before) && is_space(before.end[-1]))
        before.end--;
    span_skip_space(&value);
    if (span_length(before) < 5 || !has_at(before, before.end - 5, "\"uri\"") ||
        !has_at(value, value.at, "\"") || has_at(value, value.at, "\"data:"))
        return;
    cJSON *uri = cJSON_ParseWithLength(value.at, span_length(value));
    if (cJSON_IsString(uri))
        tell_name(job, file->path, span_of(uri->valuestring));
    cJSON_Delete(uri);
}

void mentions_in_gltf(search *job, input_file *file) {
    if (!file_starts_with(file, "glTF")) {
        if (file_decode_text(file, &NO_ERROR))
            visit_each(job, file, ":", visit_gltf);
        return;
    }
    byte_cursor cursor = cursor_over(file->data, file->size);
    cursor_take(&cursor, 12);
    input_file json = {.path = file->path, .size = cursor_u32(&cursor)};
    cursor_take(&cursor, 4);
    json.data = cursor_take(&cursor, json.size);
    if (json.data)
        visit_each(job, &json, ":", visit_gltf);
}

void mentions_in_ply(search *job, input_file *file) {
    if (!file_decode_text(file, &NO_ERROR))
        return;
    line_scanner lines = scanner_over(file->data, file->size);
    for (span line; scanner_next_line(&lines, &line) && !span_is(span_next_word(&line), "end_header");)
        if (span_is(span_next_word(&line), "TextureFile") && !span_is_empty(span_trim(line)))
            tell_name(job, file->path, span_trim(line));
}

void mentions_in_obj(search *job, input_file *file) {
    if (file_decode_text(file, &NO_ERROR))
        visit_each(job, file, "mM", visit_obj);
}

void mentions_in_any(search *job, input_file *file) {
    visit_each(job, file, ".", visit_image);
}

bool mentions_list(const char *model_path, mention_search *find_all, const mention_listener *listener) {
    search job = {.model_path = model_path, .listener = listener};
    input_file file;
    if (!file_open(model_path, &file, &NO_ERROR))
        return true;
    find_all(&job, &file);
    file_close(&file);
    string_map_free(&job.libraries);
    return !job.out_of_memory;
}
