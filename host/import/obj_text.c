#include "host/import/obj_text.h"

#include "host/base/number.h"

#include <string.h>

static inline bool is_continued(span line) {
    while (line.end > line.at && is_space(line.end[-1]))
        line.end--;
    return !span_is_empty(line) && line.end[-1] == '\\' && *span_trim(line).at != '#';
}

static bool join_lines(obj_text *text, span *line) {
    text->joined.count = 0;
    for (bool more = true; more;) {
        more = is_continued(*line);
        const span part = span_trim(*line);
        const size_t length = span_length(part) - more;
        if (!import_allocated(text->job, ARRAY_RESERVE(&text->joined, text->joined.count + length + 1)))
            return false;
        memcpy(text->joined.data + text->joined.count, part.at, length);
        text->joined.count += length;
        text->joined.data[text->joined.count++] = ' ';
        if (more && !scanner_next_line(&text->scanner, line))
            return FAIL_STATEMENT(text, "the file is cut off: its last line ends with a backslash");
    }
    *line = (span){text->joined.data, text->joined.data + text->joined.count};
    return true;
}

/* Passes over the plain lines of that one-letter keyword, and counts them. */
static void skip_lines(obj_text *text) {
    const char *at = text->scanner.rest.at, *end = text->scanner.rest.end;
    const size_t longest = 128, most = 4096;
    size_t count = 0;
    for (; count < most && (size_t)(end - at) > longest && at[0] == text->skipped_keyword && at[1] == ' ';
         count++) {
        const char *stop = memchr(at, '\n', longest);
        const char *last = stop ? stop - 1 - (stop[-1] == '\r') : at;
        if (!stop || *last < '0' || *last > '9' || memchr(at, '\r', (size_t)(last - at)))
            break;
        at = stop + 1;
    }
    text->scanner.rest.at = at;
    text->scanner.line += count;
    text->skipped_count += count;
}

bool obj_read_statements(obj_text *text, bool (*handle)(void *context), void *context) {
    text->scanner = scanner_over(text->file->data, text->file->size);
    text->skipped_count = 0;
    bool ok = true;
    for (span line; ok;) {
        if (text->skipped_keyword)
            skip_lines(text);
        if (!scanner_next_line(&text->scanner, &line))
            break;
        file_release_before(text->file, line.at);
        ok = !is_continued(line) || join_lines(text, &line);
        if (!ok || obj_at_end(&line))
            continue;
        text->keyword = span_next_word(&line);
        text->arguments = line;
        ok = handle(context);
    }
    ARRAY_FREE(&text->joined);
    return ok;
}

bool obj_read_numbers(obj_text *text, double *values, size_t least, size_t most, size_t *count) {
    span rest = text->arguments;
    for (*count = 0; !obj_at_end(&rest); ++*count) {
        if (*count == most)
            return FAIL_STATEMENT(text, "'%.*s' takes at most %zu numbers", SPAN_FORMAT(text->keyword), most);
        span after = rest;
        if (!take_double(&after, &values[*count]) ||
            (!span_is_empty(after) && !is_space(*after.at) && *after.at != '#')) {
            const span word = span_next_word(&rest);
            return FAIL_STATEMENT(text, "'%.*s' is not a number%s", SPAN_FORMAT(word),
                                  span_before(word, ',').end < word.end
                                      ? "; use a decimal point, and spaces between numbers"
                                      : "");
        }
        rest = after;
    }
    return *count >= least || FAIL_STATEMENT(text, "'%.*s' needs %zu numbers, not %zu",
                                             SPAN_FORMAT(text->keyword), least, *count);
}

span obj_name(span arguments) {
    const span name = span_trim(arguments);
    const bool quoted = span_length(name) >= 2 && *name.at == '"' && name.end[-1] == '"';
    return quoted ? (span){name.at + 1, name.end - 1} : name;
}
