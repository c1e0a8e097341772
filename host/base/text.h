/* Splits text into lines and words without copying it. Nothing here depends on the locale. */
#ifndef HOST_BASE_TEXT_H
#define HOST_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/param.h>

/* Borrowed text, not terminated. */
typedef struct span {
    const char *at, *end;
} span;

/* The arguments for "%.*s", cut to a length that suits a message. */
#define SPAN_FORMAT(text) (int)MIN(span_length(text), 80), (text).at

static inline size_t span_length(span text) {
    return (size_t)(text.end - text.at);
}

static inline bool span_is_empty(span text) {
    return text.at == text.end;
}

static inline bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline void span_skip_space(span *text) {
    while (text->at < text->end && is_space(*text->at))
        text->at++;
}

/* Takes the next word off the front of `text`; an empty one if there is none. */
static inline span span_next_word(span *text) {
    span_skip_space(text);
    span word = {text->at, text->at};
    while (word.end < text->end && !is_space(*word.end))
        word.end++;
    text->at = word.end;
    return word;
}

span span_of(const char *text);
span span_trim(span text);

/* Trims it, and takes off any double quotes round it. */
span span_unquote(span text);

/* What comes before the first `mark`, or all of it. */
span span_before(span text, char mark);

/* The same, and takes that and the mark off the front of `text`. */
span span_take_before(span *text, char mark);

/* Passes over those of UTF-8. There are several where a program took one for text and added its own. */
span span_after_byte_order_marks(span text);

/* These compare in any ASCII letter case. */
bool spans_match(span a, span b);
bool span_is(span text, const char *word);

/* The place of a word, from 1, in a list with spaces between its words; 0 if it is not there. Any letter
 * case. */
size_t span_place(span word, const char *list);

/* In place, and of ASCII letters alone. */
void text_lower_case(char *text);

/* A terminated copy to free, or NULL when memory runs out. */
char *span_copy(span text);

typedef struct line_scanner {
    span rest;
    size_t line; /* The number of the line last taken, from 1. */
} line_scanner;

line_scanner scanner_over(const void *text, size_t size);

/* Takes a line, without its ending: LF, CRLF or CR; and without the byte order mark that joining files leaves
 * at its start. False at the end of the text. */
bool scanner_next_line(line_scanner *scanner, span *line);

#endif
