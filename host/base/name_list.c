#include "host/base/name_list.h"

#include "host/base/file.h"
#include "host/base/path.h"
#include "host/base/text.h"

#include <string.h>

/* False when memory runs out. */
static bool add_line(span line, const char *referrer, arena *memory, text_array *names) {
    char *written = span_copy(span_unquote(line));
    char *found = written ? path_find(referrer, written) : NULL;
    const char *name = found ? arena_text(memory, found) : NULL;
    free(written);
    free(found);
    return name && ((*line.at == '#' && !path_is_file(name)) || ARRAY_PUSH(names, name));
}

bool name_list_read(const char *path, const char *referrer, arena *memory, text_array *names,
                    rs_error *error) {
    input_file file;
    if (!file_open_or_drain(path, &file, error))
        return false;
    /* A pipe, such as /dev/stdin or a shell's /dev/fd/63, has no folder of its own. */
    referrer = strncmp(referrer, "/dev/", 5) == 0 && strncmp(referrer, "/dev/shm/", 9) != 0 ? "" : referrer;
    bool ok = file_decode_text(&file, error);
    line_scanner lines = scanner_over(file.data, file.size);
    for (span line; ok && scanner_next_line(&lines, &line);) {
        line = span_trim(line);
        ok = span_is_empty(line) || add_line(line, referrer, memory, names) || FAIL_MEMORY(error, path);
    }
    file_close(&file);
    return ok;
}
