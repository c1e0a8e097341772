#include "host/base/text.h"

#include <string.h>

span span_of(const char *text) {
    return (span){text, text + strlen(text)};
}

span span_trim(span text) {
    span_skip_space(&text);
    while (text.end > text.at && is_space(text.end[-1]))
        text.end--;
    return text;
}

span span_unquote(span text) {
    text = span_trim(text);
    const bool is_quoted = span_length(text) >= 2 && *text.at == '"' && text.end[-1] == '"';
    return is_quoted ? (span){text.at + 1, text.end - 1} : text;
}

span span_before(span text, char mark) {
    const char *found = span_is_empty(text) ? NULL : memchr(text.at, mark, span_length(text));
    return (span){text.at, found ? found : text.end};
}

span span_take_before(span *text, char mark) {
    const span item = span_before(*text, mark);
    text->at = item.end + (item.end < text->end);
    return item;
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

void text_lower_case(char *text) {
    for (; *text; text++)
        *text = (char)lower_case(*text);
}

bool spans_match(span a, span b) {
    if (span_length(a) != span_length(b))
        return false;
    for (; a.at < a.end; a.at++, b.at++)
        if (lower_case(*a.at) != lower_case(*b.at))
            return false;
    return true;
}

bool span_is(span text, const char *word) {
    return spans_match(text, span_of(word));
}

size_t span_place(span word, const char *list) {
    size_t place = 1;
    for (span rest = span_of(list); !span_is_empty(rest); place++)
        if (spans_match(span_next_word(&rest), word))
            return place;
    return 0;
}

char *span_copy(span text) {
    return strndup(span_is_empty(text) ? "" : text.at, span_length(text));
}

span span_after_byte_order_marks(span text) {
    while (span_length(text) >= 3 && memcmp(text.at, "\xef\xbb\xbf", 3) == 0)
        text.at += 3;
    return text;
}

line_scanner scanner_over(const void *text, size_t size) {
    return (line_scanner){.rest = {text, (const char *)text + size}};
}

bool scanner_next_line(line_scanner *scanner, span *line) {
    span *rest = &scanner->rest;
    if (span_is_empty(*rest))
        return false;
    /* Searching a window at a time keeps the work linear in a file that has only one of the two marks. */
    const size_t window_bytes = 256;
    *line = (span){rest->at, rest->at};
    for (bool ended = false; !ended;) {
        const size_t left = (size_t)(rest->end - line->end);
        const span window = {line->end, line->end + MIN(left, window_bytes)};
        line->end = span_before(span_before(window, '\n'), '\r').end;
        ended = line->end < window.end || line->end == rest->end;
    }
    rest->at = line->end;
    if (rest->at < rest->end && *rest->at++ == '\r' && rest->at < rest->end && *rest->at == '\n')
        rest->at++;
    *line = span_after_byte_order_marks(*line);
    scanner->line++;
    return true;
}
