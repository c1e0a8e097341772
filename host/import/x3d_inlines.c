#include "host/import/x3d_inlines.h"

#include "host/base/named_files.h"
#include "host/base/path.h"
#include "host/formats/common/importer.h"

#include <string.h>

/* Far more than a real model has. It ends a search that goes round in circles. */
#define MOST_FILES 10000

typedef struct inline_search {
    const char *model_path;
    block_list paths; /* In the order in which they are searched. */
    string_map seen;
    rs_error *error;
} inline_search;

/* Takes over `path`. */
static bool add_path(inline_search *search, char *path) {
    const bool is_known = path && string_map_get(&search->seen, span_of(path), NULL);
    if (!is_known && path && string_map_put(&search->seen, span_of(path), 0) &&
        ARRAY_PUSH(&search->paths, path))
        return true;
    free(path);
    return is_known || FAIL_MEMORY(search->error, search->model_path);
}

/* Of a list of addresses, only the first is read. */
static span first_address(span list) {
    span_skip_space(&list);
    return !span_is_empty(list) && *list.at == '"' ? span_before((span){list.at + 1, list.end}, '"')
                                                   : span_next_word(&list);
}

/* assimp has its own ways to decode a name and to look for a missing file, so a name that needs either is
 * refused. */
static bool check_address(inline_search *search, const char *referrer, span address) {
    char *path, *written = span_copy(address);
    char *plain = written ? path_beside(referrer, written) : NULL;
    bool sound = plain ? named_file_find(search->model_path, referrer, address, &path, search->error)
                       : FAIL_MEMORY(search->error, "a file's name");
    if (sound &&
        (strpbrk(written, "&%\\") || *written == '/' || strcmp(path, plain) != 0 || !path_is_file(path))) {
        sound = FAIL_INPUT(search->error,
                           "the Inline '%.*s' must be the plain relative path of a file under the model's "
                           "folder, or under --allow-path",
                           SPAN_FORMAT(address));
        free(path);
    }
    free(plain);
    free(written);
    return sound && add_path(search, path);
}

/* Takes NAME="VALUE" off the front of a tag; false at its end. */
static bool next_attribute(span *rest, span *name, span *value) {
    const char *start = rest->at;
    while (rest->at < rest->end && *rest->at != '=' && *rest->at != '>' && *rest->at != '<')
        rest->at++;
    *name = span_trim((span){start, rest->at});
    if (span_is_empty(*rest) || *rest->at != '=')
        return false;
    rest->at++;
    span_skip_space(rest);
    if (span_is_empty(*rest) || (*rest->at != '"' && *rest->at != '\''))
        return false;
    *value = span_before((span){rest->at + 1, rest->end}, *rest->at);
    rest->at = value->end + (value->end < rest->end);
    return true;
}

/* Every tag is taken for a real one, even within a comment or a value, so that none can be hidden. */
static bool search_text(inline_search *search, const char *path, span text) {
    static const char tag[] = "<Inline";
    if (span_before(text, '\0').end < text.end)
        return FAIL_INPUT(search->error, "it is not XML in UTF-8 or UTF-16");
    for (const char *found;
         !span_is_empty(text) && (found = memmem(text.at, span_length(text), tag, strlen(tag)));) {
        text.at = found + strlen(tag);
        span rest = text, name, value;
        while (next_attribute(&rest, &name, &value))
            if (span_is(name, "url") && !span_is_empty(first_address(value)) &&
                !check_address(search, path, first_address(value)))
                return false;
    }
    return true;
}

static bool search_file(inline_search *search, const char *path) {
    input_file file;
    if (!file_open(path, &file, search->error))
        return false;
    const bool sound = file_decode_text(&file, search->error) &&
                       (search_text(search, path, file_text(&file)) || error_locate(search->error, path, 0));
    file_close(&file);
    return sound;
}

bool x3d_check_inlines(const char *model_path, rs_error *error) {
    inline_search search = {.model_path = model_path, .error = error};
    bool sound = add_path(&search, strdup(model_path));
    for (size_t i = 0; sound && i < search.paths.count; i++)
        sound = i < MOST_FILES
                    ? search_file(&search, search.paths.data[i])
                    : FAIL_INPUT(error, "%s: it includes more than %d files", model_path, MOST_FILES);
    blocks_free(&search.paths);
    string_map_free(&search.seen);
    return sound;
}
