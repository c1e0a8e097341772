#include "host/formats/obj/obj_text.h"

#include "host/base/number.h"

#include <string.h>

/* The first # at or after `from` that is outside quotes, or the text's end. */
static const char *next_hash(span text, const char *from) {
    for (bool quoted = false; from < text.end; from++) {
        quoted ^= *from == '"';
        if (*from == '#' && !quoted)
            break;
    }
    return from;
}

span obj_before_comment(span arguments) {
    const span text = span_trim(arguments);
    for (const char *mark = text.at; (mark = next_hash(text, mark)) < text.end; mark++)
        if (mark > text.at && is_space(mark[-1]) && !(mark + 1 < text.end && is_digit(mark[1])))
            return span_trim((span){text.at, mark});
    return text;
}

/* Whether the text ends as a file's name does: with a dot, a letter and up to three more characters. */
static bool ends_in_extension(span text) {
    const char *start = text.end - (text.end > text.at && text.end[-1] == '"');
    const char *end = start;
    while (start > text.at && end - start <= 4 &&
           (is_digit(start[-1]) || ((start[-1] | 32) >= 'a' && (start[-1] | 32) <= 'z')))
        start--;
    return start > text.at && start[-1] == '.' && start < end && end - start <= 4 && !is_digit(*start);
}

span obj_files_before_comment(span arguments) {
    const span text = span_trim(arguments);
    const bool ends_in_a_name = ends_in_extension(text);
    bool has_a_name = false;
    const char *word = text.at;
    for (const char *mark = text.at; (mark = next_hash(text, mark)) < text.end; mark++) {
        const span before = span_trim((span){word, mark});
        for (span rest = before; !span_is_empty(rest);)
            has_a_name |= ends_in_extension(span_next_word(&rest));
        const bool starts_word = mark == text.at || is_space(mark[-1]);
        if (starts_word ? has_a_name || !ends_in_a_name : ends_in_extension(before))
            return span_trim((span){text.at, mark});
        word = mark;
    }
    return text;
}

static inline bool is_continued(span line) {
    while (line.end > line.at && is_space(line.end[-1]))
        line.end--;
    return !span_is_empty(line) && line.end[-1] == '\\' && *span_trim(line).at != '#' &&
           obj_before_comment(line).end == line.end;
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
